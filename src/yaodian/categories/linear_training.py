"""Train the default method: fit the experts, weigh them on held-out documents, and add them up."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from yaodian.categories.blending import USUAL, fit_blend, fit_calibration
from yaodian.categories.calibration import Calibration
from yaodian.categories.experts import Examples, Panel, fit_experts
from yaodian.categories.features import Counts, Hashes, count_phrases, fingerprints, selected
from yaodian.categories.holdout import HeldOut, folds
from yaodian.categories.labels import spoken
from yaodian.categories.linear import LinearModel, as_stored, softmax
from yaodian.categories.margins import MOST_WEIGHTS, strongest
from yaodian.categories.replay import Replay
from yaodian.categories.sparse import KeyTable, Rows, weigh
from yaodian.categories.vectors import built_in_vectors
from yaodian.kernels import Doubles, Floats, Ints, Keys

MOST_FEATURES = 100_000
# Thousands of classes need more, or the rare words that name them would be the first to go.
_FEATURES_FOR_EACH_CLASS = 250
_CHUNK_ENTRIES = 8_000_000


def train_linear(
    counts: Counts, label: Ints, labels: Sequence[str], features: int = MOST_FEATURES
) -> tuple[LinearModel, HeldOut]:
    names = count_phrases([spoken(name) for name in labels])
    most = max(features, _FEATURES_FOR_EACH_CLASS * len(labels))
    keys = commonest(counts.key, most)
    keys = np.concatenate([keys, np.setdiff1d(names.key, keys)])
    vectors = built_in_vectors().embed(counts)
    examples = Examples(counts, vectors, label, names, KeyTable(keys), len(keys))
    blend, calibration, held_out = _weigh_experts(examples)
    panel = fit_experts(examples, np.arange(len(label)))
    weights, head, bias = _add_up(panel, blend)
    scale, replay = as_stored(panel.scale), Replay.sample(counts, label)
    model = LinearModel(
        tuple(labels), keys, scale, panel.unknown_scale, weights, head, bias, replay, calibration
    )
    return model, held_out


def commonest(keys: Hashes, most: int) -> Hashes:
    """The features that the most documents have. The commonest come first, which keeps their
    weights together in the processor's cache."""
    distinct, frequency = keys[:0], np.zeros(0)
    for first in range(0, len(keys), _CHUNK_ENTRIES):
        found, repeats = np.unique(keys[first : first + _CHUNK_ENTRIES], return_counts=True)
        pooled = np.concatenate([distinct, found])
        # Both halves are sorted, which a stable sort exploits.
        order = pooled.argsort(kind="stable")
        starts = np.flatnonzero(np.diff(pooled[order].astype(np.int64), prepend=-1))
        frequency = np.add.reduceat(np.concatenate([frequency, repeats])[order], starts)
        distinct = pooled[order[starts]]
    kept = strongest(frequency, most)
    return distinct[kept[np.argsort(-frequency[kept], kind="stable")]]


def stored_weights(weights: sparse.csr_array) -> Rows:
    """At most MOST_WEIGHTS of them, and none too small to move a score."""
    sizes = np.abs(weights.data)
    sizes[sizes < 0.01] = 0
    kept = np.zeros(len(sizes), np.bool_)
    kept[strongest(sizes, MOST_WEIGHTS)] = True
    weights.data = as_stored(weights.data * (kept & (sizes > 0)))
    weights.eliminate_zeros()
    weights.sort_indices()
    return Rows.of(weights)


def _weigh_experts(examples: Examples) -> tuple[Doubles, Calibration, HeldOut]:
    doc_start, keys, _ = examples.counts
    splits = folds(examples.label, fingerprints(doc_start, keys), len(keys))
    docs = np.concatenate([np.zeros(0, np.int64), *[held for _, held in splits]])
    scores = np.empty((len(docs), examples.classes, len(USUAL)), np.float32)
    done = 0
    for kept, held in splits:
        for number, part in enumerate(_expert_scores(examples, kept, held)):
            scores[done : done + len(held), :, number] = part
        done += len(held)
    truth = examples.label[docs]
    blend = fit_blend(scores, truth)
    probabilities = softmax(scores @ blend.astype(np.float32))
    guesses = probabilities.argmax(axis=1)
    calibration = fit_calibration(probabilities.max(axis=1), guesses == truth)
    return blend, calibration, HeldOut(truth, guesses)


def _expert_scores(examples: Examples, kept: Keys, held: Keys) -> Iterator[Floats]:
    panel = fit_experts(examples, kept)
    rows = weigh(selected(examples.counts, held), examples.table, panel.scale, panel.unknown_scale)
    for name in USUAL:
        yield panel.experts[name].scores(rows, examples.vectors[held], examples.classes)


def _add_up(panel: Panel, blend: Doubles) -> tuple[Rows, Floats, Floats]:
    totals: list[Any] = [0, 0, 0]
    for name, share in zip(USUAL, blend.tolist(), strict=True):
        for number, part in enumerate(panel.experts[name]):
            if part is not None:
                totals[number] = totals[number] + share * part
    weights, head, bias = totals
    return stored_weights(weights), as_stored(head), bias.astype(np.float32)
