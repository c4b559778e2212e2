"""Several linear views of the training documents, each good where the others are weak.

Margins win when there is much text. Counts and vectors win on headlines and small classes, and a
class's name stands in for the documents that it lacks. `blending` weighs them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from yaodian.categories.features import Counts
from yaodian.categories.margins import (
    RIVALS,
    Demands,
    balanced_costs,
    class_weight_budget,
    learn_margins,
    strongest,
)
from yaodian.categories.sparse import KeyTable, Rows, best_columns, products, weigh
from yaodian.categories.vectors import built_in_vectors
from yaodian.kernels import Floats, Ints, Keys

MARGIN_COST = 2.0
# A feature's scale grows with this power of what it tells about the class.
INFORMATION_POWER = 0.3
_LEAST_INFORMATION = 0.02
_PRIOR_DOCUMENTS = 2
_COUNT_SMOOTHING = 0.3
_COVARIANCE_SHRINKAGE = 0.3
_BLOCK_ENTRIES = 4_000_000


class Examples(NamedTuple):
    counts: Counts
    vectors: Floats
    label: Ints
    names: Counts  # one for each class
    table: KeyTable
    features: int

    @property
    def classes(self) -> int:
        return self.names.documents


class Expert(NamedTuple):
    """Scores are features·weights + vector·head + bias. A part that it lacks is None."""

    weights: sparse.csr_array | None = None  # features × classes
    head: Floats | None = None  # dimensions × classes
    bias: Floats | None = None

    def scores(self, rows: Rows, vectors: Floats, classes: int) -> Floats:
        scores = np.zeros((len(vectors), classes), np.float32)
        if self.weights is not None:
            scores += products(rows, Rows.of(self.weights), classes)
        if self.head is not None:
            scores += vectors @ self.head
        if self.bias is not None:
            scores += self.bias
        return scores


class Panel(NamedTuple):
    scale: Floats
    unknown_scale: float
    experts: dict[str, Expert]


def fit_experts(examples: Examples, docs: Keys) -> Panel:
    """Learn from the given documents only, so that the others can judge the result."""
    scale, unknown_scale = _feature_scales(examples, docs)
    rows = weigh(examples.counts, examples.table, scale, unknown_scale)
    sizes = np.bincount(examples.label[docs], minlength=examples.classes)
    centres, complement = _count_weights(examples, rows, docs, sizes)
    names = weigh(examples.names, examples.table, scale, unknown_scale)
    name_head = built_in_vectors().embed(examples.names).T
    mean_vector = examples.vectors[docs].mean(axis=0)
    experts = {
        "margins": Expert(_margin_weights(examples, rows, docs, centres).T.tocsr()),
        "centres": Expert(centres.T.tocsr()),
        "complement": Expert(complement.T.tocsr()),
        "discriminant": _discriminant(examples, docs, sizes),
        "name": Expert(names.matrix(examples.features).T.tocsr()),
        "name vector": Expert(head=name_head, bias=-mean_vector @ name_head),
        "size": Expert(bias=np.log1p(sizes).astype(np.float32)),
    }
    return Panel(scale, unknown_scale, experts)


def _class_sums(examples: Examples, rows: Rows, docs: Keys) -> Iterator[tuple[int, Rows]]:
    """The first class and the summed rows of each block of classes. All at once is too large."""
    matrix, labels = rows.matrix(examples.features), examples.label[docs]
    places = (labels, docs.astype(np.int32))
    shape = (examples.classes, matrix.shape[0])
    members = sparse.csr_array((np.ones(len(docs), np.float32), places), shape=shape)
    entries = np.bincount(labels, np.diff(rows.start)[docs], examples.classes)
    blocks = entries.clip(0, examples.features).cumsum() // _BLOCK_ENTRIES
    firsts = np.unique(blocks, return_index=True)[1].tolist()
    for first, end in zip(firsts, [*firsts[1:], examples.classes], strict=True):
        yield first, Rows.of(members[first:end] @ matrix)


def _feature_scales(examples: Examples, docs: Keys) -> tuple[Floats, float]:
    """IDF, times a power of how far the feature's classes diverge from those of all features."""
    present = weigh(examples.counts, examples.table, np.ones(examples.features, np.float32), 1.0)
    present.value.fill(1)
    entries = np.bincount(examples.label[docs], np.diff(present.start)[docs], examples.classes) + 1
    expected = _PRIOR_DOCUMENTS * entries / entries.sum()
    frequency, surprise = np.zeros((2, examples.features))
    for first, block in _class_sums(examples, present, docs):
        prior = np.repeat(expected[first : first + len(block.start) - 1], np.diff(block.start))
        terms = (block.value + prior) * np.log1p(block.value / prior)
        frequency += np.bincount(block.column, block.value, examples.features)
        surprise += np.bincount(block.column, terms, examples.features)
    # The Kullback-Leibler divergence, arranged so that classes without the feature drop out.
    information = surprise / (frequency + _PRIOR_DOCUMENTS) - np.log1p(frequency / _PRIOR_DOCUMENTS)
    idf = 1 + np.log((len(docs) + 1) / (frequency + 1))
    scale = idf * (information.clip(0) + _LEAST_INFORMATION) ** INFORMATION_POWER
    unknown_scale = (1 + np.log(len(docs) + 1)) * _LEAST_INFORMATION**INFORMATION_POWER
    return scale.astype(np.float32), float(unknown_scale)


