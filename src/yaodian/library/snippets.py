"""Where words stand in a text, and the stretch of it that shows the most of them."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from yaodian.library.query import Word
from yaodian.library.terms import WORD, spaced_script, stems, unaccented
from yaodian.text import fold

# About as much to read in either script.
_SNIPPET_BYTES = 240
_MOST_PLACES = 20
_BREAK = re.compile(r"[。！？；\n]\s*|[.!?]\s+")
_SOFT_BREAK = re.compile(r"[，、：\s]")
_INVISIBLE = "[\u00ad\u200b-\u200f\u2060\ufeff]*"
_REST_OF_WORD = re.compile("(?<=[A-Za-z0-9])[A-Za-z0-9]{1,20}")
_BLANK = re.compile(r"[\s\x00-\x1f]")


class Place(NamedTuple):
    start: int
    end: int
    word: str


class Finder:
    """Finds words in one text as the index does: in either script, any case, any inflection."""

    def __init__(self, text: str) -> None:
        self._text = text

    def places(self, words: Sequence[Word]) -> list[Place]:
        return sorted(
            Place(start, end, word.text)
            for word in words
            for start, end in islice(self._spans(word), _MOST_PLACES)
        )

    def _spans(self, word: Word) -> Iterator[tuple[int, int]]:
        if word.pairs:
            return map(re.Match.span, _pattern(word.text).finditer(self._folded))
        matches, found = self._stems
        size = len(word.stems)
        return (
            (matches[at].start(), matches[at + size - 1].end())
            for at, stem in enumerate(found)
            if stem == word.stems[0] and tuple(found[at : at + size]) == word.stems
        )

    @cached_property
    def _folded(self) -> str:
        return fold(self._text)

    @cached_property
    def _stems(self) -> tuple[list[re.Match[str]], list[str]]:
        matches = list(WORD.finditer(spaced_script(self._text)))
        return matches, stems([unaccented(match[0]) for match in matches])


@lru_cache(1024)
def _pattern(word: str) -> re.Pattern[str]:
    letters = [re.escape(char) for char in fold(word) if char.isalnum()]
    return re.compile((r"\W*" if len(letters) < len(word) else _INVISIBLE).join(letters))


def snippet(text: str, places: Sequence[Place]) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The snippet, and where the matches stand in it."""
    sample = text[:500] or " "
    width = _SNIPPET_BYTES * len(sample) // len(sample.encode())

    focus = _richest(places, 2 * width // 3)
    start = _opening(text, max(focus - width // 3, 0), focus)
    end = min(start + width, len(text))
    if rest := _REST_OF_WORD.match(text, end):
        end = rest.end()
    lead = "…" if start and not _BREAK.search(text[max(start - 2, 0) : start]) else ""
    shown = lead + _BLANK.sub(" ", text[start:end]).rstrip() + ("…" if end < len(text) else "")
    marks: list[tuple[int, int]] = []
    for place in places:
        if start <= place.start and place.end <= end:
            first, last = (at - start + len(lead) for at in place[:2])
            if marks and first < marks[-1][1]:
                first, last = marks[-1][0], max(last, marks.pop()[1])
            marks.append((first, last))
    return shown, tuple(marks)


def _richest(places: Sequence[Place], width: int) -> int:
    """Where the first stretch with the most different words starts."""
    starts, words = [place.start for place in places], [place.word for place in places]
    counts = [
        len(set(words[at : bisect(starts, start + width)])) for at, start in enumerate(starts)
    ]
    return starts[counts.index(max(counts))] if places else 0


def _opening(text: str, earliest: int, focus: int) -> int:
    """The start of the match's sentence if that is near, or else of a clause or word."""
    if sentences := list(_BREAK.finditer(text, earliest, focus)):
        return sentences[-1].end()
    pause = _SOFT_BREAK.search(text, earliest, focus)
    return pause.end() if pause and earliest else earliest
