"""The public face of both methods. Training code is imported late: prediction needs none of it."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from threading import Lock
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from yaodian.batching import map_documents
from yaodian.categories.explaining import contrast, telling_words
from yaodian.categories.labels import SEPARATOR
from yaodian.categories.linear import LinearModel
from yaodian.categories.results import DECIMALS, Alternative, Evidence, Prediction, Scores
from yaodian.categories.sparse import best_columns
from yaodian.categories.taxonomy import read_taxonomy
from yaodian.categories.taxonomy_rows import TaxonomySource
from yaodian.document import Document
from yaodian.errors import ModelError
from yaodian.formats import as_documents
from yaodian.modelfile import BUILT_IN, ModelFile, load_model, pack_model, save_model, unpack_model

if TYPE_CHECKING:
    from yaodian.categories.learning import Model

KIND, VERSION = "classifier", 1
SECTIONS_FILE = BUILT_IN / "sections.safetensors"
ALTERNATIVES = 3

Item = str | Document | Mapping[str, Any]
_updating = Lock()


class Classifier:
    """Files documents under classes. Make one with `train`, `load`, `sections` or `from_taxonomy`.

    Threads may share one. `update` swaps in a new model at once, and predictions that are under
    way finish with the old one.
    """

    def __init__(self, model: "Model", held_out: Sequence[tuple[str, str | None]] = ()) -> None:
        self.model = model
        # After `train`: the true and the predicted label of documents held out in training.
        self.held_out = tuple(held_out)

    @classmethod
    def train(
        cls,
        documents: Iterable[Item],
        method: str = "linear",
        *,
        feature_threshold: float | None = None,
        workers: int | None = 1,
    ) -> Self:
        """Learn from documents that have a `label`. The method is "linear" or "centroid"."""
        from yaodian.categories.learning import train

        model, held = train(as_documents(documents), method, feature_threshold, workers)
        names = (*model.labels, None)
        pairs = zip(held.truth.tolist(), held.guess.tolist(), strict=True)
        return cls(model, [(model.labels[truth], names[guess]) for truth, guess in pairs])

    @classmethod
    def from_taxonomy(cls, taxonomy: TaxonomySource) -> Self:
        """Start from class names alone: a file, a frame, a list of names or rows, {name: terms}."""
        from yaodian.categories.name_model import name_model

        return cls(name_model(read_taxonomy(taxonomy)))

    @classmethod
    def sections(cls) -> Self:
        """The built-in model of general news sections."""
        return cls(built_in_model(SECTIONS_FILE))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        return cls(_restore(load_model(path, KIND, VERSION), path))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        return cls(_restore(unpack_model(data, KIND, VERSION), "the model"))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model in one step: a crash leaves any file that was there whole."""
        save_model(path, KIND, VERSION, *self._stored())

    def to_bytes(self) -> bytes:
        return pack_model(KIND, VERSION, *self._stored())

    def copy(self) -> Self:
        """A classifier that can be updated without changing this one."""
        return type(self)(self.model)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.model.labels

    @property
    def method(self) -> str:
        return self.model.method

    def predict(
        self,
        text: Item = "",
        *,
        title: str = "",
        keywords: Iterable[str] = (),
        explain: bool = False,
    ) -> Prediction:
        return _predict(self.model, explain, [one_document(text, title, keywords)])[0]

    def predict_many(
        self, documents: Iterable[Item], workers: int | None = 1, *, explain: bool = False
    ) -> Iterator[Prediction]:
        """One prediction for each document, lazily and in order."""
        work = partial(_predict, self.model, explain)
        return map_documents(work, as_documents(documents), workers)

    def update(
        self, documents: Iterable[Item], *, self_train: bool = False, workers: int | None = 1
    ) -> Self:
        """Learn from labelled documents, in place. A label that is new adds a class.

        With `self_train`, unlabelled documents are learned under the labels that the model gives
        them. That usually makes it worse.
        """
        from yaodian.categories.learning import update

        lessons: Iterable[Document] = as_documents(documents)
        if self_train:
            lessons = self._labelled_by_guess(list(lessons), workers)
        # Two updates at once would each start from the old model, and one would be lost.
        with _updating:
            self.model, self.held_out = update(self.model, lessons, workers), ()
        return self

    def _labelled_by_guess(self, documents: list[Document], workers: int | None) -> list[Document]:
        pairs = zip(documents, self.predict_many(documents, workers), strict=True)
        return [replace(document, label=document.label or guess.label) for document, guess in pairs]

    def _stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        model = self.model
        arrays, settings = model.to_stored()
        return arrays, {**settings, "method": model.method, "labels": model.labels}

    def __repr__(self) -> str:
        return f"<Classifier: {self.method}, {len(self.labels):,} classes>"


