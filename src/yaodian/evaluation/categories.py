"""Score classes and technology verdicts against the documents' own labels."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import tee
from statistics import fmean
from typing import Any

from yaodian.categories import Classifier, TechDetector, is_tech_label
from yaodian.categories.labels import SEPARATOR, spellings, tidy
from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.evaluation.intervals import mean_interval
from yaodian.formats import as_documents
from yaodian.text import fold

log = logging.getLogger("yaodian")

# The true label, and the predicted one or None.
Pair = tuple[str, str | None]
TECH, REST = "tech", "other"
_SHOWN_CONFUSIONS = 5


@dataclass(frozen=True, slots=True)
class ClassScore:
    label: str
    documents: int
    precision: float
    recall: float
    # What its other documents were taken for, the commonest first. None is no answer.
    confusions: tuple[tuple[str | None, int], ...]

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)

    def to_record(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "documents": self.documents,
            **{name: round(getattr(self, name), 4) for name in ("precision", "recall", "f1")},
            "confused_with": [{"label": name, "count": count} for name, count in self.confusions],
        }


@dataclass(frozen=True, slots=True)
class Evaluation:
    """A document that got no answer counts as wrong."""

    documents: int
    accuracy: float
    interval: tuple[float, float]  # 95%
    # In a hierarchy, the accuracy when labels are cut to one level, to two, and so on.
    level_accuracy: tuple[float, ...]
    classes: tuple[ClassScore, ...]

    @property
    def macro_f1(self) -> float:
        return fmean(score.f1 for score in self.classes if score.documents)

    def most_confused(self) -> list[tuple[str, str | None, int]]:
        """The true label, the predicted one and the number of documents."""
        every = [(score.label, *mix_up) for score in self.classes for mix_up in score.confusions]
        return sorted(every, key=lambda mix_up: -mix_up[2])[:_SHOWN_CONFUSIONS]

    def summary(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "documents": self.documents,
            "accuracy": round(self.accuracy, 4),
            "interval": [round(end, 4) for end in self.interval],
            "macro_f1": round(self.macro_f1, 4),
        }
        if len(self.level_accuracy) > 1:
            record["level_accuracy"] = [round(value, 4) for value in self.level_accuracy]
        return record


def score_pairs(pairs: Sequence[Pair]) -> Evaluation:
    accuracy, low, high = mean_interval([truth == guess for truth, guess in pairs])
    tallies = Counter(pairs)
    guesses: dict[str, Counter[str | None]] = defaultdict(Counter)
    predicted = Counter(guess for _, guess in pairs)
    for (truth, guess), count in tallies.items():
        guesses[truth][guess] = count
    classes = []
    for label in sorted({*guesses, *filter(None, predicted)}):
        documents, right = guesses[label].total(), guesses[label].pop(label, 0)
        wrong = sorted(guesses[label].items(), key=lambda item: (-item[1], item[0] or ""))
        precision, recall = right / (predicted[label] or 1), right / (documents or 1)
        classes.append(ClassScore(label, documents, precision, recall, tuple(wrong)))
    depth = 1 + max(truth.count(SEPARATOR) for truth, _ in tallies)
    levels = tuple(
        sum(n for (truth, guess), n in tallies.items() if _cut(truth, at) == _cut(guess, at))
        / len(pairs)
        for at in range(1, depth + 1)
    )
    return Evaluation(len(pairs), accuracy, (low, high), levels, tuple(classes))


def evaluate_classifier(
    classifier: Classifier, documents: Iterable[Any], workers: int | None = 1
) -> Evaluation:
    gold, asked = tee(_labelled(documents))
    names = spellings(classifier.labels, classifier.model.origin)
    pairs = [
        (names.setdefault(fold(label := tidy(document.label or "")), label), prediction.label)
        for document, prediction in zip(gold, classifier.predict_many(asked, workers), strict=True)
    ]
    if strange := sorted({truth for truth, _ in pairs}.difference(classifier.labels)):
        listed = ", ".join(strange[:5])
        log.warning("the model lacks %d of the labels, such as %s", len(strange), listed)
    return score_pairs(pairs)


def evaluate_tech(
    detector: TechDetector, documents: Iterable[Any], workers: int | None = 1
) -> Evaluation:
    """The two classes are `tech` and `other`."""
    gold, asked = tee(_labelled(documents))
    names = {True: TECH, False: REST, None: None}
    pairs = [
        (TECH if is_tech_label(document.label or "") else REST, names[verdict.tech])
        for document, verdict in zip(gold, detector.predict_many(asked, workers), strict=True)
    ]
    if all(truth == REST for truth, _ in pairs):
        log.warning("no document is labelled 科技, tech or technology, so all count as other news")
    return score_pairs(pairs)


def tech_rates(evaluation: Evaluation) -> dict[str, float | None]:
    """The shares recognised, and the precision that follows if one item in ten is technology."""
    scores = {score.label: score for score in evaluation.classes if score.documents}
    tech, rest = scores.get(TECH), scores.get(REST)
    precision = None
    if tech and rest:
        false_alarms = dict(rest.confusions).get(TECH, 0) / rest.documents
        precision = round(tech.recall / (tech.recall + 9 * false_alarms or 1), 4)
    return {
        "tech_recall": round(tech.recall, 4) if tech else None,
        "other_recall": round(rest.recall, 4) if rest else None,
        "precision_at_one_in_ten": precision,
    }


def _cut(label: str | None, depth: int) -> list[str]:
    return label.split(SEPARATOR)[:depth] if label else []


def _labelled(documents: Iterable[Any]) -> Iterator[Document]:
    kept = skipped = 0
    for document in as_documents(documents):
        if tidy(document.label or ""):
            kept += 1
            yield document
        else:
            skipped += 1
    if not kept:
        raise InputError("no document has a label; add a `label` field, or use --column label=NAME")
    if skipped:
        log.warning("left out for having no label: %d of the documents", skipped)
