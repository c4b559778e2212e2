"""Real processes in bad surroundings. Each ends with no traceback, and loses nothing."""

import json
import os
import signal
import subprocess
import sys
import time
from subprocess import PIPE

import pytest

from yaodian import Library

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and devices")
if sys.platform == "linux":
    import pty
    import resource

YAODIAN = [sys.executable, "-m", "yaodian"]


def lines(count):
    rows = (
        {"id": str(n), "text": f"第{n}款芯片量产😀 {hash((n, 7))} {hash((7, n))}"}
        for n in range(count)
    )
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


@pytest.fixture
def posts(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_bytes(lines(5000))
    return path


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    return tmp_path / "out"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def with_room_for(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_old_output_and_no_litter(folder, name):
    (folder / "a.jsonl").write_text("old")
    command = [*YAODIAN, "convert", "-", "-o", folder / "a.jsonl"]
    with subprocess.Popen(command, stdin=PIPE, stderr=PIPE, preexec_fn=heed_signals) as run:
        run.stdin.write(lines(5000))
        run.stdin.flush()
        while len(contents(folder)) < 2 and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.Signals[name])
        assert (run.communicate()[1], run.wait()) == (b"", 128 + signal.Signals[name])
    assert contents(folder) == {"a.jsonl": b"old"}


def heed_signals():
    """A test run in the background would hand down its own deafness."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def test_ctrl_c_does_not_wait_for_the_first_compile(posts, folder, tmp_path):
    command = [*YAODIAN, "keywords", posts, "--workers", "2", "-o", folder / "a.csv"]
    cold = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cold")}
    with subprocess.Popen(command, env=cold, stderr=PIPE, preexec_fn=heed_signals) as run:
        assert b"Compiling" in run.stderr.readline()
        while not contents(folder) and run.poll() is None:
            time.sleep(0.01)
        run.send_signal(signal.SIGINT)
        assert (run.stderr.read(), run.wait()) == (b"", 130)
    assert not contents(folder)
    assert not list(tmp_path.rglob("*log_odds*.nbc")), "it compiled to the end"


def test_ctrl_c_in_a_finalizer_is_not_lost():
    code = """
import signal, time
from yaodian.cli.interrupts import ending_on_signals

class Finalized:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

with ending_on_signals():
    Finalized()
    for _ in range(3000):
        time.sleep(0.01)
    print("went on")
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, preexec_fn=heed_signals)
    assert (run.returncode, run.stdout, run.stderr) == (130, b"", b"")


def test_a_closed_pipe_ends_the_run_quietly(posts):
    with subprocess.Popen([*YAODIAN, "convert", posts], stdout=PIPE, stderr=PIPE) as run:
        assert json.loads(run.stdout.readline())["id"] == "0"
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def test_a_run_needs_no_standard_streams(posts):
    run = subprocess.run([*YAODIAN, "convert", posts], preexec_fn=lambda: os.closerange(0, 3))
    assert run.returncode == 0


def test_standard_output_on_a_full_disk_is_one_message():
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        run = subprocess.run([*YAODIAN, "convert", "--text", "芯片"], stdout=full, stderr=PIPE)
    [message] = run.stderr.decode().splitlines()
    assert (run.returncode, "disk space" in message) == (2, True)


# 700 kB holds the waiting rows, and not a workbook's sheet.
@pytest.mark.parametrize(
    ("name", "room"), [("a.jsonl", 20_000), ("a.parquet", 20_000), ("a.xlsx", 700_000)]
)
def test_a_full_disk_leaves_the_old_output(posts, folder, name, room):
    (folder / name).write_text("old")
    command = [*YAODIAN, "convert", posts, "-o", folder / name]
    here = os.environ | {"TMPDIR": str(folder)}
    run = subprocess.run(command, capture_output=True, env=here, preexec_fn=with_room_for(room))
    [message] = run.stderr.decode().splitlines()
    assert (run.returncode, "disk space" in message) == (2, True)
    assert contents(folder) == {name: b"old"}


def test_a_full_disk_leaves_a_library_whole(posts, folder):
    with Library(folder / "news.db", create=True) as library:
        library.add(["球队夺冠，球迷欢呼。"])
    room = with_room_for((folder / "news.db").stat().st_size + 50_000)
    command = [*YAODIAN, "collect", posts, "--library", folder / "news.db"]
    run = subprocess.run(command, capture_output=True, preexec_fn=room)
    assert (run.returncode, b"Traceback" in run.stderr) == (2, False)
    with Library(folder / "news.db") as library:
        assert len(library.search("球迷")) == 1


def on_gbk_terminal(*arguments):
    screen, terminal = pty.openpty()
    gbk = os.environ | {"PYTHONIOENCODING": "gbk", "COLUMNS": "100"}
    with subprocess.Popen([*YAODIAN, *arguments], stdout=terminal, stderr=terminal, env=gbk) as run:
        os.close(terminal)
        shown = b""
        with open(screen, "rb", buffering=0) as reader, pytest.raises(OSError):  # noqa: PTH123
            while True:
                shown += reader.read(4096)
    return run.returncode, shown.decode("gbk")


def test_a_gbk_terminal_shows_tables_help_and_errors():
    status, table = on_gbk_terminal("convert", "--text", "芯片😀")
    assert (status, "芯片\\U0001f600" in table) == (0, True)
    status, help = on_gbk_terminal("convert", "--help")
    assert (status, "稿件" in help, "\\u" in help) == (0, True, False)
    status, error = on_gbk_terminal("convert", "没有😀.csv")
    assert (status, "没有" in error, "Traceback" in error) == (2, True, False)


def test_redirected_output_is_utf_8_whatever_the_console():
    gbk = os.environ | {"PYTHONIOENCODING": "gbk"}
    output = subprocess.check_output([*YAODIAN, "convert", "--text", "芯片😀"], env=gbk)
    assert json.loads(output.decode())["text"] == "芯片😀"
