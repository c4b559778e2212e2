"""A taxonomy as people write one, in a list, an outline or a table, read into plain rows."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from pathlib import Path
from typing import Any, NamedTuple

from yaodian.categories.labels import SEPARATOR, tidy
from yaodian.errors import InputError
from yaodian.formats import as_rows, read, read_entries

TaxonomySource = str | os.PathLike[str] | Iterable[str | Mapping[str, Any]] | Mapping[str, Any]

_COLUMNS = {
    "name": ("name", "名称", "名稱", "类名", "类别", "分类", "label", "class", "category"),
    "code": ("code", "代码", "代碼", "编码", "分类号", "编号", "id"),
    "parent": ("parent", "上级", "上級", "父类", "父级", "上级代码", "parent_code", "parent_id"),
    "terms": ("terms", "keywords", "关键词", "關鍵詞", "术语", "术语表"),
    "name_en": ("name_en", "英文名称", "英文名"),
}
_TERM_BREAK = re.compile(r"[,，、;；|\t\n]")
_LINE = re.compile(r"[:：\t]")
# Or a column for each level, from the top down.
_LEVEL_COLUMNS = [
    (*(f"{han}级{word}" for word in ("分类", "类目", "学科", "")), f"level{n}", f"level {n}")
    for n, han in enumerate("一二三四五", 1)
]
_ARROW = re.compile(r"\s*(?:-?>|[＞→])\s*")
_OUTLINE_LINE = re.compile(r"(\s*)(?:[-*•]\s+)?(.*)")


class Row(NamedTuple):
    name: str
    code: str
    parent: str
    terms: tuple[str, ...]


def read_rows(source: TaxonomySource) -> list[Row]:
    return [_row(number, item) for number, item in enumerate(_items(source), 1)]


def _items(source: TaxonomySource) -> Iterable[str | Mapping[str, Any]]:
    if isinstance(source, Mapping):
        return as_rows({"name": name, "terms": terms} for name, terms in source.items())
    if not isinstance(source, str | os.PathLike):
        return as_rows(source)
    if not Path(source).is_file():
        raise InputError(f"there is no taxonomy file at {source}; check the path")
    if Path(source).suffix.lower() in ("", ".txt"):
        return _outline(read_entries(source, keep_indents=True))
    return _table_rows(Path(source))


def _outline(lines: Iterable[str]) -> Iterator[str]:
    """A line that is indented further than one above it is a child of that one."""
    above: list[tuple[int, str]] = []
    for line in lines:
        indent, entry = _OUTLINE_LINE.findall(line)[0]
        depth = len(indent.expandtabs(4))
        above = [(level, name) for level, name in above if level < depth]
        yield SEPARATOR.join([*(name for _, name in above), entry])
        above.append((depth, _LINE.split(entry)[0]))


def _table_rows(path: Path) -> Iterator[Mapping[str, Any]]:
    for column in (*_COLUMNS["name"], *_LEVEL_COLUMNS[0]):
        documents = read(path, columns={"text": column, "title": ""})
        try:
            first = next(documents)
        except (InputError, StopIteration):
            continue
        return (row for document in (first, *documents) if (row := document.row))
    raise InputError(f"{path} has no readable `name` column; give a table with one class a row")


def _row(number: int, item: str | Mapping[str, Any]) -> Row:
    if not isinstance(item, Mapping):
        item = dict(zip(("name", "terms"), _LINE.split(_text(item), maxsplit=1), strict=False))
    cells = {str(column).strip().lower(): value for column, value in item.items()}
    name, code, parent, terms, english, *levels = (
        next((cells[column] for column in columns if column in cells), None)
        for columns in (*_COLUMNS.values(), *_LEVEL_COLUMNS)
    )
    children = cells.get("children")
    if isinstance(terms, Mapping) or (isinstance(children, list) and children):
        raise InputError(
            f"class {number} of the taxonomy has classes inside it; write each as parent/child"
        )
    if any(map(_text, levels[1:])) and not _text(levels[0]):
        raise InputError(f"class {number} of the taxonomy has no first level; fill it in")
    name = SEPARATOR.join(filter(None, map(_text, [*levels, name])))
    if not _text(parent):
        name = _ARROW.sub(SEPARATOR, name)
    if not tidy(name):
        raise InputError(f"class {number} of the taxonomy has no name; name it or remove it")
    terms = sorted(terms) if isinstance(terms, Set) else terms
    listed = terms if isinstance(terms, list | tuple) else _TERM_BREAK.split(_text(terms))
    kept = tuple(text for term in (english, *listed) if (text := _text(term)))
    return Row(name, _text(code), _text(parent), kept)


def _text(cell: object) -> str:
    """A spreadsheet gives the code 11 as 11.0, and a data frame gives an empty cell as NaN."""
    if isinstance(cell, float):
        return f"{cell:.15g}" if cell == cell else ""
    return "" if cell is None else str(cell).strip()
