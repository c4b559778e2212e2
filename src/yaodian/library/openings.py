"""Which words the openings of a few stored documents hold, and how far the documents agree."""

import sqlite3
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yaodian.document import Document
from yaodian.kernels import Bools, Doubles, Floats, Ints
from yaodian.text import Analyzer, tags

# Two near copies must not vouch for each other more than two articles on one subject do.
_MOST_LIKENESS = 0.2


class Openings(NamedTuple):
    holds: Bools  # documents × content words
    idf: Floats  # the built-in one
    source: str
    start: Ints  # where each word first stands in `source`
    end: Ints

    def spelling(self, word: int) -> str:
        return self.source[self.start[word] : self.end[word]]

    def agreement(self) -> Doubles:
        """Each document's mean cosine with the others, scaled so that the greatest is 1."""
        vectors: Doubles = np.where(self.holds, self.idf.astype(np.float64), 0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
        shared = vectors[:, self.holds.sum(axis=0) > 1]
        cosines = np.minimum(np.einsum("ik,jk->ij", shared, shared), _MOST_LIKENESS)
        sums: Doubles = cosines.sum(axis=1) - cosines.diagonal()
        return sums / max(float(sums.max()), 1e-9)


def read_openings(
    connection: sqlite3.Connection, analyzer: Analyzer, numbers: Sequence[int], chars: int
) -> Openings:
    query = "SELECT substr(title, 1, ?1), substr(text, 1, ?1) FROM contents WHERE number = ?2"
    rows = (connection.execute(query, (chars, number)).fetchone() for number in numbers)
    found = analyzer.analyze([Document(title=title, text=text) for title, text in rows])
    is_content = (found.tag <= tags.VERB) & (found.flags & tags.STOP == 0)
    tokens = np.flatnonzero(is_content & (found.end - found.start > 1))
    _, first, word = np.unique(found.key[tokens], return_index=True, return_inverse=True)
    holds = np.zeros((len(numbers), len(first)), np.bool_)
    holds[found.doc_token.searchsorted(tokens, side="right") - 1, word] = True
    at = tokens[first]
    return Openings(holds, found.idf[at], found.text.source, found.start[at], found.end[at])
