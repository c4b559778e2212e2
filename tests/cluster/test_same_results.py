"""A cluster gives, byte for byte, what one machine gives."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from pathlib import Path

import pytest
import xlsxwriter


@pytest.mark.parametrize(
    "command",
    [
        "keywords",
        "keywords --method ltwpr -k 3 --explain --workers 2",
        "keywords --method tfidf --idf collection",
        "keywords --method rake-mean",
        "keywords --overall --by month",
        "tech --explain",
        "tech --only",
        "classify --explain",
        "events --by site",
        "events --by label --sort importance --min-posts 2",
        "events --by site --per-post",
        "events --by site --method paper",
    ],
)
def test_standard_output(cli, remote, archive, command):
    here, there = cli(*command.split(), archive), remote(*command.split(), archive)
    assert here.status == there.status == 0
    assert here.records
    assert there.out == here.out
    assert list(Path().iterdir()) == [archive]


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("keywords", "out.csv"),
        ("keywords", "out.parquet"),
        ("keywords --overall", "out.csv"),
        ("tech --only", "out.xlsx"),
        ("tech --only", "out.json"),
        ("classify", "out.jsonl.gz"),
        ("events --by site", "out.csv"),
        ("events --by site --per-post", "out.xlsx"),
    ],
)
def test_files_keep_the_users_own_cells(cli, remote, archive, command, name):
    with xlsxwriter.Workbook(archive / "desk.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["正文", "发布时间", "截稿", "字数"])
        text = "新款芯片量产，人工智能服务器的算力翻倍。"
        sheet.write_row(1, 0, [text, datetime(2024, 3, 1, 9, 30), date(2024, 3, 2), 20.5])
    odd = {"text": "芯片\ud83d 操作系统\r\u2028开源", "n": 10**24, "m": {"a": [1]}}
    (archive / "odd.jsonl").write_text(json.dumps(odd) + "\n")
    assert cli(*command.split(), archive, "-o", f"here-{name}").status == 0
    assert remote(*command.split(), archive, "-o", name).status == 0
    assert Path(name).read_bytes() == Path(f"here-{name}").read_bytes()


def test_a_folder_of_small_files_keeps_its_ids_and_labels(cli, remote, archive):
    for number in range(900):
        path = Path("pages", ("体育", "科技")[number % 2], f"{number}.txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"第{number}批芯片交付，操作系统同步升级。", "utf-8")
    twice = ["pages", archive / "news-0.jsonl", archive / "news-0.jsonl"]
    assert cli("tech", *twice, "-o", "here.csv").status == 0
    assert remote("tech", *twice, "-o", "there.csv").status == 0
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
    assert 3 < len(list(Path("there.csv.parts/results").glob("*.jsonl"))) < 12


def test_without_an_output_the_results_stay_in_parts(cli, remote, archive):
    run = remote("classify", archive, "--parts", "classes")
    assert (run.status, run.out) == (0, "")
    parts = sorted(Path("classes/results").glob("[!.]*"))
    assert len(parts) == 4
    assert "".join(part.read_text("utf-8") for part in parts) == cli("classify", archive).out


@pytest.mark.parametrize("buckets", [1, 64])
def test_events_do_not_depend_on_the_buckets(cli, remote, archive, monkeypatch, buckets):
    # The same post in three groups ties on everything but its place in the input.
    post = {"id": "1", "text": "大桥今日通车", "time": "2024-01-01"}
    lines = [json.dumps(post | {"site": site}) + "\n" for site in "丙甲乙"]
    (archive / "ties.jsonl").write_text("".join(lines))
    monkeypatch.setattr("yaodian.cluster.events.FEWEST_BUCKETS", buckets)
    command = ["events", archive, "--by", "site"]
    assert remote(*command).out == cli(*command).out != ""


def test_a_worker_that_is_killed_midway_costs_nothing(cli, dask, remote, archive):
    for number in range(8):
        (archive / f"big-{number}.jsonl").write_bytes((archive / "news-0.jsonl").read_bytes() * 60)

    def half_written():
        return len(list(Path("out.jsonl.parts").glob(".unfinished-*/.[!.]*.part"))) == 2

    def kill():
        # Two workers of one thread each, and two files that are being written: one is its own.
        dask.wait_for(half_written)
        dask.workers[0].kill()
        return dask.workers[0].wait(), Path("out.jsonl").exists()

    with ThreadPoolExecutor(1) as pool:
        killing = pool.submit(kill)
        assert remote("keywords", archive, "-o", "out.jsonl").status == 0
    status, was_finished = killing.result()
    assert status != 0 and not was_finished
    assert Path("out.jsonl").read_text("utf-8") == cli("keywords", archive).out
    assert not list(Path("out.jsonl.parts").rglob("*.part"))
