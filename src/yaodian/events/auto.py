"""The default method: merge events along a graph of similar posts, then let posts change event.

Every post starts as an event of its own. Each round does two things.

Merging. An event joins a larger one when sqrt(tie · cosine · lift · plausibility) passes the bar.
`tie` is the share of its link weight that leads there, less what that event's size would draw by
chance. `cosine` compares their centroids: those of their names as far as their posts have names,
and otherwise those of their words. `lift` says how much more than chance they overlap in time.
`plausibility` is below 1 where the whole collection predicts its words better than that event does.

Moving. A post goes to the linked event with the best log-odds, from its words and from that
event's share of the stream at that moment. Where no odds are better than even, it stands alone.

The bar falls as the typical event grows. In a newspaper's timeline most posts find no partner, so
it stays high; where a crowd talks about a few things, events grow, the bar drops, and their
fragments join. The bar is higher for longer posts, whose cosines are measured more exactly.
"""

from typing import NamedTuple

import numpy as np

from yaodian.events.contents import Contents
from yaodian.events.cuts import cut
from yaodian.events.fit import cohesion, fit, stream_of
from yaodian.events.labels import members_of, without_gaps
from yaodian.events.links import link_posts, strongest_ties, with_borrowed_times
from yaodian.events.names import is_passing, name_vectors
from yaodian.events.timeline import ranks
from yaodian.kernels import Bools, Doubles, Floats, Ints, Keys, kernel

ROUNDS = 8
MERGES_PER_ROUND = 2
MERGE_CANDIDATES = 2
MOVE_CANDIDATES = 3

FIRST_BAR = 0.39
SIZE_POWER = 0.27
LARGEST_TYPICAL_SIZE = 300
# A post's length is the sum of its vector, which grows as the root of its number of features.
USUAL_LENGTH = 5.0
LENGTH_POWER = 0.3

CHANCE_WEIGHT = 0.65
# Link weight that any collection is assumed to have, or in a small one every tie would be chance.
UNSEEN_WEIGHT = 500.0
# Two halves of a huge event share few links, so nearly equal centroids count as a tie too.
LIKENESS_TIE = 0.25
GREATEST_LIFT = 2.0

COSINE_WEIGHT = 20.0
MOVE_BAR = 0.75  # as a share of the bar for merging
# The prior of standing alone, which grows with the share of posts that do.
ALONE_PRIOR = 0.001
ALONE_PRIOR_GROWTH = 0.02

# An event of this many posts, among this many others, is searched again if it has less cohesion.
REVIEWED_SIZE = 600
REVIEWED_AMONG = 2500
REVIEWED_COHESION = 0.135
MOST_REVIEWS = 2
MOSTLY_SUSPECT = 0.75


def cluster(contents: Contents, seconds: Doubles, granularity: float = 1.0) -> Ints:
    """Each post's event. The posts are in time order; those with no time (infinity) come last."""
    seconds = with_borrowed_times(contents.words, seconds)
    if (np.diff(seconds) < 0).any():
        order = np.argsort(seconds, kind="stable")
        return cluster(contents.subset(order), seconds[order], granularity)[order.argsort()]
    labels = _reviewed(contents, seconds, granularity, MOST_REVIEWS)
    return cut(labels, contents, seconds, granularity)


def _reviewed(contents: Contents, seconds: Doubles, granularity: float, depth: int) -> Ints:
    """Searches each large, loose event again, as a collection of its own.

    Against a huge collection, all the posts of one day or one language look like one event.
    Against each other they come apart.
    """
    labels = _searched(contents, seconds, granularity, is_final=depth == 0)
    if depth == 0:
        return labels
    sizes = np.bincount(labels)
    members, count = members_of(labels, len(sizes)), len(sizes)
    for event in np.flatnonzero(_is_suspect(sizes, cohesion(contents.words, labels))):
        posts = members.item[members.start[event] : members.start[event + 1]]
        parts = _reviewed(contents.subset(posts), seconds[posts], granularity, depth - 1)
        labels[posts] = count + parts
        count += int(parts.max()) + 1
    return without_gaps(labels)


def _searched(contents: Contents, seconds: Doubles, granularity: float, *, is_final: bool) -> Ints:
    search = _Search(contents, seconds)
    labels = search.every
    for _ in range(ROUNDS):
        before, bar = labels, granularity * _bar(labels)
        for _ in range(MERGES_PER_ROUND):
            labels = search.merged(labels, bar)
        labels = search.moved(labels, bar)
        if np.array_equal(labels, before) or (
            not is_final and _is_mostly_suspect(contents, labels)
        ):
            return labels
    return search.moved(labels, bar)


def _is_suspect(size: Keys, cohesion: Doubles) -> Bools:
    is_large = (size >= REVIEWED_SIZE) & (size.sum() - size >= REVIEWED_AMONG)
    return np.asarray(is_large & (cohesion < REVIEWED_COHESION))


