"""On a worker: make a part unless its receipt shows that it is made already."""

import json
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Any

from yaodian.atomic import replacing
from yaodian.cluster.connection import ClusterError
from yaodian.cluster.digests import file_digest

log = logging.getLogger("yaodian")

VERSION = 1
MAX_MESSAGES = 1000


@dataclass
class Receipt:
    """What a part was made from, what it consists of, and what was said while making it."""

    inputs: str
    files: dict[str, str | None] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    messages: list[tuple[int, str]] = field(default_factory=list)
    errors: int = 0
    version: int = VERSION
    is_reused: bool = False


# Opens one of the part's files by name. It appears only when the whole part is done.
Create = Callable[[str], IO[bytes]]


def made(folder: Path, key: str, inputs: str, make: Callable[[Create], dict[str, Any]]) -> Receipt:
    """`inputs` is a digest of what `make` reads. What it returns is kept as the receipt's facts."""
    if not folder.is_dir():
        raise ClusterError(
            f"a worker cannot see {folder}; put the inputs and --parts on a file system that "
            "every machine has at the same path, and use the folder for one run at a time"
        )
    path = folder / f".{key}.receipt"
    if earlier := _still_true(path, inputs):
        return earlier
    receipt = Receipt(inputs)
    with _noting_messages(receipt), ExitStack() as stack:

        def create(name: str) -> IO[bytes]:
            receipt.files[name] = None
            scratch = stack.enter_context(replacing(folder / name))
            return stack.enter_context(scratch.open("wb", buffering=2**18))

        receipt.facts = make(create)
    receipt.files = {name: file_digest(folder / name) for name in receipt.files}
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(asdict(receipt)))
    return receipt


def _still_true(path: Path, inputs: str) -> Receipt | None:
    with suppress(OSError, ValueError, TypeError):
        receipt = Receipt(**json.loads(path.read_bytes()) | {"is_reused": True})
        if (receipt.version, receipt.inputs) == (VERSION, inputs) and all(
            known and known == file_digest(path.with_name(name))
            for name, known in receipt.files.items()
        ):
            return receipt
    return None


@contextmanager
def _noting_messages(receipt: Receipt) -> Iterator[None]:
    thread = threading.get_ident()

    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            # Other threads have other parts, and the wait for the compiler is no fact of the input.
            if record.thread == thread and record.module != "kernels":
                receipt.errors += record.levelno >= logging.ERROR
                if len(receipt.messages) < MAX_MESSAGES:
                    receipt.messages.append((record.levelno, record.getMessage()))

    notes = Notes()
    log.setLevel(logging.INFO)
    log.addHandler(notes)
    try:
        yield
    finally:
        log.removeHandler(notes)
