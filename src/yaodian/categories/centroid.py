"""The two-level TF-IDF classifier of Zhu, Pan, Liu, Li, Zhang and Liu (2015).

    local(w) = count of w / count of all words, in a document or in a whole class
    global(w) = log(N / df(w)), over the N training documents
    weight(w) = local(w) · global(w), dropped if below the feature threshold

A document goes to the class with the greatest cosine. Its title and keywords decide if they share
words with at least two classes; otherwise its full text decides. Each level has its own counts.
A new document changes the first level at once. The second is rebuilt when the new documents pass
1% of those that it was built from.

Departures: any number of classes, not two; a new class forces a rebuild; and only labelled
documents are learned from, unless the caller asks for the model's own predictions.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from scipy import sparse

from yaodian.categories.explaining import content_words, default_analyzer
from yaodian.categories.features import with_keywords_in_title
from yaodian.categories.results import Scores
from yaodian.document import Document
from yaodian.kernels import Bools, Doubles, Floats, Ints, Keys
from yaodian.text import Text, tags

FEATURE_THRESHOLD = 1e-5
REBUILD_SHARE = 0.01
_PARTS = ("title", "text", "pending")


class Words(NamedTuple):
    """Each distinct word of each document."""

    documents: int
    doc: Keys
    key: Keys
    times: Keys

    def only(self, docs: Keys) -> "Words":
        kept = np.isin(self.doc, docs)
        return Words(len(docs), docs.searchsorted(self.doc[kept]), self.key[kept], self.times[kept])


class Levels(NamedTuple):
    title: Words
    text: Words

    def only(self, docs: Keys) -> "Levels":
        return Levels(self.title.only(docs), self.text.only(docs))


def count_words(documents: Sequence[Document]) -> Levels:
    analysis = default_analyzer().analyze(with_keywords_in_title(documents))
    tokens = content_words(analysis)
    levels = []
    for used in (tokens[analysis.flags[tokens] & tags.IN_TITLE != 0], tokens):
        keys, word = np.unique(analysis.key[used], return_inverse=True)
        doc = analysis.doc_token.searchsorted(used, side="right") - 1
        pairs, times = np.unique(doc << 32 | word, return_counts=True)
        levels.append(Words(len(documents), pairs >> 32, keys[pairs & 0xFFFFFFFF], times))
    return Levels(*levels)


def joined_levels(batches: Iterable[Levels]) -> Levels:
    levels = []
    for parts in zip(*batches, strict=True):
        firsts = np.cumsum([0, *[part.documents for part in parts]])
        doc = np.concatenate([part.doc + firsts[number] for number, part in enumerate(parts)])
        keys, times = (np.concatenate([part[field] for part in parts]) for field in (2, 3))
        levels.append(Words(int(firsts[-1]), doc, keys, times))
    return Levels(*levels)


@dataclass(frozen=True, eq=False)
class Tallies:
    """One level's counts."""

    documents: int
    keys: Keys  # sorted
    frequency: Keys
    by_class: sparse.csr_array  # words × classes

    @classmethod
    def of(cls, words: Words, label: Ints, classes: int) -> "Tallies":
        keys, word, frequency = np.unique(words.key, return_inverse=True, return_counts=True)
        counts = sparse.csr_array((words.times, (word, label[words.doc])), (len(keys), classes))
        return cls(words.documents, keys, frequency, counts)

    @classmethod
    def empty(cls, classes: int) -> "Tallies":
        nothing = np.zeros(0, np.int64)
        return cls(0, nothing, nothing, sparse.csr_array((0, classes), dtype=np.int64))

    def __add__(self, newer: "Tallies") -> "Tallies":
        keys, word = np.unique(np.concatenate([self.keys, newer.keys]), return_inverse=True)
        frequency = np.bincount(word, np.concatenate([self.frequency, newer.frequency]))
        old, new = self.by_class.tocoo(), newer.by_class.tocoo()
        rows = np.concatenate([word[old.row], word[len(self.keys) + new.row]])
        entries = np.concatenate([old.data, new.data]), (rows, np.concatenate([old.col, new.col]))
        counts = sparse.csr_array(entries, (len(keys), new.shape[1]))
        return Tallies(self.documents + newer.documents, keys, frequency.astype(np.int64), counts)