def _is_mostly_suspect(contents: Contents, labels: Ints) -> bool:
    """More rounds would then only polish events that are about to be taken apart."""
    size, most = np.bincount(labels), MOSTLY_SUSPECT * len(labels)
    if size[size >= REVIEWED_SIZE].sum() <= most:
        return False
    return bool(size[_is_suspect(size, cohesion(contents.words, labels))].sum() > most)


def _bar(labels: Ints) -> float:
    sizes = np.bincount(labels)
    typical_size = float(np.exp(sizes @ np.log(sizes) / len(labels)))
    return float(FIRST_BAR / min(typical_size, LARGEST_TYPICAL_SIZE) ** SIZE_POWER)


class _Likeness(NamedTuple):
    """One value for each pair of events."""

    cosine: Doubles
    lift: Doubles
    plausibility: Doubles
    norm: Floats  # one value for each event, as in Fit


class _Search:
    """What stays the same from round to round."""

    def __init__(self, contents: Contents, seconds: Doubles) -> None:
        rows = contents.words
        self.every = np.arange(rows.height, dtype=np.int32)
        self.singly = members_of(self.every, rows.height)
        self.graph = link_posts(rows, seconds)
        self.stream = stream_of(rows, ranks(seconds))
        names = name_vectors(contents.names)
        self.names = stream_of(names, self.stream.rank)
        self.passing = np.bincount(
            names.row, names.value**2 * is_passing(names, seconds), rows.height
        )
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
        cosine, lift, plausibility, norm = self._likeness(labels, is_pair, small, large)
        tie = weights[is_pair] / volume[small]
        tie -= CHANCE_WEIGHT * volume[large] / (volume.sum() + UNSEEN_WEIGHT)
        tie = tie.clip(min=0) + LIKENESS_TIE * cosine**2
        length = np.bincount(labels, self.length) / size
        score = np.sqrt(tie * cosine * lift * plausibility) / length[small] ** LENGTH_POWER
        # Growing a suspect further would only give its own search more to undo.
        score[_is_suspect(size, norm / size)[small]] = 0
        order = np.argsort(-score, kind="stable")[: np.count_nonzero(score > bar)]
        return without_gaps(_pair_off(small[order], large[order], len(size)))[labels]

    def _likeness(self, labels: Ints, is_pair: Bools, small: Keys, large: Ints) -> _Likeness:
        """Sums, over the smaller event's posts, how each fits the larger event."""
        number = is_pair.cumsum(dtype=np.int32).reshape(is_pair.shape) - 1
        posts, place = is_pair[labels].nonzero()
        pair = number[labels[posts], place]
        found, named = (
            fit(stream, labels, posts.astype(np.int32), large[pair])
            for stream in (self.stream, self.names)
        )
        by_words, by_names, presence, crowd, evidence, length = (
            np.bincount(pair, values, len(small))
            for values in (
                found.cosine.clip(min=0) / found.norm[small[pair]],
                named.cosine / named.norm[small[pair]].clip(min=1),
                found.presence,
                self.crowd[posts],
                found.evidence,
                self.length[posts],
            )
        )
        size = np.bincount(labels)
        # Any names can tell two events apart, but only passing ones can show them to be one.
        against, in_favour = (
            np.minimum(share[small], share[large])
            for share in (
                np.bincount(labels, np.diff(self.names.rows.start) > 0) / size,
                np.bincount(labels, self.passing) / size,
            )
        )
        lift = presence / crowd * (len(labels) - 1) / size[large]
        return _Likeness(
            by_words + np.where(by_names < by_words, against, in_favour) * (by_names - by_words),
            lift.clip(max=GREATEST_LIFT),
            np.exp(evidence.clip(max=0) / (USUAL_LENGTH * length)),
            found.norm,
        )

    def moved(self, labels: Ints, bar: float) -> Ints:
        size = np.bincount(labels)
        is_alone = size[labels] == 1
        linked, weights = strongest_ties(self.graph, self.singly, labels, MOVE_CANDIDATES)
        options = np.column_stack([labels, linked])
        is_open = np.column_stack([~is_alone, weights > 0])
        odds = np.full(options.shape, -np.inf, np.float32)
        odds[is_open] = self._support(labels, is_open.nonzero()[0], options[is_open], bar)
        odds -= np.log(ALONE_PRIOR + ALONE_PRIOR_GROWTH * is_alone.mean())
        best = options[self.every, odds.argmax(axis=1)]
        # Two lone posts that chose each other would only swap places.
        waits = is_alone & (size[best] == 1) & (best > labels)
        on_its_own = np.where(is_alone, labels, len(size) + self.every)
        return without_gaps(np.where(waits | (odds.max(axis=1) <= 0), on_its_own, best))

    def _support(self, labels: Ints, posts: Keys, events: Ints, bar: float) -> Doubles:
        found = fit(self.stream, labels, posts.astype(np.int32), events)
        length = self.length[posts]
        margin = found.cosine - MOVE_BAR * bar * length**LENGTH_POWER
        prior = np.log(found.presence / self.crowd[posts])
        return np.asarray(prior + found.evidence + COSINE_WEIGHT * length * margin)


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
