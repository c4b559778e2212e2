"""Where a JSON value keeps its records: in a list, a wrapper, by id, or by column."""

import logging
from collections.abc import Mapping
from typing import Any

from yaodian.formats.columns import plain_name, understand

log = logging.getLogger("yaodian")

# In `{"message": "ok", "data": [...]}` these are about the list, not a document's text.
_ENVELOPE_NAMES = ("message", "description", "desc", "summary")


def records_in(value: Any, chosen: Mapping[str, str]) -> list[Any]:
    """The records in a JSON value, which may wrap them or hold them by column or by id."""
    if isinstance(value, list) and value and is_envelope(value[0], chosen):
        return [item for page in value for item in records_in(page, chosen)]
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(hits := value.get("hits"), dict) and isinstance(hits.get("hits"), list):
        return list(hits["hits"])
    if "_source" in value:
        return [value]
    if rows := _rows_under_names(value):
        return rows
    if isinstance(user := value.get("user"), dict) and isinstance(value.get("weibo"), list):
        author = {"screen_name": user.get("nickname") or user.get("screen_name")}
        return [author | post if isinstance(post, dict) else post for post in value["weibo"]]
    columns = understand(list(value), chosen)
    if columns.has_text and (rows := _rows_of_columns(value)):
        return rows
    text = columns.fields.get("text")
    if (
        text
        and plain_name(text) not in _ENVELOPE_NAMES
        and not isinstance(value[text], dict | list)
    ):
        return [value]
    if value and all(_is_record(part, chosen) for part in value.values()):
        return [{"id": key, **part} for key, part in value.items()]
    if records := _wrapped_records(value, chosen):
        return records
    # The last page of an API's replies is empty, and its "ok" is no document.
    return [] if value.get("data") == [] and _is_bare(value, chosen) else [value]


def own_fields(record: dict[str, Any]) -> dict[str, Any]:
    """Elasticsearch keeps a record under `_source`, and its id beside that."""
    source = record.get("_source")
    return {"_id": record.get("_id"), **source} if isinstance(source, dict) else record


def _wrapped_records(wrapper: dict[str, Any], chosen: Mapping[str, str]) -> list[Any]:
    """The records of the longest list, and of every other list whose records have that text."""
    parts = [(part, records_in(part, chosen)) for part in wrapper.values()]
    lists = [items for part, items in parts if items and items[0] is not part]
    # A lone record beside a list is about that list.
    if not any(_is_record(items[0], chosen) for items in lists):
        return next(([part] for part, _ in parts if _is_record(part, chosen)), [])
    keys = [_text_key(items[0], chosen) for items in lists]
    found = [(items, key) for items, key in zip(lists, keys, strict=True) if key]
    _, wanted = max(found, key=lambda pair: len(pair[0]))
    for items, key in found:
        if key != wanted:
            log.warning(
                "%d JSON records with %r are left out, beside those with %r; "
                "to read them, save them in a file of their own",
                *(len(items), key, wanted),
            )
    return [item for items, key in found if key == wanted for item in items]


def is_envelope(value: Any, chosen: Mapping[str, str]) -> bool:
    if not isinstance(value, dict) or any("." in name for name in chosen.values()):
        return False
    return _is_bare(value, chosen) and _holds_records(value, chosen)


def _is_bare(value: dict[str, Any], chosen: Mapping[str, str]) -> bool:
    """Whether it has no id, title or other field of a document."""
    own = understand(list(value), chosen).fields.values()
    return all(plain_name(name) in _ENVELOPE_NAMES for name in own)


def _holds_records(value: Any, chosen: Mapping[str, str]) -> bool:
    if isinstance(value, dict):
        return any(_holds_records(part, chosen) for part in value.values())
    return isinstance(value, list) and bool(value) and _is_record(value[0], chosen)


def _rows_under_names(table: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows of `{"columns": [...], "data": [[...], ...]}`, pandas' split form."""
    names, rows = table.get("columns"), table.get("data")
    if not (isinstance(names, list) and isinstance(rows, list)):
        return []
    fits = all(isinstance(row, list) and len(row) == len(names) for row in rows)
    return [dict(zip(map(str, names), row, strict=True)) for row in rows] if fits else []


def _rows_of_columns(table: dict[str, Any]) -> list[dict[str, Any]]:
    """The rows, if each value is a whole column, as pandas writes a frame."""
    first = next(iter(table.values()))
    if not all(type(column) is type(first) in (dict, list) for column in table.values()):
        return []
    keys = first.keys() if isinstance(first, dict) else range(len(first))
    try:
        rows = [{name: column[key] for name, column in table.items()} for key in keys]
    except LookupError:
        return []
    has_cells = all(len(column) == len(first) for column in table.values())
    return rows if has_cells and not any(type(first[key]) is dict for key in keys) else []


def _text_key(value: Any, chosen: Mapping[str, str]) -> str | None:
    fields = understand(list(own_fields(value)), chosen).fields if isinstance(value, dict) else {}
    return fields.get("text") or fields.get("title")


def _is_record(value: Any, chosen: Mapping[str, str]) -> bool:
    return _text_key(value, chosen) is not None
