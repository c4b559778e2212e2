"""Answer with a parent when a taxonomy's model cannot choose among its children."""

from collections.abc import Sequence

import numpy as np

from yaodian.categories.labels import SEPARATOR, parent_of
from yaodian.kernels import Floats, Ints, kernel

# A class is named if it, with those below it, is at least this likely...
SURE = 0.1
# ...or holds this share of its parent's probability, since the parent would be no safer.
DOMINANT = 0.5


class Hierarchy:
    def __init__(self, labels: Sequence[str]) -> None:
        numbers = {label: number for number, label in enumerate(labels)}
        self._parent = np.array([numbers.get(parent_of(name), -1) for name in labels], np.int32)
        depths = np.array([label.count(SEPARATOR) for label in labels])
        self._deepest_first = np.argsort(-depths, kind="stable").astype(np.int32)

    def settle(self, probabilities: Floats, best: Ints) -> tuple[Ints, Floats]:
        """For each document, the class to name and its probability with those below it."""
        return _settle(probabilities.copy(), best.copy(), self._parent, self._deepest_first)


@kernel
def _settle(totals: Floats, chosen: Ints, parent: Ints, deepest_first: Ints) -> tuple[Ints, Floats]:
    scores = np.empty(len(chosen), np.float32)
    for doc in range(len(chosen)):
        total, node = totals[doc], chosen[doc]
        for child in deepest_first:
            if parent[child] >= 0:
                total[parent[child]] += total[child]
        while parent[node] >= 0 and total[node] < min(SURE, DOMINANT * total[parent[node]]):
            node = parent[node]
        chosen[doc], scores[doc] = node, min(total[node], 1)
    return chosen, scores
