"""The default method: merge events along a graph of similar posts, then let posts change event.

Every post starts as an event of its own. Each round does two things.

Merging. An event joins a larger one when sqrt(tie * cosine * lift) passes the bar. `tie` is the
share of its link weight that leads there, less what that event's size would draw by chance;
`cosine` compares their centroids; `lift` says how much more than chance they overlap in time.

Moving. A post goes to the linked event with the best log-odds, from its words and from that
event's share of the stream at that moment. Where no odds are better than even, it stands alone.

The bar falls as the typical event grows. In a newspaper's timeline most posts find no partner, so
it stays high; where a crowd talks about a few things, events grow, the bar drops, and their
fragments join. The bar is higher for longer posts, whose cosines are measured more exactly.
"""

import numpy as np

from yaodian.events.fit import fit, stream_of
from yaodian.events.labels import members_of, without_gaps
from yaodian.events.links import link_posts, strongest_ties, with_borrowed_times
from yaodian.events.timeline import ranks
from yaodian.events.vectors import Rows, rows_of
from yaodian.kernels import Bools, Doubles, Ints, Keys, kernel

ROUNDS = 14
MERGES_PER_ROUND = 2
MERGE_CANDIDATES = 2
MOVE_CANDIDATES = 3

FIRST_BAR = 0.36
SIZE_POWER = 0.25
LARGEST_TYPICAL_SIZE = 300
# A post's length is the sum of its vector, which grows as the root of its number of features.
USUAL_LENGTH = 5.0
LENGTH_POWER = 0.3

# Each post's link to itself, so that a few weak links are never a large share.
SELF_WEIGHT = 0.2
CHANCE_WEIGHT = 0.5
# Link weight that any collection is assumed to have, or in a tiny one every tie would be chance.
UNSEEN_WEIGHT = 100.0
# Two halves of a huge event share few links, so nearly equal centroids count as a tie too.
LIKENESS_TIE = 0.2
LIFT_RANGE = (0.3, 2.0)

EVIDENCE_WEIGHT = 0.7
COSINE_WEIGHT = 30.0
MOVE_BAR = 0.8  # as a share of the bar for merging
NEW_EVENT_SHARE = 0.003


def cluster(rows: Rows, seconds: Doubles, granularity: float = 1.0) -> Ints:
    """Each post's event. The posts are in time order; those with no time (infinity) come last."""
    seconds = with_borrowed_times(rows, seconds)
    if (np.diff(seconds) < 0).any():
        order = np.argsort(seconds, kind="stable")
        return cluster(rows_of(rows.matrix[order]), seconds[order], granularity)[order.argsort()]
    search = _Search(rows, seconds)
    labels = search.every
    for _ in range(ROUNDS):
        before, bar = labels, granularity * _bar(labels)
        for _ in range(MERGES_PER_ROUND):
            labels = search.merged(labels, bar)
        labels = search.moved(labels, bar)
        if np.array_equal(labels, before):
            break
    return search.moved(labels, bar)


def _bar(labels: Ints) -> float:
    sizes = np.bincount(labels)
    typical_size = float(np.exp(sizes @ np.log(sizes) / len(labels)))
    return float(FIRST_BAR / min(typical_size, LARGEST_TYPICAL_SIZE) ** SIZE_POWER)


