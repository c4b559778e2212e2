"""Records as a table on a terminal."""

import logging
import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from yaodian.formats import readable_cells

log = logging.getLogger("yaodian")

# Rich lays a table out whole, so a long run is shown as one table after another.
_PAGE_ROWS = 200
_SHORTENED = {"document": 40, "text": 80, "summary": 24, "post_ids": 40}
_LONGEST_CELL = 2000
_NARROWEST_COLUMN, _NARROWEST_TEXT = 16, 36
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def print_table(records: Iterable[Mapping[str, Any]]) -> None:
    console, stream = Console(), iter(records)
    left_out: dict[str, None] = {}
    while page := [_cells(record) for record in islice(stream, _PAGE_ROWS)]:
        names = list(dict.fromkeys(name for row in page for name, cell in row.items() if cell))
        widths = {n: max(cell_len(n), *(cell_len(row.get(n, "")) for row in page)) for n in names}
        shown = _fitting(widths, console.width)
        left_out |= dict.fromkeys(names[len(shown) :])
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for name in shown:
            table.add_column(Text(name), overflow="fold", no_wrap=widths[name] <= _NARROWEST_COLUMN)
        for row in page:
            table.add_row(*(Text(row.get(name, "")) for name in shown))
        console.print(table)
    if left_out:
        log.info("no room here for %s; write to a file with -o to see them", ", ".join(left_out))


def _fitting(widths: dict[str, int], room: int) -> list[str]:
    """As many of the first columns as can still be read."""
    shown: list[str] = []
    for name, width in widths.items():
        room -= min(width, _NARROWEST_TEXT if name == "text" else _NARROWEST_COLUMN) + 3
        if room < -3 and shown:
            break
        shown.append(name)
    return shown


def _cells(record: Mapping[str, Any]) -> dict[str, str]:
    cells = readable_cells(record)
    return {_printable(name): _printable(_shown(name, cell)) for name, cell in cells.items()}


def _shown(name: str, value: Any) -> str:
    if value is None:
        return "–" if name in ("label", "tech") else ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.3g}" if abs(value) < 1 else f"{value:.2f}"
    if name in ("time", "start", "end"):
        value = re.sub(r"^([\d-]{10})T(\d\d:\d\d).*", r"\1 \2", str(value))
    text, longest = str(value).replace("\r\n", "\n"), _SHORTENED.get(name, _LONGEST_CELL)
    if name in _SHORTENED:
        text = " ".join(text[: 4 * longest].split())
    return text if len(text) <= longest else f"{text[:longest]}…"


def _printable(text: str) -> str:
    """Escape sequences in a post must not reach the terminal as commands."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
