"""A table that waits on disk, because its header is known only after its last row."""

import logging
from collections.abc import Callable, Iterator, Mapping
from datetime import date, datetime
from functools import lru_cache
from typing import IO, Any

from yaodian.document import Document
from yaodian.formats.cells import flat_cell, readable_cells
from yaodian.formats.columns import Columns, understand
from yaodian.formats.jsonfiles import json_line, parse_line
from yaodian.formats.records import to_record
from yaodian.formats.reruns import PREFIX, PREVIOUS, earlier_columns, previous_cells
from yaodian.formats.values import as_id

log = logging.getLogger("yaodian")

_REVIVERS: dict[frozenset[type], Callable[[str], date]] = {
    frozenset((date,)): date.fromisoformat,
    frozenset((datetime,)): datetime.fromisoformat,
    frozenset((date, datetime)): datetime.fromisoformat,
}


class Spool:
    """Rows of the user's own columns, followed by the results' columns."""

    def __init__(self, file: IO[bytes], is_flat: bool) -> None:
        self._file, self._is_flat = file, is_flat
        # Each column's name, and the types of its filled cells.
        self._own: dict[str, set[type]] = {}
        self._results: dict[str, set[type]] = {}
        self._replaced: dict[str, None] = {}
        self.count = self._changed = 0

    def add(self, document: Document | None, record: Mapping[str, Any]) -> None:
        own: Mapping[str, Any] = {}
        results = readable_cells(record) if self._is_flat else dict(record)
        if document is not None:
            own = to_record(document) if document.row is None else document.row
            _drop_repeats(results, document, own)
        own = {n: flat_cell(n, cell) for n, cell in own.items()} if self._is_flat else dict(own)
        if own and (earlier := earlier_columns(tuple(own), tuple(results))):
            kept, is_changed = previous_cells(own, results, earlier)
            results |= kept
            self._replaced |= dict.fromkeys(earlier.values())
            self._changed += is_changed
        for columns, cells in (self._own, own), (self._results, results):
            for name, value in cells.items():
                types = columns.get(name) or columns.setdefault(name, set())
                if value is not None and value != "":
                    types.add(datetime if isinstance(value, datetime) else type(value))
        fields = {} if document is None else _field_columns(document, own)
        self._file.write(json_line(own) + json_line(results) + json_line(fields))
        self.count += 1

    def tell_of_replaced_columns(self) -> None:
        if self._replaced:
            log.info("new results replace the earlier columns %s", ", ".join(self._replaced))
        if self._changed:
            kept = ", ".join(name for name in self._results if name.startswith(PREVIOUS))
            log.warning(
                "%d rows had other answers, which may be your corrections; they are kept in %s",
                *(self._changed, kept),
            )

    @property
    def fields(self) -> list[str]:
        """Each column's name as its row or result had it."""
        return [*self._own, *self._results]

    @property
    def header(self) -> list[str]:
        """A result named like one of the user's columns gets `yaodian_` in front."""
        names, taken = list(self._own), set(map(str.casefold, self._own))
        for result in self._results:
            name, number = result, 1
            while name.casefold() in taken:
                name = PREFIX + result + (f"_{number}" if number > 1 else "")
                number += 1
            names.append(name)
            taken.add(name.casefold())
        return names

    def rows(self) -> Iterator[list[Any]]:
        types = map(frozenset, (*self._own.values(), *self._results.values()))
        revivers = [(at, _REVIVERS[kinds]) for at, kinds in enumerate(types) if kinds in _REVIVERS]
        table = _columns(tuple(self.header))
        place = {name: at for at, name in enumerate(self.header)}
        spares = {*table.spare_texts, *table.spare_times}
        self._file.seek(0)
        lines = map(parse_line, self._file)
        for own, results, fields in zip(lines, lines, lines, strict=True):
            row = [*map(own.get, self._own), *map(results.get, self._results)]
            for at, revive in revivers:
                row[at] = revive(row[at]) if row[at] else None
            # A field is read back from one column, so a row that came with 标题 would lose its
            # title to the `title` column of another input.
            for field, name in fields.items():
                read_from = table.fields.get(field, name)
                is_lacking = read_from not in own and (read_from in self._own or field == "id")
                if is_lacking and name not in spares and row[place[read_from]] is None:
                    row[place[read_from]] = row[place[name]]
            yield row


@lru_cache(maxsize=256)
def _columns(names: tuple[str, ...]) -> Columns:
    return understand(names, {})


def _field_columns(document: Document, own: Mapping[str, Any]) -> dict[str, str]:
    """The column of each field that the document has. A library's `category` is not its label."""
    fields = _columns(tuple(own)).fields.items()
    return {field: name for field, name in fields if getattr(document, field) not in (None, "", ())}


def _drop_repeats(results: dict[str, Any], document: Document, own: Mapping[str, Any]) -> None:
    """A result that only names its document adds nothing to the document's row."""
    for name in ("title", "text"):
        if name in results and results[name] == getattr(document, name):
            del results[name]
    if "id" in results and any(_is_id(cell, document.id) for cell in own.values()):
        del results["id"]


def _is_id(cell: Any, wanted: str) -> bool:
    return isinstance(cell, str | int | float) and as_id(cell) == wanted
