import json
import subprocess
import sys
from pathlib import Path

import pytest

from yaodian import Document
from yaodian.evaluation.intervals import mean_interval
from yaodian.evaluation.keywords import score_keywords

NEWS = Path(__file__).parents[2] / "examples/news.jsonl"


def write(path, *rows):
    path.write_text(
        "".join(f"{r if isinstance(r, str) else json.dumps(r)}\n" for r in rows), "utf-8"
    )
    return path


def test_one_record_for_each_document(cli, tmp_path):
    rows = {"id": "a", "title": "候鸟", "text": "看候鸟"}, '{"id": broken', {"id": "b", "text": ""}
    run = cli("keywords", write(tmp_path / "in.jsonl", *rows), "-k", 1)
    assert run.status == 1
    assert "in.jsonl" in run.err
    assert "line 2" in run.err
    first, second = run.records
    assert 0 < first["keywords"][0].pop("score") < 1
    spans = [["title", 0, 2], ["text", 1, 3]]
    assert first == {"id": "a", "keywords": [{"text": "候鸟", "count": 2, "spans": spans}]}
    assert second == {"id": "b", "keywords": []}


def test_word_lists_in_gbk(cli, tmp_path):
    lists = {
        "words": "云岫智算 10 nt\r\n夜间公交专线\r\n",
        "stop": "机房\r\n数据中心\r\n",
        "synonyms": "北京大学，北大\r\n",
    }
    options = []
    for name, text in lists.items():
        (tmp_path / name).write_bytes(text.encode("gbk"))
        options += [f"--{name}", tmp_path / name]
    run = cli("keywords", "--text", "云岫智算的机房在北大", "--method", "tfidf", *options)
    found = {k["text"]: k.get("canonical") for k in run.records[0]["keywords"]}
    assert found == {"云岫智算": None, "北大": "北京大学"}


@pytest.mark.parametrize("method", ["auto", "rake-mean"])
@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("month", {"2026-01": "候鸟", "2026-02": "灯塔", None: "大桥"}),
        ("author", {"乙": "候鸟", "甲": "灯塔", None: "大桥"}),
    ],
)
def test_overall_by_group(cli, tmp_path, method, by, expected):
    path = write(
        tmp_path / "in.jsonl",
        {"text": "大桥"},
        {"text": "灯塔", "time": "2026-02-01T00:30:00+08:00", "author": "甲"},
        {"text": "候鸟", "time": "2026-01-05", "author": "乙"},
        {"text": "候鸟", "time": "2026-01-09", "author": "乙"},
    )
    records = cli("keywords", path, "--overall", "--by", by, "--method", method).records
    assert [(r["id"], r["keywords"][0]["text"]) for r in records] == list(expected.items())
    assert records[0]["keywords"][0]["documents"] == 2


def test_a_list_names_its_group_in_plain_words(cli, tmp_path):
    path = tmp_path / "desks.jsonl"
    path.write_text('{"text": "候鸟", "desks": ["环境", "本地"]}\n', "utf-8")
    assert cli("keywords", path, "--overall", "--by", "desks").records[0]["id"] == "环境, 本地"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--by", "month"], "add --overall"),
        (["--overall", "--by", "colour"], "no document has a field 'colour'"),
        (["-k", "0"], "from 1 up"),
        (["--method", "yake"], "choose from"),
        (["--damping", "0.5"], "use method ltwpr or textrank"),
        (["--model", "missing.model"], "no model file"),
        (["--words", "missing.txt"], "missing.txt"),
    ],
)
def test_mistakes_get_one_sentence(cli, arguments, cause):
    run = cli("keywords", NEWS, *arguments)
    assert (run.status, run.out) == (2, "")
    assert cause in run.err.splitlines()[-1]


def test_train_reports_its_gain_and_the_model_works(cli, tmp_path):
    model = tmp_path / "desk.model"
    run = cli("train", "keywords", NEWS, "--model", model)
    assert [(r["method"], r["k"]) for r in run.records] == [("built-in", "M+1"), ("trained", "M+1")]
    assert cli("keywords", NEWS, "--model", model).records != cli("keywords", NEWS).records


def test_evaluate_compares_methods(cli):
    records = cli("evaluate", "keywords", NEWS, "--method", "auto,rake", "-k", 3).records
    overall = {(r["method"], r["k"]): r["f1"] for r in records if r["label"] is None}
    assert [k for method, k in overall if method == "rake"] == [3, "M", "M+1", "M+2", "M+3", "M+4"]
    assert overall["auto", "M+1"] > overall["rake", "M+1"]
    assert {"科技", "sport"} < {record["label"] for record in records}


def test_scoring():
    documents = [
        Document(keywords=("Heat Pumps", "ＡＩ 芯片", "absent"), label="a"),
        Document(keywords=("大桥",), label="b"),
    ]
    found = [["heat pump", "heat pumps", "ai芯片", "x", "y", "absent"], ["桥"]]
    whole, first, second = score_keywords("m", documents, found, ["M+1"])
    assert (first.precision, first.recall, first.f1) == pytest.approx((2 / 4, 2 / 3, 4 / 7))
    assert (second.f1, whole.f1, whole.documents) == pytest.approx((0, 2 / 7, 2))


def test_the_interval_of_a_fair_coin():
    # The standard error of 400 tosses is 0.025.
    assert mean_interval([0, 1] * 200) == pytest.approx((0.5, 0.451, 0.549), abs=0.006)


def test_a_run_on_compiled_code_does_not_wait_for_scipy():
    command = [sys.executable, "-X", "importtime", "-m", "yaodian", "keywords", "--text", "候鸟"]
    for _ in ("to compile", "to load"):
        imports = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "yaodian.keywords" in imports
    assert "scipy.linalg" not in imports
