"""Changes to stored documents: analysing them again, indexing them again, and removing them."""

import logging
import sqlite3
from collections.abc import Iterable, Sequence
from itertools import islice

from yaodian.batching import map_documents
from yaodian.categories import Prediction, TechVerdict
from yaodian.document import Document
from yaodian.library.database import Database
from yaodian.library.entries import Entry, encodable, searchable, select_entries
from yaodian.library.intake import as_json, write_terms
from yaodian.library.models import Models, Revision, filing, revision
from yaodian.library.terms import index_format, index_rows
from yaodian.pipeline import Pipeline

log = logging.getLogger("yaodian")

_CHUNK = 1000
Numbered = Sequence[tuple[int, Entry]]


def refile(database: Database, models: Models) -> int:
    """Bring every document up to the latest models, and count those that changed category.

    It goes chunk by chunk, so a run that was killed goes on where it stopped.
    """
    moved = 0
    while True:
        latest, pipeline = models.current()
        with database.reading() as connection:
            stale = "WHERE filing < ? ORDER BY filing, number LIMIT ?"
            rows = list(select_entries(connection, stale, (latest.filing, _CHUNK)))
            untagged = [row for row in rows if _seen(connection, row[0]).tagging < latest.tagging]
        if not rows:
            return moved
        verdicts = _judge(pipeline, [entry.document for _, entry in rows])
        keywords = _tag(pipeline, [entry.document for _, entry in untagged])
        with database.writing() as connection:
            if revision(connection) != latest:
                continue
            # Another process may have removed or refiled some of them in the meantime.
            due = {number for number, _ in rows if _seen(connection, number) < latest}
            for (number, entry), (verdict, prediction) in zip(rows, verdicts, strict=True):
                if number in due:
                    new = filing(verdict, prediction)
                    moved += new.category != entry.category
                    connection.execute(_REFILE, (*latest, *new, number))
            pairs = zip(untagged, keywords, strict=True)
            _retag(connection, [(*row, words) for row, words in pairs if row[0] in due])


_REFILE = """
    UPDATE documents SET tagging = ?, filing = ?,
        tech = ?, tech_score = ?, category = ?, category_score = ? WHERE number = ?
"""


def _seen(connection: sqlite3.Connection, number: int) -> Revision:
    """The revision that the document is at. One that is gone needs no more work."""
    query = "SELECT tagging, filing FROM documents WHERE number = ?"
    return Revision(*(connection.execute(query, [number]).fetchone() or revision(connection)))


def _judge(pipeline: Pipeline, documents: list[Document]) -> list[tuple[TechVerdict, Prediction]]:
    _ = pipeline.detector, pipeline.classifier
    return list(map_documents(pipeline.judge_batch, documents, pipeline.workers))


def _tag(pipeline: Pipeline, documents: list[Document]) -> list[list[str]]:
    found = pipeline.extractor.extract_many(documents) if documents else ()
    return [[keyword.name for keyword in keywords] for keywords in found]


def _retag(connection: sqlite3.Connection, rows: list[tuple[int, Entry, list[str]]]) -> None:
    rows = sorted((row for row in rows if list(row[1].keywords) != row[2]), key=lambda row: row[0])
    connection.executemany(
        "UPDATE contents SET keywords = ? WHERE number = ?",
        [(encodable(as_json(keywords)), number) for number, _, keywords in rows],
    )
    _unindex(connection, [(number, entry) for number, entry, _ in rows])
    terms = index_rows([searchable(entry.document, keywords) for _, entry, keywords in rows])
    write_terms(connection, [(row[0], *cells) for row, cells in zip(rows, terms, strict=True)])


def _terms(rows: Numbered) -> Iterable[tuple[object, ...]]:
    terms = index_rows([entry.searchable for _, entry in rows])
    return ((number, *cells) for (number, _), cells in zip(rows, terms, strict=True))


def _unindex(connection: sqlite3.Connection, rows: Numbered) -> None:
    """The index keeps no copy of the text, so it must be told the very terms that it was given."""
    connection.executemany(
        "INSERT INTO terms (terms, rowid, title, keywords, text) VALUES ('delete', ?, ?, ?, ?)",
        _terms(rows),
    )


def remove(connection: sqlite3.Connection, rows: Numbered) -> None:
    for number, entry in rows:
        for statement in (
            "REPLACE INTO passed SELECT fingerprint, address, 1 FROM documents WHERE number = ?",
            "DELETE FROM documents WHERE number = ?",
            "DELETE FROM contents WHERE number = ?",
        ):
            connection.execute(statement, [number])
        connection.execute(
            "DELETE FROM stories WHERE story = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM documents WHERE story = ?1)",
            [entry.story],
        )
    if any(entry.corrected for _, entry in rows):
        connection.execute("UPDATE state SET filing = filing + 1")
    _unindex(connection, rows)


def ensure_index(database: Database) -> None:
    """Index everything anew if another version of Yaodian made terms in another way."""
    is_current = "SELECT 1 FROM state WHERE index_format = ?"
    if not database.is_writable or database.rows(is_current, index_format()):
        return
    with database.writing() as connection:
        if connection.execute(is_current, [index_format()]).fetchone():
            return
        if connection.execute("SELECT 1 FROM documents").fetchone():
            log.info("%s was indexed by another version; indexing it again, once", database.path)
        connection.execute("UPDATE state SET index_format = ?", [index_format()])
        connection.execute("INSERT INTO terms (terms) VALUES ('delete-all')")
        entries = select_entries(connection, "ORDER BY number")
        while rows := list(islice(entries, _CHUNK)):
            write_terms(connection, _terms(rows))
