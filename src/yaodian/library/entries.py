"""A stored document with what the library says of it, and the filters that choose among them."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from yaodian.categories.labels import SEPARATOR, tidy
from yaodian.document import Document
from yaodian.formats import Reader, to_record
from yaodian.formats.columns import FIELDS
from yaodian.formats.records import original_name
from yaodian.library.urls import host_of
from yaodian.text import fold

_FINDINGS = ("category", "tech", "tech_score", "found_keywords", "story")
_SELECT = """
    SELECT number, id, title, text, fields, keywords,
        tech, tech_score, category, category_score, correction, story
    FROM documents JOIN contents USING (number)
"""


@dataclass(frozen=True, slots=True)
class Entry:
    """`document` is as it was collected. Reprints of one article share a `story` number."""

    document: Document
    keywords: tuple[str, ...]
    tech: bool | None
    tech_score: float
    category: str | None
    category_score: float
    corrected: bool
    story: int

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def searchable(self) -> tuple[str, Sequence[str], str]:
        return searchable(self.document, self.keywords)

    def as_document(self) -> Document:
        """For other jobs. Its `label` and `keywords` are never a model's, which would teach a
        model its own mistakes: the library's findings go with the extra fields."""
        values = self.category, self.tech, self.tech_score, list(self.keywords), self.story
        findings = dict(zip(_FINDINGS, values, strict=True))
        own = self.document.extra
        extra = {original_name(n, own) if n in findings else n: value for n, value in own.items()}
        label = self.category if self.corrected else self.document.label
        return replace(self.document, label=label, extra=extra | findings)

    def to_record(self) -> dict[str, Any]:
        document = self.document
        return {
            "id": document.id,
            "title": document.title,
            "time": document.time and document.time.isoformat(),
            "site": document.site,
            "url": document.url,
            "category": self.category,
            "corrected": self.corrected,
            "tech": self.tech,
            "tech_score": self.tech_score,
            "keywords": list(self.keywords),
        }


def searchable(document: Document, keywords: Sequence[str]) -> tuple[str, Sequence[str], str]:
    """The title, the source's keywords with ours, and the text."""
    return document.title, list(dict.fromkeys([*document.keywords, *keywords])), document.text


def other_fields(document: Document) -> dict[str, Any]:
    """What has no column of its own. Another library's findings are left behind."""
    record = to_record(document)
    dropped = ("id", "title", "text", *(_FINDINGS if "found_keywords" in record else ()))
    return {name: value for name, value in record.items() if name not in dropped}


def select_entries(
    connection: sqlite3.Connection, clauses: str, values: Sequence[object] = ()
) -> Iterator[tuple[int, Entry]]:
    """Each entry with its number."""
    for number, id, title, text, fields, keywords, *findings in connection.execute(
        _SELECT + clauses, values
    ):
        extra = json.loads(fields)
        known = {name: extra.pop(name) for name in FIELDS if name in extra}
        document = Document(id=id, title=title, text=text, extra=extra, **known)
        tech, tech_score, category, category_score, correction, story = findings
        yield (
            number,
            Entry(
                document,
                tuple(json.loads(keywords)),
                None if tech is None else bool(tech),
                tech_score,
                category,
                category_score,
                correction is not None,
                story,
            ),
        )


def encodable(text: str) -> str:
    """SQLite takes no lone surrogates, the halves of an emoji that an export cut in two."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A `category` takes in the classes below it. A `site` is a name, or a domain with its
    subdomains. A bare date in `until` includes that whole day."""

    since: str | date | None = None
    until: str | date | None = None
    category: str | None = None
    tech: bool | None = None
    site: str | None = None

    def where(self, connection: sqlite3.Connection) -> tuple[str, list[object]]:
        """An SQL condition on `documents`, and its values."""
        period = Reader(since=self.since, until=self.until)
        tests: dict[str, list[object]] = {}
        if period.start:
            tests["time >= ?"] = [period.start.timestamp()]
        if period.end:
            tests["time <= ?"] = [period.end.timestamp()]
        if self.tech is not None:
            tests["tech IS 1" if self.tech else "tech IS NOT 1"] = []
        if self.category:
            wanted = _levels(encodable(self.category))
            listed = connection.execute("SELECT DISTINCT category FROM documents").fetchall()
            names = [name for (name,) in listed if name and wanted in _levels(name)]
            tests["category IN (SELECT value FROM json_each(?))"] = [json.dumps(names)]
        if self.site:
            site = encodable(self.site).strip()
            domain = "." + host_of(site if "://" in site else f"http://{site}")
            listed = connection.execute("SELECT DISTINCT site FROM documents").fetchall()
            names = [name for (name,) in listed if name and fold(name) == fold(site)]
            by_site = "(site IN (SELECT value FROM json_each(?)) OR substr('.' || host, ?) = ?)"
            tests[by_site] = [json.dumps(names), -len(domain), domain]
        return " AND ".join(tests) or "1", [value for values in tests.values() for value in values]


def _levels(label: str) -> str:
    return f"{SEPARATOR}{fold(tidy(label))}{SEPARATOR}"
