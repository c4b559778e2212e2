"""The one reader: files, folders, globs and streams to `Document`s."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, tzinfo
from itertools import chain, groupby
from pathlib import Path
from typing import IO, Any

from yaodian.document import Document
from yaodian.errors import InputError, OptionError, YaodianError
from yaodian.formats.columns import Columns, check_fields
from yaodian.formats.files import FileReader, Found
from yaodian.formats.kinds import TEXT_KINDS
from yaodian.formats.objects import as_documents
from yaodian.formats.sources import Source, find_sources
from yaodian.formats.times import TimeParser, parse_span, parse_zone

log = logging.getLogger("yaodian")

Readable = str | os.PathLike[str] | IO[bytes] | Iterable[Any]


def _raise(error: InputError) -> None:
    raise error


@dataclass(kw_only=True)
class Reader:
    """The options of `read`. They are checked at once, before any file is opened."""

    columns: Mapping[str, str] = field(default_factory=dict)  # {"text": "稿件"}
    sheet: str | int | None = None  # A name, or a number from 1.
    encoding: str | None = None
    format: str | None = None  # One of TEXT_KINDS, where a name or the content would mislead.
    timezone: str | tzinfo | None = None  # For times without one; Beijing time by default.
    now: str | date | None = None  # When the file was made, for times such as 3分钟前.
    day_first: bool | None = None  # How to read 01/02/2024.
    since: str | date | None = None
    until: str | date | None = None  # A bare day, month or year is included whole.
    need_times: bool = False  # Makes an unreadable time an error; else it is kept in `extra`.
    on_error: Callable[[InputError], None] = _raise  # Gets each skipped row or file.
    on_unread: Callable[[YaodianError], None] | None = None  # Gets a column's first odd cell.
    on_columns: Callable[[str, Columns], None] | None = None  # Gets each table's name and columns.

    def __post_init__(self) -> None:
        self.columns = {name: str(column) for name, column in self.columns.items()}
        check_fields(self.columns)
        if self.format not in (None, *TEXT_KINDS):
            raise OptionError(f"there is no format {self.format!r}; use {', '.join(TEXT_KINDS)}")
        zone = parse_zone(self.timezone)
        self.start = parse_span(self.since, zone)[0] if self.since else None
        self.end = parse_span(self.until, zone)[1] if self.until else None
        if self.start and self.end and self.start > self.end:
            raise OptionError("--since is later than --until; swap them")
        now = parse_span(self.now, zone)[0] if self.now else None
        self.times = TimeParser(zone, now, self.day_first)
        self.wants_times = self.need_times or bool(self.start or self.end)

    def find(self, *sources: Readable) -> list[Source | Iterable[Any]]:
        """The sources, with folders and globs replaced by their files."""
        listed = [
            item
            for source in sources
            for item in (source if _is_list_of_paths(source) else [source])  # type: ignore[union-attr]
        ]
        found: list[Source | Iterable[Any]] = []
        for are_paths, group in groupby(listed, lambda item: isinstance(item, str | os.PathLike)):
            items: list[Any] = list(group)
            if are_paths:
                found += find_sources(list(map(os.fspath, items)), self.on_error)
            else:
                found += [_from_stream(item) if hasattr(item, "read") else item for item in items]
        return found

    def documents(self, found: Iterable[Source | Iterable[Any]]) -> Iterator[Document]:
        timeless = outside = inside = 0
        start, end = self.start, self.end
        for item in chain.from_iterable(map(self._contents, found)):
            if isinstance(item, InputError):
                self.on_error(item)
            elif not (start or end):
                yield item
            elif (time := item.time) is None:
                timeless += 1
            elif (start or time) <= time <= (end or time):
                inside += 1
                yield item
            else:
                outside += 1
        if outside and not inside:
            log.warning("--since and --until leave out all %d documents that have a time", outside)
        if timeless:
            log.warning("--since and --until leave out %d documents that have no time", timeless)

    def _contents(self, source: Source | Iterable[Any]) -> Found:
        if isinstance(source, Source):
            return FileReader(source, self).documents()
        return as_documents(source, self.columns, self.times, self.wants_times)


def _is_list_of_paths(source: Readable) -> bool:
    return isinstance(source, list | tuple) and all(
        isinstance(item, str | os.PathLike) for item in source
    )


def _from_stream(given: Any) -> Source:
    stream = getattr(given, "buffer", given)
    if isinstance(stream.read(0), str):
        raise InputError("a stream must give bytes; use io.BytesIO, or open the file with 'rb'")
    name = getattr(stream, "name", None)
    name = name if isinstance(name, str) else "stream"
    return Source(name, Path(name).name, stream=stream, owner=given)


def read(*sources: Readable, **options: Any) -> Iterator[Document]:
    """Stream the documents in files, folders, globs, binary streams and data frames.

    The options are the fields of `Reader`. A row or file that cannot be read raises `InputError`;
    to go on instead, pass a function as `on_error`, which is given each error.
    """
    reader = Reader(**options)
    return reader.documents(reader.find(*sources))
