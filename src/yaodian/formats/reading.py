"""The one reader: files, folders, streams and Python objects to `Document`s."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, tzinfo
from typing import Any

from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.formats.columns import Columns
from yaodian.formats.decoding import decode, encoding_of
from yaodian.formats.jsonfiles import json_rows
from yaodian.formats.records import RowConverter
from yaodian.formats.sources import Source, find_sources, read_whole
from yaodian.formats.times import parse_time

log = logging.getLogger("yaodian")


def _raise(error: InputError) -> None:
    raise error


@dataclass(kw_only=True)
class Reader:
    columns: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    timezone: str | tzinfo | None = None
    since: str | date | None = None
    until: str | date | None = None
    need_times: bool = False
    on_error: Callable[[InputError], None] = _raise
    on_columns: Callable[[str, Columns], None] | None = None

    def read(self, *sources: Any) -> Iterator[Document]:
        since = self.since and parse_time(self.since, self.timezone)
        until = self.until and parse_time(self.until, self.timezone, end_of_day=True)
        for source in find_sources([os.fspath(name) for name in sources], self.on_error):
            for document in self._documents(source):
                time = document.time
                if (since and not (time and time >= since)) or (
                    until and not (time and time <= until)
                ):
                    continue
                yield document

    def _documents(self, source: Source) -> Iterator[Document]:
        converter = RowConverter(self.columns, need_times=self.need_times)
        with source.open() as stream:
            encoding = encoding_of(source.head, self.encoding)
            if source.suffix in ("csv", "tsv"):
                from yaodian.formats.delimited import delimited_rows

                rows = delimited_rows(stream, source.head, encoding, self.columns, ",")
            elif source.head.lstrip().startswith((b"{", b"[")):
                rows = json_rows(
                    stream, source.head, encoding, self.columns, source.suffix != "json"
                )
            else:
                yield Document(
                    id=source.short_name, text=decode(read_whole(stream)), label=source.label
                )
                return
            for number, row in rows:
                if self.on_columns and not converter._plans and not isinstance(row, InputError):
                    self.on_columns(source.name, converter.columns(row))
                if isinstance(row, InputError):
                    self.on_error(InputError(f"{source.name}, line {number}: {row}"))
                else:
                    yield converter.convert(row, f"{source.short_name}:{number}")


def read(*sources: Any, **options: Any) -> Iterator[Document]:
    """Stream the documents in files, folders and globs. The options are those of `Reader`."""
    return Reader(**options).read(*sources)


def as_documents(items: Any) -> Iterator[Document]:
    """Strings, Documents or mappings, as Documents."""
    converter = RowConverter()
    for number, item in enumerate(
        [items] if isinstance(items, str | Document | Mapping) else items, 1
    ):
        if isinstance(item, Document):
            yield item
        elif isinstance(item, Mapping):
            yield converter.convert(item, str(number))
        else:
            yield Document(id=str(number), text=item)
