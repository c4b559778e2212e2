"""Make the best class's score the chance that it is right.

A softmax that fits all classes is too sure of easy documents and too shy of hard ones.
"""

from typing import NamedTuple

import numpy as np

from yaodian.kernels import Doubles, Floats

_NEAREST = 1e-7  # to 0 and to 1


class Calibration(NamedTuple):
    slope: float = 1.0
    shift: float = 0.0

    def applied(self, ranked: Floats) -> Doubles:
        """`ranked` has each document's leading probabilities, best first. The others give or take
        in proportion, and the best never falls behind the second."""
        best, others = ranked[:, :1].astype(np.float64), ranked[:, 1:].astype(np.float64)
        rest = np.maximum(1 - best, others.sum(axis=1, keepdims=True)).clip(_NEAREST)
        odds = np.exp(self.slope * log_odds(best) + self.shift)
        odds = np.maximum(odds, others[:, :1] / rest)
        return np.hstack([odds, others / rest]) / (1 + odds)


def log_odds(probability: np.ndarray) -> Doubles:
    clipped = probability.astype(np.float64).clip(_NEAREST, 1 - _NEAREST)
    return np.log(clipped / (1 - clipped))
