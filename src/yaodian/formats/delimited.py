"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import IO

from yaodian.errors import InputError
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
# What Excel would run as a formula. We write it behind an apostrophe, and take that off again.
FORMULA = re.compile(r"'*\s*[=+\-@]")


def find_separator(sample: str, chosen: Mapping[str, str], usual: str = ",") -> tuple[str, int]:
    """The separator under which some early line is the best header, and that header's score."""
    lines = [line[:10_000] for line in sample.splitlines() if line.strip(_SEPARATORS + " ")]
    lines = lines[:HEADER_SEARCH_ROWS] or [""]

    def merit(separator: str) -> tuple[int, int]:
        rows = (next(csv.reader([line], delimiter=separator), []) for line in lines)
        score = max(header_score(cells, chosen) for cells in rows)
        return score, sum(separator in line for line in lines) if separator != "，" else 0

    best = max(usual + _SEPARATORS, key=lambda mark: merit(mark)[0])
    if score := merit(best)[0]:
        return best, score
    return max(usual + _SEPARATORS, key=merit), 0


def delimited_rows(
    stream: IO[bytes], head: bytes, encoding: str, chosen: Mapping[str, str], usual: str
) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    sample = head.decode(encoding, "ignore")
    separator, _ = find_separator(sample, chosen, usual)
    text = io.TextIOWrapper(stream, encoding, newline="")
    return named_rows(_grid(text, separator), chosen, wide_rows_fit=False)


def _grid(text: IO[str], separator: str) -> Grid:
    held: list[str] = []

    def lines() -> Iterator[str]:
        for line in iter(partial(text.readline, MAX_LINE_BYTES), ""):
            if len(line) == MAX_LINE_BYTES:
                raise line_too_long(number)
            held.append(line)
            yield line

    number = 1
    rows = csv.reader(lines(), delimiter=separator, strict=True)
    while True:
        try:
            yield number, next(rows)
        except StopIteration:
            return
        except csv.Error:
            yield number, InputError("a quotation mark is not closed; close or double it")
        number += len(held)
        held.clear()
