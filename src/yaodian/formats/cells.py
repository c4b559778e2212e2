"""A result as a table cell that a person can read."""

from collections.abc import Mapping
from typing import Any

from yaodian.formats.values import as_keywords

_NAMING_KEYS = ("canonical", "text", "label", "term", "word", "phrase", "name", "title")


def readable_cells(record: Mapping[str, Any]) -> dict[str, Any]:
    """The record without lists or mappings. What `--explain` adds to keywords gets a column."""
    cells = {name: flat_cell(name, value) for name, value in record.items()}
    keywords = record.get("keywords")
    if isinstance(keywords, list) and keywords and _is_explained(keywords[0]):
        evidence = [{key: value for key, value in k.items() if key != "spans"} for k in keywords]
        cells["evidence"] = "\n".join(map(_part, evidence))
    return cells


def _is_explained(keyword: Any) -> bool:
    return isinstance(keyword, Mapping) and any(isinstance(v, Mapping) for v in keyword.values())


def flat_cell(name: str, value: Any) -> Any:
    """Keywords become `芯片; 光刻机` and alternatives `体育 (0.12); 财经 (0.03)`."""
    if type(value) is str or not isinstance(value, Mapping | list | tuple):
        return value
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {_part(item)}" for key, item in value.items())
    if name == "keywords":  # Bare, so that the cell can be read again as keywords.
        cell = "; ".join(_part(_name_of(item) or item) for item in value)
        return f"{cell};" if len(value) == 1 and as_keywords(cell) != (cell,) else cell
    return ("\n" if name in ("link_titles", "summary") else "; ").join(map(_part, value))


def _name_of(item: Any) -> Any:
    names = (item.get(key) for key in _NAMING_KEYS) if isinstance(item, Mapping) else ()
    return next((name for name in names if isinstance(name, str) and name), None)


def _part(item: Any) -> str:
    if isinstance(item, float):
        return f"{item:.3g}" if abs(item) < 100 else f"{item:.0f}"
    if isinstance(item, list | tuple):
        return f"({', '.join(map(_part, item))})"
    if not isinstance(item, Mapping):
        return "" if item is None else str(item)
    name = _name_of(item)
    rest = {key: value for key, value in item.items() if value is not name}
    facts = [_part(v) if len(rest) == 1 else f"{key} {_part(v)}" for key, v in rest.items()]
    return f"{name or ''} ({', '.join(facts)})".strip() if facts else name or ""
