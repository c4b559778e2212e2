"""A batch of documents as one array of folded characters, with the noise blanked out."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from yaodian.document import Document
from yaodian.kernels import Bytes, Chars, Ints, kernel
from yaodian.text.characters import character_tables, code_points, to_string
from yaodian.text.noise import RULES, Rule
from yaodian.text.tags import CLAUSE_END, SPACE

# White space that ends a clause, so that no phrase runs through the place of a link.
_BLANK = ord("\f")
# A search that fails tries every start, so it gets this far past its cue and no further.
_SEARCHED = 80
_FIRSTS, _SECONDS = 1024, 32


class Text(NamedTuple):
    """Each document is laid out as title, newline, text, newline. Offsets are into `source`."""

    source: str
    chars: Chars
    kinds: Bytes
    doc_start: Ints  # one more than there are documents
    body_start: Ints


def source_of(documents: Sequence[Document]) -> str:
    return "".join([f"{document.title}\n{document.text}\n" for document in documents])


def clean(documents: Sequence[Document], *, keep_noise: bool = False) -> Text:
    source = source_of(documents)
    sizes = [len(part) + 1 for document in documents for part in (document.title, document.text)]
    starts = np.array(list(accumulate(sizes, initial=0)), np.int32)
    chars, kinds = fold_chars(code_points(source), *character_tables())
    text = Text(source, chars, kinds, starts[::2].copy(), starts[1::2].copy())
    if not keep_noise:
        _blank_noise(text)
    return text


@kernel
def fold_chars(original: Chars, folded_of: Chars, kind_of: Bytes) -> tuple[Chars, Bytes]:
    chars = np.empty(len(original), np.uint32)
    kinds = np.empty(len(original), np.uint8)
    for at in range(len(original)):
        chars[at] = folded_of[original[at]]
        kinds[at] = kind_of[original[at]]
    return chars, kinds


def _blank_noise(text: Text) -> None:
    rules, first_cue, cue_chars, cue_start = _cue_table()
    places, cues = _find_cues(text.chars, first_cue, cue_chars, cue_start)
    if not len(places):
        return
    folded = to_string(text.chars)
    blanked_to = 0
    for at, cue in zip(places.tolist(), cues.tolist(), strict=True):
        if at < blanked_to:
            continue
        _, pattern, look_back, look_ahead, reads_case = rules[cue]
        subject = text.source if reads_case else folded
        if look_back:
            earliest = max(at - look_back, blanked_to)
            earliest = subject.rfind("\n", earliest, at) + 1 or earliest
            match = pattern.search(subject, earliest, at + min(look_ahead, _SEARCHED))
            if match and look_ahead > _SEARCHED and match.start() <= at:
                match = pattern.match(subject, match.start(), at + look_ahead)
        else:
            match = pattern.match(subject, at, at + look_ahead)
        if match and match.start() <= at < match.end():
            start, blanked_to = match.span()
            text.chars[start:blanked_to] = _BLANK
            text.kinds[start:blanked_to] = SPACE
            text.kinds[start] = CLAUSE_END


@cache
def _cue_table() -> tuple[list[Rule], Bytes, Chars, Ints]:
    """The cues in sorted order, and for each pair of characters the first cue that it may start.

    Single characters would not do: in English, every fifth one starts some cue.
    """
    cues, rules = zip(*sorted((cue, rule) for rule in RULES for cue in rule.cues), strict=True)
    first_cue = np.full((_FIRSTS, _SECONDS), len(cues), np.uint8)
    for number, cue in reversed(list(enumerate(cues))):
        second = ord(cue[1]) % _SECONDS if cue[1:] else slice(None)
        first_cue[ord(cue[0]) % _FIRSTS, second] = number
    cue_start = np.array(list(accumulate(map(len, cues), initial=0)), np.int32)
    return list(rules), first_cue, code_points("".join(cues)), cue_start


@kernel
def _find_cues(
    chars: Chars, first_cue: Bytes, cue_chars: Chars, cue_start: Ints
) -> tuple[Ints, Ints]:
    # One cue may start another, so two can stand in one place.
    places = np.empty(2 * len(chars), np.int32)
    cues = np.empty(2 * len(chars), np.int32)
    found = 0
    for at in range(len(chars) - 1):
        first = first_cue[chars[at] % _FIRSTS, chars[at + 1] % _SECONDS]
        for cue in range(first, len(cue_start) - 1):
            start = cue_start[cue]
            if cue_chars[start] > chars[at]:
                break
            # The text ends in a newline and no cue holds one, so this stays inside the array.
            size, same = cue_start[cue + 1] - start, 0
            while same < size and cue_chars[start + same] == chars[at + same]:
                same += 1
            if same == size:
                places[found], cues[found] = at, cue
                found += 1
    return places[:found], cues[:found]
