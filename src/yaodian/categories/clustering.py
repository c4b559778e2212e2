"""K-means++ over documents' directions, with the number of clusters found if it is not given."""

import warnings

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import silhouette_score
from sklearn.utils.extmath import randomized_svd
from threadpoolctl import threadpool_limits

from yaodian.categories.features import Counts, carries_meaning, selected
from yaodian.categories.linear_training import commonest
from yaodian.categories.sparse import UNKNOWN, KeyTable, weigh
from yaodian.categories.vectors import built_in_vectors, unit_rows
from yaodian.errors import InputError
from yaodian.kernels import Floats, Keys

FEATURES = 30_000
DIMENSIONS = 48
VECTOR_WEIGHT = 1.0
MOST_FOUND_TOPICS = 40
# The space and the centres are learned from this many documents; all are then placed in it.
_SAMPLE = 10_000
_SEARCH_SAMPLE = 2_000
_STARTS = 10


def cluster(counts: Counts, k: int | None) -> list[Keys]:
    """Groups of document numbers, the largest group and the most typical document first."""
    meaningful = np.concatenate([[0], carries_meaning(counts.key).cumsum()])
    docs = np.flatnonzero(np.diff(meaningful[counts.doc_start]))
    if not len(docs):
        raise InputError("no document has any words; check the text column")
    if k is not None and k > len(docs):
        raise InputError(f"{len(docs)} documents cannot make {k} topics; give a smaller k")
    # Sums taken on several threads round differently from run to run.
    with threadpool_limits(1), warnings.catch_warnings():
        # Copies of a document can leave fewer distinct points than clusters.
        warnings.simplefilter("ignore", ConvergenceWarning)
        points = _points(selected(counts, docs))
        sample = points[_spread(len(points), _SAMPLE)]
        k = k or _best_k(points[_spread(len(points), _SEARCH_SAMPLE)])
        starts = _STARTS if k <= MOST_FOUND_TOPICS else 1
        centres = KMeans(k, n_init=starts, random_state=0).fit(sample).cluster_centers_
        cosines = points @ unit_rows(centres).T
    order = np.argsort(-cosines.max(axis=1), kind="stable")
    nearest = cosines.argmax(axis=1)[order]
    groups = [docs[order[nearest == centre]] for centre in np.unique(nearest)]
    return sorted(groups, key=lambda group: (-len(group), group[0]))


def _spread(count: int, most: int) -> Keys:
    return np.sort(np.random.default_rng(0).permutation(count)[:most])


def _points(counts: Counts) -> Floats:
    keys = commonest(counts.key, FEATURES)
    keys = keys[carries_meaning(keys)]
    table = KeyTable(keys)
    found = table.find(counts.key)
    frequency = np.bincount(found[found != UNKNOWN], minlength=len(keys))
    # A feature of one document joins it to no other.
    idf = np.log((counts.documents + 1) / frequency) * (frequency > 1)
    matrix = weigh(counts, table, idf.astype(np.float32), 0.0).matrix(len(keys))
    sample = matrix[_spread(counts.documents, _SAMPLE)]
    axes = randomized_svd(sample, min(DIMENSIONS, *sample.shape), n_iter=3, random_state=0)[2]
    views = [unit_rows(matrix @ axes.T), built_in_vectors().embed(counts)]
    words, vectors = (unit_rows(view - view.mean(axis=0)) for view in views)
    return unit_rows(np.hstack([words, VECTOR_WEIGHT * vectors]))


def _best_k(points: Floats) -> int:
    distances = (1 - points @ points.T).clip(0)
    np.fill_diagonal(distances, 0)
    best_k, best_fit, k = 1, 0.0, 2
    while k <= min(MOST_FOUND_TOPICS, len(points) // 2):
        labels = KMeans(k, n_init=3, random_state=0).fit_predict(points)
        if labels.any():
            fit = silhouette_score(distances, labels, metric="precomputed")
            best_k, best_fit = (k, fit) if fit > best_fit else (best_k, best_fit)
        k += 1 + k // 10
    return best_k
