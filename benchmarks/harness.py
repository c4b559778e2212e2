"""What every benchmark and training script shares: the labelled sets, a clock and a table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from yaodian.document import Document
from yaodian.formats import read

SHARED = Path(os.environ.get("YAODIAN_SHARED", Path(__file__).parents[2] / "shared"))
# A child's peak memory starts from its parent's, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)
"""


def load(name: str) -> list[Document]:
    """A labelled set, named like `classify/thuc.dev`."""
    return list(read(SHARED / "data" / f"{name}.jsonl.gz"))


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time of a few runs, so that compiling and other processes do not count."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def raced(works: Sequence[Callable[[], object]], rounds: int = 15) -> list[float]:
    """Each one's least CPU time. They take turns, so a slow spell of the machine hits them all."""
    times = [[best_seconds(work, 1) for work in works] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


def process(*command, repeats: int = 1, **environment: str) -> tuple[str, str]:
    """Wall-clock time and peak memory."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        arguments = [sys.executable, "-c", MEASURE, *map(str, command)]
        megabytes = int(subprocess.check_output(arguments, env=os.environ | environment))
        times.append(time.perf_counter() - began)
    return f"{min(times):.2f} s", f"{megabytes} MB"


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, row by row, ready for the docs."""
    for cells in (header, ["---"] * len(header)):
        print("|", " | ".join(map(str, cells)), "|")
    for cells in rows:
        print("|", " | ".join(map(str, cells)), "|", flush=True)
    print()
