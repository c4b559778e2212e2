"""The event job's public face: order the posts, set copies aside, group, describe."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.events import auto
from yaodian.events.contents import contents_of
from yaodian.events.copies import originals
from yaodian.events.description import MOST_READ, Description, describe
from yaodian.events.event import Event
from yaodian.events.fit import centrality
from yaodian.events.labels import members_of
from yaodian.events.markup import with_headings
from yaodian.events.paper import Paper
from yaodian.events.standing import StandingTags, greetings_by_day
from yaodian.events.timeline import influence, seconds_of
from yaodian.formats import as_documents, field_text
from yaodian.kernels import Doubles, Ints
from yaodian.keywords import KeywordExtractor
from yaodian.text import Analyzer

Order = Literal["time", "importance"]
GRANULARITY_RANGE = (0.1, 10.0)
# Influence only decides between posts that are about equally central.
LEAD_INFLUENCE_POWER = 0.15


class _Grouping(NamedTuple):
    """Posts in time order, and what is known of each."""

    posts: list[Document]
    positions: Ints
    groups: list[str | None]
    plain: list[Document]  # without standing tags
    labels: Ints  # numbered in order of each event's first post
    centrality: Doubles  # below 0 for a copy
    influence: Doubles


def find_events(
    documents: Iterable[Any],
    *,
    method: str | Paper = "auto",
    granularity: float = 1.0,
    by: str | None = None,
    sort: Order = "time",
    extractor: KeywordExtractor | None = None,
    workers: int | None = 1,
) -> list[Event]:
    """Put every post in exactly one event. The order of the documents does not matter.

    `method` is "auto", "paper", or a `Paper` with its options. A `granularity` above 1 gives more
    and smaller events, and one below 1 fewer and larger. Posts that differ in the field that `by`
    names never share an event. `extractor` finds the key phrases, and brings its word lists.
    """
    if sort not in get_args(Order):
        raise OptionError(f"events cannot be sorted by {sort!r}; use time or importance")
    extractor = extractor or KeywordExtractor(workers=workers)
    grouping = _group(documents, method, granularity, by, extractor.analyzer, workers)
    events = _events(grouping, extractor, workers) if grouping.posts else []
    return list(in_order(events, sort))


def in_order(oldest_first: Iterable[Event], sort: Order) -> Iterable[Event]:
    return oldest_first if sort == "time" else sorted(oldest_first, key=lambda e: -e.importance)


def post_order(post: Document) -> tuple[Any, ...]:
    """By time. Content breaks ties, so that the order of the rows changes nothing."""
    return _post_order(float(seconds_of([post])[0]), post)


def event_labels(
    documents: Iterable[Any],
    *,
    method: str | Paper = "auto",
    granularity: float = 1.0,
    by: str | None = None,
    analyzer: Analyzer | None = None,
    workers: int | None = 1,
) -> list[int]:
    """Each document's event number, as `find_events` gives it, without the cost of describing."""
    grouping = _group(documents, method, granularity, by, analyzer or Analyzer(), workers)
    numbers: list[int] = (grouping.labels[grouping.positions.argsort()] + 1).tolist()
    return numbers


def _group(
    documents: Iterable[Any],
    method: str | Paper,
    granularity: float,
    by: str | None,
    analyzer: Analyzer,
    workers: int | None,
) -> _Grouping:
    paper = _checked(method, granularity)
    posts, positions, seconds = _in_time_order(list(as_documents(documents)))
    groups = _values(posts, by)
    size = len(posts)
    result = _Grouping(
        posts,
        positions,
        groups,
        list(posts),
        np.zeros(size, np.int32),
        np.full(size, -1.0),
        np.zeros(size),
    )
    places: dict[str | None, list[int]] = {}
    for at, group in enumerate(groups):
        places.setdefault(group, []).append(at)
    for inside in map(np.array, places.values()):
        own = [posts[at] for at in inside]
        kept, copy_of = np.unique(originals(own), return_inverse=True)
        distinct = inside[kept]
        plain, labels, result.centrality[distinct] = _cluster(
            [own[at] for at in kept], seconds[distinct], paper, granularity, analyzer, workers
        )
        for at, post in zip(distinct.tolist(), plain, strict=True):
            result.plain[at] = post
        first_post = np.unique(labels[copy_of], return_index=True)[1]
        result.labels[inside] = inside[first_post][labels[copy_of]]
        result.influence[inside] = influence(own)
    return result._replace(labels=np.unique(result.labels, return_inverse=True)[1].astype(np.int32))


