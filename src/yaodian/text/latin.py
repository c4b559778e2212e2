"""Where a word of letters and digits ends, and its key.

Every function may read one character past a word, which is safe: the text ends in a newline.
"""

import numpy as np

from yaodian.kernels import Bytes, Chars, inner, wide
from yaodian.text.hashing import BASE
from yaodian.text.tags import DIGIT, HAN, INVISIBLE, LOWER, UPPER


def _packed(letters: str) -> int:
    """A few ASCII characters as one number, as `_letters_at` and `word_key` read them."""
    return int.from_bytes(letters.encode(), "big")


def _packed_all(words: str) -> tuple[int, ...]:
    return tuple(map(_packed, words.split()))


_DOTTED_ENDINGS = np.array(_packed_all("js net com org io ai cn py"))
_ABBREVIATIONS = np.array(_packed_all("mr mrs ms dr prof st jr vs fig eq gen sen gov lt col mt"))
_NOT_PLURALS = np.array(_packed_all("news aids sars mars means goods arms odds windows https"))
# Plurals that look like singulars, and those of singulars that look like plurals. A longer word is
# listed by its last seven letters.
_HIDDEN_PLURALS = np.array(
    _packed_all("ads apis cpus gpus menus gurus bureaus taxis skis emojis rabbis iraqis saudis")
    + _packed_all("houthis sraelis istanis sunamis")
)
_PLURALS_IN_ES = np.array(_packed_all("gases lenses biases aliases atlases anvases"))
# Movie takes the key of movies, which ends in y. These would then be July and Mary.
_JULIE, _MARIE = _packed_all("julie marie")
_NET, _S = _packed("net"), _packed("s")
_IE, _SS, _US, _IS, _SES = _packed_all("ie ss us is ses")
# Endings whose e is dropped, so that box/boxes and cache/caches each come to one key.
_XE, _OE, _ZE, _CHE, _SHE, _SSE, _USE = _packed_all("xe oe ze che she sse use")


@inner
def _letters_at(chars: Chars, kinds: Bytes, at: int) -> int:
    """The run of letters that starts here, packed; 0 if it is longer than four."""
    packed = 0
    for place in range(at, at + 5):
        if kinds[place] < DIGIT:
            return packed
        packed = packed << 8 | min(wide(chars[place]), 255)
    return 0


@inner
def _among(packed: int, choices: np.ndarray) -> bool:
    found = False
    for choice in choices:
        found |= choice == packed
    return found


@inner
def opens_dot_net(chars: Chars, kinds: Bytes, at: int) -> bool:
    return chars[at] == ord(".") and _letters_at(chars, kinds, at + 1) == _NET


@inner
def _is_initial(kinds: Bytes, at: int) -> bool:
    return kinds[at] >= LOWER and kinds[at - 1] < DIGIT and kinds[at + 1] < DIGIT


@inner
def _connects(chars: Chars, kinds: Bytes, at: int) -> bool:
    """Whether the symbol between two letters or digits is part of the word."""
    symbol, before, after = chars[at], kinds[at - 1], kinds[at + 1]
    if symbol == ord("."):
        if after == DIGIT:
            return before == DIGIT or (before == UPPER and _is_initial(kinds, at - 1))
        initials = _is_initial(kinds, at - 1) and _is_initial(kinds, at + 1)
        return initials or _among(_letters_at(chars, kinds, at + 1), _DOTTED_ENDINGS)
    if symbol == ord("'"):
        return before >= LOWER and after >= LOWER and _letters_at(chars, kinds, at + 1) != _S
    if symbol == ord("/"):
        return _is_initial(kinds, at - 1) and _is_initial(kinds, at + 1)
    return symbol == ord("-") or symbol == ord("&") or symbol == ord("_")


