"""Built-in vectors that put features of like meaning near each other, in Chinese and English.

They let a model recognise words that its training documents never used, and let a class be found
from its name alone. `training/categories_vectors.py` makes them.
"""

from functools import cache

import numpy as np

from yaodian.categories.features import DAMPED, Counts, Hashes
from yaodian.categories.sparse import UNKNOWN, KeyTable, look_up
from yaodian.kernels import Bytes, Floats, Keys, kernel, prefetch
from yaodian.modelfile import BUILT_IN, load_model

VECTORS_FILE = BUILT_IN / "category-vectors.safetensors"
VECTORS_KIND = "feature vectors"
# The title and opening say what a document is about; the rest would only cost time.
LEAD_FEATURES = 128
# A component is stored in four bits, as its distance from this.
MIDDLE = 7.5


class Vectors:
    def __init__(self) -> None:
        stored = load_model(VECTORS_FILE, VECTORS_KIND, 1)
        self.edition: int = stored.settings["edition"]
        self.dimensions: int = 2 * stored.arrays["codes"].shape[1]
        self.table = KeyTable(stored.arrays["keys"])
        self.idf: Floats = stored.arrays["idf"].astype(np.float32)
        self._codes: Bytes = stored.arrays["codes"]
        self._step: Floats = stored.arrays["step"].astype(np.float32)

    def sums(self, counts: Counts) -> Floats:
        return _add_up(*counts, self.table.slots, self._codes, self._step)

    def embed(self, counts: Counts) -> Floats:
        """A vector of length 1 for each document, or 0 if none of its features has a vector."""
        return unit_rows(self.sums(counts))


@cache
def built_in_vectors() -> Vectors:
    return Vectors()


def unit_rows(matrix: Floats) -> Floats:
    lengths = np.sqrt(np.square(matrix).sum(axis=1, keepdims=True))
    scaled: Floats = matrix / np.maximum(lengths, 1e-12)
    return scaled


@kernel
def _add_up(
    doc_start: Keys, keys: Hashes, tallies: Bytes, slots: Keys, codes: Bytes, step: Floats
) -> Floats:
    half = codes.shape[1]
    sums = np.zeros((len(doc_start) - 1, 2 * half), np.float32)
    rows, weights = np.empty(LEAD_FEATURES, np.int64), np.empty(LEAD_FEATURES, np.float32)
    for doc in range(len(sums)):
        # Looking all of them up first lets the cache misses overlap.
        found = 0
        for at in range(doc_start[doc], min(doc_start[doc + 1], doc_start[doc] + LEAD_FEATURES)):
            row = look_up(slots, keys[at])
            rows[found], weights[found] = row, DAMPED[tallies[at]] * step[row]
            prefetch(codes, row * half)
            prefetch(codes, row * half + half - 1)
            found += row != UNKNOWN
        low, high = sums[doc, :half], sums[doc, half:]
        for at in range(found):
            weight, code = weights[at], codes[rows[at]]
            for axis in range(half):
                low[axis] += weight * (np.float32(np.int32(code[axis] & 15)) - np.float32(MIDDLE))
            for axis in range(half):
                high[axis] += weight * (np.float32(np.int32(code[axis] >> 4)) - np.float32(MIDDLE))
    return sums