def one_document(text: Item, title: str, keywords: Iterable[str]) -> Document:
    words = (keywords,) if isinstance(keywords, str) else tuple(keywords)
    if isinstance(text, str):
        return Document(title=title or "", text=text, keywords=words)
    document = next(as_documents([text]))
    return replace(document, title=title or document.title, keywords=words or document.keywords)


@cache
def built_in_model(path: os.PathLike[str]) -> "Model":
    return Classifier.load(path).model


def _restore(stored: ModelFile, name: object) -> "Model":
    try:
        labels = tuple(map(str, stored.settings["labels"]))
        if stored.settings["method"] == LinearModel.method:
            return LinearModel.from_stored(labels, stored.arrays, stored.settings)
        from yaodian.categories.centroid import CentroidModel

        return CentroidModel.from_stored(labels, stored.arrays, stored.settings)
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{name} is damaged; restore it or train it again") from error


def rounded(scores: np.ndarray) -> Any:
    return scores.astype(np.float64).round(DECIMALS).tolist()


def deciding_levels(scores: Scores) -> list[str | None]:
    if scores.decided_by_title is None:
        return [None] * len(scores.values)
    return ["title" if by_title else "text" for by_title in scores.decided_by_title.tolist()]


def _predict(model: "Model", explain: bool, documents: list[Document]) -> list[Prediction]:
    scores = model.score(documents)
    found = predictions(model, documents, scores)
    if not explain:
        return found
    return [
        replace(prediction, evidence=_evidence(model, document, values, prediction.label))
        for prediction, document, values in zip(found, documents, scores.values, strict=True)
    ]


def predictions(model: "Model", documents: list[Document], scores: Scores) -> list[Prediction]:
    best = best_columns(scores.values, ALTERNATIVES + 1)
    docs = np.arange(len(best))[:, None]
    ranked_scores: np.ndarray = scores.values[docs, best]
    codes: Mapping[str, str] = {}
    if isinstance(model, LinearModel) and model.origin == "taxonomy":
        settled, score = model.hierarchy.settle(scores.values, best[:, 0])
        others = np.where((settled == best[:, 0])[:, None], best[:, 1:], best[:, :-1])
        best, codes = np.column_stack([settled, others]), model.codes
        ranked_scores = np.column_stack([score, scores.values[docs, others]])
    elif isinstance(model, LinearModel):
        ranked_scores = model.calibration.applied(ranked_scores)
    chosen, others = best[:, 0], best[:, 1:]
    name_of = model.labels.__getitem__
    labels = list(map(name_of, chosen.tolist()))
    other_scores = rounded(ranked_scores[:, 1:].ravel())
    ranked = map(Alternative, map(name_of, others.ravel().tolist()), other_scores)
    alternatives = zip(*[ranked] * others.shape[1], strict=True)
    ids = [document.id for document in documents]
    columns = (
        labels,
        rounded(ranked_scores[:, 0]),
        alternatives,
        map(codes.get, labels),
        deciding_levels(scores),
    )
    found = list(map(Prediction, ids, *columns))
    for at in np.flatnonzero(~scores.has_evidence).tolist():
        found[at] = Prediction(ids[at], None, 0.0)
    return found


def _evidence(
    model: "Model", document: Document, scores: np.ndarray, label: str | None
) -> tuple[Evidence, ...]:
    if label is None:
        return ()
    below = label + SEPARATOR
    chosen = np.array([name == label or name.startswith(below) for name in model.labels])
    return telling_words(document, *model.evidence(document, contrast(scores, chosen)))
