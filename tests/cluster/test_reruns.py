"""A finished partition is kept if nothing that it depends on has changed, and only then."""

import os
import re
from pathlib import Path

import pytest

import yaodian
from yaodian.cluster import PartsFolder, digests


@pytest.fixture
def rerun(cli, remote, archive):
    """Check a run against a local one, and give how many partitions it had to do."""

    def run(*command):
        there = remote(*command, archive, "-o", "out.jsonl")
        assert there.status == 0
        assert Path("out.jsonl").read_text("utf-8") == cli(*command, archive).out
        return int(re.search(r"partitions: (\d+) done now", there.err)[1])

    return run


def parts():
    return sorted(Path("out.jsonl.parts/results").glob("*.jsonl"))


def rewrite_unnoticeably(path, old, new):
    """Change the contents, but neither the size nor the date."""
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size


def test_only_changed_files_are_done_again(rerun, archive):
    assert rerun("keywords") == 4
    written = [(part.stat().st_ino, part.stat().st_mtime_ns) for part in parts()]
    (archive / "posts.csv").touch()
    assert rerun("keywords", "--workers", "2") == 0
    assert [(part.stat().st_ino, part.stat().st_mtime_ns) for part in parts()] == written
    rewrite_unnoticeably(archive / "news-1.jsonl", "的", "得")
    assert rerun("keywords") == 1
    (archive / "first.jsonl").write_text('{"text": "芯片量产"}\n', "utf-8")
    assert rerun("keywords") == 1
    (archive / "news-0.jsonl").unlink()
    assert rerun("keywords") == 0
    assert len(parts()) == 4


def test_another_option_or_command_keeps_nothing(rerun):
    assert rerun("keywords") == 4
    assert rerun("keywords", "-k", "3") == 4
    assert rerun("keywords", "-k", "3", "--column", "title=") == 4
    assert rerun("tech") == 4
    assert rerun("classify") == 4
    assert len(parts()) == 4


def test_word_lists_count_by_their_contents(rerun):
    Path("stop.txt").write_text("芯片\n", "utf-8")
    assert rerun("keywords", "--stop", "stop.txt") == 4
    assert rerun("keywords", "--stop", "stop.txt") == 0
    rewrite_unnoticeably(Path("stop.txt"), "芯片", "比赛")
    assert rerun("keywords", "--stop", "stop.txt") == 4


def test_models_count_by_their_contents(cli, rerun, archive):
    def train(name):
        command = ["train", "classifier", "--method", "centroid", archive / name]
        assert cli(*command, "--model", "own.model").status == 0

    train("news-0.jsonl")
    assert rerun("classify", "--model", "own.model") == 4
    assert rerun("classify", "--model", "own.model") == 0
    train("news-1.jsonl")
    assert rerun("classify", "--model", "own.model") == 4


def test_another_version_keeps_nothing_and_must_be_on_the_workers(dask, remote, rerun, archive):
    def pose_as(version):
        import yaodian.cluster.digests

        yaodian.__version__ = version
        yaodian.cluster.digests.build.cache_clear()

    real = yaodian.__version__
    assert rerun("tech") == 4
    try:
        pose_as("99.0")
        refused = remote("tech", archive, "-o", "out.jsonl")
        assert refused.status == 2
        assert f"a worker has Yaodian {real}" in refused.err
        assert parts() == []
        dask.client.run(pose_as, "99.0")
        assert rerun("tech") == 4
    finally:
        pose_as(real)
        dask.client.run(pose_as, real)


@pytest.mark.parametrize("name", ["job.py", "data/model"])
def test_code_and_built_in_models_count_as_the_version(tmp_path, monkeypatch, name):
    monkeypatch.setattr(yaodian, "__file__", str(tmp_path / "__init__.py"))
    (tmp_path / "data").mkdir()
    (tmp_path / name).write_text("1")
    before = digests.build.__wrapped__()
    (tmp_path / name).write_text("2")
    assert digests.build.__wrapped__() != before


def test_damaged_parts_are_made_again(rerun):
    assert rerun("tech") == 4
    first, second, third, _ = parts()
    first.write_bytes(first.read_bytes().partition(b"\n")[2])
    second.unlink()
    third.with_name(f".{third.stem.partition('-')[2]}.receipt").write_text('{"inp')
    assert rerun("tech") == 3


def test_a_failed_run_shows_no_results_and_the_next_goes_on(remote, rerun, archive):
    command = ["keywords", "--since", "2000-01-01"]
    assert rerun(*command) == 4
    earlier = Path("out.jsonl").read_bytes()
    (archive / "second.csv").write_text("text,time\n芯片量产,2024-01-02\n", "utf-8")
    (archive / "third.csv").write_text("text,time\n芯片量产,01/02/2024\n", "utf-8")
    failed = remote(*command, archive, "-o", "out.jsonl")
    assert failed.status == 2
    assert "third.csv, line 2" in failed.err
    assert not Path("out.jsonl.parts/results").exists()
    assert Path("out.jsonl").read_bytes() == earlier
    (archive / "third.csv").unlink()
    assert rerun(*command) == 0


def test_events_are_kept_until_their_posts_change(cli, remote, archive):
    command = ["events", archive, "--by", "site"]
    assert remote(*command, "--parts", "kept").status == 0
    again = remote(*command, "--sort", "importance", "--parts", "kept")
    assert again.err.count(": 0 done now") == 2
    assert again.out == cli(*command, "--sort", "importance").out
    rewrite_unnoticeably(archive / "news-1.jsonl", "的", "得")
    changed = remote(*command, "--parts", "kept")
    assert "partitions: 1 done now" in changed.err
    assert changed.out == cli(*command).out


def test_a_worker_of_an_earlier_run_cannot_write_among_the_results(tmp_path):
    earlier, later = PartsFolder(tmp_path), PartsFolder(tmp_path)
    earlier.begin()
    (earlier.work / "a.jsonl").write_text("kept")
    (earlier.work / "b.jsonl").write_text("stale")
    later.begin()
    with pytest.raises(FileNotFoundError):
        (earlier.work / "a.jsonl").write_text("late")
    later.publish({"a"}, ["a.jsonl"])
    assert [path.read_text() for path in later.results.iterdir()] == ["kept"]
