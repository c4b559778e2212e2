"""A grouping as one label for each item, numbered from 0 with no gaps."""

from typing import NamedTuple

import numpy as np

from yaodian.kernels import Ints, Keys, kernel


class Members(NamedTuple):
    """The items of label g are item[start[g] : start[g + 1]], in rising order."""

    start: Keys
    item: Ints


def without_gaps(labels: Ints | Keys) -> Ints:
    return (np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - 1)[labels]


def subdivided(labels: Ints, parts: Ints | Keys) -> Ints:
    """Items share a label if they shared both a label and a part, which is a number from 0."""
    pairs = labels.astype(np.int64) * (int(parts.max(initial=0)) + 1) + parts
    return np.unique(pairs, return_inverse=True)[1].astype(np.int32)


@kernel
def members_of(labels: Ints, count: int) -> Members:
    start = np.zeros(count + 2, np.int64)
    for label in labels:
        start[label + 2] += 1
    for label in range(count):
        start[label + 2] += start[label + 1]
    item = np.empty(len(labels), np.int32)
    for at in range(len(labels)):
        item[start[labels[at] + 1]] = at
        start[labels[at] + 1] += 1
    return Members(start[:-1], item)
