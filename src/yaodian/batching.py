"""Run a function over a stream of documents in batches, on several threads, in order.

Threads are enough because the kernels release the GIL. They start at once, share the tables, and
need no `if __name__ == "__main__"` guard in the caller's script.
"""

import os
import pickle
import tempfile
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

from yaodian.document import Document
from yaodian.errors import OptionError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Large enough to hide the cost of a kernel call, small enough to stay in the processor's cache.
BATCH_CHARS = 100_000
BATCH_DOCUMENTS = 512
REPLAY_MEMORY = 50_000_000


def worker_count(workers: int | None) -> int:
    """The number of threads to use; None means every core that this process may run on."""
    if workers is None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return cores or 1
    if workers < 1:
        raise OptionError(f"workers must be 1 or more, not {workers}")
    return workers


def batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Cut a stream into lists. The cuts depend on the documents alone, never on the workers."""
    batch: list[Document] = []
    chars = 0
    for document in documents:
        batch.append(document)
        chars += len(document.title) + len(document.text)
        if chars >= BATCH_CHARS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, chars = [], 0
    if batch:
        yield batch


class Replay:
    """A stream that can be read more than once. It waits in an unnamed file, not in memory."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self._file = tempfile.SpooledTemporaryFile(REPLAY_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._batches = 0
        for batch in batches(documents):
            pickle.dump(batch, self._file)
            self._batches += 1

    def __iter__(self) -> Iterator[Document]:
        self._file.seek(0)
        for _ in range(self._batches):
            yield from pickle.load(self._file)


def map_batches(
    work: Callable[[list[Document]], Result], documents: Iterable[Document], workers: int | None = 1
) -> Iterator[Result]:
    """Yield `work(batch)` for each batch, lazily and in order, holding only a few at a time."""
    threads = worker_count(workers)
    stream = batches(documents)
    head = list(islice(stream, 2 if threads > 1 else 0))
    if len(head) < 2:
        yield from map(work, chain(head, stream))
        return
    yield from map_ahead(work, chain(head, stream), threads, ahead=2 * threads)


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Iterator[Result]:
    """`map` on threads, in order, with a bounded number of items taken ahead of the results."""
    pool = ThreadPoolExecutor(threads, thread_name_prefix="yaodian")
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(work, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_documents(
    work: Callable[[list[Document]], Sequence[Result]],
    documents: Iterable[Document],
    workers: int | None = 1,
) -> Iterator[Result]:
    """Like `map_batches`, for work that gives one result for each document."""
    return chain.from_iterable(map_batches(work, documents, workers))
