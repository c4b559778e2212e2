import json
import re
from pathlib import Path

import pytest

from yaodian.library import Library
from yaodian.pipeline import Settings
from yaodian.report import Report, contents

EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = [EXAMPLES / "news.jsonl", EXAMPLES / "posts.csv"]
CHIP = "新一代芯片今天量产，芯片工厂的光刻机已经开工，手机厂商纷纷下单。"


def data_in(path):
    return json.loads(
        re.search(r'application/json">(.*?)</script>', path.read_text("utf-8"), re.S)[1]
    )


@pytest.fixture
def report(cli, tmp_path):
    def run(*arguments):
        result = cli("report", *arguments, "-o", tmp_path / "report.html")
        assert result.status == 0, result.err
        return data_in(tmp_path / "report.html")

    return run


def test_the_report_agrees_with_the_commands(cli, report):
    data = report(*FILES)
    labels = [record["label"] for record in cli("classify", *FILES).records]
    assert data["total"] == len(data["documents"]) == len(labels) == sum(data["periods"]["counts"])
    assert all(found["count"] == labels.count(found["label"]) for found in data["categories"])
    assert data["tech"]["count"] == sum(bool(r["tech"]) for r in cli("tech", *FILES).records)
    events = cli("events", *FILES, "--min-posts", 2, "--sort", "importance").records
    assert [(event["title"], len(event["posts"])) for event in data["events"]] == [
        (event["title"], len(event["post_ids"])) for event in events
    ]
    for keyword in data["top_keywords"]:
        assert keyword["count"] == sum(keyword["name"] in r["keywords"] for r in data["documents"])


def test_a_daily_greeting_is_no_top_keyword(report):
    names = [keyword["name"] for keyword in report(EXAMPLES / "posts.csv")["top_keywords"]]
    assert names and not any("早安" in name or "安澜" in name for name in names)


def test_a_row_with_an_unreadable_time_is_kept(report, tmp_path):
    (tmp_path / "a.csv").write_text("text,time\n芯片量产,某天\n球队夺冠,2026-03-01\n", "utf-8")
    assert report(tmp_path / "a.csv")["total"] == 2


def test_the_file_is_the_same_for_any_number_of_workers(cli, tmp_path):
    for workers in 1, 3:
        cli("report", *FILES, "--workers", workers, "-o", tmp_path / f"{workers}.html")
    assert (tmp_path / "1.html").read_bytes() == (tmp_path / "3.html").read_bytes()


def test_other_columns_and_folders_stay_out_of_the_file(report, tmp_path):
    (tmp_path / "private-folder").mkdir()
    source = tmp_path / "private-folder" / "posts.csv"
    source.write_text(f"text,phone\n{CHIP},13900001111\n", "utf-8")
    assert report(source)["sources"] == "posts.csv"
    assert not re.search(
        "13900001111|private-folder", (tmp_path / "report.html").read_text("utf-8")
    )


def test_own_lists_and_labels_apply(report, tmp_path):
    (tmp_path / "stop.txt").write_text("芯片\n", "utf-8")
    (tmp_path / "a.csv").write_text(f"text,label\n{CHIP},我的栏目\n", "utf-8")
    [plain] = report(tmp_path / "a.csv")["documents"]
    [own] = report(tmp_path / "a.csv", "--stop", tmp_path / "stop.txt", "--keep-labels")[
        "documents"
    ]
    assert any("芯片" in word for word in plain["keywords"]) and plain["label"] != "我的栏目"
    assert "芯片" not in own["keywords"] and own["label"] == "我的栏目"


def test_a_library_brings_its_corrections(report, tmp_path):
    with Library(tmp_path / "news.db", create=True) as library:
        library.add([{"id": "a", "text": CHIP}])
        library.label("a", "半导体")
        library.configure(Settings.load(stop=["光刻机", "芯片"]))
    for name in "news.db", "*.db":
        [row] = report(tmp_path / name)["documents"]
        assert row["label"] == "半导体" and "芯片" not in "".join(row["keywords"])


def test_a_tight_budget_shortens_texts_and_then_drops_documents(monkeypatch):
    posts = [{"text": f"第{n}条。" + CHIP * 80, "likes": n} for n in range(40)]
    monkeypatch.setattr(contents, "DATA_BYTES", 90_000)
    data = Report(posts).data
    assert (len(data["documents"]), data["shortened"]) == (40, 40)
    monkeypatch.setattr(contents, "DATA_BYTES", 20_000)
    data = Report(posts).data
    assert 0 < len(data["documents"]) < 40 == data["total"]
    assert sum(category["count"] for category in data["categories"]) == 40
    assert any(row["text"].startswith("第39条") for row in data["documents"])
    assert all(end <= len(r["text"]) for r in data["documents"] for _, end in r["text_spans"])


def test_posts_that_share_an_id_keep_their_own_events():
    texts = [CHIP, "球队在主场夺得联赛冠军，球迷彻夜庆祝。"] * 2
    events = [r["event"] for _, r in Report({"id": "1", "text": t} for t in texts).results()]
    assert events[0] == events[2] != events[1] == events[3]


@pytest.mark.parametrize("documents", [[], [""], ["half an emoji \ud83d"], [{"title": "\0"}]])
def test_odd_input_still_makes_a_page(documents, tmp_path):
    Report(documents, title="\ud83d").save(tmp_path / "odd.html")
    assert data_in(tmp_path / "odd.html")["total"] == len(documents)


@pytest.mark.parametrize(
    ("output", "cause"),
    [("out.csv", ".html"), ("none/out.html", "no folder"), ("page.html", "also an input")],
)
def test_a_bad_output_is_refused(cli, tmp_path, output, cause):
    (tmp_path / "page.html").write_text("<p>saved</p>")
    result = cli("report", tmp_path / "page.html", "-o", tmp_path / output)
    assert result.status == 2 and cause in result.err
    assert (tmp_path / "page.html").read_text() == "<p>saved</p>"


def test_a_correction_decides_the_technology_share_whatever_the_options(report, tmp_path):
    path, stop = tmp_path / "news.db", tmp_path / "stop.txt"
    stop.write_text("工厂\n", "utf-8")
    text = "国产大模型与人工智能芯片发布，处理器、光刻机和操作系统同步升级，云计算算力翻倍。"
    with Library(path, create=True) as library:
        library.add([{"id": "a", "text": text * 8}, {"id": "b", "text": "🎉"}])
        library.label("a", "社会")
        assert Report(library, library.pipeline()).data["tech"]["count"] == 0
        library.label("b", "科技")
    for options in (), ("--stop", stop), ("--keep-labels", "--stop", stop):
        rows = report(path, *options)["documents"]
        assert [(row["label"], "tech" in row) for row in rows] == [("社会", False), ("科技", True)]


def test_spellings_of_one_label_are_one_category():
    labels = "tech", "Tech", "Tech", "體育 / 籃球", "体育/篮球", "体育/篮球", "体育/篮球"
    made = Report([{"text": CHIP, "label": label} for label in labels], keep_labels=True)
    counts = [(category["label"], category["count"]) for category in made.data["categories"]]
    assert counts == [("体育/篮球", 4), ("Tech", 3)]
    assert tuple(record["label"] for _, record in made.results()) == labels
