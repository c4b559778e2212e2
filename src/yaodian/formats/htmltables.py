"""The HTML tables that web systems hand out under the name .xls."""

from typing import Any

from yaodian.errors import InputError
from yaodian.formats.pages.tree import element_text, visible_html
from yaodian.formats.tables import Grid

# As in the HTML standard.
_WIDEST_CELL = 1000


def html_grid(markup: str) -> Grid:
    """The rows of all its tables, one under another, as Excel shows them."""
    rows = visible_html(markup).xpath("//tr[not(.//tr)]")
    if not rows:
        raise InputError("this is not a real .xls file; open it and save it again")
    # A cell merged down a column belongs to each of its rows: its text, and the row after its last.
    merged: dict[int, tuple[str, int]] = {}
    for number, row in enumerate(rows, 1):
        merged = {column: held for column, held in merged.items() if held[1] > number}
        column = 0
        for cell in row.iter("td", "th"):
            while column in merged:
                column += 1
            text, end = element_text(cell), number + _span(cell, "rowspan")
            for more in range(min(_span(cell, "colspan"), _WIDEST_CELL)):
                merged[column + more] = "" if more else text, end
        yield number, [merged.get(at, ("",))[0] for at in range(max(merged, default=-1) + 1)]


def _span(cell: Any, name: str) -> int:
    value = cell.get(name, "").strip()[:9]
    return max(1, int(value)) if value.isdecimal() else 1
