"""The graph that links each post to its most similar posts, on the data's own time scale."""

import numpy as np
from scipy import sparse

from yaodian.events.labels import Members
from yaodian.events.neighbours import nearest, replace_least
from yaodian.events.timeline import DAY
from yaodian.events.vectors import Rows, rows_of
from yaodian.kernels import Doubles, Floats, Ints, kernel

NEIGHBOURS = 24
SAMPLED_POSTS = 500
LONGEST_TIME_SCALE = 7 * DAY


def link_posts(rows: Rows, seconds: Doubles) -> Rows:
    """A symmetric graph. The posts are in time order."""
    index, size = rows_of(rows.matrix.T), rows.height
    clock = seconds / time_scale(rows, index, seconds)
    found = nearest(rows, index, np.arange(size), clock, NEIGHBOURS)
    del index
    weights = found.similarity.ravel()
    weights /= 2
    starts = np.arange(size + 1) * NEIGHBOURS
    chosen = sparse.csr_matrix((weights, found.post.ravel(), starts), (size, size))
    return rows_of(chosen + chosen.T)


def time_scale(rows: Rows, index: Rows, seconds: Doubles) -> float:
    """The median time from a post to its best match: minutes in a hot search, days in a diary."""
    if seconds[0] == seconds[-1]:
        return LONGEST_TIME_SCALE
    asked = np.arange(0, rows.height, max(1, rows.height // SAMPLED_POSTS))
    best = nearest(rows, index, asked, np.zeros(rows.height), 1)
    match, cosine = best.post[:, 0], best.similarity[:, 0]
    gaps = np.abs(seconds[asked] - seconds[match])
    gaps = gaps[(gaps > 0) & (cosine > 0)]
    return min(float(np.median(gaps)), LONGEST_TIME_SCALE) if len(gaps) else LONGEST_TIME_SCALE


def with_borrowed_times(rows: Rows, seconds: Doubles) -> Doubles:
    """Gives a post with no time that of the dated post most like it. The undated come last."""
    dated = int(np.isfinite(seconds).sum())
    if dated in (0, len(seconds)):
        return seconds if dated else np.zeros(len(seconds))
    index, undated = rows_of(rows.matrix[:dated].T), np.arange(dated, len(seconds))
    match = nearest(rows, index, undated, np.zeros(len(seconds)), 1).post[:, 0]
    return np.append(seconds[:dated], seconds[match])


def strongest_ties(graph: Rows, sets: Members, labels: Ints, count: int) -> tuple[Ints, Floats]:
    """For each set of posts from one event, the other events that it has most link weight to."""
    shape = (len(sets.start) - 1, count)
    events, weights = np.zeros(shape, np.int32), np.zeros(shape, np.float32)
    _strongest_ties(graph, sets, labels, events, weights)
    return events, weights


@kernel
def _strongest_ties(
    graph: Rows, sets: Members, labels: Ints, events: Ints, weights: Floats
) -> None:
    weight = np.zeros(len(labels), np.float32)
    met = np.empty(len(labels) + 1, np.int32)
    for row in range(len(events)):
        size = 0
        for post in sets.item[sets.start[row] : sets.start[row + 1]]:
            for at in range(np.uint64(graph.start[post]), np.uint64(graph.start[post + 1])):
                event = np.uint32(labels[np.uint32(graph.column[at])])
                met[np.uint64(size)] = event
                size += weight[event] == 0
                weight[event] += graph.value[at]
        own = labels[sets.item[sets.start[row]]]
        for other in met[:size]:
            if other != own and weight[other] > weights[row, 0]:
                replace_least(events[row], weights[row], other, weight[other])
            weight[other] = 0
