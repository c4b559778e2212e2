"""Documents into the library: leave out the known ones, analyse the rest, write them in bulk."""

import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple

from yaodian.batching import batches, map_batches
from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.library.database import Database
from yaodian.library.entries import encodable, other_fields, searchable
from yaodian.library.models import Filing, Models, Revision, filing
from yaodian.library.reprints import Sketch, sketches, story_of
from yaodian.library.terms import index_rows
from yaodian.library.urls import address_of, host_of
from yaodian.pipeline import Pipeline

log = logging.getLogger("yaodian")

# Each commit adds a segment to the index, so commits are large. They bound the memory too.
_COMMIT_CHARS = 3_000_000
_COMMIT_DOCUMENTS = 10_000
_COMMIT_SECONDS = 10
_IS_KNOWN = """
    SELECT 1 FROM documents WHERE {0} = ?1
    UNION ALL SELECT 1 FROM passed WHERE {0} = ?1 AND CASE WHEN removed THEN ?2 ELSE ?3 END
"""
_HAS_FINGERPRINT, _HAS_ADDRESS = map(_IS_KNOWN.format, ("fingerprint", "address"))


@dataclass(frozen=True, slots=True)
class Collected:
    """What a run did. `reprints` are among the `added`; `failed` counts URLs, files and rows."""

    added: int
    reprints: int
    known: int
    not_tech: int
    failed: int

    def to_record(self) -> dict[str, Any]:
        return asdict(self)


class _Ready(NamedTuple):
    document: Document
    key: bytes
    keywords: list[str]
    filing: Filing
    terms: tuple[str, ...]
    sketch: Sketch


def fingerprint(document: Document) -> bytes:
    """The URL and the content. Without a URL, the time and author tell two 转发微博 apart."""
    time = document.time and document.time.timestamp()
    origin = address_of(document.url) if document.url else f"{time} {document.author}"
    content = f"{origin}\0{document.title.strip()}\0{document.text.strip()}".replace("\r\n", "\n")
    return hashlib.sha256(content.encode("utf-16-le", "surrogatepass")).digest()[:16]


@dataclass
class Intake:
    """One run of collecting, with its counts."""

    database: Database
    models: Models
    tech_only: bool = False
    again: bool = False
    on_error: Callable[[InputError], None] | None = None
    added: int = 0
    reprints: int = 0
    known: int = 0
    not_tech: int = 0
    failed: int = 0

    def result(self) -> Collected:
        return Collected(self.added, self.reprints, self.known, self.not_tech, self.failed)

    def fail(self, error: InputError) -> None:
        self.failed += 1
        (self.on_error or partial(log.error, "%s"))(error)

    def has_address(self, address: str) -> bool:
        return bool(self.database.rows(_HAS_ADDRESS, encodable(address), *self._reasons_to_pass))

    @property
    def _reasons_to_pass(self) -> tuple[bool, bool]:
        """Whether removed documents stay out, and whether those that were not technology do."""
        return not self.again, self.tech_only and not self.again

    def add(self, documents: Iterable[Document]) -> None:
        revision, pipeline = self.models.current()
        waiting: list[_Ready] = []
        chars, due = 0, time.monotonic() + _COMMIT_SECONDS
        work = partial(_prepare, pipeline)
        for ready in map_batches(work, self._unknown(documents, pipeline), pipeline.workers):
            waiting += ready
            chars += sum(len(item.document.text) for item in ready)
            if chars > _COMMIT_CHARS or len(waiting) > _COMMIT_DOCUMENTS or time.monotonic() > due:
                self._commit(waiting, revision)
                waiting, chars, due = [], 0, time.monotonic() + _COMMIT_SECONDS
        if waiting:
            self._commit(waiting, revision)

    def _unknown(self, documents: Iterable[Document], pipeline: Pipeline) -> Iterator[Document]:
        for batch in batches(documents):
            with self.database.reading() as connection:
                new = [d for d in batch if self._is_new(connection, fingerprint(d))]
            if new:
                pipeline.loaded()
            yield from new

    def _is_new(self, connection: sqlite3.Connection, key: bytes) -> bool:
        is_known = connection.execute(_HAS_FINGERPRINT, (key, *self._reasons_to_pass)).fetchone()
        self.known += bool(is_known)
        return not is_known

    def _commit(self, waiting: list[_Ready], revision: Revision) -> None:
        with self.database.writing() as connection:
            last = connection.execute("SELECT seq FROM sqlite_sequence").fetchone()
            number = last[0] if last else 0
            terms = []
            for item in waiting:
                # Asked again, since this run or another may have stored it in the meantime.
                if not self._is_new(connection, item.key):
                    continue
                if self.tech_only and not item.filing.tech:
                    values = (item.key, _address(item.document))
                    connection.execute("REPLACE INTO passed VALUES (?, ?, 0)", values)
                    self.not_tech += 1
                    continue
                number += 1
                self.reprints += _insert(connection, number, item, revision) != number
                self.added += 1
                terms.append((number, *item.terms))
            # Last, because FTS5 writes out a segment whenever another statement opens a savepoint.
            write_terms(connection, terms)


def write_terms(connection: sqlite3.Connection, rows: Iterable[tuple[Any, ...]]) -> None:
    connection.executemany(
        "INSERT INTO terms (rowid, title, keywords, text) VALUES (?,?,?,?)", rows
    )


def _prepare(pipeline: Pipeline, batch: list[Document]) -> list[_Ready]:
    found = pipeline.annotate_batch(batch)
    keywords = [[keyword.name for keyword in item.keywords] for item in found]
    filings = [filing(item.tech, item.category) for item in found]
    terms = index_rows(list(map(searchable, batch, keywords)))
    return list(
        map(_Ready, batch, map(fingerprint, batch), keywords, filings, terms, sketches(batch))
    )


def _insert(connection: sqlite3.Connection, number: int, item: _Ready, revision: Revision) -> int:
    """Returns the document's story."""
    document, key = item.document, item.key
    story = story_of(connection, item.sketch, number)
    place = (
        *(number, _free_id(connection, document, key), key, _address(document)),
        *(document.time and document.time.timestamp(), document.site and encodable(document.site)),
        *(encodable(host_of(document.url)) or None, story),
    )
    connection.execute(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)",
        (*place, *revision, *item.filing),
    )
    texts = (as_json(item.keywords), as_json(other_fields(document)), document.title, document.text)
    connection.execute("INSERT INTO contents VALUES (?,?,?,?,?)", (number, *map(encodable, texts)))
    return story


as_json = json.JSONEncoder(ensure_ascii=False).encode


def _address(document: Document) -> str | None:
    return encodable(address_of(document.url)) if document.url else None


def _free_id(connection: sqlite3.Connection, document: Document, key: bytes) -> str:
    """Ids such as news.csv:2 come again with each day's file, so a taken one gets a suffix."""
    base = id = encodable(document.id or document.url or key.hex()[:12])
    digits = 6
    while connection.execute("SELECT 1 FROM documents WHERE id = ?", [id]).fetchone():
        id, digits = f"{base}~{key.hex():0<{digits}.{digits}}", digits + 2
    return id
