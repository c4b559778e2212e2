"""Python values to `Document`s: strings, mappings, and pandas, Polars or Arrow tables."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.formats.columns import missing_column
from yaodian.formats.records import RowConverter
from yaodian.formats.times import TimeParser

_FRAME_ROWS = 1000
_DEFAULT_TIMES = TimeParser()


def as_documents(
    items: Any,
    columns: Mapping[str, str] | None = None,
    times: TimeParser = _DEFAULT_TIMES,
    need_times: bool = False,
) -> Iterator[Document]:
    """One document for each item, in order. One without an id is numbered, from 1."""
    converter = RowConverter(columns or {}, times, need_times)
    for number, item in enumerate(_items(items), 1):
        if isinstance(item, Document):
            yield item
            continue
        try:
            document = _document(item, str(number), converter)
        except InputError as error:
            raise type(error)(f"item {number}: {error}") from None
        yield document


def as_rows(items: Any) -> Iterator[Any]:
    """A list's items or a frame's rows, in plain Python values, for tables of other things."""
    for item in _items(items):
        is_row = isinstance(item, Mapping)
        yield {name: _plain(value) for name, value in item.items()} if is_row else _plain(item)


def _document(item: Any, number: str, converter: RowConverter) -> Document:
    if isinstance(item, str) or _plain(item) is None:
        return Document(id=number, text=_plain(item))
    if not isinstance(item, Mapping):
        is_file = isinstance(item, os.PathLike) or hasattr(item, "read")
        remedy = "read a file with yaodian.read" if is_file else 'write it like {"text": "..."}'
        raise InputError(f"expected a text or a document, not {type(item).__name__}; {remedy}")
    row = {str(name): _plain(value) for name, value in item.items()}
    columns = converter.columns(row)
    # A record with only an id is an empty document; one with unknown names hides its text there.
    is_suspect = columns.others and (not columns.has_text or converter.chosen)
    if is_suspect and (error := missing_column(list(row), converter.chosen, "name it 'text'")):
        raise InputError(str(error))
    return converter.convert(row, number)


def _items(items: Any) -> Iterable[Any]:
    if isinstance(items, str) and os.path.isfile(items):  # noqa: PTH113 - Path raises on a long text
        raise InputError(f"{items!r} names a file; pass yaodian.read({items!r}) to read it")
    if isinstance(items, str | bytes | os.PathLike | Document | Mapping):
        return [items]
    if hasattr(items, "iter_rows"):  # Polars
        return items.iter_rows(named=True)
    if hasattr(items, "to_batches"):  # Arrow
        return (row for batch in items.to_batches(_FRAME_ROWS) for row in batch.to_pylist())
    if hasattr(items, "iterrows"):  # pandas
        if items.index.name and items.index.name not in items.columns:
            items = items.reset_index()
        parts = (items.iloc[at : at + _FRAME_ROWS] for at in range(0, len(items), _FRAME_ROWS))
        return (row for part in parts for row in part.to_dict("records"))
    if not isinstance(items, Iterable):
        raise InputError(f"expected a list of documents or a frame, not {type(items).__name__}")
    return items


def _plain(value: Any) -> Any:
    """NumPy's values as Python's, and each of pandas' marks of a missing value as None."""
    if type(value) is str:
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    is_missing = type(value).__name__ in ("NAType", "NaTType")
    return None if is_missing or (isinstance(value, float) and value != value) else value
