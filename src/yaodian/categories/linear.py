"""The default method's model: a softmax over sparse feature weights and a document's vector."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from yaodian.categories.calibration import Calibration
from yaodian.categories.features import (
    Counts,
    Hashes,
    carries_meaning,
    cleaned,
    count_grams,
    read_grams,
)
from yaodian.categories.hierarchy import Hierarchy
from yaodian.categories.replay import Replay
from yaodian.categories.results import Scores
from yaodian.categories.sparse import UNKNOWN, KeyTable, Rows, add_dense_products, products, weigh
from yaodian.categories.vectors import LEAD_FEATURES, built_in_vectors
from yaodian.document import Document
from yaodian.errors import ModelError
from yaodian.kernels import Bools, Doubles, Floats, Ints, Keys, kernel
from yaodian.text import Text

# Up to here, reading every weight of a feature is several times faster than reading some.
_FEW_CLASSES = 24


class Encoded(NamedTuple):
    rows: Rows
    vectors: Floats


@dataclass(frozen=True, eq=False)
class LinearModel:
    method: ClassVar[str] = "linear"

    labels: tuple[str, ...]
    keys: Hashes
    scale: Floats
    unknown_scale: float
    weights: Rows  # one row for each feature
    head: Floats  # dimensions × classes
    bias: Floats
    replay: Replay
    calibration: Calibration = field(default_factory=Calibration)
    # What the model started from: "documents", "taxonomy" or "sections". Updates keep it.
    origin: str = "documents"
    codes: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def table(self) -> KeyTable:
        return KeyTable(self.keys)

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.labels)

    @cached_property
    def _meaningful(self) -> Bools:
        return carries_meaning(self.keys)

    @cached_property
    def _dense_weights(self) -> Floats:
        return self.weights.dense(len(self.labels))

    @property
    def keeps_noise(self) -> bool:
        """By-lines and links are evidence within one collection, and mislead outside it."""
        return self.origin == "documents"

    def encode(self, counts: Counts) -> Encoded:
        rows = weigh(counts, self.table, self.scale, self.unknown_scale)
        return Encoded(rows, built_in_vectors().embed(counts))

    def logits(self, encoded: Encoded) -> Floats:
        logits = np.repeat(self.bias[None], len(encoded.vectors), axis=0)
        add_dense_products(*Rows.full(encoded.vectors), self.head, logits)
        if len(self.labels) <= _FEW_CLASSES:
            add_dense_products(*encoded.rows, self._dense_weights, logits)
        else:
            logits += products(encoded.rows, self.weights, len(self.labels))
        return logits

    def score(self, documents: Sequence[Document], text: Text | None = None) -> Scores:
        """`text` saves cleaning the documents again, if the caller has done it."""
        text = text or cleaned(documents, self.keeps_noise)
        encoded = self.encode(count_grams(read_grams(documents, text)))
        has_evidence = _any_in_rows(encoded.rows.start, encoded.rows.column, self._meaningful)
        if self.origin == "taxonomy":
            # Names hold few words, so those with like vectors count as evidence too.
            has_evidence |= encoded.vectors.any(axis=1)
        return Scores(softmax(self.logits(encoded)), has_evidence)

    def evidence(self, document: Document, contrast: Floats) -> tuple[Ints, Doubles]:
        """Places in the text, and what each adds to `contrast`, a weighted sum of the logits."""
        grams = read_grams([document], cleaned([document], self.keeps_noise))
        counts = count_grams(grams)
        shares = np.zeros(len(counts.key))
        rows = weigh(counts, self.table, self.scale, self.unknown_scale)
        pulls = self.weights.matrix(len(self.labels))[rows.column] @ contrast
        shares[self.table.find(counts.key) != UNKNOWN] = rows.value * pulls
        lead = slice(LEAD_FEATURES)
        alone = Counts(np.arange(len(counts.key[lead]) + 1), counts.key[lead], counts.tally[lead])
        parts = built_in_vectors().sums(alone)
        length = max(float(np.linalg.norm(parts.sum(axis=0))), 1e-12)
        shares[lead] += parts @ (self.head @ contrast) / length
        _, feature, repeats = np.unique(grams.key, return_inverse=True, return_counts=True)
        return grams.place, (shares[counts.key.argsort()] / repeats)[feature]

    def to_stored(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        class_type = np.min_scalar_type(len(self.labels))
        arrays: dict[str, np.ndarray] = {
            "keys": self.keys,
            "scale": self.scale.astype(np.float16),
            "row_size": np.diff(self.weights.start).astype(class_type),
            "class": self.weights.column.astype(class_type),
            "weight": self.weights.value.astype(np.float16),
            "head": self.head.astype(np.float16),
            "bias": self.bias,
            **self.replay.to_arrays(),
        }
        settings = {
            "unknown_scale": self.unknown_scale,
            "calibration": list(self.calibration),
            "vectors": built_in_vectors().edition,
            "origin": self.origin,
            "codes": dict(self.codes),
        }
        return arrays, settings

    @classmethod
    def from_stored(
        cls, labels: tuple[str, ...], arrays: Mapping[str, np.ndarray], settings: Mapping[str, Any]
    ) -> "LinearModel":
        if settings["vectors"] != built_in_vectors().edition:
            raise ModelError("the model was trained with other built-in vectors; train it again")
        start = np.concatenate([[0], arrays["row_size"].astype(np.int64).cumsum()])
        model = cls(
            labels,
            arrays["keys"].astype(np.uint32),
            arrays["scale"].astype(np.float32),
            float(settings["unknown_scale"]),
            Rows(start, arrays["class"].astype(np.int32), arrays["weight"].astype(np.float32)),
            arrays["head"].astype(np.float32),
            arrays["bias"].astype(np.float32),
            Replay.from_arrays(arrays, len(labels)),
            Calibration(*map(float, settings["calibration"])),
            str(settings["origin"]),
            dict(settings["codes"]),
        )
        model._check_shapes()
        return model

    def _check_shapes(self) -> None:
        """Kernels do not check bounds, so a file's arrays must agree before they reach one."""
        (start, column, value), classes = self.weights, len(self.labels)
        if not (
            self.keys.shape == self.scale.shape == (len(start) - 1,)
            and column.shape == value.shape == (start[-1],)
            and (np.diff(start) >= 0).all()
            and ((column >= 0) & (column < classes)).all()
            and self.head.shape == (built_in_vectors().dimensions, classes)
            and self.bias.shape == (classes,)
        ):
            raise ValueError("the arrays do not agree")


def as_stored(values: np.ndarray) -> Floats:
    """Rounded as a file rounds them, so that saving a model changes none of its answers."""
    return np.ascontiguousarray(values.clip(-6e4, 6e4).astype(np.float16), np.float32)


def softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    odds /= odds.sum(axis=1, keepdims=True)
    return odds


@kernel
def _any_in_rows(start: Keys, column: Ints, wanted: Bools) -> Bools:
    found = np.zeros(len(start) - 1, np.bool_)
    for row in range(len(found)):
        for at in range(start[row], start[row + 1]):
            if wanted[column[at]]:
                found[row] = True
                break
    return found
