"""A support vector learner that can start from scores that a model already gives.

For each class it minimises |w|²/2 + Σ cost·max(0, need − sign·w·x)², by dual coordinate descent
(Hsieh and others, 2008). A class sees only its own documents and those that name it as a rival,
so the time grows with the documents and not with documents times classes.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from yaodian.categories.sparse import Rows
from yaodian.kernels import Bools, Floats, Ints, Keys, kernel

RIVALS = 24
MOST_WEIGHTS = 6_000_000
_FEWEST_CLASS_WEIGHTS = 200
_MOST_EPOCHS = 12
_TOLERANCE = 0.15
# A document this far past its need is left out of later epochs.
_SAFE_SLACK = 0.2


class Demands(NamedTuple):
    """One row for each document: its own class first, and then its rivals."""

    doc: Keys
    cost: Floats
    classes: Ints
    # How far the own class's score must rise, and each rival's must fall.
    need: Floats


def class_weight_budget(classes: int) -> int:
    return max(MOST_WEIGHTS // classes, _FEWEST_CLASS_WEIGHTS)


def balanced_costs(labels: Ints, cost: float) -> Floats:
    """Small classes count for more, though not for as much as the large ones in all."""
    weights = np.bincount(labels)[labels] ** -0.5
    costs: Floats = (cost * weights / weights.mean()).astype(np.float32)
    return costs


def learn_margins(rows: Rows, demands: Demands, classes: int, features: int) -> sparse.csr_array:
    """The weights, one row for each class."""
    width = demands.classes.shape[1]
    order = np.argsort(demands.classes.ravel(), kind="stable")
    bounds = demands.classes.ravel()[order].searchsorted(np.arange(classes + 1))
    budget, weights = class_weight_budget(classes), np.zeros(features, np.float32)
    columns, values = [], []
    for label in range(classes):
        row, place = np.divmod(order[bounds[label] : bounds[label + 1]], width)
        need, cost = demands.need[row, place], demands.cost[row]
        _descend(*rows, demands.doc[row], place == 0, need, cost, weights)
        used = np.flatnonzero(weights != 0)
        kept = used[strongest(np.abs(weights[used]), budget)]
        columns.append(kept.astype(np.int32))
        values.append(weights[kept])
        weights[used] = 0
    start = np.cumsum([0, *map(len, columns)])
    return Rows(start, np.concatenate(columns), np.concatenate(values)).matrix(features)


def strongest(strengths: np.ndarray, count: int) -> Keys:
    """The places of the `count` greatest values, in their own order. Ties go to the first."""
    if len(strengths) <= count:
        return np.arange(len(strengths))
    least = np.partition(strengths, -count)[-count]
    kept = strengths > least
    kept[np.flatnonzero(strengths == least)[: count - kept.sum()]] = True
    return np.flatnonzero(kept)


@kernel
def _descend(
    start: Keys,
    column: Ints,
    value: Floats,
    docs: Keys,
    is_own: Bools,
    need: Floats,
    cost: Floats,
    weights: Floats,
) -> None:
    duals = np.zeros(len(docs))
    order = np.arange(len(docs))
    active, random = len(docs), 1
    for epoch in range(_MOST_EPOCHS):
        for at in range(active - 1, 0, -1):
            random = (random * 48271) % 2147483647
            order[at], order[random % (at + 1)] = order[random % (at + 1)], order[at]
        worst, kept = 0.0, 0
        for at in range(active):
            item = order[at]
            first, end = np.uint64(start[docs[item]]), np.uint64(start[docs[item] + 1])
            score = squares = np.float32(0)
            for entry in range(first, end):
                score += weights[np.uint32(column[entry])] * value[entry]
                squares += value[entry] * value[entry]
            sign, softness = 1.0 if is_own[item] else -1.0, 0.5 / cost[item]
            slack = sign * score - need[item] + softness * duals[item]
            step = max(-slack / (squares + softness), -duals[item])
            if step != 0:
                duals[item] += step
                worst = max(worst, abs(step))
                for entry in range(first, end):
                    weights[np.uint32(column[entry])] += np.float32(sign * step) * value[entry]
            order[kept] = item
            kept += step != 0 or slack < _SAFE_SLACK or epoch == 0
        active = kept
        if worst < _TOLERANCE:
            break
