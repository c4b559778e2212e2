"""Hash tables and sparse rows, in the plain arrays that kernels take."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yaodian.categories.features import DAMPED, Counts, Hashes
from yaodian.kernels import Floats, Ints, Keys, inner, kernel, prefetch
from yaodian.text.trie import FETCH_AHEAD

if TYPE_CHECKING:
    from scipy.sparse import csr_array

UNKNOWN = -1


class Rows(NamedTuple):
    """A matrix in compressed sparse rows."""

    start: Keys
    column: Ints
    value: Floats

    @classmethod
    def of(cls, matrix: "csr_array") -> "Rows":
        return cls(
            matrix.indptr.astype(np.int64),
            matrix.indices.astype(np.int32, copy=False),
            matrix.data.astype(np.float32, copy=False),
        )

    @classmethod
    def full(cls, matrix: Floats) -> "Rows":
        height, width = matrix.shape
        columns = np.arange(matrix.size, dtype=np.int32) % np.int32(width)
        return cls(np.arange(height + 1) * width, columns, matrix.ravel())

    def dense(self, columns: int) -> Floats:
        matrix = np.zeros((len(self.start) - 1, columns), np.float32)
        firsts = np.repeat(np.arange(len(matrix)) * columns, np.diff(self.start))
        matrix.ravel()[firsts + self.column] = self.value
        return matrix

    def matrix(self, columns: int) -> "csr_array":
        """Shares memory with these rows. SciPy is slow to import and prediction never needs it."""
        from scipy.sparse import csr_array

        parts = (self.value, self.column, self.start.astype(np.int32))
        return csr_array(parts, shape=(len(self.start) - 1, columns))


class KeyTable:
    """Finds the positions of features in a list of distinct ones."""

    def __init__(self, keys: Hashes) -> None:
        self.slots = np.full(1 << (2 * len(keys)).bit_length(), UNKNOWN, np.int64)
        _fill(self.slots, keys)

    def find(self, keys: Hashes) -> Ints:
        return _find(self.slots, keys)


def weigh(counts: Counts, table: KeyTable, scale: Floats, unknown_scale: float) -> Rows:
    """Documents as vectors of length 1. Unknown features add to the length and are then dropped,
    so that one known word in a strange text is not taken for strong evidence."""
    columns = table.find(counts.key)
    return Rows(*_weigh(counts.doc_start, columns, counts.tally, scale, unknown_scale))


def products(rows: Rows, weights: Rows, columns: int) -> Floats:
    """The dense product of two sparse matrices."""
    result = np.zeros((len(rows.start) - 1, columns), np.float32)
    _multiply(*rows, *weights, result)
    return result


@kernel
def _fill(slots: Keys, keys: Hashes) -> None:
    for index in range(len(keys)):
        slot = (keys[index] >> 1) & (len(slots) - 1)
        while slots[slot] != UNKNOWN:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot] = index << 32 | np.int64(keys[index])


@inner
def look_up(slots: Keys, key: np.uint32) -> int:
    mask = np.uint64(len(slots) - 1)
    slot = np.uint64(key >> 1) & mask
    # Zero if the slot is empty or holds the key. One test is one branch to predict, not two.
    while ((slots[slot] & 0xFFFFFFFF) ^ key) & ~(slots[slot] >> 63):
        slot = (slot + np.uint64(1)) & mask
    index: int = slots[slot] >> 32
    return index


@kernel
def _find(slots: Keys, keys: Hashes) -> Ints:
    found = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        found[at] = look_up(slots, keys[at])
    return found


@kernel
def _weigh(
    doc_start: Keys, columns: Ints, tallies: np.ndarray, scale: Floats, unknown_scale: float
) -> tuple[Keys, Ints, Floats]:
    """Overwrites `columns`, which can be the largest array in memory."""
    start = np.zeros(len(doc_start), np.int64)
    values = np.empty(len(columns), np.float32)
    kept = np.uint64(0)
    for doc in range(len(start) - 1):
        squares = np.float32(1e-12)
        for at in range(np.uint64(doc_start[doc]), np.uint64(doc_start[doc + 1])):
            known = columns[at] != UNKNOWN
            weight = scale[np.uint32(columns[at])] if known else np.float32(unknown_scale)
            value = DAMPED[tallies[at]] * weight
            squares += value * value
            columns[kept], values[kept] = columns[at], value
            kept += np.uint64(known)
        start[doc + 1] = kept
        shrink = np.float32(1) / np.sqrt(squares)
        for at in range(np.uint64(start[doc]), kept):
            values[at] *= shrink
    return start, columns[:kept], values[:kept]


@kernel
def _multiply(
    start: Keys,
    column: Ints,
    value: Floats,
    weight_start: Keys,
    weight_column: Ints,
    weight: Floats,
    result: Floats,
) -> None:
    for row in range(len(result)):
        sums = result[row]
        for at in range(np.uint64(start[row]), np.uint64(start[row + 1])):
            feature, factor = np.int64(np.uint32(column[at])), value[at]
            for entry in range(
                np.uint64(weight_start[feature]), np.uint64(weight_start[feature + 1])
            ):
                sums[np.uint32(weight_column[entry])] += factor * weight[entry]


@kernel
def add_dense_products(
    start: Keys, column: Ints, value: Floats, weights: Floats, result: Floats
) -> None:
    """Not a BLAS product, whose rounding would depend on the size of the batch."""
    for row in range(len(result)):
        sums = result[row]
        for at in range(np.uint64(start[row]), np.uint64(start[row + 1])):
            ahead = min(int(np.int64(at)) + FETCH_AHEAD, len(column) - 1)
            prefetch(weights, column[ahead] * len(sums))
            factor, line = value[at], weights[np.uint32(column[at])]
            for place in range(len(sums)):
                sums[place] += factor * line[place]


@kernel
def best_columns(scores: Floats, count: int) -> Ints:
    """For each row, the columns of its highest scores, best first. Ties go to the first."""
    best = np.zeros((len(scores), min(count, scores.shape[1])), np.int32)
    last = best.shape[1] - 1
    for row in range(len(scores)):
        for column in range(scores.shape[1]):
            score, place = scores[row, column], min(column, last)
            if column > last and score <= scores[row, best[row, last]]:
                continue
            while place and score > scores[row, best[row, place - 1]]:
                best[row, place] = best[row, place - 1]
                place -= 1
            best[row, place] = column
    return best
