"""A taxonomy: classes known only by their names, their parents and optional terms."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from yaodian.categories.labels import MOST_CLASSES, SEPARATOR, parent_of, tidy
from yaodian.errors import InputError, LimitError
from yaodian.formats import read, read_entries

TaxonomySource = str | os.PathLike[str] | Iterable[str | Mapping[str, Any]] | Mapping[str, Any]

MOST_LEVELS = 30
_COLUMNS = {
    "name": ("name", "名称", "名稱", "类名", "类别", "分类", "label", "class", "category"),
    "code": ("code", "代码", "代碼", "编码", "分类号", "编号", "id"),
    "parent": ("parent", "上级", "上級", "父类", "父级", "上级代码", "parent_code", "parent_id"),
    "terms": ("terms", "keywords", "关键词", "關鍵詞", "术语", "术语表"),
    "name_en": ("name_en", "英文名称", "英文名"),
}
_TERM_BREAK = re.compile(r"[,，、;；|\t\n]")
_LINE = re.compile(r"[:：\t]")


class Node(NamedTuple):
    """What is known of a class besides its path."""

    terms: tuple[str, ...] = ()
    code: str = ""


class _Row(NamedTuple):
    name: str
    code: str
    parent: str
    terms: tuple[str, ...]


def read_taxonomy(source: TaxonomySource) -> dict[str, Node]:
    """Each class by its path, parents that are only implied included. Parents come first."""
    rows = [_row(number, item) for number, item in enumerate(_items(source), 1)]
    if len(rows) > MOST_CLASSES:
        raise LimitError(
            f"the taxonomy has {len(rows):,} classes and the limit is {MOST_CLASSES:,}; split it"
        )
    nodes: dict[str, Node] = {}
    for row, path in zip(rows, _paths(rows), strict=True):
        levels = path.split(SEPARATOR)
        for depth in range(1, len(levels) + 1):
            nodes.setdefault(SEPARATOR.join(levels[:depth]), Node())
        nodes[path] = Node(nodes[path].terms + row.terms, nodes[path].code or row.code)
    if len(nodes.keys() - set(map(parent_of, nodes))) < 2:
        raise InputError("the taxonomy has fewer than two classes to choose from; add some")
    return nodes


def _items(source: TaxonomySource) -> Iterable[str | Mapping[str, Any]]:
    if isinstance(source, Mapping):
        return [{"name": name, "terms": terms} for name, terms in source.items()]
    if not isinstance(source, str | os.PathLike):
        return source
    if not Path(source).is_file():
        raise InputError(f"there is no taxonomy file at {source}; check the path")
    if Path(source).suffix.lower() in ("", ".txt"):
        return read_entries(source)
    return _table_rows(Path(source))


def _table_rows(path: Path) -> Iterator[Mapping[str, Any]]:
    for column in _COLUMNS["name"]:
        documents = read(path, columns={"text": column, "title": ""})
        try:
            first = next(documents)
        except (InputError, StopIteration):
            continue
        return (row for document in (first, *documents) if (row := document.row))
    raise InputError(f"{path} has no readable `name` column; give a table with one class a row")


def _row(number: int, item: str | Mapping[str, Any]) -> _Row:
    if isinstance(item, str):
        item = dict(zip(("name", "terms"), _LINE.split(item, maxsplit=1), strict=False))
    cells = {str(column).strip().lower(): value for column, value in item.items()}
    name, code, parent, terms, english = (
        next((cells[column] for column in columns if column in cells), None)
        for columns in _COLUMNS.values()
    )
    if not tidy(_text(name)):
        raise InputError(f"class {number} of the taxonomy has no name; name it or remove it")
    listed = terms if isinstance(terms, list | tuple) else _TERM_BREAK.split(_text(terms))
    kept = tuple(text for term in (english, *listed) if (text := _text(term)))
    return _Row(_text(name), _text(code), _text(parent), kept)


def _text(cell: object) -> str:
    """A spreadsheet gives the code 11 as 11.0, and a data frame gives an empty cell as NaN."""
    if isinstance(cell, float):
        return f"{cell:.15g}" if cell == cell else ""
    return "" if cell is None else str(cell).strip()


def _paths(rows: list[_Row]) -> Iterator[str]:
    parents = _parent_rows(rows)
    # Where parents have a column of their own, a slash belongs to its name, as in TCP/IP.
    slash = "／" if any(row.parent for row in rows) else SEPARATOR
    for number, row in enumerate(rows):
        names, above = [row.name.replace(SEPARATOR, slash)], number
        while (parent := parents[above]) is not None:
            names.append(rows[parent].name.replace(SEPARATOR, slash))
            above = parent
            if len(names) > MOST_LEVELS:
                break
        path = tidy(SEPARATOR.join([rows[above].parent, *reversed(names)]))
        if path.count(SEPARATOR) >= MOST_LEVELS:
            raise InputError(
                f"the parents of {row.name[:40]!r} go round in a circle or over {MOST_LEVELS} "
                "levels up; correct them"
            )
        yield path


def _parent_rows(rows: list[_Row]) -> list[int | None]:
    """A parent is given by its code or its name. A name that no row has is a class at the top."""
    by_code = {row.code: number for number, row in enumerate(rows) if row.code}
    by_name: dict[str, dict[str, int]] = {}
    for number, row in enumerate(rows):
        by_name.setdefault(row.name, {}).setdefault(row.parent, number)
    parents: list[int | None] = []
    for number, row in enumerate(rows):
        if row.parent in by_code:
            parents.append(by_code[row.parent])
            continue
        # 哲学 may stand under 哲学, and is not its own parent.
        named = [at for above, at in by_name.get(row.parent, {}).items() if above != row.parent]
        if len(named) > 1:
            raise InputError(
                f"the parent of class {number + 1}, {row.parent!r}, is the name of several "
                "classes; give codes, or write each class as parent/child"
            )
        parents.append(named[0] if named else None)
    return parents
