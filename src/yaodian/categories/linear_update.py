"""Teach a linear model new documents, and new classes, without its training files.

The update is the smallest change of weights under which each new document's class wins by a
margin, while each document in the replay sample keeps the margin that it had.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from yaodian.categories.features import Counts, fingerprints, joined, selected
from yaodian.categories.labels import is_tech_label
from yaodian.categories.linear import Encoded, LinearModel, as_stored
from yaodian.categories.linear_training import MOST_FEATURES, commonest, stored_weights
from yaodian.categories.margins import RIVALS, Demands, learn_margins
from yaodian.categories.replay import Replay
from yaodian.categories.sparse import UNKNOWN, Rows, best_columns
from yaodian.kernels import Doubles, Floats, Ints

# The lead over its best rival that a class should have, as log odds.
MARGIN = 4.0
# However well it did before, a new document gains this much: the user has just vouched for it.
_LEAST_GAIN = 0.2
_NEW_COST = 2.0
_REPLAY_COST = 1.0
# How freely the vector's weights and the bias move, beside those of the features.
_VECTOR_SCALE = 0.5
_BIAS_SCALE = 0.1
_CHUNK_SCORES = 4_000_000


def update_linear(
    model: LinearModel,
    counts: Counts,
    label: Ints,
    labels: Sequence[str],
    tech_bonus: Doubles | None = None,
) -> LinearModel:
    """`labels` starts with the model's own. Each document's class must win its margin even if
    technology gets the document's `tech_bonus`, in log odds."""
    model = _with_features(_with_classes(model, labels), counts)
    replay = model.replay.without(fingerprints(counts.doc_start, counts.key))
    is_new = np.arange(len(label) + len(replay.label)) < len(label)
    everything = joined([counts, replay.counts])
    bonus = np.zeros(len(is_new), np.float32)
    if tech_bonus is not None:
        bonus[is_new] = tech_bonus
    demands = _demands(model, everything, np.concatenate([label, replay.label]), is_new, bonus)
    features, dimensions = len(model.keys), len(model.head)
    rows = _side_by_side(model.encode(everything), features)
    change = learn_margins(rows, demands, len(labels), features + dimensions + 1).T.tocsr()
    dense = change[features:].toarray()
    return replace(
        model,
        weights=stored_weights(model.weights.matrix(len(labels)) + change[:features]),
        head=as_stored(model.head + _VECTOR_SCALE * dense[:-1]),
        bias=model.bias + _BIAS_SCALE * dense[-1],
        replay=Replay.sample(counts, label).followed_by(replay),
    )


def _with_classes(model: LinearModel, labels: Sequence[str]) -> LinearModel:
    """A new class starts as the mean of the old ones, so that it scores like an also-ran."""
    old, added = len(model.labels), len(labels) - len(model.labels)
    if not added:
        return model
    weights = model.weights.matrix(old)
    mean = np.asarray(weights.sum(axis=1) / old)
    mean[np.abs(mean) < 0.05] = 0
    copies = sparse.csr_array(mean[:, None]) @ sparse.csr_array(np.ones((1, added), np.float32))
    return replace(
        model,
        labels=tuple(labels),
        weights=Rows.of(sparse.hstack([weights, copies], format="csr")),
        head=np.hstack([model.head, model.head.mean(axis=1, keepdims=True).repeat(added, axis=1)]),
        bias=np.concatenate([model.bias, np.full(added, model.bias.mean())]),
    )


def _with_features(model: LinearModel, counts: Counts) -> LinearModel:
    keys = commonest(counts.key[model.table.find(counts.key) == UNKNOWN], MOST_FEATURES // 2)
    # They keep the scale that they had while unknown, so that adding them moves no score.
    scale = as_stored(np.full(len(keys), model.unknown_scale))
    start = np.pad(model.weights.start, (0, len(keys)), "edge")
    return replace(
        model,
        keys=np.concatenate([model.keys, keys]),
        scale=np.concatenate([model.scale, scale]),
        weights=model.weights._replace(start=start),
    )


def _demands(
    model: LinearModel, counts: Counts, label: Ints, is_new: np.ndarray, tech_bonus: Floats
) -> Demands:
    is_tech = np.array([is_tech_label(name) for name in model.labels])
    docs = np.arange(len(label))
    classes, logits = [], []
    for part in np.array_split(docs, 1 + len(docs) * len(model.labels) // _CHUNK_SCORES):
        scores = model.logits(model.encode(selected(counts, part)))
        scores[:, is_tech] += tech_bonus[part, None]
        ranked = scores.copy()
        # Classes that the update strengthens are rivals of every document, or they would spread.
        ranked[:, np.unique(label[is_new])[: RIVALS // 2]] += 1e3
        ranked[np.arange(len(part)), label[part]] = np.inf
        classes.append(best_columns(ranked, RIVALS + 1))
        logits.append(np.take_along_axis(scores, classes[-1], axis=1))
    cost = np.where(is_new, _NEW_COST, _REPLAY_COST).astype(np.float32)
    return Demands(docs, cost, np.concatenate(classes), _needs(np.concatenate(logits), is_new))


def _needs(logits: Floats, is_new: np.ndarray) -> Floats:
    """The own class and its best rival each close half of the gap to the wanted margin."""
    own, rival = logits[:, 0], logits[:, 1:].max(axis=1)
    lead = own - rival
    wanted = np.where(is_new, np.maximum(MARGIN, lead + _LEAST_GAIN), np.minimum(MARGIN, lead))
    middle = (own + rival) / 2
    need: Floats = logits - (middle - wanted / 2)[:, None]
    need[:, 0] = middle + wanted / 2 - own
    return need


def _side_by_side(encoded: Encoded, features: int) -> Rows:
    constant = np.full((len(encoded.vectors), 1), _BIAS_SCALE, np.float32)
    dense = sparse.csr_array(np.hstack([_VECTOR_SCALE * encoded.vectors, constant]))
    return Rows.of(sparse.hstack([encoded.rows.matrix(features), dense], format="csr"))
