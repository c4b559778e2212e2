"""CSV, xlsx and Parquet files in which ids stay exact and text stays text."""

import csv
import io
import re
import tempfile
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import IO, Any

from yaodian.document import Document
from yaodian.errors import LimitError
from yaodian.formats.cells import flat_cell
from yaodian.formats.delimited import FORMULA, guarded
from yaodian.formats.office import CONTINUED, MAX_CELL_UNITS
from yaodian.formats.spool import Spool
from yaodian.formats.tables import MAX_COLUMNS

MAX_SHEET_ROWS = 1_048_575
_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_GROUP_CHARS = 8_000_000


def write_table(
    file: IO[bytes],
    kind: str,
    pairs: Iterable[tuple[Document | None, Mapping[str, Any]]],
    scratch_folder: Path,
) -> None:
    # Beside the output, since the system's temporary folder may be held in memory.
    with tempfile.TemporaryFile(dir=scratch_folder, buffering=2**18) as waiting:
        spool = Spool(waiting, is_flat=kind != "parquet")
        for document, record in pairs:
            spool.add(document, record)
            if kind == "xlsx" and spool.count > MAX_SHEET_ROWS:
                raise LimitError(f"a sheet holds {MAX_SHEET_ROWS:,} rows; write .csv or .parquet")
        spool.tell_of_replaced_columns()
        if kind == "parquet":
            _write_parquet(file, spool)
        elif kind == "xlsx":
            _write_xlsx(file, spool, scratch_folder)
        else:
            _write_csv(file, spool, "," if kind == "csv" else "\t")


def _write_csv(file: IO[bytes], spool: Spool, separator: str) -> None:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    text = io.TextIOWrapper(file, "utf-8-sig", errors="backslashreplace", newline="")
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(map(_csv_cell, spool.header))
    writer.writerows(map(_csv_cell, row) for row in spool.rows())
    text.detach()


def _csv_cell(value: Any) -> Any:
    return guarded(str(value)) if type(value) in (str, int) else value


