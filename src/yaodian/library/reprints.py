"""Reprints of one article, found by MinHash (Broder 1997) with one permutation (Li et al. 2012).

A sketch holds, for each of 64 bins, the least hash of the text's six-character runs. The share of
bins on which two sketches agree estimates the Jaccard likeness of the texts. Bands of three bins
find the candidates, so the cost of a document does not grow with the library.
"""

import sqlite3
from collections.abc import Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from yaodian.document import Document
from yaodian.kernels import Bytes, Chars, Keys, kernel
from yaodian.text import code_points
from yaodian.text.characters import character_tables
from yaodian.text.tags import HAN

SAME_STORY = 0.65
BINS = 64
_RUN = 6
_BANDS, _BAND_BINS = 8, 3
# Short posts that differ in a word may say different things, so only equal ones are grouped.
_SHORT_TEXT = 100
_EMPTY = 1 << 32
_MIX = 0x2545F4914F6CDD1D
_FIND = f"""
    SELECT DISTINCT story, sketch FROM bands JOIN stories USING (story)
    WHERE band IN ({", ".join("?" * _BANDS)}) ORDER BY story
"""


class Sketch(NamedTuple):
    bins: bytes  # two for each bin; 0 for an empty one
    bands: list[int]


def sketches(documents: Sequence[Document]) -> list[Sketch]:
    # Reprints often change the title, so it counts only where there is little else.
    texts = [d.text if len(d.text) >= _SHORT_TEXT else f"{d.title}\n{d.text}" for d in documents]
    bounds = np.array(list(accumulate(map(len, texts), initial=0)), np.int64)
    least = np.full((len(texts), BINS), _EMPTY, np.int64)
    _find_least(code_points("".join(texts)), bounds, *character_tables(), least)
    bands: Keys = np.arange(_BANDS)
    for part in range(_BAND_BINS):
        bands = (bands + least[:, part * _BANDS : (part + 1) * _BANDS]) * _MIX
    bins = least.astype("<u2")
    return [Sketch(row.tobytes(), keys) for row, keys in zip(bins, bands.tolist(), strict=True)]


@kernel
def _find_least(chars: Chars, bounds: Keys, folded_of: Chars, kind_of: Bytes, least: Keys) -> None:
    for doc in range(len(bounds) - 1):
        run = whole = letters = 0
        for at in range(bounds[doc], bounds[doc + 1]):
            if kind_of[chars[at]] < HAN:
                continue
            letter: Any = np.int64(folded_of[chars[at]])
            # Each letter takes 11 bits, so only the last six are still there.
            run = (run << 11) ^ (((letter * _MIX) >> 53) & 0x7FF)
            whole = (whole + letter) * _MIX
            letters += 1
            if letters >= _RUN:
                mixed = (run ^ (run >> 31)) * _MIX
                mixed = (mixed ^ (mixed >> 29)) * _MIX
                place = (mixed >> 58) & (BINS - 1)
                least[doc, place] = min(least[doc, place], (mixed >> 24) & 0xFFFFFFFF | 1)
        if 0 < letters < _SHORT_TEXT:
            for place in range(BINS):
                whole = (whole ^ (whole >> 29)) * _MIX
                least[doc, place] = (whole >> 24) & 0xFFFFFFFF | 1


def likeness(first: bytes, second: bytes) -> float:
    ours, theirs = np.frombuffer(first, "<u2"), np.frombuffer(second, "<u2")
    filled = (ours | theirs) != 0
    return int((filled & (ours == theirs)).sum()) / max(int(filled.sum()), 1)


def story_of(connection: sqlite3.Connection, sketch: Sketch, number: int) -> int:
    """The story that the document with this number reprints, or else a new one of that number."""
    for story, bins in connection.execute(_FIND, sketch.bands).fetchall():
        if likeness(sketch.bins, bins) >= SAME_STORY:
            return story
    connection.execute("INSERT INTO stories VALUES (?, ?)", (number, sketch.bins))
    connection.executemany("REPLACE INTO bands VALUES (?, ?)", [(b, number) for b in sketch.bands])
    return number
