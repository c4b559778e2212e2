"""Boosted oblivious trees: each level of a tree asks one question of every row.

So a row's leaf is a few comparisons with no branch, and a processor does eight rows at once. That
is several times as fast as ordinary trees, and the constraint also guards against small data.
"""

from typing import NamedTuple

import numpy as np

from yaodian.kernels import Doubles, Floats, Ints, kernel

DEPTH = 6
# Rows are scored in blocks whose features stay in the fastest cache.
BLOCK = 64


class Trees(NamedTuple):
    """Level l of tree t sets bit l of the leaf if low[t,l] < row[feature[t,l]] <= high[t,l]."""

    feature: Ints
    low: Floats
    high: Floats
    leaf: Floats

    def followed_by(self, later: "Trees") -> "Trees":
        return Trees(*(np.concatenate(pair) for pair in zip(self, later, strict=True)))


@kernel
def log_odds(trees: Trees, rows: Floats) -> Doubles:
    totals = np.zeros(len(rows), np.float64)
    columns = np.zeros((rows.shape[1], BLOCK), np.float32)
    leaves, sums = np.empty(BLOCK, np.uint32), np.empty(BLOCK, np.float32)
    for start in range(0, len(rows), BLOCK):
        size = min(BLOCK, len(rows) - start)
        for row in range(size):
            sums[row] = 0
            for feature in range(rows.shape[1]):
                columns[feature, row] = rows[start + row, feature]
        for tree in range(len(trees.leaf)):
            for row in range(BLOCK):
                leaves[row] = 0
            for level in range(DEPTH):
                column = columns[trees.feature[tree, level]]
                low, high, bit = (
                    trees.low[tree, level],
                    trees.high[tree, level],
                    np.uint32(1 << level),
                )
                for row in range(BLOCK):
                    leaves[row] |= (
                        bit if (low < column[row]) & (column[row] <= high) else np.uint32(0)
                    )
            leaf = trees.leaf[tree]
            for row in range(BLOCK):
                sums[row] += leaf[leaves[row]]
        for row in range(size):
            totals[start + row] = sums[row]
    return totals


def logistic(odds: Doubles) -> Doubles:
    return 1 / (1 + np.exp(-odds))
