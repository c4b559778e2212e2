"""Which training documents are held out to judge a model."""

from typing import NamedTuple

import numpy as np

from yaodian.categories.features import Hashes
from yaodian.categories.replay import rank_in_class
from yaodian.kernels import Ints, Keys

FOLDS = 5
# More folds are run while they are cheap, until this many documents have been held out.
_ENOUGH_DOCUMENTS = 5_000
_CHEAP_ENTRIES = 4_000_000
_MOST_SCORES = 4_000_000


class HeldOut(NamedTuple):
    """Class numbers for documents that the model had not seen; a guess of -1 is no answer."""

    truth: Ints
    guess: Keys


def folds(label: Ints, marks: Hashes, entries: int) -> list[tuple[Keys, Keys]]:
    """Pairs of the documents to learn from and to hold out.

    Each class is spread over the folds. Copies of a document stay together, and a class's only
    document is never held out.
    """
    _, firsts, copy_of = np.unique(marks, return_index=True, return_inverse=True)
    classes = label[firsts]
    fold = (rank_in_class(classes) + classes) % FOLDS
    fold[np.bincount(classes)[classes] == 1] = -1
    fold = fold[copy_of]
    room = min(_ENOUGH_DOCUMENTS, _MOST_SCORES // (int(label.max()) + 1))
    splits: list[tuple[Keys, Keys]] = []
    for number in range(min(FOLDS, 1 + _CHEAP_ENTRIES // max(entries, 1))):
        held = np.flatnonzero(fold == number)
        if len(held) and room > 0:
            held = held[marks[held].argsort(kind="stable")][:room]
            splits.append((np.flatnonzero(fold != number), held))
            room -= len(held)
    return splits