class _Search:
    """What stays the same from round to round."""

    def __init__(self, rows: Rows, seconds: Doubles) -> None:
        self.every = np.arange(rows.height, dtype=np.int32)
        self.singly = members_of(self.every, rows.height)
        self.graph = link_posts(rows, seconds)
        self.stream = stream_of(rows, ranks(seconds))
        self.degree = self.graph.matrix @ np.ones(rows.height, np.float32)
        self.length = (rows.matrix @ np.ones(rows.width, np.float32)).clip(min=1) / USUAL_LENGTH
        as_one = np.zeros(rows.height, np.int32)
        self.crowd = fit(self.stream, as_one, self.every, as_one).presence

    def merged(self, labels: Ints, bar: float) -> Ints:
        size, volume = np.bincount(labels), np.bincount(labels, self.degree)
        members = members_of(labels, len(size))
        partners, weights = strongest_ties(self.graph, members, labels, MERGE_CANDIDATES)
        is_pair = (weights > 0) & (volume[:, None] <= volume[partners])
        small, large = is_pair.nonzero()[0], partners[is_pair]
        cosine, lift = self._compare(labels, is_pair, small, large)
        tie = weights[is_pair] / (volume + SELF_WEIGHT * size)[small]
        tie -= CHANCE_WEIGHT * volume[large] / (volume.sum() + UNSEEN_WEIGHT)
        tie = tie.clip(min=0) + LIKENESS_TIE * cosine**2
        length = np.bincount(labels, self.length) / size
        score = np.sqrt(tie * cosine * lift.clip(*LIFT_RANGE)) / length[small] ** LENGTH_POWER
        order = np.argsort(-score, kind="stable")[: np.count_nonzero(score > bar)]
        return without_gaps(_pair_off(small[order], large[order], len(size)))[labels]

    def _compare(
        self, labels: Ints, is_pair: Bools, small: Keys, large: Ints
    ) -> tuple[Doubles, Doubles]:
        """The cosine and the lift of pairs of events, summed over the smaller one's posts."""
        number = is_pair.cumsum(dtype=np.int32).reshape(is_pair.shape) - 1
        posts, place = is_pair[labels].nonzero()
        pair = number[labels[posts], place]
        found = fit(self.stream, labels, posts.astype(np.int32), large[pair])
        cosine = np.bincount(pair, found.cosine, len(small)) / found.norm[small]
        share = (
            np.bincount(pair, found.presence, len(small)) / np.bincount(labels, self.crowd)[small]
        )
        return cosine.clip(min=0), share * (len(labels) - 1) / np.bincount(labels)[large]

    def moved(self, labels: Ints, bar: float) -> Ints:
        size = np.bincount(labels)
        linked, weights = strongest_ties(self.graph, self.singly, labels, MOVE_CANDIDATES)
        options = np.column_stack([labels, linked])
        is_open = np.column_stack([size[labels] > 1, weights > 0])
        odds = np.full(options.shape, -np.inf, np.float32)
        odds[is_open] = self._log_odds(labels, is_open.nonzero()[0], options[is_open], bar)
        best = options[self.every, odds.argmax(axis=1)]
        # Two lone posts that chose each other would only swap places.
        waits = (size[labels] == 1) & (size[best] == 1) & (best > labels)
        stands_alone = waits | (odds.max(axis=1) <= 0)
        alone = np.where(size[labels] == 1, labels, len(size) + self.every)
        return without_gaps(np.where(stands_alone, alone, best))

    def _log_odds(self, labels: Ints, posts: Keys, events: Ints, bar: float) -> Doubles:
        found = fit(self.stream, labels, posts.astype(np.int32), events, evidence=True)
        length = self.length[posts]
        margin = found.cosine - MOVE_BAR * bar * length**LENGTH_POWER
        prior = np.log(found.presence / self.crowd[posts] / NEW_EVENT_SHARE)
        return np.asarray(
            prior + EVIDENCE_WEIGHT * found.evidence + COSINE_WEIGHT * length * margin
        )


@kernel
def _pair_off(small: Keys, large: Ints, count: int) -> Keys:
    """Carries out merges, best first. An event gives or takes but not both, so no chain forms."""
    goes_to = np.arange(count)
    has_taken = np.zeros(count, np.bool_)
    has_chosen = np.zeros(count, np.bool_)
    for at in range(len(small)):
        giver, taker = small[at], large[at]
        if not has_chosen[giver] and not has_taken[giver]:
            has_chosen[giver] = True
            if not has_chosen[taker]:
                goes_to[giver], has_taken[taker] = taker, True
    return goes_to
