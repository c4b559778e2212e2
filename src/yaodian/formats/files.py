"""One file to its documents."""

import copy
import gzip
import logging
import re
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import IO, TYPE_CHECKING, Any, TypeVar

from yaodian.document import MAX_DOCUMENT_CHARS, Document
from yaodian.errors import InputError, OptionError, YaodianError
from yaodian.formats import kinds, weibo
from yaodian.formats.columns import SUMMARY_NAMES, Columns, missing_column, plain_name
from yaodian.formats.decoding import damage_in, decode, encoding_of, text_stream, undecodable
from yaodian.formats.delimited import delimited_rows
from yaodian.formats.feeds import feed_items
from yaodian.formats.htmltables import html_grid
from yaodian.formats.jsonfiles import json_rows, with_nested
from yaodian.formats.markdown import markdown_row
from yaodian.formats.pages import read_page, read_web_archive
from yaodian.formats.parquet import parquet_rows
from yaodian.formats.records import RowConverter
from yaodian.formats.sources import Source, read_whole
from yaodian.formats.tables import Rows, named_rows, numbered_lines
from yaodian.formats.times import has_either_order, shown_day_first

if TYPE_CHECKING:
    from yaodian.formats.reading import Reader

log = logging.getLogger("yaodian")

_Error = TypeVar("_Error", bound=YaodianError)
Found = Iterable[Document | InputError]

MAX_PROSE_BYTES = 4 * MAX_DOCUMENT_CHARS
# How far to look for a JSON record with a text, or for a date that shows its order.
_ROWS_AHEAD = 1000
_BODY_CHARS = 200
# The form in which cnews and many other training sets are passed around.
_LABELLED_LINES = re.compile(r"(?:\S{1,30}\t[^\t\n]+\n){3}")
_NO_WORDS = re.compile(r"[\W\d]*|\w+://[!-~]*")


