"""What a model remembers about particular words and phrases: numbers by key, never the text."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from yaodian.kernels import Bools, Doubles, Floats, Keys
from yaodian.text.trie import Trie, find_entries, index_keys

# A record starts as if it had this many expected and this many actual tags.
PRIOR_TAGS = 1.0
LEAST_EVIDENCE = 0.15


@dataclass(frozen=True, eq=False)
class Table:
    keys: Keys
    values: NDArray[np.float16]

    @classmethod
    def empty(cls, columns: int) -> Self:
        return cls(np.zeros(0, np.int64), np.zeros((0, columns), np.float16))

    @cached_property
    def _index(self) -> tuple[Trie, Floats]:
        unknown = np.zeros((1, self.values.shape[1]), np.float32)
        return index_keys(self.keys), np.concatenate([self.values, unknown])

    def look_up(self, keys: Keys) -> Floats:
        """A row of values for each key; zeros for a key that is not here."""
        trie, values = self._index
        return values.take(find_entries(trie, keys.ravel()).reshape(keys.shape), 0)


def record_table(keys: Keys, is_tag: Bools, expected: Doubles) -> Table:
    """For each key, ln(tags / tags expected from the text alone), and the tags expected.

    A ratio carries over to other newsrooms better than a bare count of tags does.
    """
    distinct, which = np.unique(keys.ravel(), return_inverse=True)
    tags, due = (
        np.bincount(which, part.repeat(keys.shape[1]), len(distinct)) for part in (is_tag, expected)
    )
    values = np.stack([np.log((tags + PRIOR_TAGS) / (due + PRIOR_TAGS)), due], 1)
    kept = tags + due >= LEAST_EVIDENCE
    return Table(distinct[kept], values[kept].astype(np.float16))


def count_table(keys: Keys, counts: Floats | None = None) -> Table:
    distinct, which = np.unique(keys, return_inverse=True)
    totals = np.bincount(which, counts, len(distinct)).clip(max=np.finfo(np.float16).max)
    return Table(distinct, totals[:, None].astype(np.float16))