def _count_weights(
    examples: Examples, rows: Rows, docs: Keys, sizes: Keys
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Damped class centres, and complement naive Bayes with every class scaled to one size."""
    evened = len(docs) / examples.classes / sizes.clip(1)
    totals = np.zeros(examples.features)
    budget = class_weight_budget(examples.classes)
    columns, masses = [], []
    for first, block in _class_sums(examples, rows, docs):
        mass = block.value * np.repeat(evened[first:][: len(block.start) - 1], np.diff(block.start))
        totals += np.bincount(block.column, mass, examples.features)
        for start, end in zip(block.start[:-1], block.start[1:], strict=True):
            kept = start + strongest(mass[start:end], budget)
            columns.append(block.column[kept])
            masses.append(mass[kept])
    start, column = np.cumsum([0, *map(len, columns)]), np.concatenate(columns)
    centres = np.concatenate([np.sqrt(mass / mass.sum()) for mass in masses])
    complement = -np.log1p(-np.concatenate(masses) / (totals[column] + _COUNT_SMOOTHING))
    return (
        Rows(start, column, centres.astype(np.float32)).matrix(examples.features),
        Rows(start, column, complement.astype(np.float32)).matrix(examples.features),
    )


def _margin_weights(
    examples: Examples, rows: Rows, docs: Keys, centres: sparse.csr_array
) -> sparse.csr_array:
    """Each document asks for 2 from its own class and for at most 0 from its rivals."""
    classes = _own_and_rivals(examples, rows, docs, centres)
    need = np.zeros(classes.shape, np.float32)
    need[:, 0] = 2
    demands = Demands(docs, balanced_costs(examples.label[docs], MARGIN_COST), classes, need)
    return learn_margins(rows, demands, examples.classes, examples.features)


def _own_and_rivals(examples: Examples, rows: Rows, docs: Keys, centres: sparse.csr_array) -> Ints:
    """A document's rivals are the classes whose centres lie nearest."""
    if examples.classes <= RIVALS + 1:
        turns = np.arange(examples.classes, dtype=np.int32)
        return (examples.label[docs, None] + turns) % np.int32(examples.classes)
    by_feature = centres.T.tocsr()
    # Features that very many classes share cost the most time and say the least.
    spread = np.diff(by_feature.indptr)
    by_feature.data[np.repeat(spread > 8 * RIVALS, spread)] = 0
    by_feature.eliminate_zeros()
    weights, matrix, found = Rows.of(by_feature), rows.matrix(examples.features), []
    for part in np.array_split(docs, 1 + len(docs) * examples.classes // _BLOCK_ENTRIES):
        scores = products(Rows.of(matrix[part]), weights, examples.classes)
        scores[np.arange(len(part)), examples.label[part]] = np.inf
        found.append(best_columns(scores, RIVALS + 1))
    return np.concatenate(found)


def _discriminant(examples: Examples, docs: Keys, sizes: Keys) -> Expert:
    """Linear discriminant analysis of the vectors, with the means and the covariance shrunk."""
    labels, vectors = examples.label[docs], examples.vectors[docs]
    centre = vectors.mean(axis=0)
    vectors -= centre
    places = (labels, np.arange(len(docs)))
    members = sparse.csr_array((np.ones(len(docs), np.float32), places), (len(sizes), len(docs)))
    means = (members @ vectors / (sizes[:, None] + 1)).astype(np.float32)
    vectors -= means[labels]
    covariance = (vectors.T @ vectors).astype(np.float64) / len(docs)
    # A few documents make any direction look safe, so they get more shrinkage.
    shrinkage = _COVARIANCE_SHRINKAGE + len(centre) / len(docs)
    covariance += np.eye(len(centre)) * shrinkage / len(centre)
    head = np.linalg.solve(covariance, means.T).astype(np.float32)
    return Expert(head=head, bias=-((means / 2 + centre) * head.T).sum(axis=1))
