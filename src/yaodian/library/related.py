"""Words that the library's own documents use together with a query's.

This is blind relevance feedback with the offer weight of Robertson and Spärck Jones. The query's R
best documents are taken to be relevant. A word in r of them, and in n of all N, is worth

    r · ln[ (r + ½)(N − n − R + r + ½) / ((n − r + ½)(R − r + ½)) ]

Nothing is stored, so the words always reflect what the library holds now.
"""

import math
import sqlite3
from collections.abc import Sequence

import numpy as np

from yaodian.library.openings import Openings, read_openings
from yaodian.library.query import Word, as_words
from yaodian.text import Analyzer

FEEDBACK_DOCUMENTS = 40
RELATED_WORDS = 30
_CANDIDATES = 80
_OPENING_CHARS = 2000
_LEAST_DOCUMENTS = 2
# A word must be this many times as common beside the query as in the library at large.
_LEAST_LIFT = 2.0


def related_words(
    connection: sqlite3.Connection,
    analyzer: Analyzer,
    numbers: Sequence[int],
    query: Sequence[Word],
) -> list[tuple[Word, float]]:
    """Words from the documents with these numbers, with weights from 1 down."""
    if len(numbers) < _LEAST_DOCUMENTS:
        return []
    texts, counts = _candidates(read_openings(connection, analyzer, numbers, _OPENING_CHARS))
    [(total,)] = connection.execute("SELECT count(*) FROM documents")
    seen = {word.key for word in query} | {()}
    offers = []
    for word, inside in zip(as_words(texts), counts, strict=True):
        if word.key in seen:
            continue
        seen.add(word.key)
        too_common = math.floor(total * inside / len(numbers) / _LEAST_LIFT) + 1
        overall = _count(connection, word, too_common)
        # A word that stands nowhere else leads to nothing new.
        if inside < overall < too_common:
            offers.append((word, _offer_weight(inside, len(numbers), overall, total)))
    offers.sort(key=lambda offer: -offer[1])
    return [(word, offer / offers[0][1]) for word, offer in offers[:RELATED_WORDS] if offer > 0]


def _count(connection: sqlite3.Connection, word: Word, at_most: int) -> int:
    query = "SELECT count(*) FROM (SELECT 1 FROM terms WHERE terms MATCH ? LIMIT ?)"
    return int(connection.execute(query, (word.expression, at_most)).fetchone()[0])


def _offer_weight(inside: int, feedback: int, overall: int, total: int) -> float:
    outside = overall - inside
    odds_inside = (inside + 0.5) / (feedback - inside + 0.5)
    return inside * math.log(odds_inside * (total - feedback - outside + 0.5) / (outside + 0.5))


def _candidates(openings: Openings) -> tuple[list[str], list[int]]:
    """The likeliest words by the built-in IDF, and in how many of the documents each stands."""
    counts = openings.holds.sum(axis=0)
    merit = (counts >= _LEAST_DOCUMENTS) * counts * openings.idf
    best = np.argsort(-merit, kind="stable")[: min(_CANDIDATES, int(np.count_nonzero(merit)))]
    return list(map(openings.spelling, best)), counts[best].tolist()