class FileReader:
    """Reads one source with a `Reader`'s options."""

    def __init__(self, source: Source, reader: "Reader") -> None:
        self._source, self._reader = source, reader
        self._place = source.name
        self._unit = "line"
        self._number = 0
        self._unread_fields: set[str] = set()
        self._unread_bodies: set[str] = set()

    def documents(self) -> Found:
        """Each document, or why a row gives none. A fault that ends the file comes last."""
        try:
            with self._source.open() as stream:
                yield from self._read(stream)
            return
        except InputError as error:
            fault = error
        except UnicodeError as error:
            fault = undecodable(getattr(error, "encoding", "text"))
        except (EOFError, zlib.error, gzip.BadGzipFile):
            fault = InputError("the archive is damaged or cut short; fetch or make it again")
        except OSError as error:
            fault = InputError(f"{error.strerror or error}; check the file and its permissions")
        after = f", not read past {self._unit} {self._number}" if self._number else ""
        yield _placed(fault, f"{self._place}{after}")

    def _read(self, stream: IO[bytes]) -> Found:
        source, reader = self._source, self._reader
        kind = kinds.binary_kind(source)
        if kind == "office":
            return self._office(read_whole(stream))
        if kind == "parquet":
            self._unit = "row"
            return self._table(parquet_rows(source, stream), kind)
        encoding = encoding_of(source.head, reader.encoding)
        kind = reader.format or kinds.text_kind(source, encoding, reader.columns)
        if kind == "mhtml":
            return [self._named(read_web_archive(read_whole(stream), reader.timezone))]
        if kind == "feed":
            self._unit = "item"
            markup = decode(read_whole(stream, MAX_PROSE_BYTES), encoding)
            items = feed_items(markup, timezone=reader.timezone)
            return self._table(enumerate((item._asdict() for item in items), 1))
        if kind == "html table":
            self._unit = "row"
            grid = html_grid(decode(read_whole(stream), encoding))
            return self._table(named_rows(grid, reader.columns))
        if kind in ("html", "md", "txt"):
            return self._prose(read_whole(stream, MAX_PROSE_BYTES), kind, encoding)
        return self._table(self._rows(stream, kind, encoding), kind, encoding)

    def _rows(self, stream: IO[bytes], kind: str, encoding: str) -> Rows:
        head, chosen = self._source.head, self._reader.columns
        if kind == "parquet":
            return parquet_rows(self._source, stream)
        if kind == "lines":
            lines = numbered_lines(text_stream(stream, encoding))
            texts = ((number, line.strip().lstrip("\ufeff")) for number, line in lines)
            return ((n, damage_in(text, encoding) or {"text": text}) for n, text in texts if text)
        if kind in ("csv", "tsv"):
            return delimited_rows(stream, head, encoding, chosen, "," if kind == "csv" else "\t")
        self._unit, rows = json_rows(stream, head, encoding, chosen, by_line=kind == "jsonl")
        return with_nested(rows, chosen)

    def _prose(self, data: bytes, kind: str, encoding: str) -> Found:
        if kind == "html":
            return [self._named(read_page(data, encoding=encoding, timezone=self._reader.timezone))]
        text = decode(data, encoding).replace("\r\n", "\n").replace("\r", "\n")
        if kind == "md":
            document = self._converter({}).convert(markdown_row(text), "")
            return [self._named(replace(document, row=None))]
        if weibo.is_text_export(text):
            self._unit = "post"
            return self._table(weibo.text_export_rows(text))
        if not (self._reader.format or self._source.in_folder) and _LABELLED_LINES.match(text):
            log.warning(
                "%s is read as one document; if each line is a label, a tab and a text, "
                "give --column label=1 --column text=2",
                self._place,
            )
        return [self._named(Document(text=text.rstrip().removesuffix("\x1a").rstrip()))]

    def _office(self, data: bytes) -> Found:
        from yaodian.formats import office

        if office.is_word(data):
            yield self._named(office.read_word(data))
            return
        source, reader, self._unit = self._source, self._reader, "row"
        tables = office.sheet_tables(data, source.name, reader.sheet, reader.columns)
        for title, rows in tables or [("", iter(()))]:
            several = len(tables) > 1
            self._place = f"{source.name}, sheet {title!r}" if several else source.name
            yield from self._table(rows, id_prefix=f"{title}:" if several else "")

    def _named(self, document: Document) -> Document:
        name, label = self._source.short_name, self._source.label
        return replace(document, id=document.id or name, label=document.label or label)

    def _table(
        self, rows: Rows, kind: str | None = None, encoding: str = "", id_prefix: str = ""
    ) -> Found:
        """`kind` and `encoding` say how to go through the rows again, if that can be done."""
        converter = self._converter(self._reader.columns)
        columns, rows = self._first_columns(rows, converter)
        if columns and columns.export:
            rows = self._last_copies(rows, columns, kind, encoding)
        if columns and "time" in columns.fields and converter.times.day_first is None:
            rows = _settling_date_order(rows, columns.fields["time"], converter)
        prefix = f"{self._source.short_name}:{id_prefix}"
        for self._number, row in rows:
            try:
                if isinstance(row, InputError):
                    raise row
                document = converter.convert(row, f"{prefix}{self._number}")
                if columns and not document.text:
                    self._check_text_is_not_elsewhere(row, converter.columns(row), columns)
            except InputError as error:
                yield self._located(error)
            except OptionError as error:
                raise self._located(error) from None
            else:
                yield document
        if converter.damaged_ids:
            log.warning(
                "%s: Excel has damaged the long ids of %d rows, so different rows may share one; "
                "all are kept. To keep ids whole, import that column as text",
                self._place,
                converter.damaged_ids,
            )

    def _converter(self, chosen: Mapping[str, str]) -> RowConverter:
        return RowConverter(chosen, self._reader.times, self._reader.wants_times, self._note_unread)

    def _first_columns(self, rows: Rows, converter: RowConverter) -> tuple[Columns | None, Rows]:
        """The columns of the first row that has a text, and all the rows."""
        seen: list[tuple[int, Mapping[str, Any] | InputError]] = []
        names: dict[str, None] = {}
        for number, row in rows:
            seen.append((number, row))
            if not isinstance(row, InputError):
                names |= dict.fromkeys(row)
                if not missing_column(list(row), converter.chosen):
                    self._announce(converter.columns(row), row)
                    return converter.columns(row), chain(seen, rows)
            if len(seen) == _ROWS_AHEAD:
                break
        if names and (error := missing_column(list(names), converter.chosen)):
            raise error
        if not seen:
            log.warning("%s: there are no rows in it", self._place)
        return None, chain(seen, rows)

    def _announce(self, columns: Columns, row: Mapping[str, Any]) -> None:
        if self._reader.on_columns:
            self._reader.on_columns(self._place, columns)
        if "text" in self._reader.columns:
            return
        if (text := columns.fields.get("text")) is None:
            self._warn_of_bodies(row, columns.others, "only titles are read")
        elif plain_name(text) in SUMMARY_NAMES:
            self._warn_of_bodies(row, columns.others, f"{text!r} is read as the text")

    def _warn_of_bodies(self, row: Mapping[str, Any], names: Iterable[str], effect: str) -> None:
        for name in names:
            cell = row[name]
            is_body = isinstance(cell, str) and len(cell) > _BODY_CHARS and "://" not in cell
            if is_body and name not in self._unread_bodies:
                self._unread_bodies.add(name)
                log.warning(
                    "%s: %s; if %r holds the text, give --column text=%s",
                    *(self._place, effect, name, name),
                )

    def _check_text_is_not_elsewhere(
        self, row: Mapping[str, Any], own: Columns, usual: Columns
    ) -> None:
        """A JSON record may lack its text, or have it under a key that the others do not have."""
        if "text" in own.fields:
            return
        odd = [name for name in own.others if name not in usual.others and _has_words(row[name])]
        if odd and not own.has_text:
            known = usual.fields.get("text") or usual.fields["title"]
            raise InputError(
                f"the record has no {known!r}, and {odd[0][:30]!r} is not read as text; "
                f"rename that key to {known!r}"
            )
        self._warn_of_bodies(row, odd, f"only the title of {self._unit} {self._number} is read")

    def _last_copies(self, rows: Rows, columns: Columns, kind: str | None, encoding: str) -> Rows:
        """An export's rows without the posts that come again. A file is read twice, not held."""
        if kind and self._source.can_reopen:
            with replace(self._source).open() as stream:
                earlier = weibo.earlier_copies(self._rows(stream, kind, encoding), columns)
        else:
            held = list(rows)
            earlier, rows = weibo.earlier_copies(iter(held), columns), iter(held)
        if earlier:
            log.info("%s: %d repeated posts count once", self._place, len(earlier))
        return (row for row in rows if row[0] not in earlier)

    def _located(self, error: _Error) -> _Error:
        row = f", {self._unit} {self._number}" if self._number else ""
        return _placed(error, f"{self._place}{row}")

    def _note_unread(self, field: str, error: YaodianError) -> None:
        if self._reader.on_unread and field not in self._unread_fields:
            self._unread_fields.add(field)
            self._reader.on_unread(self._located(error))


def _has_words(value: Any) -> bool:
    if isinstance(value, Mapping | list):
        return any(map(_has_words, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, str) and not _NO_WORDS.fullmatch(value)


def _placed(error: _Error, place: str) -> _Error:
    placed = copy.copy(error)  # Without its traceback, which would keep the file's rows alive.
    placed.args = (f"{place}: {error}",)
    return placed


def _settling_date_order(rows: Rows, column: str, converter: RowConverter) -> Rows:
    """The same rows. If dates are spelled 01/02/2024, those ahead may show how they are meant."""
    ahead = list(islice(rows, 1))
    if any(has_either_order(row.get(column)) for _, row in ahead if isinstance(row, Mapping)):
        ahead += islice(rows, _ROWS_AHEAD)
        cells = (row.get(column) for _, row in ahead if isinstance(row, Mapping))
        converter.times = replace(converter.times, day_first=shown_day_first(cells))
    return chain(ahead, rows)
