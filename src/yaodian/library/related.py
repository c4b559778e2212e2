"""Words that the library's own documents use together with a query's."""

import math
import sqlite3
from collections.abc import Sequence

import numpy as np

from yaodian.document import Document
from yaodian.library.query import Word, as_words
from yaodian.text import Analyzer, tags

FEEDBACK_DOCUMENTS = 50
RELATED_WORDS = 30
_CANDIDATES = 100
_OPENING_CHARS = 2000
_LEAST_DOCUMENTS = 2
_LEAST_LIFT = 2.0


def related_words(
    connection: sqlite3.Connection,
    analyzer: Analyzer,
    numbers: Sequence[int],
    query: Sequence[Word],
) -> list[tuple[Word, float]]:
    if len(numbers) < _LEAST_DOCUMENTS:
        return []
    opening = "SELECT title, substr(text, 1, ?) FROM contents WHERE number = ?"
    rows = (connection.execute(opening, (_OPENING_CHARS, n)).fetchone() for n in numbers)
    texts, counts = _candidates(
        analyzer, [Document(title=title, text=text) for title, text in rows]
    )
    [(total,)] = connection.execute("SELECT count(*) FROM documents")
    seen, feedback = {word.key for word in query} | {()}, len(numbers)
    offers = []
    for word, inside in zip(as_words(texts), counts, strict=True):
        if word.key in seen:
            continue
        seen.add(word.key)
        counting = "SELECT count(*) FROM terms WHERE terms MATCH ?"
        overall = max(connection.execute(counting, [word.expression]).fetchone()[0], inside)
        if inside / feedback >= _LEAST_LIFT * overall / total and overall > inside:
            outside = overall - inside
            odds = (inside + 0.5) / (feedback - inside + 0.5)
            odds /= (outside + 0.5) / (total - feedback - outside + 0.5)
            offers.append((word, inside * math.log(odds)))
    offers.sort(key=lambda offer: -offer[1])
    return [(word, offer / offers[0][1]) for word, offer in offers[:RELATED_WORDS]]


def _candidates(analyzer: Analyzer, documents: list[Document]) -> tuple[list[str], list[int]]:
    found = analyzer.analyze(documents)
    is_content = (found.tag <= tags.VERB) & (found.flags & tags.STOP == 0)
    tokens = np.flatnonzero(is_content & (found.end - found.start > 1))
    owner = found.doc_token.searchsorted(tokens, side="right")
    _, first, word = np.unique(found.key[tokens], return_index=True, return_inverse=True)
    spread = len(documents) + 1
    counts = np.bincount(np.unique(word * spread + owner) // spread)
    merit = (counts >= _LEAST_DOCUMENTS) * counts * found.idf[tokens[first]]
    best = np.argsort(-merit, kind="stable")[: min(_CANDIDATES, np.count_nonzero(merit))]
    source, chosen = found.text.source, tokens[first[best]]
    return [source[found.start[at] : found.end[at]] for at in chosen], counts[best].tolist()
