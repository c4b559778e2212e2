"""Make the built-in feature vectors: `python -m training.categories_vectors`.

Half of each vector says what a feature means, by a multilingual encoder's view of the words that
contain it. The other half says what it occurs with, by latent semantic analysis of the train
splits without their labels. Both are then tuned by `categories_contrast`.
"""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import rjieba
from huggingface_hub import hf_hub_download
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from benchmarks.harness import load
from training.categories_contrast import Pieces, contrasted
from training.categories_teacher import word_vectors
from yaodian.batching import map_batches
from yaodian.categories.features import carries_meaning, count_features, count_phrases, joined
from yaodian.categories.margins import strongest
from yaodian.categories.sparse import KeyTable, weigh
from yaodian.categories.vectors import MIDDLE, VECTORS_FILE, VECTORS_KIND, unit_rows
from yaodian.document import Document
from yaodian.modelfile import save_model

SETS = {
    "classify": "thuc sogou thuc_titles tnews csl iflytek bbc agnews",
    "keywords": "sohu2019 sinaportal hkcnews inspec kpcrowd semeval2017",
}
OPENING_CHARS = 1500
CHINESE_WORDS, ENGLISH_WORDS, GENERAL_ENGLISH_WORDS = 60_000, 18_000, 16_000
CHINESE_FEATURES = 54_000
MEANING_DIMENSIONS, COMPANY_DIMENSIONS = 96, 96
# Leading components are damped, or a few broad contrasts would decide every cosine.
WHITENING = 0.3
CONTEXT_SHARE = 0.4
IDF_POWER = 1.5


def main() -> None:
    sets = [
        [replace(d, text=d.text[:OPENING_CHARS]) for d in load(f"{folder}/{name}.train")]
        for folder, names in SETS.items()
        for name in names.split()
    ]
    documents = [document for members in sets for document in members]
    counts = joined(list(map_batches(count_features, documents)))
    chinese, english = common_words(documents)
    keys, frequency = choose_features(counts.key, english)
    idf = np.log(len(documents) / (frequency + 3)).astype(np.float32)
    matrix = weigh(counts, KeyTable(keys), idf, 0.0).matrix(len(keys))
    halves = [meanings(chinese, english, keys, frequency), company(matrix, frequency)]
    vectors = np.hstack([scaled(half, matrix) for half in halves]) / np.sqrt(2)
    vectors += CONTEXT_SHARE * scaled(contexts(matrix, vectors), matrix)
    vectors = whitened(vectors, matrix) * idf[:, None] ** IDF_POWER
    codes, step = quantised(contrasted(vectors, [Pieces(members, keys) for members in sets]))
    arrays = {"keys": keys, "codes": codes, "step": step, "idf": idf.astype(np.float16)}
    save_model(VECTORS_FILE, VECTORS_KIND, 1, arrays, {"edition": zlib.crc32(codes.data)})


def common_words(documents: Sequence[Document]) -> tuple[dict[str, int], dict[str, int]]:
    """Words with the number of documents that have them. English keeps its usual capitals."""
    chinese, spellings = Counter[str](), Counter[str]()
    for document in documents:
        text = " ".join([document.title, document.text, *document.keywords])
        spellings.update(sorted(set(re.findall("[A-Za-z]{2,}", text))))
        if not text.isascii():
            chinese.update(
                sorted(filter(re.compile("[一-鿿]{1,4}").fullmatch, set(rjieba.cut(text))))
            )
    english, usual = Counter[str](), {}
    for spelling, count in spellings.most_common():
        english[spelling.lower()] += count
        usual.setdefault(spelling.lower(), spelling)
    # The English sets are small, so BERT's vocabulary fills in the everyday words that they lack.
    with open(hf_hub_download("google-bert/bert-base-uncased", "vocab.txt"), encoding="utf-8") as f:  # noqa: PTH123
        general = re.findall("^[a-z]{3,}$", f.read(), re.MULTILINE)[:GENERAL_ENGLISH_WORDS]
    wanted = [word for word, count in english.most_common(ENGLISH_WORDS) if count > 2] + general
    return dict(chinese.most_common(CHINESE_WORDS)), {usual.get(w, w): english[w] for w in wanted}


