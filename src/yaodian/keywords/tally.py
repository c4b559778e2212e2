"""Add up documents' keywords into a collection's."""

import heapq
from collections.abc import Callable, Iterable

from yaodian.keywords.keyword import KeyPhrase, Keyword


class Tally:
    def __init__(self, combine: Callable[[float, float], float]) -> None:
        self._combine = combine
        self._phrases: dict[int, KeyPhrase] = {}

    def add(self, keyed: Iterable[tuple[int, Keyword]]) -> None:
        """Count one document's keywords. A phrase keeps the spelling that it first came in."""
        for key, (text, score, count, _, canonical, _) in keyed:
            documents = 1
            if seen := self._phrases.get(key):
                text, score = seen.text, self._combine(seen.score, score)
                count, documents = seen.count + count, seen.documents + 1
            self._phrases[key] = KeyPhrase(text, score, count, documents, canonical)

    def best(self, k: int) -> list[KeyPhrase]:
        """Ties go to the phrase that was seen first."""
        return heapq.nlargest(k, self._phrases.values(), key=lambda phrase: phrase.score)
