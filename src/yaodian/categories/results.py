"""What the classifiers return."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from yaodian.kernels import Bools, Floats

DECIMALS = 4


class Scores(NamedTuple):
    """A model's view of a batch."""

    values: Floats  # documents × classes
    has_evidence: Bools
    decided_by_title: Bools | None = None


class Alternative(NamedTuple):
    label: str
    score: float


class Evidence(NamedTuple):
    """A word as the document spells it, and how much it speaks for the answer."""

    text: str
    weight: float


@dataclass(frozen=True, slots=True)
class Prediction:
    """A document's class, or None if its text gives no evidence for any.

    The score is a probability for the linear method and a cosine for the centroid method, which
    also says whether the `level` that decided was "title" or "text". `code` is the class's code
    in a taxonomy. `evidence` is None unless it was asked for.
    """

    id: str
    label: str | None
    score: float
    alternatives: tuple[Alternative, ...] = ()
    code: str | None = None
    level: str | None = None
    evidence: tuple[Evidence, ...] | None = None

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"id": self.id, "label": self.label, "score": self.score}
        record["alternatives"] = [{"label": name, "score": s} for name, s in self.alternatives]
        if self.code is not None:
            record["code"] = self.code
        return _with_details(record, self.level, self.evidence)


@dataclass(frozen=True, slots=True)
class TechVerdict:
    """Whether a document is technology news, or None if its text gives no evidence."""

    id: str
    tech: bool | None
    score: float
    level: str | None = None
    evidence: tuple[Evidence, ...] | None = None

    def to_record(self) -> dict[str, Any]:
        record = {"id": self.id, "tech": self.tech, "score": self.score}
        return _with_details(record, self.level, self.evidence)


def _with_details(
    record: dict[str, Any], level: str | None, evidence: tuple[Evidence, ...] | None
) -> dict[str, Any]:
    if level is not None:
        record["level"] = level
    if evidence is not None:
        record["evidence"] = [word._asdict() for word in evidence]
    return record