def choose_features(seen: np.ndarray, english: dict[str, int]) -> tuple[np.ndarray, np.ndarray]:
    distinct, frequency = np.unique(seen, return_counts=True)
    words = count_phrases(list(english)).key
    others = np.flatnonzero(~np.isin(distinct, words))
    keys = np.union1d(distinct[others[strongest(frequency[others], CHINESE_FEATURES)]], words)
    keys = keys[carries_meaning(keys)]
    found = KeyTable(distinct).find(keys)
    frequency = np.where(found >= 0, frequency[found], 0)
    commonest_first = np.argsort(-frequency, kind="stable")
    return keys[commonest_first], frequency[commonest_first]


def meanings(
    chinese: dict[str, int], english: dict[str, int], keys: np.ndarray, frequency: np.ndarray
) -> np.ndarray:
    """The mean vector of the words that contain a feature, shrunk if it mostly occurs elsewhere."""
    words = [*chinese, *english]
    vectors = word_vectors(words)
    # Taking out each language's mean leaves what is said and not which language says it.
    for language in (vectors[: len(chinese)], vectors[len(chinese) :]):
        language -= language.mean(axis=0)
    _, spread, axes = randomized_svd(vectors, MEANING_DIMENSIONS, n_iter=10, random_state=0)
    vectors = vectors @ axes.T * spread**-WHITENING
    contains = weigh(count_phrases(words), KeyTable(keys), np.ones(len(keys), np.float32), 0.0)
    contains.value.fill(1)
    uses = contains.matrix(len(keys)).T * (1.0 + np.array([*chinese.values(), *english.values()]))
    return uses @ vectors / np.maximum(uses.sum(axis=1), frequency)[:, None]


def company(matrix: sparse.csr_array, frequency: np.ndarray) -> np.ndarray:
    """The first component only says how common a feature is, and so does a vector's length."""
    axes = randomized_svd(matrix, COMPANY_DIMENSIONS + 1, n_iter=5, random_state=0)[2][1:]
    return unit_rows(axes.T) * (frequency / (frequency + 10))[:, None]


def contexts(matrix: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """The mean vector of the documents that have each feature. It tells what a name is about."""
    documents = unit_rows(matrix @ vectors)
    documents = unit_rows(documents - documents.mean(axis=0))
    return matrix.T @ documents / (matrix.sum(axis=0)[:, None] + 0.3)


def scaled(vectors: np.ndarray, matrix: sparse.csr_array) -> np.ndarray:
    """So that the mean document has length 1."""
    return vectors / np.linalg.norm(matrix[::10] @ vectors, axis=1).mean()


def whitened(vectors: np.ndarray, matrix: sparse.csr_array) -> np.ndarray:
    """Language and genre are the largest axes of documents. Damping them lets a subject show."""
    documents = unit_rows(matrix @ vectors)
    spread, axes = np.linalg.eigh(documents.T @ documents)
    return vectors @ (axes * (spread + 0.3 * spread.mean()) ** -WHITENING) @ axes.T


def quantised(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Four bits for each component. A rotation first gives all components a like size."""
    width = vectors.shape[1]
    vectors = vectors @ np.linalg.qr(np.random.default_rng(0).normal(size=(width, width)))[0]
    # A third of a standard deviation is the best step for sixteen levels of a normal variable.
    step = np.linalg.norm(vectors, axis=1) / np.sqrt(width) / 3
    levels = np.rint(unit_rows(vectors) * np.sqrt(width) * 3 + MIDDLE).clip(0, 15).astype(np.uint8)
    return levels[:, : width // 2] | levels[:, width // 2 :] << 4, step.astype(np.float32)


if __name__ == "__main__":
    main()
