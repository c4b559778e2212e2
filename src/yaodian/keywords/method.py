"""What a keyword method must provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import ClassVar, Self

import numpy as np

from yaodian.kernels import Doubles, Ints, Keys
from yaodian.keywords.phrases import Ranking
from yaodian.text import Analysis


class Method(ABC):
    """Frozen options, and a way to score a batch's phrases."""

    reads_english_tags: ClassVar[bool] = True

    @abstractmethod
    def rank(self, analysis: Analysis) -> Ranking: ...

    def deserved(self, score: Doubles, doc_entry: Ints) -> Keys:
        """How many keywords each document gets when no k is given: a third, as RAKE has it."""
        scored_before = np.concatenate(([0], np.cumsum(score > 0)))
        return (np.diff(scored_before[doc_entry]) + 2) // 3


class LearnsFromCollection(Method):
    """A method whose word statistics can come from the user's whole collection."""

    @property
    @abstractmethod
    def needs_collection(self) -> bool: ...

    @abstractmethod
    def fitted(self, collection: Iterable[Analysis]) -> Self: ...
