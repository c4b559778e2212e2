"""From scores to results. Ties go to the phrase that comes first in the text."""

import unicodedata
from collections import ChainMap
from collections.abc import Mapping
from itertools import repeat

import numpy as np

from yaodian.kernels import Doubles, Ints, Keys, inner, kernel, subkernel, wide
from yaodian.keywords.keyword import Keyword
from yaodian.keywords.phrases import Phrases, Ranking
from yaodian.text import Analysis

_FIELDS = ["title", "text"]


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
            _replace_worst(heap, left, score, wide(heap[left]))
            heap[left] = worst
    return chosen[: doc_chosen[-1]], doc_chosen


@inner
def _is_worse(score: Doubles, one: int, other: int) -> bool:
    return score[one] < score[other] or (score[one] == score[other] and one > other)


@inner
def _replace_worst(heap: Ints, size: int, score: Doubles, item: int) -> None:
    place, child = 0, 1
    while child < size:
        child += child + 1 < size and _is_worse(score, wide(heap[child + 1]), heap[child])
        if _is_worse(score, item, heap[child]):
            break
        heap[place], place, child = heap[child], child, 2 * child + 1
    heap[place] = item


@subkernel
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
    text, chosen = analysis.text, ranking.phrase.take(entries)
    of_keyword, of_span = _offsets(
        analysis.start, analysis.end, text.doc_start, text.body_start, ranking.phrases, chosen
    )
    in_body, starts, ends = of_span.tolist()
    spans = tuple(zip(map(_FIELDS.__getitem__, in_body), starts, ends, strict=True))
    starts, ends, counts, spans_from, spans_to = of_keyword.tolist()
    texts = list(map(text.source.__getitem__, map(slice, starts, ends)))
    if not "".join(texts).isprintable():
        texts = list(map(_visible, texts))
    if ranking.names:
        names = ChainMap(names, ranking.names)  # type: ignore[arg-type]
    columns = (
        texts,
        ranking.score.take(entries).tolist(),
        counts,
        map(spans.__getitem__, map(slice, spans_from, spans_to)),
        map(names.get, ranking.key[entries].tolist()) if names else repeat(None),
        map(ranking.evidence, entries.tolist()) if explain else repeat(None),
    )
    return list(map(tuple.__new__, repeat(Keyword), zip(*columns, strict=False)))


@kernel
def _offsets(
    token_start: Ints,
    token_end: Ints,
    doc_start: Ints,
    body_start: Ints,
    phrases: Phrases,
    chosen: Ints,
) -> tuple[Ints, Ints]:
    """Rows for keywords: start and end in the source, count, first span, end of spans.
    Rows for spans: whether in the text rather than the title, start and end within that field."""
    mentions, first_span = mentions_of(chosen, phrases.phrase, phrases.count)
    of_keyword = np.empty((5, len(chosen)), np.int32)
    for at in range(len(chosen)):
        shown, count = phrases.shown_mention[chosen[at]], phrases.count[chosen[at]]
        of_keyword[0, at] = token_start[phrases.first[shown]]
        of_keyword[1, at] = token_end[phrases.last[shown]]
        of_keyword[2, at] = count
        of_keyword[3, at], of_keyword[4, at] = first_span[at], first_span[at] + count
    of_span = np.empty((3, len(mentions)), np.int32)
    doc = 0
    for at in range(len(mentions)):
        start, end = (
            token_start[phrases.first[mentions[at]]],
            token_end[phrases.last[mentions[at]]],
        )
        while start >= doc_start[doc + 1]:
            doc += 1
        in_body = start >= body_start[doc]
        origin = body_start[doc] if in_body else doc_start[doc]
        of_span[0, at], of_span[1, at], of_span[2, at] = in_body, start - origin, end - origin
    return of_keyword, of_span


def _visible(text: str) -> str:
    """Without zero-width characters, and with plain spaces."""
    return " ".join("".join(c for c in text if unicodedata.category(c) != "Cf").split())
