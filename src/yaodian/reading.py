"""Read anything that can be an INPUT: what `formats` reads, and libraries."""

import logging
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.formats import Reader, Source

log = logging.getLogger("yaodian")


def read(
    *sources: Any,
    category: str | None = None,
    tech: bool | None = None,
    site: str | None = None,
    **options: Any,
) -> Iterator[Document]:
    """Stream the documents in files, folders, globs, libraries, binary streams and data frames.

    `category`, `tech` and `site` choose among a library's documents. The other options are the
    fields of `formats.Reader`. A row or file that cannot be read raises `InputError`; to go on
    instead, pass a function as `on_error`, which is given each error.
    """
    reader = Reader(**options)
    found = reader.find(*sources)
    return reader.documents(
        [open_source(s, category=category, tech=tech, site=site) for s in found]
    )


def open_source(source: Source | Iterable[Any], **filters: Any) -> Source | Iterable[Any]:
    """A library's documents, or else the source as it is."""
    if isinstance(source, Source) and source.path and _may_be_library(source):
        return _documents(source.path, filters)
    for name, value in filters.items():
        if value is not None:
            raise OptionError(
                f"--{name} chooses among a library's documents; drop it, or collect the input "
                "into a library first"
            )
    return source


def _may_be_library(source: Source) -> bool:
    """SQLite does the looking: to open and close the file here would drop this process's locks."""
    if source.in_folder or source.path is None or not source.can_reopen:
        return False
    uri = f"{source.path.resolve().as_uri()}?mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(uri, uri=True)) as connection:
            return bool(connection.execute("PRAGMA application_id").fetchone()[0])
    except sqlite3.Error as error:
        # A file in the middle of a write may look damaged to a reader that takes no lock.
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT


def _documents(path: Path, filters: dict[str, Any]) -> Iterator[Document]:
    from yaodian.library import Library

    with Library(path) as library:
        documents = library.documents(**filters)
        if (first := next(documents, None)) is None:
            given = [f"--{name}" for name, value in filters.items() if value is not None]
            log.warning(
                "%s has no document%s", path, f" that fits {' and '.join(given)}" * bool(given)
            )
            return
        yield first
        yield from documents
