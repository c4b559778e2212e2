"""From scores to results. Ties go to the phrase that comes first in the text."""

import unicodedata
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np

from yaodian.kernels import Doubles, Ints, Keys, inner, kernel
from yaodian.keywords.keyword import Keyword, Span
from yaodian.keywords.phrases import Phrases, Ranking
from yaodian.text import Analysis

_FIELDS = np.array(["title", "text"], object)


@kernel
def best_first(score: Doubles, doc_item: Ints, limit: Keys) -> tuple[Ints, Ints]:
    """Each document's best items with a score above 0, and where each document's share starts."""
    chosen, doc_chosen = np.empty(len(score), np.int32), np.zeros(len(doc_item), np.int32)
    for doc in range(len(limit)):
        # A heap with the worst of the best on top, so most items cost one comparison.
        heap, size = chosen[doc_chosen[doc] :], 0
        for item in range(doc_item[doc], doc_item[doc + 1]):
            if not score[item] > 0:
                continue
            if size < limit[doc]:
                place, size = size, size + 1
                while place and _is_worse(score, item, heap[(place - 1) // 2]):
                    heap[place], place = heap[(place - 1) // 2], (place - 1) // 2
                heap[place] = item
            elif size and score[item] > score[heap[0]]:
                _replace_worst(heap, size, score, item)
        doc_chosen[doc + 1] = doc_chosen[doc] + size
        for left in range(size - 1, 0, -1):
            worst = heap[0]
            _replace_worst(heap, left, score, np.int64(heap[left]))
            heap[left] = worst
    return chosen[: doc_chosen[-1]], doc_chosen


@inner
def _is_worse(score: Doubles, one: int, other: int) -> bool:
    return score[one] < score[other] or (score[one] == score[other] and one > other)


@inner
def _replace_worst(heap: Ints, size: int, score: Doubles, item: int) -> None:
    place, child = 0, 1
    while child < size:
        child += child + 1 < size and _is_worse(score, np.int64(heap[child + 1]), heap[child])
        if _is_worse(score, item, heap[child]):
            break
        heap[place], place, child = heap[child], child, 2 * child + 1
    heap[place] = item


@kernel
def mentions_of(chosen: Ints, phrase: Ints, count: Ints) -> tuple[Ints, Ints]:
    """The chosen phrases' mentions, phrase by phrase, and where each one's start."""
    starts = np.empty(len(chosen), np.int32)
    next_place = np.zeros(len(count), np.int32)  # plus one, so that 0 means not chosen
    total = 0
    for number in range(len(chosen)):
        if not next_place[chosen[number]]:
            next_place[chosen[number]] = total + 1
            total += count[chosen[number]]
        starts[number] = next_place[chosen[number]] - 1
    mentions = np.empty(total, np.int32)
    for mention in range(len(phrase)):
        place = next_place[phrase[mention]]
        if place:
            mentions[place - 1] = mention
            next_place[phrase[mention]] += 1
    return mentions, starts


def make_keywords(
    analysis: Analysis, ranking: Ranking, entries: Ints, names: Mapping[int, str], explain: bool
) -> list[Keyword]:
    """Built column by column with `map`, which keeps the loops out of the interpreter."""
    phrases, chosen = ranking.phrases, ranking.phrase[entries]
    mentions, first_span = mentions_of(chosen, phrases.phrase, phrases.count)
    spans, counts = _spans(analysis, phrases, mentions), phrases.count[chosen]
    shown = phrases.shown_mention[chosen]
    starts, ends = analysis.start[phrases.first[shown]], analysis.end[phrases.last[shown]]
    texts = list(_slices(analysis.text.source, starts, ends))
    if not "".join(texts).isprintable():
        texts = list(map(_visible, texts))
    if ranking.names:
        names = ChainMap(names, ranking.names)  # type: ignore[arg-type]
    columns = (
        texts,
        ranking.score[entries].tolist(),
        counts.tolist(),
        _slices(spans, first_span, first_span + counts),
        map(names.get, ranking.key[entries].tolist()) if names else repeat(None),
        map(ranking.evidence, entries.tolist()) if explain else repeat(None),
    )
    return list(map(tuple.__new__, repeat(Keyword), zip(*columns, strict=False)))


def _slices(whole: Sequence[Any], starts: Ints, ends: Ints) -> Iterator[Any]:
    return map(whole.__getitem__, map(slice, starts.tolist(), ends.tolist()))


def _spans(analysis: Analysis, phrases: Phrases, mentions: Ints) -> tuple[Span, ...]:
    starts, ends = analysis.start[phrases.first[mentions]], analysis.end[phrases.last[mentions]]
    doc = analysis.doc_start.searchsorted(starts, "right") - 1
    in_body = starts >= analysis.body_start[doc]
    origin = np.where(in_body, analysis.body_start[doc], analysis.doc_start[doc])
    fields = _FIELDS[in_body.view(np.uint8)].tolist()
    rows = zip(fields, (starts - origin).tolist(), (ends - origin).tolist(), strict=True)
    return tuple(map(tuple.__new__, repeat(Span), rows))


def _visible(text: str) -> str:
    """Without zero-width characters, and with plain spaces."""
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())
