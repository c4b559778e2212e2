"""Gao Yongbing and others, 基于个人微博特征的事件提取研究 (2016).

    TF         = (2·tag count + 1.5·link count + body count) / the post's words       (1, 2)
    length     = lg(characters) - 0.1 + 1                                             (3)
    influence  = 0.35·comments/max + 0.35·likes/max + 0.3·reposts/max                 (4)
    weight     = TF · log(N/n) · length · entropy · influence                         (5 to 7)
    similarity = 0.4·Jaccard(tags) + 0.3·Jaccard(link titles) + 0.3·cosine(body)      (8 to 11)

Departures. Influence has a floor, or a post that nobody answered would lose all its words. Where
no word is above the post's mean because all weigh the same, all are keywords. The posts given
together count as one account. See `medoids` for the clustering.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from yaodian.batching import map_documents
from yaodian.document import Document
from yaodian.errors import LimitError, OptionError
from yaodian.events.markup import TAG, link_titles, tags_in, without_article
from yaodian.events.medoids import cluster_by_period
from yaodian.events.timeline import DAY, ENGAGEMENT_WEIGHTS, INFLUENCE_FLOOR, influence
from yaodian.kernels import Doubles, Floats, Ints
from yaodian.text import Analyzer, fold
from yaodian.text.tags import STOP, UNIT

# Every pair of posts is compared, and this many take 900 MB.
MAX_POSTS = 15_000
_ROWS_AT_ONCE = 500


class PostKeywords(NamedTuple):
    """The paper's three kinds of keyword (definitions 3 to 5)."""

    tags: frozenset[str]
    links: frozenset[str]
    body: Mapping[str, float]


class _Words(NamedTuple):
    tags: list[str]
    links: list[str]
    body: list[str]


