"""The paper's clustering (section 2.5): K-medoids in each period, then periods merged step by step.

The paper gives no period, k or time limit, so these are ours. There are four periods with equal
numbers of posts, or more where one would pass 1,000 posts. A post becomes a centre when it is like
no centre so far; when periods merge, the same test thins their pooled centres. The last step keeps
those of the k largest clusters, with k the root of the number of posts. The time limit is a month,
or a quarter of a longer timeline. A post that shares nothing with any centre in reach stands alone.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from yaodian.events.labels import without_gaps
from yaodian.events.timeline import DAY
from yaodian.kernels import Doubles, Floats, Ints, Keys

FEWEST_PERIODS = 4
PERIOD_POSTS = 1000
NEW_CENTRE_BELOW = 0.03
SHORTEST_TIME_LIMIT = 30 * DAY
MOST_STEPS = 20


class _Period(NamedTuple):
    start: int
    end: int
    centres: Keys  # positions among all the posts


def cluster_by_period(
    similarity: Floats,
    keywords: sparse.csr_matrix,
    seconds: Doubles,
    *,
    k: int | None,
    granularity: float,
    period: float | None,
    time_limit: float | None,
) -> Ints:
    """`keywords` marks each post's keywords. `similarity` is overwritten."""
    dated = seconds[np.isfinite(seconds)]
    if len(dated):
        limit = time_limit or max(SHORTEST_TIME_LIMIT, (dated[-1] - dated[0]) / 4)
        for post, reach in enumerate(dated.searchsorted(dated + limit, "right").tolist()):
            similarity[post, reach : len(dated)] = similarity[reach : len(dated), post] = 0
    bar = NEW_CENTRE_BELOW * granularity
    cuts = _cuts(dated, len(seconds), period)
    periods = [
        _settled(similarity, _Period(start, end, start + _richest_first(keywords[start:end])), bar)
        for start, end in pairwise(cuts)
    ]
    while len(periods) > 1:
        periods = [
            _settled(similarity, _pooled(similarity, periods[at : at + 2]), bar)
            for at in range(0, len(periods), 2)
        ]
    whole = _pooled(similarity, periods)
    largest = whole.centres[: k or math.ceil(granularity * math.sqrt(len(seconds)))]
    whole = _settled(similarity, whole._replace(centres=largest), np.inf)
    return without_gaps(_nearest(similarity, whole))


def _cuts(dated: Doubles, size: int, period: float | None) -> list[int]:
    if period and len(dated):
        inner = np.flatnonzero(np.diff((dated - dated[0]) // period)) + 1
    else:
        inner = np.linspace(
            0, size, max(FEWEST_PERIODS, math.ceil(size / PERIOD_POSTS)), endpoint=False
        ).astype(int)
    return sorted({0, *inner.tolist(), len(dated), size})


def _richest_first(keywords: sparse.csr_matrix) -> Keys:
    """Posts by the summed frequency of their keywords in the period."""
    frequency = np.ones(keywords.shape[0]) @ keywords
    return np.argsort(-(keywords @ frequency), kind="stable")


def _pooled(similarity: Floats, periods: list[_Period]) -> _Period:
    """One period with the centres of all, those of the largest clusters first."""
    sizes = [
        np.bincount(_nearest(similarity, p), minlength=len(similarity))[p.centres] for p in periods
    ]
    centres = np.concatenate([period.centres for period in periods])
    order = np.argsort(-np.concatenate(sizes), kind="stable")
    return _Period(periods[0].start, periods[-1].end, centres[order])


def _settled(similarity: Floats, period: _Period, bar: float) -> _Period:
    """Keeps the candidate centres that are unlike those before them, and runs K-medoids."""
    likeness, kept = np.zeros(len(similarity), np.float32), []
    for candidate in period.centres.tolist():
        if likeness[candidate] < bar:
            kept.append(candidate)
            np.maximum(likeness, similarity[candidate], out=likeness)
    period = period._replace(centres=np.array(kept))
    for _ in range(MOST_STEPS):
        nearest = _nearest(similarity, period)
        clusters = (period.start + np.flatnonzero(nearest == centre) for centre in period.centres)
        centres = np.array([_medoid(similarity, members) for members in clusters])
        if np.array_equal(centres, period.centres):
            break
        period = period._replace(centres=centres)
    return period


def _nearest(similarity: Floats, period: _Period) -> Keys:
    """The centre of each post in the period, or the post itself if it is like none."""
    posts = np.arange(period.start, period.end)
    block = similarity[period.centres, period.start : period.end]
    nearest = np.where(block.max(axis=0) > 0, period.centres[block.argmax(axis=0)], posts)
    nearest[period.centres - period.start] = period.centres
    return nearest


def _medoid(similarity: Floats, members: Keys) -> int:
    block = similarity[np.ix_(members, members)]
    return int(members[(block.sum(axis=1) - block.diagonal()).argmax()])
