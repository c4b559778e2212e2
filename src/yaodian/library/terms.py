"""Text as the index holds it.

Chinese is indexed as overlapping pairs of characters, so a search finds any word, whether or not a
dictionary knows it, and no change of dictionary or word list touches the index. The last character
before punctuation is a term of its own: every character then starts a term, and no phrase runs
across a comma. Other scripts are indexed as Snowball stems, without accents, and cut between
letters and digits so that iPhone15 and iPhone 15 meet.
"""

import re
import threading
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
import Stemmer

from yaodian.kernels import Bytes, Chars, Keys, kernel
from yaodian.text import code_points
from yaodian.text.characters import character_tables, to_string
from yaodian.text.tags import HAN, INVISIBLE, SPACE

# Raise this with any change to the terms that a text gives. Libraries then index themselves anew.
TERMS_VERSION = 1
# Stands for Chinese between two other words, so that they do not count as a phrase.
GAP = "_"
WORD = re.compile(r"\d+|(?:c\+\+|[cf]#)(?![^\W\d])|[^\W\d_]+(?:[\u0300-\u036f]+[^\W\d_]*)*|_+")
_GAP, _SPACE = ord(GAP), ord(" ")
_ACCENT = re.compile("[\u0300-\u036f]")
_UNSPACED_SCRIPTS = ((0x3041, 0x3097), (0x30A1, 0x30FB), (0x30FC, 0x3100), (0xAC00, 0xD7A4))
_local = threading.local()


@cache
def index_format() -> str:
    """Names everything that the terms depend on."""
    folded, kinds = character_tables()
    tables = zlib.crc32(folded.data, zlib.crc32(kinds.data))
    return f"{TERMS_VERSION} {tables:08x} {Stemmer.version()}"


@cache
def _kinds() -> Bytes:
    """Each character's kind, with kana and Hangul counted as Han."""
    kinds = character_tables()[1].copy()
    for first, end in _UNSPACED_SCRIPTS:
        kinds[first:end] = HAN
    return kinds


def stems(words: list[str]) -> list[str]:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    return _local.stemmer.stemWords(words)


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def spaced_script(text: str) -> str:
    """The folded text with GAP for each paired character, at the same offsets."""
    chars = code_points(text.replace(GAP, " "))
    is_paired = _kinds()[chars] == HAN
    return to_string(np.where(is_paired, np.uint32(_GAP), character_tables()[0][chars]))


def split_terms(texts: Sequence[str]) -> list[tuple[str, list[str]]]:
    """For each text, its pairs with a space after each, and its stems."""
    chars = code_points("".join([f"{text}\n" for text in texts]))
    bounds = np.array(list(accumulate((len(text) + 1 for text in texts), initial=0)), np.int64)
    pairs, rest = np.empty(3 * len(chars), np.uint32), np.empty(len(chars), np.uint32)
    cuts = np.zeros((2, len(bounds)), np.int64)
    _split(chars, bounds, character_tables()[0], _kinds(), pairs, rest, cuts)
    words = (stems(WORD.findall(unaccented(text))) for text in _cut(rest, cuts[1]))
    return list(zip(_cut(pairs, cuts[0]), words, strict=True))


@kernel
def _split(
    chars: Chars,
    bounds: Keys,
    folded_of: Chars,
    kind_of: Bytes,
    pairs: Chars,
    rest: Chars,
    cuts: Keys,
) -> None:
    """Writes the pairs, and apart from them the other words with the marks that follow them."""
    paired = kept = 0
    for text in range(len(bounds) - 1):
        last, last_kind, is_after_word = _SPACE, SPACE, False
        for at in range(bounds[text], bounds[text + 1]):
            char, kind = int(folded_of[chars[at]]), int(kind_of[chars[at]])
            if kind == INVISIBLE:
                continue
            # A letter beside a Chinese character pairs with it, as in A股.
            if last_kind == HAN or (last_kind > HAN and kind == HAN):
                pairs[paired], pairs[paired + 2] = last, _SPACE
                pairs[paired + 1] = char if kind >= HAN else _SPACE
                paired += 3
            if kind > HAN or is_after_word:
                rest[kept] = _GAP if kind == HAN else _SPACE if char == _GAP else char
                kept += 1
                is_after_word = kind != HAN
            last, last_kind = char, kind
        cuts[0, text + 1], cuts[1, text + 1] = paired, kept


def _cut(chars: Chars, bounds: Keys) -> list[str]:
    text = to_string(chars[: bounds[-1]])
    return [text[start:end] for start, end in pairwise(bounds.tolist())]


def index_rows(rows: Sequence[tuple[str, Sequence[str], str]]) -> list[tuple[str, ...]]:
    """The index's three columns for each title, keywords and text."""
    texts = [part for title, words, text in rows for part in (title, "\n".join(words), text)]
    cells = [pairs + " ".join(words) for pairs, words in split_terms(texts)]
    return [tuple(cells[at : at + 3]) for at in range(0, len(cells), 3)]
