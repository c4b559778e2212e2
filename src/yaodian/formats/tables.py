"""A grid of cells to named rows: finding the header, wherever people have put it."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice, zip_longest
from typing import IO, Any, AnyStr

from yaodian.errors import InputError, LimitError
from yaodian.formats.columns import missing_column, understand
from yaodian.formats.sources import MAX_LINE_BYTES
from yaodian.formats.values import as_text

log = logging.getLogger("yaodian")

# Each row comes with its line or row number. A row that cannot be read comes as its error.
Rows = Iterator[tuple[int, Mapping[str, Any] | InputError]]
Grid = Iterable[tuple[int, Sequence[Any] | InputError]]

HEADER_SEARCH_ROWS = 30
MAX_COLUMNS = 16_384
# Rules, DOS's end mark, and a fence pasted from a chat.
_NOT_CELLS = frozenset(("-", "--", "---", "\x1a", "```", "```csv", "```tsv"))
_TOTALS = frozenset(("Total", "total", "TOTAL", "合计", "总计", "合計", "總計"))


def line_too_long(number: int) -> LimitError:
    return LimitError(f"line {number} is over {MAX_LINE_BYTES // 2**20} MB long; split it")


def numbered_lines(stream: IO[AnyStr]) -> Iterator[tuple[int, AnyStr]]:
    for number, line in enumerate(
        iter(partial(stream.readline, MAX_LINE_BYTES), stream.read(0)), 1
    ):
        if len(line) == MAX_LINE_BYTES:
            raise line_too_long(number)
        yield number, line


def header_score(cells: Sequence[Any], chosen: Mapping[str, str]) -> int:
    """How many fields the row names, if a text is among them."""
    columns = understand([str(cell)[:200].strip() for cell in cells[:MAX_COLUMNS]], chosen)
    return len(columns.fields) if columns.has_text else 0


def named_rows(grid: Grid, chosen: Mapping[str, str], separator: str | None = None) -> Rows:
    """The rows under the header, less empty ones, totals, and the header when it comes again."""
    rows = (row for row in grid if isinstance(row[1], InputError) or _is_filled(row[1]))
    top = list(islice(rows, HEADER_SEARCH_ROWS))
    if not top:
        return
    header, start = _find_header(top, chosen)
    names = _column_names(header)
    first = str(header[0]).lstrip("\ufeff")
    again = (first, f"\ufeff{first}", f'\ufeff"{first}"')
    for number, cells in chain(top[start:], rows):
        if isinstance(cells, InputError):
            yield number, cells
        elif cells[0] in again and _is_header(cells, header, chosen):
            header, names = cells, _column_names(cells)
        elif cells[0] in _TOTALS and _are_sums(cells[1:]):
            log.info("row %d holds totals, and is passed over", number)
        elif len(cells) == len(names):
            yield number, dict(zip(names, cells))  # noqa: B905 - the lengths were just compared
        elif len(cells) < len(names):
            yield number, dict(zip_longest(names, cells, fillvalue=""))
        else:
            yield number, _wide_row(cells, header, names, separator)


def _wide_row(
    cells: Sequence[Any], header: Sequence[Any], names: list[str], separator: str | None
) -> dict[str, Any] | InputError:
    """In CSV, a row wider than its header has a stray separator, which moves its later cells."""
    if separator and len(header) == 1:
        return {names[0]: separator.join(cells)}
    if separator and _is_filled(cells[len(header) :]):
        return InputError(
            f"the row has {len(cells)} cells and the header {len(header)}; "
            "put quotes around text that holds the separator"
        )
    row = dict(zip(names, cells, strict=False))
    for number, cell in enumerate(cells[len(names) :], len(names) + 1):
        if cell != "":
            row[_unused(str(number), number, row)] = cell
    return row


def _is_filled(cells: Sequence[Any]) -> bool:
    for cell in cells:
        if type(cell) is not str or (cell and not cell.isspace() and cell not in _NOT_CELLS):
            return True
    return False


def _are_sums(cells: Sequence[Any]) -> bool:
    sums = [str(cell) for cell in cells if cell != ""]
    return bool(sums) and all(re.fullmatch(r"[\d,. ]+", cell) for cell in sums)


def _is_header(cells: Sequence[Any], header: Sequence[Any], chosen: Mapping[str, str]) -> bool:
    """Crawlers append their header on each run, with more columns after an upgrade."""
    if len(header) > 1 and list(cells[1:]) == list(header[1:]):
        return True
    return bool(set(cells[1:]) & set(header)) and header_score(cells, chosen) > 1


def _find_header(
    top: list[tuple[int, Sequence[Any] | InputError]], chosen: Mapping[str, str]
) -> tuple[Sequence[Any], int]:
    """The header's cells and the index of the row after it."""
    rows = [() if isinstance(cells, InputError) else cells for _, cells in top]
    scores = [header_score(cells, chosen) for cells in rows]
    widths = [sum(cell != "" for cell in cells) for cells in rows]
    # A note above the table may read "标题: ...", so the row that names most fields wins.
    index = scores.index(max(scores))
    # One match, under a row as wide, is more likely a value such as "article" than a heading.
    if not scores[index] or (
        scores[index] == 1 and max([0, *widths[:index]]) >= max(2, widths[index])
    ):
        if chosen and all(name.isdecimal() for name in chosen.values()):
            return [str(number + 1) for number in range(max(1, *map(len, rows)))], 0
        index = next(i for i, width in enumerate(widths) if 2 * width > max(widths) or not width)
    if isinstance(error := top[index][1], InputError):
        raise error
    if refusal := missing_column(_column_names(rows[index]), chosen):
        raise refusal
    return rows[index], index + 1


def _column_names(header: Sequence[Any]) -> list[str]:
    """Distinct names: a column without one is named by its number, and a second `x` is `x.2`."""
    if len(header) > MAX_COLUMNS:
        raise LimitError(f"the table has more than {MAX_COLUMNS:,} columns; check the separator")
    spelled = [as_text(cell).strip("\ufeff \t\r\n\xa0\u3000") for cell in header]
    while spelled and not spelled[-1]:
        spelled.pop()
    names: dict[str, None] = {}
    for number, name in enumerate(spelled, 1):
        names[_unused(name or str(number), number, names)] = None
    return list(names)


def _unused(name: str, number: int, taken: Mapping[str, Any]) -> str:
    while name in taken:
        name = f"{name}.{number}"
    return name
