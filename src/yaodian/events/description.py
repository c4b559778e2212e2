"""An event's title, summary and key phrases, taken from a sample of its posts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress, islice, pairwise
from typing import NamedTuple

import numpy as np

from yaodian.batching import map_batches
from yaodian.document import Document
from yaodian.events.coverage import coverage
from yaodian.events.markup import READ_CHARS
from yaodian.events.passages import SHORTEST_SENTENCE, TITLE_WIDTH, as_title, passages, width
from yaodian.events.vectors import features_in, vectors_of
from yaodian.keywords import KeywordExtractor
from yaodian.text import Analyzer, tags

MOST_READ = 12
KEYWORDS = 6
SUMMARY_SENTENCES = 3
SUMMARY_WIDTH = 320
# A sentence repeats the summary when this share of its character pairs is already there.
REPEATS = 0.45
# A sentence becomes the title only if it covers much more than every marked headline.
HEADLINE_PREFERENCE = 3.0
_EVENTS_PER_BATCH = 2000


class Description(NamedTuple):
    title: str
    summary: str
    keywords: tuple[str, ...]


class _Passage(NamedTuple):
    text: str
    is_headline: bool
    post: int
    place: int


def describe(
    events: Iterable[Sequence[Document]], extractor: KeywordExtractor, workers: int | None
) -> Iterator[Description]:
    """Each event is given as a few of its posts, oldest first."""
    stream = iter(events)
    while batch := list(islice(stream, _EVENTS_PER_BATCH)):
        numbered = (
            Document(id=str(number), title=post.title, text=post.text[:READ_CHARS])
            for number, posts in enumerate(batch)
            for post in posts
        )
        phrases = extractor.overall_by(numbered, lambda post: int(post.id), KEYWORDS)
        cut = [list(map(passages, posts)) for posts in batch]
        marked = (line for posts in cut for headlines, _ in posts for line in headlines)
        ignored = _ignored(list(set(marked)), extractor.analyzer)
        candidates = [_candidates(posts, ignored) for posts in cut]
        for number, scores in enumerate(_scores(candidates, extractor.analyzer, workers)):
            yield Description(
                _title(candidates[number], scores),
                _summary(candidates[number], scores),
                tuple(phrase.name for phrase in phrases.get(number, ())),
            )


def _ignored(headlines: list[str], analyzer: Analyzer) -> set[str]:
    """Those that hold nothing but the user's stop words, such as a column's name."""
    if not (headlines and analyzer.has_user_stop_words):
        return set()
    found = analyzer.analyze([Document(text=line) for line in headlines])
    is_stopped = found.flags & tags.USER_STOP != 0
    has_stopped, has_others = (
        np.logical_or.reduceat(tokens, found.doc_token[:-1])
        for tokens in (is_stopped, (found.tag < tags.UNIT) & ~is_stopped)
    )
    return set(compress(headlines, has_stopped & ~has_others))


def _candidates(posts: Sequence[tuple[list[str], list[str]]], ignored: set[str]) -> list[_Passage]:
    found = []
    for number, (marked, sentences) in enumerate(posts):
        headlines = [line for line in marked if line not in ignored]
        # A lone post has no others to show that one of its tags says more than its headline.
        headlines = headlines[:1] if len(posts) == 1 else headlines
        found += [_Passage(line, True, number, 0) for line in headlines]
        found += [_Passage(line, False, number, place) for place, line in enumerate(sentences)]
    return found


def _scores(
    events: list[list[_Passage]], analyzer: Analyzer, workers: int | None
) -> Iterator[list[float]]:
    """How well each passage speaks for its whole event. A lone post goes by order."""
    compared = [found if found and found[-1].post else [] for found in events]
    sizes = list(map(len, compared))
    covered: list[float] = []
    if any(sizes):
        flat = list(chain.from_iterable(compared))
        texts = (Document(text=passage.text) for passage in flat)
        features = map_batches(lambda batch: features_in(analyzer.analyze(batch)), texts, workers)
        rows = vectors_of(list(features))
        labels = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        covered = coverage(rows, labels, np.array([p.post for p in flat])).round(5).tolist()
    for found, (start, end) in zip(events, pairwise(np.cumsum([0, *sizes])), strict=True):
        shared = covered[start:end] or [1.0] * len(found)
        # News says the main thing first.
        yield [(score + 0.01) / (1 + p.place / 4) for score, p in zip(shared, found, strict=True)]


def _title(found: list[_Passage], scores: list[float]) -> str:
    def merit(at: int) -> float:
        size = width(found[at].text)
        fits = min(1.0, math.sqrt(size / SHORTEST_SENTENCE), TITLE_WIDTH / size)
        return scores[at] * fits * (HEADLINE_PREFERENCE if found[at].is_headline else 1)

    if not found:
        return ""
    return as_title(found[max(range(len(found)), key=merit)].text)


def _summary(found: list[_Passage], scores: list[float]) -> str:
    """The most telling sentences that do not repeat each other."""
    best_first = [found[at] for at in sorted(range(len(found)), key=lambda at: -scores[at])]
    sentences = [passage for passage in best_first if not passage.is_headline]
    full = [passage for passage in sentences if width(passage.text) >= SHORTEST_SENTENCE]
    chosen: list[_Passage] = []
    said: set[tuple[str, str]] = set()
    room = SUMMARY_WIDTH
    for passage in full or sentences or best_first[:1]:
        if chosen and width(passage.text) > room:
            continue
        pairs = _pairs(passage.text)
        if len(pairs & said) <= REPEATS * len(pairs):
            chosen.append(passage)
            said |= pairs
            room -= width(passage.text)
        if len(chosen) == SUMMARY_SENTENCES:
            break
    return _joined(passage.text for passage in sorted(chosen, key=lambda p: (p.post, p.place)))


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(text.lower().split() if text.isascii() else text))


def _joined(sentences: Iterable[str]) -> str:
    return "".join(s if s[-1] in "。！？" else f"{s} " for s in sentences).strip()
