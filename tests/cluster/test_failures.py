"""What goes wrong is said on the client, in plain words, with the right exit status."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from yaodian.cluster import ClusterError
from yaodian.cluster.partitions import partition
from yaodian.cluster.receipts import made
from yaodian.cluster.run import _read_and_write
from yaodian.errors import InputError
from yaodian.formats import Reader


@pytest.fixture
def nobody():
    """An address that is ours, and at which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{held.getsockname()[1]}"


def errors(run):
    return sorted(line for line in run.err.splitlines() if "bad" in line or "absent" in line)


@pytest.mark.parametrize("command", ["keywords", "events --by site"])
def test_unreadable_rows_are_named_also_on_a_rerun(cli, remote, archive, command):
    (archive / "bad.jsonl").write_text('{"text": "芯片量产"}\n{"text": \n', "utf-8")
    (archive / "bad.pdf").write_bytes(b"%PDF-1.7")
    command = [*command.split(), archive, "absent-1.csv", "absent-2.csv"]
    here = cli(*command)
    assert len(errors(here)) == 4
    for _ in range(2):
        there = remote(*command, "-o", "out.jsonl")
        assert there.status == 1
        assert f"{archive / 'bad.jsonl'}, line 2: not valid JSON" in there.err
        assert errors(there) == errors(here)
        assert Path("out.jsonl").read_text("utf-8") == here.out


def test_warnings_reach_the_client(cli, remote, archive):
    (archive / "bad.csv").write_text("text,time\n芯片量产,昨儿个\n", "utf-8")
    here, there = cli("events", archive, "--by", "site"), remote("events", archive, "--by", "site")
    assert (there.status, there.out, errors(there)) == (here.status, here.out, errors(here))
    assert "bad.csv, line 2" in there.err


def test_past_a_thousand_bad_rows_the_rest_are_counted(remote, archive):
    for name, count in ("bad-1.jsonl", 1200), ("bad-2.jsonl", 30):
        (archive / name).write_text('{"text": "chips"}\n' + "{\n" * count)
    run = remote("tech", archive)
    assert (run.status, len(errors(run))) == (1, 1000)
    assert "230 more rows or files were skipped" in run.err


def test_nothing_readable_writes_nothing(remote, archive):
    Path("bad.pdf").write_bytes(b"%PDF-1.7")
    run = remote("tech", "bad.pdf", "-o", "out.csv")
    assert run.status == 2
    assert "bad.pdf: this is a PDF file" in run.err
    assert not Path("out.csv").exists()


def test_a_field_that_no_post_has(remote, archive):
    run = remote("events", archive, "--by", "desk")
    assert run.status == 2
    assert "no post has a value for 'desk'" in run.err


def test_the_missing_extra_gives_its_command(cli, archive, nobody, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    run = cli("keywords", archive, "--scheduler", nobody, "-o", "out.csv")
    assert run.status == 2
    assert 'pip install ".[cluster]"' in run.err
    assert list(Path().iterdir()) == [archive]


@pytest.mark.parametrize("scheme", ["tcp", "http"])
def test_an_unreachable_scheduler(cli, extra, archive, nobody, monkeypatch, scheme):
    import dask

    monkeypatch.setenv("DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT", "0.3s")
    address = nobody.replace("tcp", scheme)
    with dask.config.set({"distributed.comm.timeouts.connect": "0.3s"}):
        run = cli("keywords", archive, "--scheduler", address, "-o", "out.csv")
    assert run.status == 2
    assert run.err.startswith(f"yaodian: no Dask scheduler answers at {address}")
    assert run.err.count("\n") == 1


def test_a_scheduler_that_is_lost(cli, idle_dask, archive):
    def kill():
        ask = idle_dask.client.run_on_scheduler
        idle_dask.wait_for(lambda: ask(lambda dask_scheduler: len(dask_scheduler.tasks) > 1))
        idle_dask.client.close()
        idle_dask.scheduler.kill()

    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill)
        run = cli("keywords", archive, "--scheduler", idle_dask.address, "-o", "out.csv")
    killing.result()
    assert run.status == 2
    assert "waiting for a worker" in run.err
    assert "the scheduler was lost" in run.err


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("keywords --text 芯片", "give a file or a folder"),
        ("keywords -", "give a file or a folder"),
        ("keywords absent.csv", "no such file"),
        ("events archive", "add --by"),
        ("tech archive --parts archive", "a new or empty folder"),
        ("tech archive -o archive/posts.csv", "is also an input"),
        ("tech archive --parts empty -o empty/out.csv", "another folder"),
    ],
)
def test_refusals_come_before_connecting(cli, archive, nobody, command, remedy):
    Path("empty").mkdir()
    run = cli(*command.split(), "--scheduler", nobody)
    assert run.status == 2
    assert remedy in run.err
    assert len(list(archive.iterdir())) == 4


def test_a_library_is_refused(cli, archive, nobody):
    assert cli("collect", archive / "news-0.jsonl", "--library", "news.db").status == 0
    run = cli("tech", "news.db", "--scheduler", nobody)
    assert run.status == 2
    assert "yaodian convert" in run.err


def test_parts_need_a_scheduler(cli, archive):
    run = cli("tech", archive, "--parts", "kept")
    assert run.status == 2
    assert "add --scheduler" in run.err


def test_a_worker_without_the_shared_folder(tmp_path):
    with pytest.raises(ClusterError, match="a worker cannot see"):
        made(tmp_path / "unmounted", "key", "inputs", dict)


def test_a_file_that_grows_while_it_is_read_leaves_no_part(archive):
    path, reader = archive / "news-0.jsonl", Reader()
    Path("work").mkdir()

    def write(key, documents, create):
        create("key.jsonl").write(b"%d" % len(list(documents)))
        path.write_bytes(path.read_bytes() * 2)
        return {}

    item = "key", partition(reader.find(path))[0]
    with pytest.raises(InputError, match="changed while it was read"):
        _read_and_write(Path("work"), reader.documents, write, item)
    assert not list(Path("work").iterdir())
