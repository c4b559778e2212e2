"""Tune the feature vectors so that parts of one document lie near each other.

A title or a few sentences must find the rest of its document among others of the same set. That
needs no labels, and is close to finding a document from a class's name.
"""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from yaodian.batching import map_batches
from yaodian.categories.features import DAMPED, count_features, joined
from yaodian.categories.sparse import UNKNOWN, KeyTable
from yaodian.categories.vectors import unit_rows
from yaodian.document import Document

STEPS, BATCH, RATE, TEMPERATURE = 1800, 512, 0.3, 0.2
# The short view is up to this many pieces in a row, and the long one about this many others.
SHORT_VIEW, LONG_VIEW = 3, 6
OPENING_SHARE = 0.35
DROPOUT = 0.2
_SENTENCE_END = re.compile(r"(?<=[。！？；;!?\n])|(?<=\.)\s|(?<=[一-鿿]\.)")


class Pieces:
    """One set's documents, cut up: a row of feature counts for each piece."""

    def __init__(self, documents: Sequence[Document], keys: np.ndarray) -> None:
        cut = [pieces for pieces in map(pieces_of, documents) if len(pieces) > 1]
        texts = [Document(text=piece) for pieces in cut for piece in pieces]
        counts = joined(list(map_batches(count_features, texts)))
        column = KeyTable(keys).find(counts.key)
        row, known = np.arange(len(texts)).repeat(np.diff(counts.doc_start)), column != UNKNOWN
        entries = DAMPED[counts.tally[known]], (row[known], column[known])
        self.matrix = sparse.csr_array(entries, (len(texts), len(keys)))
        self.size = np.array(list(map(len, cut)))
        self.first = self.size.cumsum() - self.size

    def views(self, chance: np.random.Generator) -> sparse.csr_array:
        """A batch's short views, and under them its long ones."""
        docs = chance.permutation(len(self.size))[:BATCH]
        size, count = self.size[docs], len(docs)
        doc = np.arange(count).repeat(size)
        place = np.arange(len(doc)) - (size.cumsum() - size)[doc]
        start = np.where(chance.random(count) < OPENING_SHARE, 0, chance.integers(size))
        end = start + np.minimum(chance.integers(SHORT_VIEW, size=count) + 1, size - 1)
        is_short = (start[doc] <= place) & (place < end[doc])
        used = is_short | (chance.random(len(doc)) < LONG_VIEW / size[doc])
        where = (doc + count * ~is_short)[used], (self.first[docs][doc] + place)[used]
        shape = (2 * count, self.matrix.shape[0])
        views = sparse.csr_array((np.ones(used.sum(), np.float32), where), shape) @ self.matrix
        views.data = (1 + np.log(views.data)) * (chance.random(views.nnz) > DROPOUT)
        return views


def pieces_of(document: Document) -> list[str]:
    """Its title, keywords and sentences; in a short document, their clauses."""
    parts = [document.title, ",".join(document.keywords), *_SENTENCE_END.split(document.text)]
    parts = [part for part in parts if len(part.strip()) > 3]
    if len(parts) > 3:
        return parts
    clauses = (re.split("[,;:]" if part.isascii() else "[，,：: ]", part) for part in parts)
    return [clause for own in clauses for clause in own if len(clause) > 1]


def contrasted(vectors: np.ndarray, sets: Sequence[Pieces]) -> np.ndarray:
    """AdaGrad on the InfoNCE loss. A vector moves in proportion to its length."""
    chance = np.random.default_rng(0)
    length = np.linalg.norm(vectors, axis=1).astype(np.float32)
    directions = unit_rows(vectors).astype(np.float32)
    squares = np.full(len(vectors), 0.01, np.float32)
    shares = np.sqrt([len(pieces.size) for pieces in sets])
    for source in chance.choice(len(sets), STEPS, p=shares / shares.sum()):
        views = sets[source].views(chance)
        used, column = np.unique(views.indices, return_inverse=True)
        views = sparse.csr_array((views.data * length[views.indices], column, views.indptr))
        gradient = views.T @ _gradient(views @ directions[used])
        squares[used] += np.square(gradient).sum(axis=1)
        directions[used] -= RATE * gradient / np.sqrt(squares[used])[:, None]
    return directions * length[:, None]


def _gradient(sums: np.ndarray) -> np.ndarray:
    """Of the loss, with respect to each view's sum of vectors."""
    lengths = np.linalg.norm(sums, axis=1, keepdims=True)
    units = unit_rows(sums)
    short, long = np.split(units, 2)
    odds = np.exp(short @ long.T / TEMPERATURE)
    error = odds / odds.sum(axis=1, keepdims=True) + odds / odds.sum(axis=0)
    error -= 2 * np.eye(len(odds), dtype=np.float32)
    is_whole = np.logical_and(*np.split(lengths > 0, 2))
    error *= is_whole * is_whole.T
    pull = np.vstack([error @ long, error.T @ short])
    return (pull - units * (pull * units).sum(axis=1, keepdims=True)) / lengths.clip(1e-6)
