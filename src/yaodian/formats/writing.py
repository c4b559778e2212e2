"""Results to files, in the format that the extension names."""

import gzip
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from yaodian.atomic import replacing
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.formats.jsonfiles import json_line
from yaodian.formats.records import to_record

Record = Mapping[str, Any]
_TEXT_FORMATS = ("jsonl", "ndjson", "json", "csv", "tsv")


def output_format(path: str | os.PathLike[str]) -> str:
    """The format that the file's extension names."""
    name = Path(path).name.lower()
    suffix = Path(name.removesuffix(".gz")).suffix[1:]
    if suffix in _TEXT_FORMATS or name.endswith((".xlsx", ".parquet")):
        return suffix
    raise OptionError(
        f"{path}: the extension picks the format; use .jsonl, .json, .csv, .tsv, .xlsx or .parquet"
    )


def write_records(path: str | os.PathLike[str], records: Iterable[Record | Document]) -> None:
    """Write one row for each record or document. The file is replaced only once all are written."""
    _write(path, ((None, to_record(r) if isinstance(r, Document) else r) for r in records))


def write_results(path: str | os.PathLike[str], pairs: Iterable[tuple[Document, Record]]) -> None:
    """Write each document's result. In a table, it stands beside the document's own columns."""
    _write(path, pairs)


def _write(path: str | os.PathLike[str], pairs: Iterable[tuple[Document | None, Record]]) -> None:
    kind = output_format(path)
    lines = (json_line(record) for _, record in pairs)
    with _new_file(path) as file:
        if kind in ("jsonl", "ndjson"):
            file.writelines(lines)
        elif kind == "json":
            file.write(b"[")
            file.writelines((b",\n" if n else b"\n") + line[:-1] for n, line in enumerate(lines))
            file.write(b"\n]\n")
        else:
            from yaodian.formats.tablewriters import write_table

            write_table(file, kind, pairs, Path(path).resolve().parent)


@contextmanager
def _new_file(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    is_gzipped = os.fspath(path).lower().endswith(".gz")
    with replacing(path) as scratch, scratch.open("wb", buffering=2**18) as raw:
        # Without a name or a time in the header, the same results give the same bytes.
        wrapper: Any = gzip.GzipFile("", "wb", 4, raw, mtime=0) if is_gzipped else nullcontext(raw)
        with wrapper as file:
            yield file
