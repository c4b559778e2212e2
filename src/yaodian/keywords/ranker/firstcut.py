"""A cheap score that picks the few candidates worth a closer look."""

import numpy as np
from numpy.typing import NDArray

from yaodian.kernels import Doubles, Floats, Ints, inner, kernel, wide
from yaodian.keywords.phrases import Phrases
from yaodian.text.tags import (
    CAPITAL,
    PARTICLE,
    STOP,
    TAG_COUNT,
)
from yaodian.text.tokens import Tokens

CUT_TABLES = 10
CUT_CELLS = 1024
Cells = NDArray[np.int16]


@kernel
def cut_cells(
    tokens: Tokens, idf: Floats, doc_token: Ints, phrases: Phrases, times_tagged: Floats
) -> Cells:
    """For each phrase, the cell that it falls in in each of a few small tables."""
    tag, flags = tokens.tag, tokens.flags
    cells = np.empty((len(phrases.key), CUT_TABLES), np.int16)
    for doc in range(len(doc_token) - 1):
        # All short texts share one size, or there would be too few of each to learn from.
        size = max(_halvings((doc_token[doc + 1] - doc_token[doc]) // 16), 2)
        for phrase in range(phrases.doc_phrase[doc], phrases.doc_phrase[doc + 1]):
            mention = phrases.first_mention[phrase]
            first, last = phrases.first[mention], phrases.last[mention]
            count, words = phrases.count[phrase], last - first
            often = min(count, 2) + _halvings(count // 2)
            roughest = 0
            for at in range(first, last + 1):
                roughest = max(roughest, PARTICLE if flags[at] & STOP else wide(tag[at]))
            row = cells[phrase]
            row[0] = (size * 16 + often) * 2 + phrases.in_title[phrase]
            row[1] = size * 16 + _halvings((first - doc_token[doc]) // 8)
            row[2] = (words * 16 + often) * 2 + (flags[first] & flags[last] & CAPITAL != 0)
            row[3] = wide(tag[first]) * TAG_COUNT + tag[last] if words else TAG_COUNT**2 + tag[last]
            row[4] = wide(tag[first - 1]) * TAG_COUNT + tag[first]
            row[5] = wide(tag[last]) * TAG_COUNT + tag[last + 1]
            row[6] = (min(int(idf[first]), 15) * 16 + min(int(idf[last]), 15)) * 2 + (words > 0)
            row[7] = roughest * 8 + words
            row[8] = min(tokens.end[last] - tokens.start[first], 40) * 8 + words
            row[9] = (_halvings(int(times_tagged[phrase])) * 16 + often) * 2 + (words > 0)
    return cells


@inner
def _halvings(number: int) -> int:
    """The number's length in bits, up to 8."""
    bits = 0
    for shift in range(8):
        bits += number >> shift > 0
    return bits


@kernel
def cut_scores(cells: Cells, weights: Floats) -> Doubles:
    """Log-odds from the first cut's tables."""
    scores = np.zeros(len(cells), np.float64)
    for phrase in range(len(cells)):
        for table in range(CUT_TABLES):
            scores[phrase] += weights[table, cells[phrase, table]]
    return scores
