"""Word, stop, synonym and tag lists, typed as text or kept in a spreadsheet."""

import csv
import logging
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from yaodian.errors import InputError
from yaodian.formats.decoding import decode
from yaodian.formats.values import as_text

log = logging.getLogger("yaodian")

_CHINESE_OR_ENGLISH = re.compile(r"[A-Za-z\u2000-\U0003ffff]")


def read_entries(
    path: str | os.PathLike[str], encoding: str | None = None, *, keep_indents: bool = False
) -> list[str]:
    """The lines that are not empty, trimmed. A table's row is its cells, with tabs between."""
    try:
        lines = _lines(Path(path), encoding)
    except (InputError, csv.Error):
        raise InputError(
            f"{path}: this is not a readable list; save it as text in UTF-8, or as .xlsx"
        ) from None
    entries = list(filter(None, map(str.rstrip if keep_indents else str.strip, lines)))
    # Such a list can match nothing. 芯片 in GBK is one: it is valid UTF-8 too, for оƬ.
    if not (all(map(str.isascii, entries)) or any(map(_CHINESE_OR_ENGLISH.search, entries))):
        log.warning("%s: no entry is Chinese or English; save the list as UTF-8", path)
    return entries


def _lines(path: Path, encoding: str | None) -> Iterable[str]:
    suffix, data = path.suffix.lower(), path.read_bytes()
    if suffix in (".xlsx", ".xls"):
        from yaodian.formats.office import first_sheet

        return map(_joined, first_sheet(data))
    lines = decode(data, encoding).splitlines()
    # A line at a time, since a stop list may hold a lone quotation mark.
    return [_joined(next(csv.reader([line]))) for line in lines] if suffix == ".csv" else lines


def _joined(cells: Sequence[Any]) -> str:
    return "\t".join(as_text(cell) for cell in cells if cell != "")