@dataclass(frozen=True, kw_only=True)
class Paper:
    """The published method. Pass it to `find_events` as `method`, or call its steps.

    `k`, `period_days` and `time_limit_days` come from the data when they are None.
    """

    tag_weight: float = 2.0
    link_weight: float = 1.5
    engagement_weights: tuple[float, float, float] = ENGAGEMENT_WEIGHTS  # comments, likes, reposts
    similarity_weights: tuple[float, float, float] = (0.4, 0.3, 0.3)  # tags, links, body
    influence_floor: float = INFLUENCE_FLOOR
    k: int | None = None
    period_days: float | None = None
    time_limit_days: float | None = None

    def __post_init__(self) -> None:
        for name in ("tag_weight", "link_weight", "influence_floor"):
            if not 0 <= getattr(self, name) < math.inf:
                raise OptionError(f"{name} must be 0 or more, not {getattr(self, name)}")
        for name in ("engagement_weights", "similarity_weights"):
            shares = getattr(self, name)
            if (
                len(shares) != 3
                or min(shares) < 0
                or not math.isclose(sum(shares), 1, abs_tol=0.011)
            ):
                raise OptionError(f"{name} must be three shares that add up to 1, not {shares}")
        for name in ("k", "period_days", "time_limit_days"):
            if getattr(self, name) is not None and not getattr(self, name) > 0:
                raise OptionError(f"{name} must be above 0, not {getattr(self, name)}")

    def weights(
        self, posts: Sequence[Document], analyzer: Analyzer | None = None
    ) -> list[dict[str, float]]:
        """The improved TF-IDF of each post's words."""
        return self._weights(posts, _words(posts, analyzer or Analyzer()))

    def keywords(
        self, posts: Sequence[Document], analyzer: Analyzer | None = None
    ) -> list[PostKeywords]:
        words = _words(posts, analyzer or Analyzer())
        return list(map(_keywords, words, self._weights(posts, words)))

    def similarity(self, keywords: Sequence[PostKeywords]) -> Floats:
        """The combined similarity of every pair of posts."""
        if len(keywords) > MAX_POSTS:
            raise LimitError(
                f"the paper's method takes up to {MAX_POSTS:,} different posts, not "
                f"{len(keywords):,}; use auto, or split them with --by, --since or --until"
            )
        tags = _matrix([dict.fromkeys(sorted(found.tags), 1.0) for found in keywords])
        links = _matrix([dict.fromkeys(sorted(found.links), 1.0) for found in keywords])
        body = _matrix([_unit(found.body) for found in keywords])
        tag_share, link_share, body_share = self.similarity_weights
        result = np.zeros((len(keywords), len(keywords)), np.float32)
        for first in range(0, len(keywords), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            result[rows] = (
                tag_share * _jaccard(tags[rows], tags)
                + link_share * _jaccard(links[rows], links)
                + body_share * (body[rows] @ body.T)
            ).toarray()
        return result

    def cluster(
        self, posts: Sequence[Document], seconds: Doubles, granularity: float, analyzer: Analyzer
    ) -> Ints:
        """Each post's event. The posts are in time order, the undated (infinity) last."""
        keywords = self.keywords(posts, analyzer)
        return cluster_by_period(
            self.similarity(keywords),
            _matrix([dict.fromkeys(sorted({*k.tags, *k.links, *k.body}), 1.0) for k in keywords]),
            seconds,
            k=self.k,
            granularity=granularity,
            period=self.period_days and self.period_days * DAY,
            time_limit=self.time_limit_days and self.time_limit_days * DAY,
        )

    def _weights(self, posts: Sequence[Document], words: list[_Words]) -> list[dict[str, float]]:
        counts = [Counter([*found.tags, *found.links, *found.body]) for found in words]
        factor = dict(_word_factors(counts))
        reach = influence(posts, self.engagement_weights, self.influence_floor).tolist()
        result = []
        for found, count, post_reach in zip(words, counts, reach, strict=True):
            frequency = dict.fromkeys(count, 0.0)
            for part, weight in zip(found, (self.tag_weight, self.link_weight, 1.0), strict=True):
                for word in part:
                    frequency[word] += weight
            scale = post_reach / max(count.total(), 1)
            result.append({word: scale * tf * factor[word] for word, tf in frequency.items()})
        return result


def _words(posts: Sequence[Document], analyzer: Analyzer) -> list[_Words]:
    """Folded words without stop words. A plural or a synonym takes the spelling that came first."""
    spelling: dict[int, str] = {}

    def read(batch: list[Document]) -> list[list[str]]:
        found = analyzer.analyze(batch)
        kept = np.flatnonzero((found.tag < UNIT) & (found.flags & STOP == 0))
        text = fold(found.text.source)
        tokens = zip(found.key[kept].tolist(), found.start[kept], found.end[kept], strict=True)
        words = [spelling.setdefault(key, text[start:end]) for key, start, end in tokens]
        return [words[first:last] for first, last in pairwise(kept.searchsorted(found.doc_token))]

    parts = map_documents(read, (Document(text=text) for post in posts for text in _parts(post)))
    return list(map(_Words, parts, parts, parts))


def _parts(post: Document) -> tuple[str, str, str]:
    """An article's title counts as a headline in 【】 does."""
    text = without_article(post.text)
    return (
        "\n".join([post.title, *tags_in(text)]),
        "\n".join(link_titles(post)),
        TAG.sub("\n", text),
    )


def _word_factors(counts: list[Counter[str]]) -> Iterator[tuple[str, float]]:
    """IDF · length · entropy, which are the same in every post."""
    uses: dict[str, list[int]] = defaultdict(list)
    for count in counts:
        for word, times in count.items():
            uses[word].append(times)
    for word, spread in uses.items():
        total = sum(spread)
        entropy = sum(times / total * math.log2(total / times) for times in spread)
        yield word, math.log10(len(counts) / len(spread)) * (math.log10(len(word)) + 0.9) * entropy


def _keywords(words: _Words, weights: dict[str, float]) -> PostKeywords:
    mean = math.fsum(weights.values()) / max(len(weights), 1)
    is_level = all(math.isclose(weight, mean) for weight in weights.values())
    body = {word: weights[word] for word in words.body if is_level or weights[word] > mean}
    return PostKeywords(frozenset(words.tags), frozenset(words.links), body)


def _unit(weights: Mapping[str, float]) -> dict[str, float]:
    length = math.hypot(*weights.values())
    return {word: weight / length for word, weight in weights.items() if weight}


def _matrix(rows: Sequence[Mapping[str, float]]) -> sparse.csr_matrix:
    number: dict[str, int] = {}
    columns = [number.setdefault(word, len(number)) for row in rows for word in row]
    values = [value for row in rows for value in row.values()]
    starts = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((values, columns, starts), (len(rows), len(number) + 1), np.float32)


def _jaccard(some: sparse.csr_matrix, every: sparse.csr_matrix) -> sparse.coo_matrix:
    shared = (some @ every.T).tocoo()
    shared.data /= (
        np.diff(some.indptr)[shared.row] + np.diff(every.indptr)[shared.col] - shared.data
    )
    return shared