class Level:
    """The weights that follow from one level's counts."""

    def __init__(self, tallies: Tallies, threshold: float) -> None:
        self._keys, self._threshold = tallies.keys, threshold
        self._vocabularies = tallies.by_class.sign()
        self._idf = np.log(max(tallies.documents, 1) / tallies.frequency)
        self.centroids = self._unit_weights(tallies.by_class.T.tocsr(), tallies.by_class.sum(0)).T

    def vectors(self, words: Words) -> tuple[sparse.csr_array, Bools]:
        """Also says which documents share words with at least two classes."""
        word = self.find(words.key)
        known = word >= 0
        entries = words.times[known], (words.doc[known], word[known])
        counts = sparse.csr_array(entries, (words.documents, len(self._keys)))
        is_shared = np.diff((counts @ self._vocabularies).indptr) >= 2
        totals = np.bincount(words.doc, words.times, words.documents)
        return self._unit_weights(counts, totals), is_shared

    def find(self, keys: Keys) -> Keys:
        if not len(self._keys):
            return np.full(len(keys), -1)
        places = self._keys.searchsorted(keys).clip(0, len(self._keys) - 1)
        return np.where(self._keys[places] == keys, places, -1)

    def _unit_weights(self, counts: sparse.csr_array, totals: np.ndarray) -> sparse.csr_array:
        row = np.repeat(np.arange(len(totals)), np.diff(counts.indptr))
        weights = counts.data / totals[row] * self._idf[counts.indices]
        weights[weights < self._threshold] = 0
        weights /= np.sqrt(np.bincount(row, weights**2)).clip(1e-30)[row]
        return sparse.csr_array((weights, counts.indices, counts.indptr), counts.shape)


@dataclass(frozen=True, eq=False)
class CentroidModel:
    method: ClassVar[str] = "centroid"
    origin: ClassVar[str] = "documents"
    keeps_noise: ClassVar[bool] = False

    labels: tuple[str, ...]
    threshold: float
    title: Tallies
    text: Tallies
    pending: Tallies  # full-text counts that wait for the next rebuild

    @classmethod
    def empty(cls, threshold: float | None) -> "CentroidModel":
        return cls(
            (), FEATURE_THRESHOLD if threshold is None else threshold, *[Tallies.empty(0)] * 3
        )

    def updated(self, words: Levels, label: Ints, labels: Sequence[str]) -> "CentroidModel":
        title = self.title + Tallies.of(words.title, label, len(labels))
        text, pending = self.text, self.pending + Tallies.of(words.text, label, len(labels))
        if len(labels) > len(self.labels) or pending.documents > REBUILD_SHARE * text.documents:
            text, pending = text + pending, Tallies.empty(len(labels))
        return replace(self, labels=tuple(labels), title=title, text=text, pending=pending)

    @cached_property
    def _levels(self) -> tuple[Level, Level]:
        return Level(self.title, self.threshold), Level(self.text, self.threshold)

    def score(self, documents: Sequence[Document], text: Text | None = None) -> Scores:
        return self.score_words(count_words(documents))

    def score_words(self, words: Levels) -> Scores:
        first, second = self._levels
        titles, is_shared = first.vectors(words.title)
        by_title = (titles @ first.centroids).toarray()
        by_text = (second.vectors(words.text)[0] @ second.centroids).toarray()
        # Shared words that all fall below the threshold leave the title with nothing to say.
        title_decides = is_shared & by_title.any(axis=1)
        cosines = np.where(title_decides[:, None], by_title, by_text).astype(np.float32)
        return Scores(cosines, cosines.any(axis=1), title_decides)

    def evidence(self, document: Document, contrast: Floats) -> tuple[Ints, Doubles]:
        """Places in the text, and what each adds to `contrast`, a weighted sum of the cosines."""
        words = count_words([document])
        decided_by_title = self.score_words(words).decided_by_title
        number = 0 if decided_by_title is not None and decided_by_title[0] else 1
        level, analysis = (
            self._levels[number],
            default_analyzer().analyze(with_keywords_in_title([document])),
        )
        shares = level.vectors(words[number])[0].toarray()[0] * (level.centroids @ contrast)
        tokens = content_words(analysis)
        keys, first = np.unique(analysis.key[tokens], return_index=True)
        word = level.find(keys)
        return analysis.start[tokens[first]][word >= 0], shares[word[word >= 0]]

    def to_stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        arrays, documents = {}, {}
        for name in _PARTS:
            part: Tallies = getattr(self, name)
            counts, documents[name] = part.by_class.tocoo(), part.documents
            arrays[f"{name}.keys"], arrays[f"{name}.frequency"] = part.keys, part.frequency
            arrays[f"{name}.places"] = np.array(counts.coords, np.int32)
            arrays[f"{name}.times"] = counts.data
        return arrays, {"threshold": self.threshold, "documents": documents}

    @classmethod
    def from_stored(
        cls, labels: tuple[str, ...], arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]
    ) -> "CentroidModel":
        parts = []
        for name in _PARTS:
            keys, frequency = arrays[f"{name}.keys"], arrays[f"{name}.frequency"]
            entries = arrays[f"{name}.times"], tuple(arrays[f"{name}.places"])
            counts = sparse.csr_array(entries, (len(keys), len(labels)))
            parts.append(
                Tallies(settings["documents"][name], keys, frequency.reshape(len(keys)), counts)
            )
        return cls(labels, float(settings["threshold"]), *parts)
