"""A table's rows to `Document`s, and a `Document` to a record."""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from yaodian.document import Document
from yaodian.errors import InputError, YaodianError
from yaodian.formats import values as cell
from yaodian.formats.columns import FIELDS, Columns, understand
from yaodian.formats.times import TimeParser, is_clock
from yaodian.formats.weibo import tidy_post

_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(("title", "text"), cell.as_text),
    **dict.fromkeys(("id", "repost_of"), cell.as_id),
    **dict.fromkeys(("label", "author", "url", "site", "event"), cell.as_name),
    **dict.fromkeys(("reposts", "comments", "likes"), cell.as_count),
    "keywords": cell.as_keywords,
    "link_titles": cell.as_lines,
}
_MAX_PLANS = 1000


@dataclass(frozen=True, slots=True)
class _Plan:
    """What to do with rows that have one set of columns, worked out once for all of them."""

    columns: Columns
    conversions: list[tuple[str, str, Callable[[Any], Any]]]
    carried: list[tuple[str, str]]
    times: tuple[str, ...]


@dataclass
class RowConverter:
    """Makes the documents of one table. A cell that fits no field is kept in `extra`."""

    chosen: Mapping[str, str] = field(default_factory=dict)
    times: TimeParser = field(default_factory=TimeParser)
    need_times: bool = False
    on_unread: Callable[[str, YaodianError], None] | None = None
    damaged_ids: int = 0
    _plans: dict[tuple[str, ...], _Plan] = field(default_factory=dict)

    def columns(self, row: Mapping[str, Any]) -> Columns:
        names = tuple(row)
        return (self._plans.get(names) or self._plan(names)).columns

    def convert(self, row: Mapping[str, Any], default_id: str) -> Document:
        names = tuple(row)
        plan = self._plans.get(names) or self._plan(names)
        extra = {kept_as: row[column] for column, kept_as in plan.carried} if plan.carried else {}
        values: dict[str, Any] = {"extra": extra, "row": row}
        for name, column, convert in plan.conversions:
            value = row[column]
            if value is None or value == "" or (type(value) is float and value != value):
                continue
            try:
                values[name] = convert(value)
            except ValueError:
                self._keep_unread(name, column, row, extra)
        if plan.columns.spare_texts and not values.get("text"):
            spares = (row[column] for column in plan.columns.spare_texts)
            values["text"] = next((text for text in spares if text and type(text) is str), "")
        if not values.get("id"):
            values["id"] = default_id
        elif cell.is_damaged_id(row[plan.columns.fields["id"]]):
            self.damaged_ids += 1
        if plan.times:
            values["time"] = self._time(row, plan.times, extra)
        if plan.columns.export:
            tidy_post(values, row)
        return Document.unchecked(values)

    def _plan(self, names: tuple[str, ...]) -> _Plan:
        columns = understand(names, self.chosen)
        fields = dict(columns.fields)
        time = fields.pop("time", None)
        if len(self._plans) > _MAX_PLANS:
            self._plans.clear()
        plan = self._plans[names] = _Plan(
            columns,
            [(name, column, _CONVERTERS[name]) for name, column in fields.items()],
            [(column, _carried_name(column, columns)) for column in columns.others],
            (time, *columns.spare_times) if time else (),
        )
        return plan

    def _keep_unread(
        self, name: str, column: str, row: Mapping[str, Any], extra: dict[str, Any]
    ) -> None:
        value = row[column]
        wanted = "a count" if _CONVERTERS[name] is cell.as_count else "text"
        error = InputError(
            f"{column!r} holds {value!r:.60}, which is not {wanted}; "
            f"correct it, or choose another column with --column {name}=NAME"
        )
        if name in ("title", "text"):
            raise error
        if cell.is_placeholder(value):
            return
        extra[_kept_name(column, row)] = value
        if self.on_unread:
            self.on_unread(name, error)

    def _time(
        self, row: Mapping[str, Any], columns: tuple[str, ...], extra: dict[str, Any]
    ) -> datetime | None:
        value = row[columns[0]] if len(columns) == 1 else _joined_time([row[c] for c in columns])
        if value is None or value == "":
            return None
        try:
            return self.times.parse(value)
        except YaodianError as error:
            if cell.is_placeholder(value):
                return None
            if self.need_times:
                raise
            extra["time_text"] = value
            if self.on_unread:
                self.on_unread("time", error)
            return None


def original_name(name: str, taken: Container[str]) -> str:
    """Where a value goes when its name is needed. An earlier run may have made `original_` too."""
    name = f"original_{name}"
    return original_name(name, taken) if name in taken else name


def _kept_name(column: str, taken: Container[str]) -> str:
    return original_name(column, taken) if column in FIELDS else column


def _carried_name(column: str, columns: Columns) -> str:
    # Once written out, an export's `source` would be taken for the site.
    is_client = columns.export and column == "source"
    return "client" if is_client else _kept_name(column, columns.others)


def _joined_time(cells: list[Any]) -> Any:
    """The first time among the cells; a bare clock is put together with the day beside it."""
    filled = [value for value in cells if value is not None and value != ""]
    if len(filled) > 1 and is_clock(filled[0]):
        return f"{str(filled[1]).removesuffix(' 00:00:00')} {filled[0]}"
    return filled[0] if filled else None


def to_record(document: Document) -> dict[str, Any]:
    """The document as `convert` writes it: id, text, the other fields that it has, and `extra`."""
    record: dict[str, Any] = {}
    for name in FIELDS:
        value = getattr(document, name)
        if value or value == 0 or name in ("id", "text"):
            record[name] = list(value) if type(value) is tuple else value
    if document.time:
        record["time"] = document.time.isoformat()
    for name, value in document.extra.items():
        kept_as = _kept_name(str(name), document.extra)
        record[kept_as] = value if type(value) is str else json_ready(value)
    return record


def json_ready(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if value - value == 0 else None
    if isinstance(value, Mapping):
        return {str(key): json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_ready(item) for item in value]
    if hasattr(value, "tolist"):
        return json_ready(value.tolist())
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def field_text(document: Document, name: str) -> str | None:
    """A field, or a column of the row that the document came from, as the name of a group."""
    value = to_record(document).get(name, (document.row or {}).get(name))
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return None if value is None or value == "" else str(value)
