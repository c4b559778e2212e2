import os
import subprocess
import sys
from pathlib import Path

import pytest

from yaodian.cli.terminal import print_table

COMMAND = [sys.executable, "-m", "yaodian", "convert"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {
        "news/体育/10.txt": "球队夺冠",
        "news/体育/2.txt": "马拉松开跑",
        "news/科技/芯片/1.txt": "芯片量产",
        "news/.DS_Store": "\0",
        "a.csv": "id,story\n1,花展\n",
        "a.jsonl": '{"text":"花展"}\n{"text"\n{"text":"灯会"}\n',
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")


def test_folders_give_labels(cli):
    found = [(record["id"], record["label"]) for record in cli("convert", "news").records]
    assert found == [
        ("体育/2.txt", "体育"),
        ("体育/10.txt", "体育"),
        ("科技/芯片/1.txt", "科技/芯片"),
    ]
    assert cli("convert", "news/**/*.txt").records[0]["label"] == "体育"
    assert cli("convert", "news/*").records[0]["label"] == "体育"
    assert "label" not in cli("convert", "news/体育").records[0]


def test_an_unreadable_file_is_named_and_the_rest_is_read(cli, tmp_path):
    (tmp_path / "news/体育/3.txt").write_bytes(bytes(range(256)))
    run = cli("convert", "news", "missing.csv")
    assert (run.status, len(run.records)) == (1, 3)
    assert "3.txt: this is binary" in run.err
    assert "missing.csv: no such file" in run.err


def test_a_bad_row_is_named(cli):
    run = cli("convert", "a.jsonl")
    assert (run.status, len(run.records)) == (1, 2)
    assert "a.jsonl, line 2: " in run.err


def test_nothing_read_is_status_2_and_keeps_the_earlier_output(cli, tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    run = cli("convert", "a.csv", "-o", "out.csv")
    assert (run.status, run.err.count("\n")) == (2, 1)
    assert (tmp_path / "out.csv").read_text() == "earlier"
    assert cli("convert", "a.csv", "missing.csv").status == 2
    assert cli("convert", "a.csv", "--column", "text=story").records == [
        {"id": "1", "text": "花展"}
    ]


@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", "a.jsonl", "-o", "a.jsonl"],
        ["convert", "a.jsonl", "-o", "news/../a.jsonl"],
        ["convert", ".", "-o", "a.jsonl"],
        ["keywords", "--text", "花展", "--words", "a.jsonl", "-o", "a.jsonl"],
    ],
)
def test_an_output_never_overwrites_an_input(cli, tmp_path, arguments):
    before = (tmp_path / "a.jsonl").read_bytes()
    run = cli(*arguments)
    assert (run.status, (tmp_path / "a.jsonl").read_bytes()) == (2, before)
    assert "also an input" in run.err


def test_text_on_the_command_line(cli):
    wanted = [{"id": "text", "title": "花展", "text": ""}]
    assert cli("convert", "--title", "花展").records == wanted


def test_a_pipe_is_utf8_whatever_the_console():
    environment = os.environ | {"PYTHONIOENCODING": "gbk"}
    run = subprocess.run(
        COMMAND, input="id,text\n1,花😀\n".encode(), capture_output=True, env=environment
    )
    assert run.stdout.decode() == '{"id":"1","text":"花😀"}\n'


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "many.jsonl").write_text('{"text":"a"}\n' * 50_000)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "many.jsonl"], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_json_lines_need_no_heavy_library():
    run = subprocess.run(
        [sys.executable, "-Ximporttime", *COMMAND[1:], "a.jsonl"], capture_output=True
    )
    loaded = {line.split()[-1] for line in run.stderr.decode().splitlines()}
    assert "orjson" in loaded
    assert not loaded & {"pyarrow", "trafilatura", "lxml", "rich", "xlsxwriter", "numpy"}


def test_a_terminal_shows_markup_and_escapes_as_text(capsys):
    print_table(
        [
            {
                "id": "[red]1",
                "text": "\x1b[2J花展:smile:",
                "keywords": [{"text": "花展", "score": 1.0}],
            }
        ]
    )
    assert capsys.readouterr().out.split()[-3:] == ["[red]1", "\\x1b[2J花展:smile:", "花展"]


@pytest.mark.parametrize(
    ("name", "remedy"),
    [
        ("https://news.example/1", "`yaodian collect`"),
        ("花展今天开幕，门票不变", "--text"),
        ("news of the week.csv", "check the path"),
    ],
)
def test_what_is_no_path_gets_its_own_remedy(cli, name, remedy):
    run = cli("convert", name)
    assert (run.status, remedy in run.err) == (2, True)


@pytest.mark.parametrize("kind", ["keywords", "classifier"])
def test_a_model_never_replaces_a_file_that_is_no_model(cli, tmp_path, kind):
    """As in `train classifier --model *.csv`, where the model's own name is forgotten."""
    run = cli("train", kind, "--model", "a.csv", "a.jsonl")
    assert (run.status, (tmp_path / "a.csv").read_text("utf-8")) == (2, "id,story\n1,花展\n")
    assert f"a.csv exists and is not a {kind.removesuffix('s')} model" in run.err


def test_a_model_replaces_only_one_of_its_own_kind(cli, tmp_path):
    news, model = Path(__file__).parents[2] / "examples/news.jsonl", tmp_path / "desk.model"
    assert [cli("train", "classifier", news, "--model", model).status for _ in "12"] == [0, 0]
    trained = model.read_bytes()
    assert cli("train", "keywords", news, "--model", model).status == 2
    assert model.read_bytes() == trained
