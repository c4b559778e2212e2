"""A job whose results, partition after partition, are its results for the whole input."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Any

from yaodian.cluster.lines import from_line, to_line
from yaodian.cluster.partitions import partition
from yaodian.cluster.receipts import Create
from yaodian.cluster.run import Run
from yaodian.document import Document
from yaodian.formats import json_line, parse_line

# A record, and the document that it is about, if it is about one.
Result = tuple[Any, Mapping[str, Any]]
Job = Callable[[Iterator[Document]], Iterable[Result]]


def find_results(run: Run, job: Job, with_documents: bool, whole: bool) -> Iterator[Result]:
    """Do all the work, then read the results lazily. A `whole` job gets one partition."""
    partitions = {run.key(p.name, with_documents): p for p in partition(run.files, whole)}
    run.over_input(partial(_write, job, with_documents), partitions)
    paths = run.folder.publish(partitions, [f"{key}.jsonl" for key in partitions])
    return (
        result
        for key, path in zip(partitions, paths, strict=True)
        for result in _read(key, path, with_documents)
    )


def _write(
    job: Job, with_documents: bool, key: str, documents: Iterator[Document], create: Create
) -> dict[str, Any]:
    records = create(f"{key}.jsonl")
    beside = create(f".{key}.documents") if with_documents else None
    for document, record in job(documents):
        records.write(json_line(record))
        if beside:
            beside.write(to_line(document))
    return {}


def _read(key: str, path: Path, with_documents: bool) -> Iterator[Result]:
    with path.open("rb") as records:
        if not with_documents:
            yield from zip(repeat(None), map(parse_line, records))
            return
        with path.with_name(f".{key}.documents").open("rb") as documents:
            yield from zip(map(from_line, documents), map(parse_line, records), strict=True)
