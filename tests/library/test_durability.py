"""Crashes, full disks and company. Children are forked, so that each starts with warm kernels."""

import multiprocessing
import random
import sqlite3
import sys
import time
from contextlib import closing

import pytest

from yaodian import Library, ModelError
from yaodian.cli import main
from yaodian.formats import json_line, to_record

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs fork"),
    pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning"),
]


@pytest.fixture
def source(tmp_path, articles, monkeypatch):
    """Small batches and commits, so that a short run has many moments at which to be cut off."""
    monkeypatch.setattr("yaodian.batching.BATCH_DOCUMENTS", 10)
    monkeypatch.setattr("yaodian.library.intake._COMMIT_DOCUMENTS", 15)
    records = [to_record(document) for document in articles[:150]]
    # Reprints and clashing ids make the outcome depend on the order of writing.
    records += [{**record, "title": "转载"} for record in records[::10]]
    (tmp_path / "news.jsonl").write_bytes(b"".join(map(json_line, records)))
    return tmp_path / "news.jsonl"


@pytest.fixture
def undisturbed(source, tmp_path):
    return finished(source, tmp_path / "undisturbed.db")


def finished(source, path):
    with Library(path, create=True) as library:
        library.collect(source)
        hits = [(hit.id, hit.score) for hit in library.search("芯片", 200, group_reprints=False)]
        return list(library.entries()), hits


def start_collect(source, path, prepare=lambda: None):
    def run():
        prepare()
        main(["collect", str(source), "--library", str(path), "--workers", "1"])

    child = multiprocessing.get_context("fork").Process(target=run)
    child.start()
    return child


def check_integrity(path):
    """Returns how many documents there are."""
    with closing(sqlite3.connect(path)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if not connection.execute("SELECT 1 FROM sqlite_master").fetchall():
            return 0
        connection.execute("INSERT INTO terms (terms) VALUES ('integrity-check')")
        return connection.execute("SELECT count(*) FROM documents").fetchone()[0]


def test_kill_9_at_20_random_moments(source, undisturbed, tmp_path):
    began = time.monotonic()
    start_collect(source, tmp_path / "timed.db").join()
    whole, draw, left = time.monotonic() - began, random.Random(7), []
    for attempt in range(200):
        path = tmp_path / f"{attempt}.db"
        child = start_collect(source, path)
        time.sleep(draw.uniform(0, whole))
        child.kill()
        child.join()
        if child.exitcode == 0:
            whole *= 0.8
            continue
        left.append(check_integrity(path))
        assert finished(source, path) == undisturbed
        if len(left) >= 20 and len(set(left)) > 2:
            return
    pytest.fail(f"the kills did not fall inside the runs: {left}")


@pytest.mark.parametrize("kilobytes", [20, 600, 1500])
def test_a_disk_that_fills_up(source, undisturbed, tmp_path, capfd, kilobytes):
    import resource

    limit, path = (kilobytes * 1024,) * 2, tmp_path / "full.db"
    child = start_collect(source, path, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    child.join()
    assert child.exitcode == 2
    assert "free space" in capfd.readouterr().err
    assert check_integrity(path) < len(undisturbed[0])
    assert finished(source, path) == undisturbed


def test_sqlite_reporting_a_full_disk(source, undisturbed, tmp_path):
    path = tmp_path / "full.db"
    with Library(path, create=True) as library:
        [(pages,)] = library._database.rows("PRAGMA page_count")
        library._database.rows(f"PRAGMA max_page_count = {pages + 8}")
        with pytest.raises(ModelError, match="disk is full"):
            library.collect(source)
    assert 0 < check_integrity(path) < len(undisturbed[0])
    assert finished(source, path) == undisturbed


def test_two_collects_at_once_lose_nothing(source, undisturbed, tmp_path, articles):
    other, path = tmp_path / "other.jsonl", tmp_path / "both.db"
    other.write_bytes(b"".join(json_line(to_record(d)) for d in articles[::-1]))
    children = [start_collect(source, path), start_collect(other, path)]
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0, 0]
    assert check_integrity(path) == 300 + 15
    with Library(path) as library:
        assert len({entry.story for entry in library.entries()}) == 300
        found = library.search("芯片", 999, related=False, group_reprints=False)
        assert len(found) == sum("芯片" in document.text for document in library)


def test_searching_works_during_a_collect(source, undisturbed, tmp_path):
    path, sizes = tmp_path / "live.db", []
    Library(path, create=True).close()
    child = start_collect(source, path)
    with Library(path) as library:
        while child.is_alive():
            sizes.append(len(library.search("芯片", 200, related=False, group_reprints=False)))
        assert child.exitcode == 0 and sizes and sizes == sorted(sizes)
        with library._database.writing() as writer:
            writer.execute("DELETE FROM documents")
            with Library(path) as reader:
                assert len(reader.search("芯片", 5)) == 5
