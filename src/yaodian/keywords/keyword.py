"""What the extractor returns. Tuples, because making results is much of a fast method's time."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

# Where a keyword occurs: the field, then start and end in code points of the original string.
# A plain tuple, since the garbage collector would have to watch dozens of named ones an article.
Span = tuple[Literal["title", "text"], int, int]


class Keyword(NamedTuple):
    text: str
    score: float
    count: int  # type: ignore[assignment]
    spans: tuple[Span, ...]
    canonical: str | None = None
    evidence: Mapping[str, Any] | None = None

    @property
    def name(self) -> str:
        """The preferred name if there is one, or else the text."""
        return self.canonical or self.text

    def to_record(self) -> dict[str, Any]:
        spans = list(map(list, self.spans))
        record = {"text": self.text, "score": self.score, "count": self.count, "spans": spans}
        if self.canonical is not None:
            record["canonical"] = self.canonical
        if self.evidence is not None:
            record["evidence"] = self.evidence
        return record


class KeyPhrase(NamedTuple):
    """A phrase of a whole collection, with the documents in which it was a keyword."""

    text: str
    score: float
    count: int  # type: ignore[assignment]
    documents: int
    canonical: str | None = None

    @property
    def name(self) -> str:
        return self.canonical or self.text

    def to_record(self) -> dict[str, Any]:
        return {field: value for field, value in self._asdict().items() if value is not None}
