"""One run on a cluster: what the jobs of every shape have in common."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from yaodian.cluster.connection import Connection
from yaodian.cluster.digests import build, digest
from yaodian.cluster.folder import PartsFolder
from yaodian.cluster.partitions import Partition
from yaodian.cluster.receipts import MAX_MESSAGES, Create, Receipt, made
from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.formats import Source

log = logging.getLogger("yaodian")

Read = Callable[[Sequence[Source]], Iterator[Document]]
# Writes the part with this key from its documents, and returns facts for the client.
Write = Callable[[str, Iterator[Document], Create], dict[str, Any]]


@dataclass
class Run:
    connection: Connection
    folder: PartsFolder
    files: Sequence[Source]
    read: Read
    options: Any  # All else that the results depend on, in a form that JSON can hold.
    progress: Callable[[Iterator[Receipt], int], Iterable[Receipt]]
    errors: int = 0  # Rows and files that were skipped.

    def key(self, *particulars: Any) -> str:
        """The name of a part. Other options or another build of Yaodian give another."""
        return digest(build(), self.options, particulars)

    def over_input(self, write: Write, partitions: dict[str, Partition]) -> list[Receipt]:
        """Have each partition read and written under its key."""
        if 0 < len(partitions) < (threads := self.connection.threads):
            log.info(
                "only %d of the cluster's %d threads have work, as each partition goes to one",
                *(len(partitions), threads),
            )
        task = partial(_read_and_write, self.folder.work, self.read, write)
        receipts = self.gather(task, list(partitions.items()), "partitions")
        if self.errors and not any(receipt.facts["documents"] for receipt in receipts):
            raise InputError("nothing could be read, for the reasons above")
        return receipts

    def gather(self, task: Callable[[Any], Receipt], items: list[Any], noun: str) -> list[Receipt]:
        """Run the tasks, and say what they said, also for parts that an earlier run made."""
        receipts, unnamed = [], 0
        for receipt in self.progress(self.connection.map(task, items), len(items)):
            unnamed += receipt.errors
            for level, message in receipt.messages:
                is_error = level >= logging.ERROR
                if not is_error or self.errors < MAX_MESSAGES:
                    log.log(level, "%s", message)
                    self.errors += is_error
                    unnamed -= is_error
            receipt.messages.clear()
            receipts.append(receipt)
        if unnamed:
            log.error("%d more rows or files were skipped", unnamed)
            self.errors += unnamed
        reused = sum(receipt.is_reused for receipt in receipts)
        log.info("%s: %d done now, %d kept from an earlier run", noun, len(items) - reused, reused)
        return receipts


def _read_and_write(folder: Path, read: Read, write: Write, item: tuple[str, Partition]) -> Receipt:
    key, partition = item
    contents = partition.contents()

    def make(create: Create) -> dict[str, Any]:
        count = 0

        def counted() -> Iterator[Document]:
            nonlocal count
            for document in read(partition.files):
                count += 1
                yield document

        facts = write(key, counted(), create)
        if partition.contents() != contents:
            raise InputError(
                f"{partition.files[0].name}, or a file read with it, changed while it was read; "
                "run the command again when it is complete"
            )
        return {**facts, "documents": count}

    return made(folder, key, contents, make)
