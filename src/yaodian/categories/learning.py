"""From labelled documents to a model of either method."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from yaodian.batching import map_batches
from yaodian.categories.centroid import CentroidModel, count_words, joined_levels
from yaodian.categories.features import (
    Counts,
    cleaned,
    count_features,
    count_grams,
    fingerprints,
    joined,
    read_grams,
)
from yaodian.categories.holdout import HeldOut, folds
from yaodian.categories.labels import MOST_CLASSES, SECTIONS, is_tech_label, spellings, tidy
from yaodian.categories.linear import LinearModel
from yaodian.categories.linear_training import train_linear
from yaodian.categories.linear_update import update_linear
from yaodian.categories.tech import most_added
from yaodian.document import Document
from yaodian.errors import InputError, LimitError, OptionError
from yaodian.kernels import Doubles, Ints
from yaodian.text import fold

log = logging.getLogger("yaodian")

Model = LinearModel | CentroidModel
Batch = TypeVar("Batch")
METHODS = ("linear", "centroid")
LONGEST_LABEL = 300
# Sparse matrices are indexed with 32 bits.
MOST_CHARS = 800_000_000
# An update's usual margin covers this much of what the technology detector adds, in log odds.
_SPARE_MARGIN = 2.0
# Margins are soft: an update gives about this share of any further lead that is asked for.
_SHARE_GIVEN = 0.5


class Lessons:
    """Passes on the documents that can teach something, and numbers their classes."""

    def __init__(self, documents: Iterable[Document], model: Model | None = None) -> None:
        self._documents, self._known = documents, model.labels if model else ()
        self._names = spellings(model.labels, model.origin) if model else {}
        self._written: list[str] = []

    def read(self, work: Callable[[list[Document]], Batch], workers: int | None) -> list[Batch]:
        return list(map_batches(work, self._usable(), workers))

    def counts(self, workers: int | None, keep_noise: bool) -> Counts:
        return joined(self.read(partial(count_features, keep_noise=keep_noise), workers))

    def classes(self) -> tuple[Ints, list[str]]:
        """Each document's class number, and the names. Labels that differ only in case, width or
        script are one class, spelled as the model or else most documents spell it."""
        names, uses = dict(self._names), Counter(self._written)
        for spelling in sorted(uses, key=lambda spelling: (-uses[spelling], spelling)):
            names.setdefault(fold(spelling), spelling)
        labels = [*self._known, *sorted(set(names.values()).difference(self._known))]
        if len(labels) > MOST_CLASSES:
            raise LimitError(
                f"there are {len(labels):,} classes and the limit is {MOST_CLASSES:,}; "
                "check that the label column holds classes"
            )
        if len(labels) < 2:
            raise InputError(
                f"every document has the label {labels[0]!r}; give documents of two or more classes"
            )
        numbers = {name: number for number, name in enumerate(labels)}
        number_of = {s: numbers.get(s, numbers[names[fold(s)]]) for s in uses}
        return np.array([number_of[spelling] for spelling in self._written], np.int32), labels

    def _usable(self) -> Iterator[Document]:
        unlabelled = empty = chars = 0
        for document in self._documents:
            if not (label := tidy(document.label or "")):
                unlabelled += 1
            elif not has_words(document):
                empty += 1
            else:
                chars += sum(map(len, (document.title, document.text, *document.keywords)))
                _check_size(document, label, chars)
                self._written.append(label)
                yield document
        if not self._written:
            raise InputError(
                "no labelled document has any words; check the text column"
                if empty
                else "no document has a label; add a `label` field, or use --column label=NAME"
            )
        for count, lack in ((unlabelled, "label"), (empty, "words")):
            if count:
                log.warning("left out for having no %s: %d of the documents", lack, count)


def has_words(document: Document) -> bool:
    """Whether a model can learn anything from it."""
    parts = (document.title, document.text, *document.keywords)
    return any(char.isalpha() for part in parts for char in part)


def _check_size(document: Document, label: str, chars: int) -> None:
    if len(label) > LONGEST_LABEL:
        raise LimitError(
            f"the label of document {document.id} has {len(label):,} characters and the limit is "
            f"{LONGEST_LABEL}; check that the label column holds classes"
        )
    if chars > MOST_CHARS:
        raise LimitError(
            f"the documents have over {MOST_CHARS:,} characters; "
            "train on a part and update with the rest"
        )


def train(
    documents: Iterable[Document], method: str, threshold: float | None, workers: int | None
) -> tuple[Model, HeldOut]:
    if method not in METHODS:
        raise OptionError(f"there is no method {method!r}; use {' or '.join(METHODS)}")
    if threshold is not None and method != "centroid":
        raise OptionError("the feature threshold belongs to the centroid method; leave it out")
    if threshold is not None and not 0 <= threshold < math.inf:
        raise OptionError(f"the feature threshold must be 0 or more, not {threshold}")
    lessons = Lessons(documents)
    if method == "centroid":
        return _train_centroid(lessons, threshold, workers)
    return train_linear(lessons.counts(workers, keep_noise=True), *lessons.classes())


def update(model: Model, documents: Iterable[Document], workers: int | None) -> Model:
    lessons = Lessons(documents, model)
    if isinstance(model, CentroidModel):
        return model.updated(joined_levels(lessons.read(count_words, workers)), *lessons.classes())
    if model.origin == "sections":
        return _update_sections(model, lessons, workers)
    return update_linear(model, lessons.counts(workers, model.keeps_noise), *lessons.classes())


def _update_sections(model: LinearModel, lessons: Lessons, workers: int | None) -> LinearModel:
    """The detector adds to this model's odds. So a document of another section must beat
    technology by that much more, or `tech` would overrule the correction."""

    def read(batch: list[Document]) -> tuple[Counts, Doubles]:
        text = cleaned(batch, model.keeps_noise)
        return count_grams(read_grams(batch, text)), most_added(text)

    counts, added = zip(*lessons.read(read, workers), strict=True)
    label, labels = lessons.classes()
    is_other_section = np.array([name in SECTIONS and not is_tech_label(name) for name in labels])
    excess = np.maximum(np.concatenate(added) - _SPARE_MARGIN, 0)
    tech_bonus = excess / _SHARE_GIVEN * is_other_section[label]
    return update_linear(model, joined(counts), label, labels, tech_bonus)


def _train_centroid(
    lessons: Lessons, threshold: float | None, workers: int | None
) -> tuple[Model, HeldOut]:
    words = joined_levels(lessons.read(count_words, workers))
    label, labels = lessons.classes()
    empty = CentroidModel.empty(threshold)
    text = words.text
    doc_start = text.doc.searchsorted(np.arange(len(label) + 1))
    marks = fingerprints(doc_start, text.key.astype(np.uint32))
    truths, guesses = [label[:0]], [np.zeros(0, np.int64)]
    for kept, held in folds(label, marks, len(text.key)):
        held = np.sort(held)
        scores = empty.updated(words.only(kept), label[kept], labels).score_words(words.only(held))
        truths.append(label[held])
        guesses.append(np.where(scores.has_evidence, scores.values.argmax(axis=1), -1))
    held_out = HeldOut(np.concatenate(truths), np.concatenate(guesses))
    return empty.updated(words, label, labels), held_out