def _cluster(
    posts: list[Document],
    seconds: Doubles,
    paper: Paper | None,
    granularity: float,
    analyzer: Analyzer,
    workers: int | None,
) -> tuple[list[Document], Ints, Doubles]:
    """Distinct posts without their standing tags, their events, and how central each is."""
    plain = list(map(StandingTags(posts, seconds).removed, posts))
    if len(posts) == 1:
        return plain, np.zeros(1, np.int32), np.zeros(1)
    contents = contents_of(map(with_headings, plain), analyzer, workers)
    if paper:
        labels = paper.cluster(posts, seconds, granularity, analyzer)
    else:
        labels = greetings_by_day(auto.cluster(contents, seconds, granularity), posts, seconds)
    return plain, labels, centrality(contents.words, labels).clip(min=0)


def _checked(method: str | Paper, granularity: float) -> Paper | None:
    low, high = GRANULARITY_RANGE
    if not low <= granularity <= high:
        raise OptionError(
            f"granularity must be from {low:g} to {high:g}, not {granularity:g}; 1 is the default"
        )
    if isinstance(method, Paper):
        return method
    if method not in ("auto", "paper"):
        raise OptionError(f"there is no event method {method!r}; use auto or paper")
    return Paper() if method == "paper" else None


def _post_order(seconds: float, post: Document) -> tuple[Any, ...]:
    return seconds, post.text, post.title, post.id, post.author or "", post.likes or 0


def _in_time_order(documents: list[Document]) -> tuple[list[Document], Ints, Doubles]:
    seconds = seconds_of(documents)
    keys = list(map(_post_order, seconds.tolist(), documents))
    order = sorted(range(len(keys)), key=keys.__getitem__)
    return [documents[at] for at in order], np.array(order, np.int32), seconds[order]


def _values(posts: Sequence[Document], by: str | None) -> list[str | None]:
    if by is None:
        return [None] * len(posts)
    values = [field_text(post, by) for post in posts]
    if posts and all(value is None for value in values):
        raise OptionError(f"no post has a value for {by!r}; `yaodian convert` shows their fields")
    return [value or "" for value in values]


def _events(grouping: _Grouping, extractor: KeywordExtractor, workers: int | None) -> list[Event]:
    labels = grouping.labels
    merit = (grouping.centrality + 1e-3) * grouping.influence**LEAD_INFLUENCE_POWER
    members = members_of(labels, int(labels.max()) + 1)
    places = [members.item[start:end].tolist() for start, end in pairwise(members.start)]
    merits: list[float] = merit.round(6).tolist()
    numbers: dict[str | None, list[int]] = {}
    for number, inside in enumerate(places):
        numbers.setdefault(grouping.groups[inside[0]], []).append(number)
    # Group by group, so that no group's titles depend on another's posts.
    words: dict[int, Description] = {}
    for own in numbers.values():
        read = ([grouping.plain[at] for at in _sample(places[n], merits)] for n in own)
        words.update(zip(own, describe(read, extractor, workers), strict=True))
    return [
        _event(grouping, n + 1, inside, max(inside, key=merits.__getitem__), words[n])
        for n, inside in enumerate(places)
    ]


def _sample(places: list[int], merits: list[float]) -> list[int]:
    """The best post of each stretch of an event, since its best posts overall are one episode's."""
    distinct = [at for at in places if merits[at] > 0]
    count = min(len(distinct), MOST_READ)
    bounds = (len(distinct) * stretch // count for stretch in range(count + 1))
    return [max(distinct[start:end], key=merits.__getitem__) for start, end in pairwise(bounds)]


def _event(
    grouping: _Grouping, number: int, places: list[int], lead: int, words: Description
) -> Event:
    posts = tuple(grouping.posts[at] for at in places)
    times = [post.time for post in posts if post.time]
    return Event(
        event=number,
        title=words.title or grouping.posts[lead].text.strip()[:40],
        start=times[0] if times else None,
        end=times[-1] if times else None,
        keywords=words.keywords,
        summary=words.summary,
        posts=posts,
        positions=tuple(grouping.positions[places].tolist()),
        lead=grouping.posts[lead],
        lead_position=int(grouping.positions[lead]),
        reposts=sum(post.reposts or 0 for post in posts),
        comments=sum(post.comments or 0 for post in posts),
        likes=sum(post.likes or 0 for post in posts),
        importance=round(math.fsum(grouping.influence[places]), 3),
        group=grouping.groups[lead],
    )
