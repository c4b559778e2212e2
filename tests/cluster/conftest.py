"""A real `dask scheduler` and two `dask worker` processes, on loopback."""

import json
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
# Dask serves a health page even without its dashboard, on every interface unless it is told.
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"{condition} did not come true in {seconds} s"
        time.sleep(0.01)
    return value


class Dask:
    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], []
        self.wait_for = wait_for

    def start(self):
        from distributed import Client

        contact = self.folder / "scheduler.json"
        self.scheduler = self._run("scheduler", "--port", "0", "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        self.address = json.loads(contact.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def have_workers(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            options = ["--no-nanny", "--nthreads", "1", "--local-directory", self.folder]
            self.workers.append(self._run("worker", self.address, *options))
        wait_for(lambda: len(self.client.nthreads()) == count)

    def _run(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        with (self.folder / f"{len(self.processes)}.log").open("wb") as log:
            # In a folder of their own, as on another machine, so relative paths mean nothing.
            process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)
        self.processes.append(process)
        return process

    def stop(self):
        if hasattr(self, "client"):
            self.client.close()
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="session")
def extra():
    if not find_spec("distributed"):
        ending = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        ending('Dask is missing; run: pip install ".[cluster]"')


def running(folder):
    cluster = Dask(folder)
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture(scope="session")
def shared_dask(extra, tmp_path_factory):
    yield from running(tmp_path_factory.mktemp("dask"))


@pytest.fixture
def idle_dask(extra, tmp_path_factory):
    """A scheduler without workers, which a test may kill."""
    yield from running(tmp_path_factory.mktemp("dask"))


@pytest.fixture
def dask(shared_dask):
    shared_dask.have_workers(2)
    return shared_dask


@pytest.fixture
def remote(cli, dask):
    return lambda *arguments: cli(*arguments, "--scheduler", dask.address)


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """`archive/` in the working directory: the examples, dealt out among four files."""
    monkeypatch.chdir(tmp_path)
    folder = Path("archive")
    folder.mkdir()
    lines = (EXAMPLES / "news.jsonl").read_bytes().splitlines(keepends=True)
    for number in range(3):
        (folder / f"news-{number}.jsonl").write_bytes(b"".join(lines[number::3]))
    (folder / "posts.csv").write_bytes((EXAMPLES / "posts.csv").read_bytes())
    return folder
