"""A taxonomy: classes known only by their names, their parents and optional terms."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from yaodian.categories.labels import MOST_CLASSES, SEPARATOR, parent_of, tidy
from yaodian.categories.taxonomy_rows import Row, TaxonomySource, read_rows
from yaodian.errors import InputError, LimitError

MOST_LEVELS = 30
_NO_PARENT = re.compile(r"(?i)|0+|-1|[-—/无]|n/?a|nan|null|none")


class Node(NamedTuple):
    """What is known of a class besides its path."""

    terms: tuple[str, ...] = ()
    code: str = ""


def read_taxonomy(source: TaxonomySource) -> dict[str, Node]:
    """Each class by its path, parents that are only implied included. Parents come first."""
    rows = read_rows(source)
    if len(rows) > MOST_CLASSES:
        raise LimitError(
            f"the taxonomy has {len(rows):,} classes and the limit is {MOST_CLASSES:,}; split it"
        )
    rows, nodes = list(_with_plain_parents(rows)), dict[str, Node]()
    for row, path in zip(rows, _paths(rows), strict=True):
        levels = path.split(SEPARATOR)
        for depth in range(1, len(levels) + 1):
            nodes.setdefault(SEPARATOR.join(levels[:depth]), Node())
        nodes[path] = Node(nodes[path].terms + row.terms, nodes[path].code or row.code)
    if len(nodes.keys() - set(map(parent_of, nodes))) < 2:
        raise InputError("the taxonomy has fewer than two classes to choose from; add some")
    return nodes


def _with_plain_parents(rows: list[Row]) -> Iterator[Row]:
    """Tables write "no parent" in many ways, and pandas writes the code 1 as 1.0."""
    known = {row.code for row in rows} | {row.name for row in rows}
    for number, row in enumerate(rows, 1):
        parent = row.parent if row.parent in known else row.parent.removesuffix(".0")
        if parent not in known and _NO_PARENT.fullmatch(parent):
            parent = ""
        elif parent not in known and row.code and re.fullmatch("[A-Z]?[0-9.]+", parent):
            raise InputError(
                f"the parent of class {number}, {row.parent!r}, is no class's code; correct it"
            )
        yield row._replace(parent=parent)


def _paths(rows: list[Row]) -> Iterator[str]:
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


def _parent_rows(rows: list[Row]) -> list[int | None]:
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
