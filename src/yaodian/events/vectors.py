"""Posts as sparse TF-IDF vectors of unit length.

Chinese gives its characters and their pairs, which survive a wrongly cut name. Other scripts give
each word and its first letters, which stand in for a stem in any language. A feature's weight is
its rarity in the collection times its word's rarity in the language: the second keeps everyday
words down where the collection is too small to show that they are common.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from yaodian.kernels import Bytes, Chars, Floats, Ints, Keys, inner, kernel
from yaodian.text import Analysis
from yaodian.text.hashing import BASE, empty_slots, scatter
from yaodian.text.tags import HAN, STOP, UNIT, USER_STOP
from yaodian.text.tokens import Tokens

STEM_LETTERS = 5
# An article says what happened in its opening, and reading on only costs time and memory.
FEATURES_PER_POST = 600
FEATURE_BUCKETS = 1 << 23
# Added to the number of posts, so that a word shared by all of a few posts still counts.
UNSEEN_POSTS = 1000
# The language's IDF is damped by this power. Stop words keep a little weight, because in a
# comment of five words they are much of what there is.
RARITY_POWER = 0.4
STOP_RARITY = 0.5


class Rows(NamedTuple):
    """A sparse matrix, row by row, in the form that kernels take."""

    start: Keys  # one more than there are rows
    column: Ints
    value: Floats
    width: int

    @property
    def height(self) -> int:
        return len(self.start) - 1

    @property
    def row(self) -> Keys:
        """The row of each entry, to go with `column`."""
        return np.repeat(np.arange(self.height), np.diff(self.start))

    @property
    def matrix(self) -> sparse.csr_matrix:
        return sparse.csr_matrix((self.value, self.column, self.start), (self.height, self.width))

    def subset(self, rows: Ints | Keys) -> "Rows":
        """These rows, and only the columns that they use. Costs no more than their own size."""
        sizes = self.start[rows + 1] - self.start[rows]
        start = np.append(0, sizes.cumsum())
        entries = np.repeat(self.start[rows] - start[:-1], sizes) + np.arange(start[-1])
        return _numbered(start, self.column[entries] + 1, self.value[entries])[0]


def rows_of(matrix: sparse.spmatrix) -> Rows:
    matrix = matrix.tocsr()
    return Rows(matrix.indptr.astype(np.int64), matrix.indices, matrix.data, int(matrix.shape[1]))


class Features(NamedTuple):
    """One value for each feature in each post of a batch."""

    per_post: Keys  # how many of the values are each post's
    bucket: Ints
    squared_weight: Floats


def features_in(found: Analysis) -> Features:
    return Features(
        *_features(found.chars, found.text.kinds, found.tokens, found.doc_token, _rarity(found))
    )


def vectors_of(batches: Sequence[Features]) -> Rows:
    sizes, column, value = map(np.concatenate, zip(*batches, strict=True))
    rows, posts_with = _numbered(np.append(0, sizes.cumsum()), column, value)
    to_unit_length(rows, posts_with)
    return rows


def to_unit_length(rows: Rows, posts_with: Ints | Keys) -> None:
    """Turns squared weights into TF-IDF, in place."""
    _weigh(rows, np.log((rows.height + UNSEEN_POSTS) / posts_with).astype(np.float32))


def _numbered(start: Keys, bucket: Ints, value: Floats) -> tuple[Rows, Ints]:
    slots = empty_slots(min(len(bucket), FEATURE_BUCKETS))
    posts_with = _number_features(start, bucket, value, slots)
    return Rows(start, bucket[: start[-1]], value[: start[-1]], len(posts_with)), posts_with


def _rarity(found: Analysis) -> Floats:
    rarity: Floats = found.idf**RARITY_POWER
    rarity[found.flags & STOP != 0] = STOP_RARITY
    rarity[(found.tag >= UNIT) | (found.flags & USER_STOP != 0)] = 0
    return rarity


@kernel
def _features(
    chars: Chars, kinds: Bytes, tokens: Tokens, doc_token: Ints, rarity: Floats
) -> tuple[Keys, Ints, Floats]:
    """The number of features in each post, and each feature's bucket and squared weight."""
    sizes = np.zeros(len(doc_token) - 1, np.int64)
    bucket = np.empty(2 * len(chars), np.int32)
    weight = np.empty(2 * len(chars), np.float32)
    size = 0
    for post in range(len(sizes)):
        first = size
        for token in range(doc_token[post], doc_token[post + 1]):
            start, end, own = tokens.start[token], tokens.end[token], rarity[token]
            if size - first >= FEATURES_PER_POST:
                break
            if kinds[start] != HAN:
                stem = np.int64(0)
                for at in range(start, min(end, start + STEM_LETTERS)):
                    stem = (stem + np.int64(chars[at])) * BASE
                size = _add(bucket, weight, size, tokens.key[token], own)
                size = _add(bucket, weight, size, stem, own)
                continue
            for at in range(start, end):
                char = np.int64(chars[at])
                size = _add(bucket, weight, size, char, own)
                if kinds[at + 1] == HAN:
                    shared = own if at + 1 < end else (own + rarity[token + 1]) / 2
                    size = _add(bucket, weight, size, char * BASE + np.int64(chars[at + 1]), shared)
        sizes[post] = size - first
    return sizes, bucket[:size].copy(), weight[:size].copy()


@inner
def _add(bucket: Ints, weight: Floats, size: int, key: np.int64, rarity: float) -> int:
    if rarity == 0:
        return size
    bucket[size], weight[size] = scatter(int(key)) % FEATURE_BUCKETS + 1, rarity * rarity
    return size + 1


@kernel
def _number_features(start: Keys, column: Ints, value: Floats, slots: Keys) -> Ints:
    """Numbers the buckets and sums a post's repeats, in place. Counts each feature's posts."""
    number = np.empty(len(slots), np.int32)
    last_seen = np.empty(len(slots), np.int64)
    posts_with = np.zeros(len(slots), np.int32)
    width = size = begin = 0
    for post in range(len(start) - 1):
        end = start[post + 1]
        for at in range(begin, end):
            slot = scatter(column[at]) & (len(slots) - 1)
            while slots[slot] != 0 and slots[slot] != column[at]:
                slot = (slot + 1) & (len(slots) - 1)
            if slots[slot] == 0:
                slots[slot], number[slot], last_seen[width] = column[at], width, -1
                width += 1
            feature = number[slot]
            if last_seen[feature] >= start[post]:
                value[last_seen[feature]] += value[at]
            else:
                column[size], value[size], last_seen[feature] = feature, value[at], size
                posts_with[feature] += 1
                size += 1
        begin, start[post + 1] = end, size
    return posts_with[:width]


@kernel
def _weigh(rows: Rows, idf: Floats) -> None:
    """The square root undoes the squaring, and so damps a feature's repeats."""
    for post in range(len(rows.start) - 1):
        squares = 0.0
        for at in range(rows.start[post], rows.start[post + 1]):
            rows.value[at] = np.sqrt(rows.value[at]) * idf[rows.column[at]]
            squares += rows.value[at] ** 2
        for at in range(rows.start[post], rows.start[post + 1]):
            rows.value[at] /= np.sqrt(squares)
