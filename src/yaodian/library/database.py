"""The library's file: its schema, its transactions, and SQLite's errors in plain words."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from yaodian.errors import InputError, ModelError
from yaodian.formats import Source

APPLICATION_ID = int.from_bytes(b"YAOD", "big")
SCHEMA_VERSION = 1
# How long a writer waits for another. The longest transaction is a rebuild of the index.
LOCK_SECONDS = 1800

_SCHEMA = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL);
-- `tagging` and `filing` count the changes of models; a document notes the count that it has seen.
CREATE TABLE state (tagging INTEGER NOT NULL, filing INTEGER NOT NULL, index_format TEXT NOT NULL);
INSERT INTO state VALUES (0, 0, '');

-- Only short columns, so that a filter reads few pages.
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    fingerprint BLOB NOT NULL UNIQUE,
    address TEXT,
    time REAL,
    site TEXT,
    host TEXT,
    story INTEGER NOT NULL,
    tagging INTEGER NOT NULL,
    filing INTEGER NOT NULL,
    tech INTEGER,
    tech_score REAL NOT NULL,
    category TEXT,
    category_score REAL NOT NULL,
    correction TEXT
);
CREATE INDEX by_address ON documents (address) WHERE address IS NOT NULL;
CREATE INDEX by_time ON documents (time);
CREATE INDEX by_story ON documents (story);
CREATE INDEX by_category ON documents (category);
CREATE INDEX by_revision ON documents (filing);
CREATE INDEX corrected ON documents (number) WHERE correction IS NOT NULL;
CREATE TABLE contents (
    number INTEGER PRIMARY KEY,
    keywords TEXT NOT NULL,
    fields TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL
);

CREATE VIRTUAL TABLE terms USING fts5 (
    title, keywords, text, content = '', tokenize = "ascii tokenchars '+#_'"
);
-- Few and large segments: merging is most of the cost of writing.
INSERT INTO terms (terms, rank) VALUES ('hashsize', 67108864);
INSERT INTO terms (terms, rank) VALUES ('automerge', 16);
INSERT INTO terms (terms, rank) VALUES ('crisismerge', 64);

CREATE TABLE stories (story INTEGER PRIMARY KEY, sketch BLOB NOT NULL);
CREATE TABLE bands (band INTEGER PRIMARY KEY, story INTEGER NOT NULL);

-- Documents that were seen and not kept: removed by the user, or not technology news.
CREATE TABLE passed (
    fingerprint BLOB PRIMARY KEY, address TEXT, removed INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX passed_by_address ON passed (address) WHERE address IS NOT NULL;
-- Fetched URLs: the article that each led to and its time, or else when to try it again.
CREATE TABLE visits (
    address TEXT PRIMARY KEY, leads_to TEXT, time REAL, rests_until REAL NOT NULL
);
CREATE TABLE listings (
    address TEXT PRIMARY KEY, conditions TEXT NOT NULL, kind TEXT NOT NULL, leads TEXT NOT NULL
);
"""
_CAUSES = {
    sqlite3.SQLITE_FULL: "cannot grow, as the disk is full; free some space and run again",
    sqlite3.SQLITE_IOERR: "cannot be read or written; check the disk's free space and run again",
    sqlite3.SQLITE_BUSY: "is locked by another program; let that finish and run again",
    sqlite3.SQLITE_READONLY: "is read-only; check its permissions and its folder's",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check the path and its permissions",
    sqlite3.SQLITE_CORRUPT: "is damaged; restore it from a copy, or make it again",
    sqlite3.SQLITE_NOTADB: "is not a Yaodian library; check the path",
}


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if cause := _CAUSES.get(_code(error)):
            raise ModelError(f"{path} {cause}") from error
        raise


def is_file_of(library: Path, source: object) -> bool:
    """Whether this is one of the library's own files, as in a folder that holds it."""
    if not (isinstance(source, Source) and source.path):
        return False
    own = (f"{library.resolve()}{ending}" for ending in ("", "-wal", "-shm"))
    return source.path.name.startswith(library.name) and str(source.path.resolve()) in own


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


class Database:
    """Lends a connection to each transaction, so threads can share it.

    The write-ahead log lets readers go on during a write, and survives a crash at any moment.
    """

    def __init__(self, path: str | os.PathLike[str], create: bool) -> None:
        self.path = Path(path).expanduser()
        if not create and not self.path.exists():
            raise InputError(f"there is no library at {path}; make one with `yaodian collect`")
        file = self.path.resolve()
        self.is_writable = os.access(file.parent, os.W_OK) and (
            os.access(file, os.W_OK) or not file.exists()
        )
        # Reading needs the log's side files, which cannot be made in a read-only folder.
        is_frozen = not self.is_writable and not Path(f"{file}-wal").exists() and file.exists()
        self._uri = file.as_uri() + ("?mode=ro&immutable=1" if is_frozen else "")
        self._idle: list[sqlite3.Connection] = []
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._borrowed() as connection:
            return connection.execute(query, values).fetchall()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Every query in the block sees the library as it was at the first."""
        with self._borrowed() as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All of the block is written, or none of it."""
        with self._borrowed() as connection:
            _patiently(connection, "BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def _borrowed(self) -> Iterator[sqlite3.Connection]:
        with explained(self.path):
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._connect()
            try:
                yield connection
            finally:
                with suppress(sqlite3.Error):
                    connection.rollback()
                self._idle.append(connection)

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._uri, timeout=5, isolation_level=None, check_same_thread=False, uri=True
        )
        try:
            for setting in ("cache_size = -32000", "trusted_schema = OFF", "synchronous = FULL"):
                _patiently(connection, f"PRAGMA {setting}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _prepare(self, create: bool) -> None:
        if create and self._is_blank():
            self.rows("PRAGMA page_size = 16384")
            with self.writing() as connection:
                if not connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                    _create_schema(connection)
        if self.rows("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise ModelError(f"{self.path} {_CAUSES[sqlite3.SQLITE_NOTADB]}")
        [(version,)] = self.rows("PRAGMA user_version")
        if version > SCHEMA_VERSION:
            raise ModelError(
                f"{self.path} has schema version {version} and this Yaodian reads up to "
                f"{SCHEMA_VERSION}; upgrade Yaodian"
            )
        if self.is_writable:
            with self._borrowed() as connection:
                _patiently(connection, "PRAGMA journal_mode = WAL")

    def _is_blank(self) -> bool:
        # SQLite takes a file of one byte for an empty database, and would write over it.
        is_stray = self.path.is_file() and self.path.stat().st_size == 1
        return not is_stray and not self.rows("SELECT 1 FROM sqlite_master LIMIT 1")


def _create_schema(connection: sqlite3.Connection) -> None:
    # `executescript` would commit first, and a crash could then leave half a schema.
    for statement in _SCHEMA.split(";\n"):
        connection.execute(statement)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _patiently(connection: sqlite3.Connection, statement: str) -> None:
    """SQLite's own wait is deaf to Ctrl-C, and a change of journal mode does not wait at all."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            connection.execute(statement).fetchall()
            return
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
