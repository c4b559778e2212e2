"""Precision, recall and F1 of keywords, averaged over documents."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from yaodian.document import Document
from yaodian.evaluation.intervals import mean_interval
from yaodian.formats import as_documents
from yaodian.keywords import KeywordExtractor
from yaodian.keywords.matching import agreement, distinct, tagged_only
from yaodian.keywords.ranker.adaptation import LEAST_DOCUMENTS, fold_of, train_ranker

# M is a document's number of gold keywords. LTWPR's paper scores at each of these.
BEYOND_M = {"M": 0, "M+1": 1, "M+2": 2, "M+3": 3, "M+4": 4}
# Room for keywords that fall away as duplicates once they are stemmed.
SPARE_KEYWORDS = 10


@dataclass(frozen=True)
class KeywordScore:
    """Shares from 0 to 1. `label` is None for all documents together; the interval is 95%."""

    method: str
    label: str | None
    k: int | str
    documents: int
    precision: float
    recall: float
    f1: float
    f1_low: float
    f1_high: float

    def to_record(self) -> dict[str, Any]:
        return {
            name: round(value, 4) if isinstance(value, float) else value
            for name, value in asdict(self).items()
        }


def evaluate_keywords(
    gold: Iterable[Any], extractors: Mapping[str, KeywordExtractor], ks: Sequence[int] = (5, 10)
) -> list[KeywordScore]:
    """Score each named extractor against the documents' own `keywords`."""
    documents = tagged_only(as_documents(gold))
    most = max([*ks, *(len(document.keywords) + 4 for document in documents)]) + SPARE_KEYWORDS
    scores = []
    for name, extractor in extractors.items():
        found = ([k.name for k in keywords] for keywords in extractor.extract_many(documents, most))
        scores += score_keywords(name, documents, found, [*ks, *BEYOND_M])
    return scores


def score_keywords(
    method: str,
    documents: Sequence[Document],
    found: Iterable[Iterable[str]],
    ks: Sequence[int | str],
) -> list[KeywordScore]:
    """Score any tool's ranked keywords: all documents first, then those of each label."""
    rows = []
    members: dict[str, list[int]] = defaultdict(list)
    for number, (document, keywords) in enumerate(zip(documents, found, strict=True)):
        gold, ranked = distinct(document.keywords), distinct(keywords)
        cuts = [k if isinstance(k, int) else len(gold) + BEYOND_M[k] for k in ks]
        rows.append([agreement(ranked[:cut], gold) for cut in cuts])
        if document.label:
            members[document.label].append(number)
    table = np.array(rows)
    parts = [(None, table), *((label, table[members[label]]) for label in sorted(members))]
    scores = []
    for label, part in parts:
        for k, (precision, recall, f1) in zip(ks, part.transpose(1, 2, 0), strict=True):
            means = float(precision.mean()), float(recall.mean())
            scores.append(KeywordScore(method, label, k, len(part), *means, *mean_interval(f1)))
    return scores


def held_out_gain(gold: Iterable[Any], **word_lists: Any) -> list[KeywordScore]:
    """F1 at M+1 of the built-in ranker, and of one trained on the other documents, on a fifth of
    the documents."""
    documents = tagged_only(as_documents(gold))
    parts: dict[bool, list[Document]] = {True: [], False: []}
    for document in documents:
        parts[fold_of(document.title + document.text) == 0].append(document)
    if not parts[True] or len(parts[False]) < 2 * LEAST_DOCUMENTS:
        return []
    before = KeywordExtractor(**word_lists)
    after = KeywordExtractor(train_ranker(parts[False], before.analyzer), **word_lists)
    scores = evaluate_keywords(parts[True], {"built-in": before, "trained": after}, ())
    return [score for score in scores if score.label is None and score.k == "M+1"]
