"""TF-IDF over nouns and names: count/words × IDF, with a mention in the title counting for more.

The built-in IDF comes from general news. A collection's own is ln((1+N)/(1+df)) + 1, which stays
above 0 for a word that every document has.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

import numpy as np

from yaodian.errors import OptionError
from yaodian.keywords.method import LearnsFromCollection
from yaodian.keywords.phrases import Phrases, Ranking, content_words, find_words, rank_all
from yaodian.text import Analysis
from yaodian.text.tags import IN_TITLE, VERBAL_NOUN


@dataclass(frozen=True, kw_only=True)
class TfIdf(LearnsFromCollection):
    idf: Literal["built-in", "collection"] = "built-in"
    title_count: float = 5.0
    # What `fitted` has learned.
    documents: int = field(default=0, repr=False)
    documents_with: Mapping[int, int] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.idf not in ("built-in", "collection"):
            raise OptionError(f"idf must be built-in or collection, not {self.idf!r}")
        if not 0 < self.title_count < math.inf:
            raise OptionError(f"title_count must be above 0, not {self.title_count}")

    @property
    def needs_collection(self) -> bool:
        return self.idf == "collection" and self.documents_with is None

    def fitted(self, collection: Iterable[Analysis]) -> Self:
        documents, documents_with = 0, Counter[int]()
        for analysis in collection:
            documents += len(analysis.body_start)
            documents_with.update(_nouns(analysis).key.tolist())
        return replace(self, idf="collection", documents=documents, documents_with=documents_with)

    def rank(self, analysis: Analysis) -> Ranking:
        words = _nouns(analysis)
        worth = np.where(analysis.flags[words.first] & IN_TITLE, self.title_count, 1.0)
        doc_words = np.diff(words.doc_mention).repeat(np.diff(words.doc_phrase))
        frequency = np.bincount(words.phrase, worth, len(words.key)) / doc_words
        if self.documents_with is None:
            idf = analysis.idf[words.first[words.first_mention]].astype(np.float64)
        else:
            found_in = np.array([self.documents_with.get(key, 0) for key in words.key.tolist()])
            idf = np.log((1 + self.documents) / (1 + found_in)) + 1

        def evidence(word: int) -> dict[str, Any]:
            return {"tf": float(frequency[word]), "idf": float(idf[word])}

        return rank_all(words, frequency * idf, evidence)


def _nouns(analysis: Analysis) -> Phrases:
    return find_words(analysis, content_words(analysis.tokens, VERBAL_NOUN))