def _write_xlsx(file: IO[bytes], spool: Spool, scratch_folder: Path) -> None:
    lengths = [len(name) for name in spool.header]
    for row in spool.rows():
        lengths = [max(most, _units(cell)) for most, cell in zip(lengths, row, strict=True)]
    # A cut between two halves of an emoji is avoided by counting each character as two units.
    step = MAX_CELL_UNITS // 2
    parts = [1 if length <= MAX_CELL_UNITS else -(-length // step) for length in lengths]
    if sum(parts) > MAX_COLUMNS:
        raise LimitError(f"a sheet holds {MAX_COLUMNS:,} columns; write .csv or .parquet")
    with _workbook(file, scratch_folder) as book:
        sheet = _Sheet(book)
        sheet.write_header(spool.header, lengths, parts)
        for number, row in enumerate(spool.rows(), 1):
            column = 0
            for cell, count in zip(row, parts, strict=True):
                if count > 1 and isinstance(cell, str):
                    for at in range(0, len(cell), step):
                        sheet.write_text(number, column + at // step, cell[at : at + step])
                else:
                    sheet.write(number, column, cell)
                column += count


@contextmanager
def _workbook(file: IO[bytes], scratch_folder: Path) -> Iterator[Any]:
    """After an error, XlsxWriter's own `with` would go on writing, and leave its scratch files."""
    import xlsxwriter

    # Zipped in memory, since a ZipFile that fails on a full disk fails again when it is collected.
    zipped = io.BytesIO()
    with tempfile.TemporaryDirectory(".part", ".", scratch_folder, True) as parts:
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": parts}
        book = xlsxwriter.Workbook(zipped, options)
        book.set_properties({"created": datetime(2000, 1, 1)})  # Same results, same bytes.
        yield book
        try:
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            traceback.clear_frames(error.args[0].__traceback__)
            raise error.args[0] from None
    file.write(zipped.getbuffer())


def _units(cell: Any) -> int:
    """The length as Excel counts it, in UTF-16."""
    return len(str(cell).encode("utf-16-le", "surrogatepass")) // 2


class _Sheet:
    def __init__(self, book: Any) -> None:
        self._sheet = book.add_worksheet()
        self._bold = book.add_format({"bold": True})
        self._text = book.add_format({"num_format": "@"})
        self._formats = {
            date: book.add_format({"num_format": "yyyy-mm-dd"}),
            datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"}),
        }

    def write_header(self, names: list[str], lengths: list[int], parts: list[int]) -> None:
        self._sheet.freeze_panes(1, 0)
        column = 0
        for name, length, count in zip(names, lengths, parts, strict=True):
            self._sheet.set_column(column, column + count - 1, min(60, max(10, 1.4 * length + 2)))
            for part in range(1, count + 1):
                heading = CONTINUED.format(name=name, part=part) if part > 1 else name
                self.write_text(0, column, heading, self._bold)
                column += 1

    def write(self, row: int, column: int, value: Any) -> None:
        if value is None or value == "":
            return
        if isinstance(value, bool):
            self._sheet.write_boolean(row, column, value)
        elif isinstance(value, float) or (isinstance(value, int) and abs(value) < 10**11):
            self._sheet.write_number(row, column, value)
        elif isinstance(value, date) and value.year > 1900 and not getattr(value, "tzinfo", None):
            self._sheet.write_datetime(row, column, value, self._formats[type(value)])
        elif isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value):  # A count from a CSV file.
            self._sheet.write_number(row, column, int(value))
        else:
            text = str(value)
            # The text format keeps an id or a leading = as text even after someone edits the cell.
            is_fragile = text.isdecimal() or FORMULA.match(text)
            self.write_text(row, column, text, self._text if is_fragile else None)

    def write_text(self, row: int, column: int, text: str, style: Any = None) -> None:
        text = _SURROGATE.sub("\ufffd", text)
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for XML.
            self._sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
        else:
            self._sheet.write_string(row, column, text, style)


def _write_parquet(file: IO[bytes], spool: Spool) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    types = [pyarrow.null()] * len(spool.fields)
    for group in _column_groups(spool):
        types = [_common_type(known, cells) for known, cells in zip(types, group, strict=True)]
    header = [_SURROGATE.sub("\ufffd", name) for name in spool.header]
    schema = pyarrow.schema(zip(header, (kind or pyarrow.string() for kind in types), strict=True))
    with ParquetWriter(file, schema, compression="zstd") as writer:
        for group in _column_groups(spool):
            columns = [
                _with_span_names(cells) if kind else [_as_string(name, cell) for cell in cells]
                for name, kind, cells in zip(spool.fields, types, group, strict=True)
            ]
            writer.write_table(pyarrow.table(columns, schema=schema))


def _column_groups(spool: Spool) -> Iterator[list[tuple[Any, ...]]]:
    rows, size = [], 0
    for row in spool.rows():
        rows.append(row)
        size += sum(len(cell) + 30 if type(cell) is str else 300 for cell in row)
        if size > _GROUP_CHARS:
            yield list(zip(*rows, strict=True))
            rows, size = [], 0
    if rows:
        yield list(zip(*rows, strict=True))


def _common_type(known: Any, cells: tuple[Any, ...]) -> Any:
    """The Arrow type that holds these cells and the earlier ones; None if only text does."""
    import pyarrow

    if known is None:
        return None
    try:
        found = pyarrow.array(_with_span_names(cells)).type
        schemas = [pyarrow.schema([("cell", kind)]) for kind in (known, found)]
        common = pyarrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except (pyarrow.ArrowException, OverflowError, UnicodeError):
        return None
    is_lossy = {known, found} == {pyarrow.int64(), pyarrow.float64()}  # An id would be rounded.
    return None if is_lossy or "struct<>" in str(common) else common


def _with_span_names(cells: tuple[Any, ...]) -> list[Any]:
    """A keyword's spans mix a string with numbers, which only a struct can hold."""

    def named(item: Any) -> Any:
        if not (type(item) is dict and type(item.get("spans")) is list):
            return item
        keys = ("field", "start", "end")
        spans = [dict(zip(keys, s, strict=False)) if type(s) is list else s for s in item["spans"]]
        return item | {"spans": spans}

    return [list(map(named, cell)) if type(cell) is list else cell for cell in cells]


def _as_string(name: str, cell: Any) -> str | None:
    if cell is None:
        return None
    return _SURROGATE.sub("\ufffd", str(flat_cell(name, cell)))
