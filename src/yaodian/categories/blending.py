"""Weigh the experts on held-out documents, so that the softmax of their sum is a probability."""

from collections.abc import Iterable

import numpy as np

from yaodian.categories.calibration import Calibration, log_odds
from yaodian.kernels import Bools, Doubles, Floats, Ints

# The usual weights, and how far they vary from one collection to another. A small collection
# stays near them.
USUAL = {
    "margins": (1.5, 1.0),
    "centres": (10.0, 20.0),
    "complement": (0.5, 1.0),
    "discriminant": (0.1, 0.1),
    "name": (2.0, 4.0),
    "name vector": (0.7, 1.0),
    "size": (0.2, 0.5),
}
_CALIBRATION_SPREAD = 0.2
_MOST_STEPS = 20
_CHUNK_SCORES = 200_000


def fit_blend(scores: Floats, labels: Ints) -> Doubles:
    """`scores` is documents × classes × experts."""
    return _fit(scores, labels, USUAL.values())


def fit_calibration(best: Floats, is_right: Bools) -> Calibration:
    """Platt scaling of each document's best probability: a blend of its log odds and of 1."""
    scores = np.zeros((len(best), 2, 2), np.float32)
    scores[:, 1, 0], scores[:, 1, 1] = log_odds(best), 1
    usual = [(weight, _CALIBRATION_SPREAD) for weight in Calibration()]
    return Calibration(*_fit(scores, is_right.astype(np.int32), usual).tolist())


def _fit(scores: Floats, labels: Ints, priors: Iterable[tuple[float, float]]) -> Doubles:
    """Newton's method on the log loss, penalised by each weight's usual value and spread."""
    usual, spread = np.array(list(priors)).T
    blend: Doubles = usual
    best, step = np.inf, np.zeros_like(usual)
    for _ in range(_MOST_STEPS):
        trial = blend + step
        loss, gradient, curvature = _log_loss(scores, labels, trial)
        loss += np.square((trial - usual) / spread).sum() / 2
        if loss > best:
            step /= 2
            continue
        blend, gain, best = trial, best - loss, loss
        if gain < 0.5:
            break
        gradient += (blend - usual) / spread**2
        step = -np.linalg.solve(curvature + np.diag(spread**-2), gradient)
    return blend


def _log_loss(scores: Floats, labels: Ints, blend: Doubles) -> tuple[float, Doubles, Doubles]:
    loss, gradient, curvature = 0.0, np.zeros(len(blend)), np.zeros((len(blend), len(blend)))
    size = 1 + _CHUNK_SCORES // scores.shape[1]
    for first in range(0, len(labels), size):
        part, truth = scores[first : first + size], labels[first : first + size]
        part = part - part[np.arange(len(part)), truth][:, None]
        logits = part @ blend.astype(np.float32)
        top = logits.max(axis=1, keepdims=True)
        odds = np.exp(logits - top)
        total = odds.sum(axis=1, keepdims=True)
        weighted = part * (odds / total)[:, :, None]
        means = weighted.sum(axis=1)
        loss += float((top + np.log(total)).sum())
        gradient += means.sum(axis=0)
        curvature += weighted.reshape(-1, len(blend)).T @ part.reshape(-1, len(blend))
        curvature -= means.T @ means
    return loss, gradient, curvature
