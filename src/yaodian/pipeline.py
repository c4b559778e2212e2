"""The three things said of every document, with one user's models: keywords, technology, class."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from yaodian.batching import map_documents, worker_count
from yaodian.categories import Classifier, Prediction, TechDetector, TechVerdict, is_tech_label
from yaodian.categories.labels import spellings
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.formats import as_documents
from yaodian.keywords import Keyword, KeywordExtractor
from yaodian.modelfile import read_model_bytes
from yaodian.text import Groups, WordList, fold
from yaodian.text.vocabulary import name_groups, word_list

Model = str | os.PathLike[str] | bytes | Classifier


@dataclass(frozen=True, kw_only=True, repr=False)
class Settings:
    """Models and word lists by value, so that they outlive their files. None means not given."""

    keyword_model: bytes | None = None
    classifier: bytes | None = None
    tech_model: bytes | None = None
    tech_words: Sequence[str] | None = None
    words: Sequence[str] | None = None
    stop: Sequence[str] | None = None
    default_stop: bool | None = None
    synonyms: Sequence[Sequence[str]] | None = None
    tags: Sequence[Sequence[str]] | None = None

    @classmethod
    def load(
        cls,
        *,
        keyword_model: Model | None = None,
        classifier: Model | None = None,
        taxonomy: Any = None,
        tech_model: Model | None = None,
        tech_words: WordList | None = None,
        words: WordList | None = None,
        stop: WordList | None = None,
        default_stop: bool | None = None,
        synonyms: Groups | None = None,
        tags: Groups | None = None,
    ) -> Self:
        """Read the files. A taxonomy becomes the classifier."""
        if taxonomy is not None:
            if classifier is not None:
                raise OptionError("--classifier and --taxonomy both name the classes; give one")
            classifier = Classifier.from_taxonomy(taxonomy)
        return cls(
            keyword_model=_model_bytes(keyword_model),
            classifier=_model_bytes(classifier),
            tech_model=_model_bytes(tech_model),
            tech_words=None if tech_words is None else word_list(tech_words, "tech words"),
            words=None if words is None else word_list(words, "words"),
            stop=None if stop is None else word_list(stop, "stop"),
            default_stop=default_stop,
            synonyms=None if synonyms is None else name_groups(synonyms, "synonyms"),
            tags=None if tags is None else name_groups(tags, "tags"),
        )

    def given(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if value is not None}

    def over(self, older: Self) -> Self:
        """These settings, with the older ones wherever nothing was given."""
        return replace(older, **self.given())


def _model_bytes(model: Model | None) -> bytes | None:
    if isinstance(model, Classifier):
        return model.to_bytes()
    if model is None or isinstance(model, bytes):
        return model
    return read_model_bytes(Path(model).expanduser())


class Annotation(NamedTuple):
    document: Document
    keywords: list[Keyword]
    tech: TechVerdict
    category: Prediction


class Pipeline:
    """Each model loads on first use. The classifiers also learn the labelled `corrections`, and
    those documents keep their labels."""

    def __init__(
        self,
        settings: Settings | None = None,
        workers: int | None = 1,
        corrections: Sequence[Document] = (),
    ) -> None:
        self.settings = settings or Settings()
        self.workers = worker_count(workers)
        self.corrections = corrections

    @cached_property
    def extractor(self) -> KeywordExtractor:
        settings = self.settings
        return KeywordExtractor(
            model=settings.keyword_model,
            words=settings.words or (),
            stop=settings.stop or (),
            default_stop=settings.default_stop is not False,
            synonyms=settings.synonyms or (),
            tags=settings.tags,
        )

    @cached_property
    def classifier(self) -> Classifier:
        return _taught(self._given_classifier, self.corrections)

    @cached_property
    def detector(self) -> TechDetector:
        lessons = [d for d in self.corrections if self.tech_of(d.label or "") is not None]
        is_one_model = self.settings.classifier is None and self.settings.tech_model is None
        if is_one_model and len(lessons) == len(self.corrections):
            model = self.classifier
        else:
            model = _taught(self._given_tech_model, lessons)
        return TechDetector(model, self.settings.tech_words or ())

    @property
    def labels(self) -> list[str]:
        """The classes, known without learning the corrections."""
        added = (document.label for document in self.corrections if document.label)
        return list(dict.fromkeys([*self._given_classifier.labels, *added]))

    def class_named(self, label: str) -> str:
        """The class that the classifier takes this label for, or else the label, as a new one."""
        labels = self.labels
        if label in labels:
            return label
        given = self._given_classifier
        names = spellings(labels, given.model.origin) | _spellings(given)
        return names.get(fold(label), label)

    def tech_of(self, label: str) -> bool | None:
        """True for technology, and False for a class that the detector sets against it.
        Any other, such as 半导体, says nothing either way."""
        if is_tech_label(label):
            return True
        known = self._tech_classes.get(fold(label))
        return None if known is None else is_tech_label(known)

    @cached_property
    def _tech_classes(self) -> dict[str, str]:
        return _spellings(self._given_tech_model)

    @cached_property
    def _given_classifier(self) -> Classifier:
        return _classifier(self.settings.classifier)

    @cached_property
    def _given_tech_model(self) -> Classifier:
        return _classifier(self.settings.tech_model)

    def loaded(self) -> Self:
        """Load every model now, so that a bad one is refused before any work."""
        _ = self.extractor, self.detector, self.classifier
        return self

    def annotate(self, documents: Iterable[Any], k: int = 10) -> Iterator[Annotation]:
        """Lazily and in order, on `workers` threads."""
        self.loaded()
        return map_documents(
            lambda batch: self.annotate_batch(batch, k), as_documents(documents), self.workers
        )

    def annotate_batch(self, batch: Sequence[Document], k: int = 10) -> list[Annotation]:
        parts = zip(
            batch, self.extractor.extract_many(batch, k), self.judge_batch(batch), strict=True
        )
        return [Annotation(document, keywords, *judged) for document, keywords, judged in parts]

    def judge_batch(self, batch: Sequence[Document]) -> list[tuple[TechVerdict, Prediction]]:
        judged = self.detector.with_classes(list(batch), self.classifier)
        if not self.corrections:
            return judged
        return [self._corrected(d, *guesses) for d, guesses in zip(batch, judged, strict=True)]

    def _corrected(
        self, document: Document, verdict: TechVerdict, prediction: Prediction
    ) -> tuple[TechVerdict, Prediction]:
        """A model that has learned a correction may still disagree with it."""
        label = self._corrected_labels.get((document.id, document.title, document.text))
        if not label:
            return verdict, prediction
        if (is_tech := self.tech_of(label)) is not None:
            verdict = TechVerdict(document.id, is_tech, float(is_tech))
        return verdict, Prediction(document.id, label, 1.0)

    @cached_property
    def _corrected_labels(self) -> dict[tuple[str, str, str], str | None]:
        return {(d.id, d.title, d.text): d.label for d in self.corrections}


def _spellings(classifier: Classifier) -> dict[str, str]:
    return spellings(classifier.labels, classifier.model.origin)


def _taught(classifier: Classifier, lessons: Sequence[Document]) -> Classifier:
    if lessons:
        from yaodian.categories.learning import has_words

        # A post of emoji can be corrected too, though it teaches nothing.
        lessons = list(filter(has_words, lessons))
    return classifier.copy().update(lessons) if lessons else classifier


def _classifier(stored: bytes | None) -> Classifier:
    return Classifier.sections() if stored is None else Classifier.from_bytes(stored)
