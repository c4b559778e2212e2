"""Precision, recall and F1 of keywords, averaged over documents."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.evaluation.intervals import mean_interval
from yaodian.formats import as_documents
from yaodian.keywords import KeywordExtractor
from yaodian.keywords.matching import agreement, distinct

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
    documents = _tagged(as_documents(gold))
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
    return [
        KeywordScore(
            method,
            label,
            k,
            len(part),
            *part[:, at, :2].mean(0).tolist(),
            *mean_interval(part[:, at, 2]),
        )
        for label, part in parts
        for at, k in enumerate(ks)
    ]


def _tagged(documents: Iterable[Document]) -> list[Document]:
    everything = list(documents)
    tagged = [document for document in everything if distinct(document.keywords)]
    if not tagged:
        raise InputError("no document has keywords to score against; add a keywords column")
    if untagged := len(everything) - len(tagged):
        logging.getLogger("yaodian").warning(
            f"{untagged:,} documents have no keywords and are not scored"
        )
    return tagged
