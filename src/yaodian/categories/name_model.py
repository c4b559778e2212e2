"""A linear model made from a taxonomy, with no labelled documents.

A class's description is its name, its terms and, more faintly, its ancestors' names. A document
is scored by the features that it shares with the description and by the cosine of their vectors.
"""

from collections.abc import Mapping

import numpy as np
from scipy import sparse

from yaodian.batching import map_batches
from yaodian.categories.features import Counts, carries_meaning, count_features, joined
from yaodian.categories.labels import parent_of, spoken
from yaodian.categories.linear import LinearModel, as_stored
from yaodian.categories.linear_training import commonest, stored_weights
from yaodian.categories.replay import Replay
from yaodian.categories.sparse import UNKNOWN, KeyTable, weigh
from yaodian.categories.taxonomy import Node
from yaodian.categories.vectors import built_in_vectors, unit_rows
from yaodian.document import Document
from yaodian.kernels import Floats

# How much of a parent's description its children inherit.
INHERITANCE = 0.3
# Log odds for each unit of cosine, and against a class that has children to choose from.
SHARED_FEATURES = 20.0
NEAR_VECTORS = 12.0
PARENT_HANDICAP = 2.0
# The IDF of a feature too rare to have a vector.
_RARE_IDF = 8.0


def name_model(nodes: Mapping[str, Node]) -> LinearModel:
    labels = tuple(nodes)
    described = (Document(title=spoken(path), text=",".join(nodes[path].terms)) for path in labels)
    counts = joined(list(map_batches(count_features, described)))
    numbers = {path: number for number, path in enumerate(labels)}
    parents = np.array([numbers.get(parent_of(path), -1) for path in labels])
    ancestry = _ancestry(parents)
    keys, scale, descriptions = _descriptions(counts)
    weights = _unit_sparse_rows(ancestry @ descriptions)
    vectors = unit_rows(ancestry @ built_in_vectors().embed(counts))
    # What all the classes have in common cannot choose between them.
    head = unit_rows(vectors - vectors.mean(axis=0)).T
    has_children = np.isin(np.arange(len(labels)), parents)
    return LinearModel(
        labels,
        keys,
        scale,
        _RARE_IDF / 2,
        stored_weights((SHARED_FEATURES * weights).T.tocsr()),
        as_stored(NEAR_VECTORS * head),
        (-PARENT_HANDICAP * has_children).astype(np.float32),
        Replay.sample(counts, np.arange(len(labels), dtype=np.int32)),
        origin="taxonomy",
        codes={path: node.code for path, node in nodes.items() if node.code},
    )


def _ancestry(parents: np.ndarray) -> sparse.csr_array:
    """Classes × classes: 1 for the class itself, and less for each step up."""
    children, shape = np.flatnonzero(parents >= 0), (len(parents), len(parents))
    shares = np.full(len(children), INHERITANCE, np.float32)
    step = sparse.csr_array((shares, (children, parents[children])), shape)
    total = reach = sparse.eye_array(len(parents), dtype=np.float32, format="csr")
    for _ in range(3):
        reach = reach @ step
        total = total + reach
    return total


def _descriptions(counts: Counts) -> tuple[np.ndarray, Floats, sparse.csr_array]:
    """The features, their IDF in general text, and each class's own words. A feature that many
    classes have, such as 工程, counts for less."""
    keys = commonest(counts.key, len(counts.key))
    keys = keys[carries_meaning(keys)]
    vectors, table = built_in_vectors(), KeyTable(keys)
    rows = vectors.table.find(keys)
    idf = as_stored(np.where(rows == UNKNOWN, _RARE_IDF, vectors.idf[rows]))
    found = table.find(counts.key)
    rarity = np.log1p(counts.documents / np.bincount(found[found != UNKNOWN], minlength=len(keys)))
    own = weigh(counts, table, (idf * rarity).astype(np.float32), 0.0)
    return keys, idf, own.matrix(len(keys))


def _unit_sparse_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1)).clip(1e-12)
    return sparse.diags_array(1 / lengths) @ matrix
