"""What an article costs on a Dask cluster, beside a local run. Starts its own, on loopback."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil

from benchmarks.harness import load, print_table
from yaodian.formats import write_records

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
COMMANDS = ("keywords", "tech", "classify")
FILES, ARTICLES_IN_A_FILE = 8, 5000
ARTICLES = FILES * ARTICLES_IN_A_FILE


def start(stack: ExitStack, *arguments) -> psutil.Popen:
    command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
    process = stack.enter_context(psutil.Popen(command, stderr=subprocess.DEVNULL))
    stack.callback(process.kill)
    return process


def seconds(processes: list[psutil.Popen], *arguments) -> tuple[float, float]:
    """The CPU time that a command costs these processes, and its own."""

    def used() -> tuple[float, float]:
        own = psutil.Process().cpu_times()
        return sum(sum(p.cpu_times()[:2]) for p in processes), sum(own[2:4])

    before = used()
    command = [sys.executable, "-m", "yaodian", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)
    after = used()
    return after[0] - before[0], after[1] - before[1]


def costs(folder: Path, address: str, cluster: list[psutil.Popen]):
    archive, parts, joined = folder / "archive", folder / "parts", folder / "joined.jsonl"
    for name in COMMANDS:
        command = [name, archive, "--scheduler", address, "--parts", parts]
        # Short files, so that both workers have their models and kernels before the clock starts.
        seconds(cluster, name, folder / "warm", *command[2:])
        local = seconds(cluster, name, archive, "--workers", 1, "-o", joined)[1]
        local -= seconds(cluster, name, "--text", "芯片")[1]
        first, _ = seconds(cluster, *command)
        again, client = seconds(cluster, *command)
        joining = seconds(cluster, *command, "-o", joined)[1] - client
        micros = [f"{1e6 * cost / ARTICLES:.0f}" for cost in (local, first, again, joining)]
        memory = max(process.memory_info().rss for process in cluster[1:])
        yield name, *micros, joined.stat().st_size // ARTICLES, round(memory / 1e6)
        shutil.rmtree(parts)


def write_archive(folder: Path) -> None:
    articles = [replace(article, row=None) for article in load("classify/thuc.dev")]
    for name, size in ("archive", ARTICLES_IN_A_FILE), ("warm", 200):
        (folder / name).mkdir()
        for number in range(FILES):
            places = range(number * size, (number + 1) * size)
            chosen = (articles[at % len(articles)] for at in places)
            write_records(folder / name / f"{number}.jsonl", chosen)
    size = sum(path.stat().st_size for path in (folder / "archive").iterdir())
    print(f"{ARTICLES:,} articles of {size // ARTICLES:,} bytes\n")


if __name__ == "__main__":
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        contact = scratch / "scheduler.json"
        cluster = [start(stack, "scheduler", "--port", 0, "--scheduler-file", contact)]
        write_archive(scratch)
        while not contact.exists():
            time.sleep(0.5)
        address = json.loads(contact.read_text())["address"]
        cluster += [start(stack, "worker", address, "--nthreads", 1, "--no-nanny") for _ in "12"]
        header = ["command", "local, µs", "cluster, µs", "rerun, µs", "joining, µs"]
        print_table([*header, "result, bytes", "worker, MB"], costs(scratch, address, cluster))
