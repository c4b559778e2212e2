"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Mapping
from itertools import islice
from typing import IO

from yaodian.document import MAX_DOCUMENT_CHARS
from yaodian.errors import InputError, LimitError
from yaodian.formats.decoding import damage_in, text_stream
from yaodian.formats.sources import MAX_LINE_BYTES
from yaodian.formats.tables import (
    HEADER_SEARCH_ROWS,
    Grid,
    Rows,
    header_score,
    line_too_long,
    named_rows,
)

_SEPARATORS = ",\t;|，"
_MOST_REREADS = 10
# Excel shows these as 4.91E+15, or without their zeros, and saves what it shows.
_FRAGILE_NUMBER = re.compile(r"(?:\d{12,}|0\d+)\t*")
FORMULA = re.compile(r"'*\s*(?!-\d+(?:\.\d+)?\Z)[=+\-@]")


def best_header(sample: str, chosen: Mapping[str, str], usual: str, rows: int) -> tuple[int, str]:
    """The best header among the first rows: its score, and its separator with any space after."""
    filled = (line[:10_000] for line in sample.splitlines() if line.strip(_SEPARATORS + " "))
    lines = list(islice(filled, rows))
    best = 0, max(usual + _SEPARATORS[:-1], key=lambda mark: sum(mark in line for line in lines))
    for line in lines:
        for mark in usual + _SEPARATORS:
            if mark in line or mark == usual:
                score = header_score(next(csv.reader([line], delimiter=mark)), chosen)
                if score > best[0]:
                    best = score, f"{mark} " if f"{mark} " in line else mark
    return best


def delimited_rows(
    stream: IO[bytes], head: bytes, encoding: str, chosen: Mapping[str, str], usual: str
) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_CHARS))
    _, separator = best_header(head.decode(encoding, "ignore"), chosen, usual, HEADER_SEARCH_ROWS)
    return named_rows(_Grid(stream, encoding, separator).rows(), chosen, separator)


class _Grid:
    """Splits lines into cells. A stray quotation mark costs its own row, not the rows after it."""

    def __init__(self, stream: IO[bytes], encoding: str, separator: str) -> None:
        self._text = text_stream(stream, encoding, newline="")
        self._encoding, self._separator = encoding, separator
        self._number = 1
        self._held: list[str] = []  # The lines of the row being read.
        self._again: deque[str] = deque()  # Lines that a stray quotation mark had swallowed.
        self._lines_put_back = 0

    def rows(self) -> Grid:
        reader = csv.reader(
            iter(self._next_line, ""),
            delimiter=self._separator[0],
            skipinitialspace=len(self._separator) > 1,
            strict=True,
        )
        width = 0
        while True:
            is_suspect = bool(self._again)
            try:
                cells = next(reader)
            except StopIteration:
                if not self._again:
                    return
                reader = csv.reader(iter(self._next_line, ""), reader.dialect)
                continue
            except csv.Error as error:
                recovered = self._recover(error, width)
                yield self._number, self._damage() or recovered
            else:
                if is_suspect and 0 < len(cells) < width:
                    yield self._number, InputError("this is a piece of the broken row above it")
                else:
                    if cells and not is_suspect:
                        width = len(cells)
                    if len(self._held) > 1 or "'" in self._held[0] or "\t" in self._held[0]:
                        cells = list(map(_unguarded, cells))
                    yield self._number, self._damage() or cells
            self._number += len(self._held)
            self._held.clear()

    def _damage(self) -> InputError | None:
        return damage_in("".join(self._held), self._encoding)

    def _next_line(self) -> str:
        if self._again and self._held and self._has_gone_back_too_often():
            return ""
        line = self._again.popleft() if self._again else self._text.readline(MAX_LINE_BYTES)
        if len(line) == MAX_LINE_BYTES:
            raise line_too_long(self._number)
        if line:
            self._held.append(line)
        return line

    def _has_gone_back_too_often(self) -> bool:
        """If every row opens a quotation, each would read all the rest before it failed."""
        return self._lines_put_back > _MOST_REREADS * (self._number + len(self._again))

    def _recover(self, error: csv.Error, width: int) -> list[str] | InputError:
        """The row's first line with its quotation marks as text, if that gives a whole row."""
        self._again.extendleft(reversed(self._held[1:]))
        self._lines_put_back += len(self._held) - 1
        del self._held[1:]
        line = self._held[0].rstrip("\r\n")
        if "limit" in str(error) and len(line) > MAX_DOCUMENT_CHARS:
            return LimitError(f"a cell has over {MAX_DOCUMENT_CHARS:,} characters; split it")
        cells = line.split(self._separator)
        if len(cells) == width and (line.count('"') % 2 == 0 or self._separator == "\t"):
            return cells
        return InputError("a quotation mark is out of place; close it, or double it inside a cell")


def guarded(cell: str) -> str:
    """The cell in a form that Excel neither runs nor rounds."""
    if FORMULA.match(cell):
        return f"'{cell}"
    return f"{cell}\t" if _FRAGILE_NUMBER.fullmatch(cell) else cell


def _unguarded(cell: str) -> str:
    if cell[:1] == "'" and FORMULA.match(cell):
        return cell[1:]
    return cell[:-1] if cell[-1:] == "\t" and _FRAGILE_NUMBER.fullmatch(cell) else cell
