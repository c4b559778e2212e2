"""How well posts fit events, in words and in time.

No centroid is stored. Each is summed when its turn comes, and meets all its candidates at once.
A post is always left out of its own event, or it would never leave.
"""

from typing import NamedTuple

import numpy as np

from yaodian.events.labels import Members, members_of
from yaodian.events.vectors import Rows
from yaodian.kernels import Doubles, Floats, Ints, inner, kernel, prefetch

# A post this many places away in the stream counts half as much as the next one.
NEAR_PLACES = 10.0
# The share of a post's words that its event accounts for; the collection accounts for the rest.
EVENT_SHARE = 0.4
# A small event's words are pulled towards the collection's by this weight, about two posts' worth.
PRIOR_WEIGHT = 10.0
POSTS_AHEAD = 3
_CACHE_LINE = 16  # entries


class Stream(NamedTuple):
    """Posts in time order."""

    rows: Rows
    rank: Doubles
    background: Floats  # each feature's share of all the weight


class Fit(NamedTuple):
    """One value for each pair of a post and an event."""

    cosine: Floats  # with the event's centroid
    evidence: Floats  # log-likelihood of the post's words under the event, over the collection's
    presence: Floats  # the event's posts, each counted by its nearness to the post
    norm: Floats  # one value for each event: the length of the sum of its vectors


def stream_of(rows: Rows, rank: Doubles) -> Stream:
    weight = np.ones(rows.height, np.float32) @ rows.matrix
    return Stream(rows, rank, weight / weight.sum())


def fit(stream: Stream, labels: Ints, posts: Ints, events: Ints) -> Fit:
    count = int(labels.max()) + 1
    result = Fit(*(np.zeros(size, np.float32) for size in [len(posts)] * 3 + [count]))
    members, pairs = members_of(labels, count), members_of(events, count)
    _fit(stream, labels, members, posts, pairs, result)
    return result


def centrality(rows: Rows, labels: Ints) -> Floats:
    """Each row's cosine with the sum of the other rows that have its label."""
    every = np.arange(rows.height, dtype=np.int32)
    return fit(stream_of(rows, np.zeros(rows.height)), labels, every, labels).cosine


def cohesion(rows: Rows, labels: Ints) -> Doubles:
    """For each label, its rows' mean cosine with their centroid."""
    norm = fit(stream_of(rows, np.zeros(rows.height)), labels, labels[:0], labels[:0]).norm
    return norm / np.bincount(labels)


@kernel
def _fit(
    stream: Stream,
    labels: Ints,
    members: Members,
    posts: Ints,
    pairs: Members,
    result: Fit,
) -> None:
    rows = stream.rows
    centroid = np.zeros(rows.width, np.float32)
    for event in range(len(result.norm)):
        inside = members.item[members.start[event] : members.start[event + 1]]
        mass, squares = _add_up(rows, inside, centroid)
        result.norm[event] = np.sqrt(squares)
        for at in range(pairs.start[event], pairs.start[event + 1]):
            pair = pairs.item[at]
            post = posts[pair]
            _expect(rows, posts[pairs.item[min(at + POSTS_AHEAD, len(posts) - 1)]])
            own = labels[post] == event
            dot, length = _product(rows, post, centroid)
            itself = own and length > 0
            result.cosine[pair] = (dot - itself) / np.sqrt(max(squares - itself * (2 * dot - 1), 1))
            result.presence[pair] = _presence(stream.rank, inside, post)
            result.evidence[pair] = _evidence(stream, post, own, centroid, mass - own * length)
        for post in inside:
            for at in range(rows.start[post], rows.start[post + 1]):
                centroid[rows.column[at]] = 0


@inner
def _expect(rows: Rows, post: int) -> None:
    """An event's posts lie all over a large collection, and so outside the processor's cache."""
    for at in range(rows.start[post], rows.start[post + 1], _CACHE_LINE):
        prefetch(rows.column, at)
        prefetch(rows.value, at)


@inner
def _add_up(rows: Rows, posts: Ints, centroid: Floats) -> tuple[float, float]:
    """Adds the posts to the centroid, and returns the sum of its values and of their squares."""
    mass = squares = 0.0
    for place, post in enumerate(posts):
        _expect(rows, posts[min(place + POSTS_AHEAD, len(posts) - 1)])
        for at in range(np.uint64(rows.start[post]), np.uint64(rows.start[post + 1])):
            value, feature = rows.value[at], np.uint32(rows.column[at])
            squares += value * (2 * centroid[feature] + value)
            centroid[feature] += value
            mass += value
    return mass, squares


@inner
def _product(rows: Rows, post: int, centroid: Floats) -> tuple[float, float]:
    dot = length = 0.0
    for at in range(np.uint64(rows.start[post]), np.uint64(rows.start[post + 1])):
        dot += rows.value[at] * centroid[np.uint32(rows.column[at])]
        length += rows.value[at]
    return dot, length


@inner
def _evidence(stream: Stream, post: int, own: bool, centroid: Floats, mass: float) -> float:
    rows = stream.rows
    scale = EVENT_SHARE / (mass + PRIOR_WEIGHT)
    unseen = 1 - EVENT_SHARE + scale * PRIOR_WEIGHT
    total, log_unseen = 0.0, np.log(unseen)
    for at in range(np.uint64(rows.start[post]), np.uint64(rows.start[post + 1])):
        value, feature = rows.value[at], np.uint32(rows.column[at])
        seen = centroid[feature] - own * value
        if seen > 0:
            total += value * np.log(np.float32(unseen + scale * seen / stream.background[feature]))
        else:
            total += value * log_unseen
    return total


@inner
def _presence(rank: Doubles, members: Ints, post: int) -> float:
    """Sums the members' nearness in ever longer strides, so the cost is logarithmic."""
    before = _place_of(members, post)
    after = before + (before < len(members) and members[before] == post)
    total = 0.0
    for first, way, count in ((before - 1, -1, before), (after, 1, len(members) - after)):
        done = 0
        while done < count:
            stride = min(done // 2 + 1, count - done)
            member = members[first + way * (done + stride // 2)]
            total += stride * NEAR_PLACES / (NEAR_PLACES + abs(rank[member] - rank[post]))
            done += stride
    return total


@inner
def _place_of(ordered: Ints, value: int) -> int:
    """The first place that holds `value` or more."""
    low, high = 0, len(ordered)
    while low < high:
        middle = (low + high) // 2
        if ordered[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low
