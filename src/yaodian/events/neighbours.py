"""Each post's most similar posts, through an inverted index, in linear time.

Posts are in time order. A post reads only the part of each feature's list that is nearest to
itself, so a rare feature reaches across the whole collection and a common one does not.
"""

from typing import NamedTuple

import numpy as np

from yaodian.events.vectors import Rows
from yaodian.kernels import Doubles, Floats, Ints, Keys, inner, kernel, prefetch

# How many index entries a post reads, shared among its features by their weights.
SCAN = 3000


class Neighbours(NamedTuple):
    """One row for each post that was asked about. Unused places have a similarity of 0."""

    post: Ints
    similarity: Floats


def nearest(rows: Rows, index: Rows, asked: Keys, clock: Doubles, count: int) -> Neighbours:
    """`index` is `rows` transposed, and `asked` rises.

    Similarity is cosine / sqrt(1 + distance on `clock`).
    """
    found = Neighbours(
        np.zeros((len(asked), count), np.int32), np.zeros((len(asked), count), np.float32)
    )
    _search(rows, index, asked, clock, found)
    return found


@kernel
def _search(rows: Rows, index: Rows, asked: Keys, clock: Doubles, found: Neighbours) -> None:
    cosine = np.zeros(len(clock), np.float32)
    met = np.empty(len(clock) + 1, np.int32)
    # Where each feature's list reaches the current post. Searching anew would miss the cache.
    reached = index.start[:-1].copy()
    for row in range(len(asked)):
        post = asked[row]
        posts, similarities = found.post[row], found.similarity[row]
        for at in range(_gather(rows, index, reached, post, cosine, met)):
            other = met[at]
            if cosine[other] > similarities[0] and other != post:
                similarity = cosine[other] / np.sqrt(1 + abs(clock[post] - clock[other]))
                if similarity > similarities[0]:
                    replace_least(posts, similarities, other, similarity)
            cosine[other] = 0


@inner
def _gather(rows: Rows, index: Rows, reached: Keys, post: int, cosine: Floats, met: Ints) -> int:
    """Adds up the post's products with others in `cosine`, and lists those others in `met`."""
    size, total = 0, 0.0
    for at in range(rows.start[post], rows.start[post + 1]):
        total += rows.value[at]
        prefetch(index.column, reached[rows.column[at]])
        prefetch(index.value, reached[rows.column[at]])
    for at in range(rows.start[post], rows.start[post + 1]):
        weight, feature = rows.value[at], rows.column[at]
        low, high = index.start[feature], index.start[feature + 1]
        while reached[feature] < high and index.column[reached[feature]] < post:
            reached[feature] += 1
        window = int(SCAN * weight / total) + 2
        if high - low > window:
            low = max(low, min(reached[feature] - window // 2, high - window))
            high = low + window
        for entry in range(np.uint64(low), np.uint64(high)):
            other = np.uint32(index.column[entry])
            met[np.uint64(size)] = other
            size += cosine[other] == 0
            cosine[other] += weight * index.value[entry]
    return size


@inner
def replace_least(posts: Ints, heap: Floats, post: int, similarity: float) -> None:
    at, child = 0, 1
    while child < len(heap):
        child += child + 1 < len(heap) and heap[child + 1] < heap[child]
        if heap[child] >= similarity:
            break
        posts[at], heap[at] = posts[child], heap[child]
        at, child = child, 2 * child + 1
    posts[at], heap[at] = post, similarity
