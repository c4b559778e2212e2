"""A collection's key phrases as records: for all of it, or by day, month or any field."""

from collections.abc import Iterable
from typing import Any

from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.formats import field_text
from yaodian.keywords.extractor import Count, KeywordExtractor

# How much of an ISO time names the group.
TIME_GROUPS = {"day": 10, "month": 7, "year": 4}


def overall_records(
    extractor: KeywordExtractor, documents: Iterable[Document], by: str | None, k: Count
) -> list[dict[str, Any]]:
    """One record for each group, in order of name. Documents with no value come last, as null."""
    if by is None:
        phrases = extractor.overall(documents, k)
        return [{"id": "overall", "keywords": [phrase.to_record() for phrase in phrases]}]
    groups = extractor.overall_by(documents, lambda document: _group_of(document, by), k)
    if list(groups) == [None]:
        field = "time" if by in TIME_GROUPS else f"field {by!r}"
        raise InputError(
            f"no document has a {field} to group by; `yaodian convert` shows the fields"
        )
    return [
        {"id": name, "keywords": [phrase.to_record() for phrase in groups[name]]}
        for name in sorted(groups, key=lambda name: (name is None, name))
    ]


def _group_of(document: Document, by: str) -> str | None:
    if by in TIME_GROUPS:
        return document.time.isoformat()[: TIME_GROUPS[by]] if document.time else None
    return field_text(document, by)
