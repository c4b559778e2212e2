"""Grow oblivious trees by Newton boosting on the logistic loss. The seed is fixed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yaodian.kernels import Bools, Bytes, Doubles, Floats, Keys, kernel
from yaodian.keywords.ranker.trees import DEPTH, Trees, logistic

BINS = 32
FEATURE_SHARE = 0.3
# Rows with a small gradient are sampled, and weighted up to make up for it.
SURE_GRADIENT = 0.15
LEAST_CHANCE = 0.03


class Schedule(NamedTuple):
    trees: int
    depth: int
    rate: float
    smoothing: float  # added to each leaf's curvature


def boost(
    rows: Floats,
    is_tag: Bools,
    weight: Doubles,
    start: Doubles,
    categorical: Sequence[int],
    schedule: Schedule,
) -> Trees:
    """Trees whose log-odds, added to `start`, predict `is_tag`."""
    generator = np.random.default_rng(0)
    is_categorical = np.isin(np.arange(rows.shape[1]), categorical)
    edges = np.array(
        [_edges(column, by_value) for column, by_value in zip(rows.T, is_categorical, strict=True)]
    )
    bins = np.empty(rows.T.shape, np.uint8)
    for feature, column in enumerate(rows.T):
        bins[feature] = edges[feature, 1:].searchsorted(column)
    usable = np.flatnonzero(bins.min(1) < bins.max(1))
    # A level that is not used asks a question that no row meets.
    shape = (schedule.trees, DEPTH)
    trees = Trees(
        np.zeros(shape, np.int32),
        np.zeros(shape, np.float32),
        np.zeros(shape, np.float32),
        np.zeros((schedule.trees, 1 << DEPTH), np.float32),
    )
    odds = start.copy()
    for tree in range(schedule.trees):
        probability = logistic(odds)
        gradient, curvature = (
            weight * (is_tag - probability),
            weight * probability * (1 - probability),
        )
        chance = np.clip(np.abs(gradient) / SURE_GRADIENT, LEAST_CHANCE, 0.8)
        sample = np.flatnonzero(generator.random(len(odds)) < chance)
        sampled = np.stack([gradient[sample], curvature[sample]], 1) / chance[sample, None]
        leaf_of = np.zeros(len(odds), np.uint8)
        for level in range(schedule.depth):
            offered = usable[generator.random(len(usable)) < FEATURE_SHARE]
            feature, low, high = _best_question(
                bins,
                offered,
                is_categorical,
                sample,
                leaf_of[sample],
                sampled,
                1 << level,
                schedule.smoothing,
            )
            leaf_of |= ((low <= bins[feature]) & (bins[feature] <= high)).view(np.uint8) << level
            trees.feature[tree, level] = feature
            trees.low[tree, level], trees.high[tree, level] = edges[feature, [low, high + 1]]
        pull, stiffness = (np.bincount(leaf_of, part, 1 << DEPTH) for part in (gradient, curvature))
        trees.leaf[tree] = schedule.rate * pull / (stiffness + schedule.smoothing)
        odds += trees.leaf[tree, leaf_of]
    return trees


def _edges(column: Floats, by_value: bool) -> Floats:
    """Bin b holds the values above edge b, up to edge b + 1."""
    values = np.unique(column)
    if not by_value and len(values) >= BINS:
        # The tails get finer bins, since keywords are the extremes of most features.
        shares = (1 - np.cos(np.linspace(0, np.pi, BINS + 1)[1:-1])) / 2
        values = np.unique(np.quantile(column, shares, method="lower"))
    return np.concatenate(
        [[-np.inf], values, np.full(BINS - len(values), np.inf)], dtype=np.float32
    )


@kernel
def _best_question(
    bins: Bytes,
    offered: Keys,
    is_categorical: Bools,
    sample: Keys,
    leaf_of: Bytes,
    sampled: Doubles,
    leaves: int,
    smoothing: float,
) -> tuple[int, int, int]:
    """The feature and range of bins that gain most: one bin of a category, or all up to one."""
    best, best_gain = (0, 0, BINS - 1), 0.0
    for feature in offered:
        sums = np.zeros((leaves, BINS, 2), np.float64)
        column = bins[feature]
        for at in range(len(sample)):
            sums[leaf_of[at], column[sample[at]], 0] += sampled[at, 0]
            sums[leaf_of[at], column[sample[at]], 1] += sampled[at, 1]
        for single in range(1 + is_categorical[feature]):
            gains = np.zeros(BINS, np.float64)
            for leaf in range(leaves):
                all_pull = all_stiffness = pull = stiffness = 0.0
                for bin in range(BINS):
                    all_pull += sums[leaf, bin, 0]
                    all_stiffness += sums[leaf, bin, 1]
                for bin in range(BINS):
                    pull = sums[leaf, bin, 0] + (0 if single else pull)
                    stiffness = sums[leaf, bin, 1] + (0 if single else stiffness)
                    gains[bin] += pull**2 / (stiffness + smoothing)
                    gains[bin] += (all_pull - pull) ** 2 / (all_stiffness - stiffness + smoothing)
            for bin in range(BINS - 1):
                if gains[bin] > best_gain:
                    best, best_gain = (feature, bin * single, bin), gains[bin]
    return best
