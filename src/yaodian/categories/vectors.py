"""Built-in vectors that put features of like meaning near each other, in Chinese and English.

They let a model recognise words that its training documents never used, and let a class be found
from its name alone. `training/categories_vectors.py` makes them.
"""

from functools import cache

import numpy as np

from yaodian.categories.features import DAMPED, Counts, selected
from yaodian.categories.sparse import UNKNOWN, KeyTable
from yaodian.kernels import Bytes, Floats, Ints, Keys, kernel
from yaodian.modelfile import BUILT_IN, load_model

VECTORS_FILE = BUILT_IN / "category-vectors.safetensors"
VECTORS_KIND = "feature vectors"
# The title and opening say what a document is about; the rest would only cost time.
LEAD_FEATURES = 320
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
        sums = np.zeros((counts.documents, self.dimensions), np.float32)
        for first in range(0, counts.documents, 2048):
            docs = np.arange(first, min(first + 2048, counts.documents))
            lead = selected(counts, docs, LEAD_FEATURES)
            rows = self.table.find(lead.key)
            _add_up(lead.doc_start, rows, lead.tally, self._codes, self._step, sums[first:])
        return sums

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
    doc_start: Keys, rows: Ints, tallies: Bytes, codes: Bytes, step: Floats, sums: Floats
) -> None:
    half = codes.shape[1]
    for doc in range(len(doc_start) - 1):
        low, high = sums[doc, :half], sums[doc, half:]
        for at in range(doc_start[doc], doc_start[doc + 1]):
            if rows[at] == UNKNOWN:
                continue
            weight, code = DAMPED[tallies[at]] * step[rows[at]], codes[rows[at]]
            for axis in range(half):
                low[axis] += weight * (np.float32(np.int32(code[axis] & 15)) - np.float32(MIDDLE))
                high[axis] += weight * (np.float32(np.int32(code[axis] >> 4)) - np.float32(MIDDLE))
