"""How much of a score is noise."""

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000


def mean_interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean, and the ends of its 95% percentile bootstrap interval. The seed is fixed."""
    # Scores take few distinct values, so drawing their counts is far quicker than drawing rows.
    distinct, counts = np.unique(np.asarray(values, dtype=np.float64), return_counts=True)
    size = int(counts.sum())
    generator = np.random.default_rng(0)
    means = [generator.multinomial(size, counts / size) @ distinct / size for _ in range(RESAMPLES)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(counts @ distinct / size), float(low), float(high)
