"""A progress bar for runs that take long enough to need one."""

import sys
import time
from collections.abc import Iterator, Sequence
from itertools import chain

from yaodian.document import Document
from yaodian.formats import Source

_QUIET_SECONDS = 1.0
_UPDATE_SECONDS = 0.2


def with_progress(documents: Iterator[Document], files: Sequence[Source]) -> Iterator[Document]:
    return _shown(documents, files) if sys.stderr.isatty() else documents


def _shown(documents: Iterator[Document], files: Sequence[Source]) -> Iterator[Document]:
    due = time.monotonic() + _QUIET_SECONDS
    for count, document in enumerate(documents):
        if time.monotonic() > due:
            yield from _with_bar(chain([document], documents), files, count)
            return
        yield document


def _with_bar(
    documents: Iterator[Document], files: Sequence[Source], count: int
) -> Iterator[Document]:
    from rich.console import Console
    from rich.progress import Progress

    sizes = [file.size for file in files]
    console = Console(stderr=True)
    with Progress(console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task, due = bar.add_task("", total=sum(sizes) if any(sizes) else None), 0.0
        for number, document in enumerate(documents, count + 1):
            if time.monotonic() > due:
                done = sum(file.bytes_read for file in files)
                bar.update(task, completed=done, description=f"{number:,} documents")
                due = time.monotonic() + _UPDATE_SECONDS
            yield document