@inner
def word_end(chars: Chars, kinds: Bytes, start: int, in_hashtag: bool) -> int:
    """Keeps GPT-4, AT&T, Node.js, U.S., H.264, don't, C++20 and C# whole, and leaves 's out."""
    at = start + 1
    dotted = False
    while True:
        if kinds[at] >= DIGIT:
            at += 1
        elif kinds[at] == INVISIBLE:
            visible = at + 1
            while kinds[visible] == INVISIBLE:
                visible += 1
            if kinds[visible] < DIGIT:
                break
            at = visible
        elif at + 1 == len(chars) or kinds[at + 1] < DIGIT:
            break
        elif _connects(chars, kinds, at):
            dotted |= chars[at] == ord(".")
            at += 1
        else:
            break
    if kinds[at - 1] == DIGIT:
        # S10+ is a model, but in IP68+无线充电 the sign only means "and".
        is_model = kinds[start] >= LOWER and chars[at] == ord("+") and kinds[at + 1] < HAN
        return at + 1 if is_model else at
    if chars[at] == ord("+"):
        if chars[at + 1] == ord("+"):
            has_version = (
                kinds[at + 2] == DIGIT and kinds[at + 3] == DIGIT and kinds[at + 4] < DIGIT
            )
            return at + 4 if has_version else at + 2
        return at + 1 if kinds[at + 1] < DIGIT else at
    if chars[at] == ord("#") and at == start + 1 and not in_hashtag:
        return at + 1
    if chars[at] == ord(".") and dotted and _is_initial(kinds, at - 1):
        return at + 1
    return at


@inner
def takes_full_stop(chars: Chars, kinds: Bytes, start: int) -> bool:
    """Whether a full stop after this word marks an abbreviation (Dr.) and ends no sentence."""
    return kinds[start] == UPPER and _among(_letters_at(chars, kinds, start), _ABBREVIATIONS)


@inner
def word_key(chars: Chars, kinds: Bytes, start: int, end: int) -> tuple[int, int, bool]:
    """The key and scale of a word's singular, and whether it was plural.

    Each run of letters opens with a space and hyphens count for nothing, so GPT-4 equals GPT4 and
    heat-pump equals heat pump.
    """
    tail = 0
    for at in range(max(start, end - 7), end):
        tail = tail << 8 | min(wide(chars[at]), 255)
    plural = tail & 0xFF == _S and end - start > 2
    # The s of GPUs and EVs is known by its case, and any other by the letters before it.
    if plural and not (kinds[end - 1] == LOWER and kinds[end - 2] == UPPER):
        if end - start == 3 or tail & 0xFFFF in (_SS, _US, _IS):
            plural = _among(tail, _HIDDEN_PLURALS)
        elif tail & 0xFFFFFF == _SES and _among(tail, _PLURALS_IN_ES):
            # The key of lens is that of len, since it passes for a plural; gas is too short to.
            cut = 1 if end - start == len("gases") else 2
            end, tail = end - cut, tail >> 8 * cut
        else:
            plural = not _among(tail, _NOT_PLURALS)
    if plural:
        end, tail = end - 1, tail >> 8
    pair, triple = tail & 0xFFFF, tail & 0xFFFFFF
    ends_in_ie = end - start > 3 and pair == _IE and (plural or tail not in (_JULIE, _MARIE))
    drops_e = pair in (_XE, _OE, _ZE) or triple in (_CHE, _SHE, _SSE, _USE)
    if ends_in_ie or (end - start > 3 and drops_e):
        end -= 1
    key, scale, in_letters = 0, 1, False
    for at in range(start, end):
        char = wide(chars[at])
        if kinds[at] == INVISIBLE:
            continue
        if kinds[at] >= LOWER and not in_letters:
            key, scale = key * BASE + ord(" "), scale * BASE
        in_letters = kinds[at] >= LOWER
        if char != ord("-"):
            key, scale = key * BASE + char, scale * BASE
    return key + (ord("y") - ord("i")) * ends_in_ie, scale, plural
