"""The result columns that an earlier run left in a table, which give way to the new ones."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import Any

from yaodian.formats.cells import flat_cell

PREFIX = "yaodian_"
PREVIOUS = "previous_"
# The results that people correct by hand.
_ANSWERS = ("label", "keywords", "tech", "topic", "event", "event_title")
# What may follow a classifier's results, but only with some models, options and rows.
_DETAILS = ("code", "level", "evidence")
_PREFIXED = re.compile(rf"{PREFIX}(\w+?)(?:_\d+)?")


@lru_cache(maxsize=256)
def earlier_columns(own: tuple[str, ...], results: tuple[str, ...]) -> dict[str, str]:
    """Each result's earlier column. Without the prefix, `label` or `score` may be the user's own,
    so it counts only among its companions, in the order in which they were written."""
    meant = [match[1] if (match := _PREFIXED.fullmatch(name)) else name for name in own]
    wanted = [name for name in results if name != "id"]
    least = max(2, min(3, len(set(wanted) - {"evidence"})))
    found = {}
    for start in range(len(own)):
        places = zip(range(start, len(own)), wanted, strict=False)
        run = {name: own[at] for at, name in takewhile(lambda p: meant[p[0]] == p[1], places)}
        if len(run) >= least or (run and own[start] != meant[start]):
            found = run
            if "score" in run:
                after = start + len(run)
                found = run | _details(own[after:], meant[after:])
    pairs = zip(meant, own, strict=True)
    return found | {
        n: column for n, column in pairs if n != column and n in wanted and n in _ANSWERS
    }


def _details(own: Sequence[str], meant: Sequence[str]) -> dict[str, str]:
    """The details that these columns open with. Their order is that of the rows that had them."""
    pairs = (p for p in zip(meant, own, strict=True) if not p[0].startswith(PREVIOUS))
    return dict(takewhile(lambda pair: pair[0] in _DETAILS, pairs))


def previous_cells(
    own: dict[str, Any], results: Mapping[str, Any], earlier: Mapping[str, str]
) -> tuple[dict[str, str], bool]:
    """Take the earlier columns out of `own`. Returns the answers to keep, since any of them may be
    a correction, and whether this run changes one. A detail is kept if this run has none."""
    kept, is_changed = {}, False
    for name, column in earlier.items():
        old = _spelled(name, own.pop(column))
        if name in _ANSWERS or name in _DETAILS:
            history = [_spelled(name, own.pop(PREVIOUS + name, None))]
            if name in _DETAILS:
                history = history if name in results else [old, *history]
            elif old and old.casefold() != _spelled(name, results[name]).casefold():
                history, is_changed = [old, *history], True
            if any(history):
                kept[PREVIOUS + name] = " | ".join(filter(None, history))
    return kept, is_changed


def _spelled(name: str, cell: Any) -> str:
    return "" if cell is None else str(flat_cell(name, cell)).strip()
