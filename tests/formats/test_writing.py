import csv
from datetime import datetime

import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from yaodian import Document, OptionError, read
from yaodian.formats import readable_cells, write_records, write_results

KINDS = ["jsonl", "jsonl.gz", "json", "csv", "csv.gz", "tsv", "xlsx", "parquet"]
KEYWORDS = [{"text": word, "score": 0.5, "spans": [["text", 0, 2]]} for word in ("花展", "门票")]
TEXT = st.text("花a1😀 ,;=+-@'\"\n\r\t\x1b<r>/_x", max_size=12)
DOCUMENTS = st.builds(
    Document,
    id=st.integers(0, 10**22).map(str) | st.just("007"),
    title=TEXT,
    text=TEXT | st.sampled_from(["<r>a</r>", "_x000D_", "12345678901234", "{=1}"]),
    keywords=st.sampled_from(
        [(), ("花展",), ("heat pump", "C++"), ("Smith, John", "OPPO 手机"), ("华为 Mate",)]
    ),
    time=st.none() | st.datetimes(datetime(1990, 1, 1), datetime(2050, 1, 1)),
    likes=st.none() | st.integers(0, 10**12),
)


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheet_rows(path):
    book = CalamineWorkbook.from_path(path)
    return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=40)
@given(st.lists(DOCUMENTS, max_size=4))
def test_what_is_written_is_read_back(tmp_path_factory, kind, documents):
    path = tmp_path_factory.getbasetemp() / f"again.{kind}"
    write_records(path, documents)
    assert list(read(path)) == documents


@pytest.mark.parametrize("kind", KINDS)
def test_long_texts_and_lone_surrogates_lose_no_row(tmp_path, kind):
    long = "花😀" * 30_000
    write_records(
        tmp_path / f"a.{kind}", [{"text": long, "n": 10**30}, {"text": "a\ud83d", "n": 1}]
    )
    first, second = read(tmp_path / f"a.{kind}")
    assert (first.text == long, str(first.extra["n"]), second.text[0]) == (True, str(10**30), "a")


def test_csv_for_excel(tmp_path):
    write_records(tmp_path / "a.csv", [{"id": "4910000000000123", "text": "=1+1", "score": -0.5}])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert csv_rows(tmp_path / "a.csv")[1] == ["4910000000000123\t", "'=1+1", "-0.5"]


def test_a_sheet_keeps_the_users_columns_beside_the_results(tmp_path, load, workbook):
    day = datetime(2024, 3, 1, 9)
    rows = [["编号", "正文", "日期", "keywords"], ["4910000000000123", "=花展门票", day, "旧词"]]
    (document,) = load("in.xlsx", workbook({"a": rows}))
    write_results(tmp_path / "a.xlsx", [(document, {"id": document.id, "keywords": KEYWORDS})])
    assert sheet_rows(tmp_path / "a.xlsx") == [
        [*rows[0], "yaodian_keywords"],
        [*rows[1], "花展; 门票"],
    ]


def test_columns_that_come_late_are_kept(tmp_path, load):
    documents = load("a.jsonl", '{"text":"a"}\n{"text":"b","desk":"city"}')
    write_results(tmp_path / "a.csv", [(d, {"id": d.id, "tech": None}) for d in documents])
    assert csv_rows(tmp_path / "a.csv") == [
        ["text", "desk", "id", "tech"],
        ["a", "", "a.jsonl:1", ""],
        ["b", "city", "a.jsonl:2", ""],
    ]


@pytest.mark.parametrize("column", ["label", "类别"])
def test_an_edited_result_is_the_label_to_train_on(tmp_path, load, column):
    (document,) = load("in.csv", f"正文,{column}\n花展,旧\n")
    path = tmp_path / "topics.csv"
    write_results(path, [(document, {"id": document.id, "label": "话题一"})])
    edited = path.read_text("utf-8-sig").replace("话题一", "园艺").encode("gbk")
    assert [(d.text, d.label) for d in load("topics.csv", edited)] == [("花展", "园艺")]


def test_parquet_keeps_results_whole(tmp_path):
    write_records(
        tmp_path / "a.parquet", [{"keywords": [], "n": 1}, {"keywords": KEYWORDS, "n": "x"}]
    )
    first, second = pq.read_table(tmp_path / "a.parquet").to_pylist()
    assert first == {"keywords": [], "n": "1"}
    assert second["keywords"][0]["spans"] == [{"field": "text", "start": 0, "end": 2}]


def test_cells_hold_no_json():
    record = {
        "alternatives": [{"label": "体育", "score": 0.12345}],
        "lead": {"id": "p1"},
        "ids": ["a", "b"],
    }
    assert readable_cells(record) == {
        "alternatives": "体育 (0.123)",
        "lead": "id: p1",
        "ids": "a; b",
    }


@pytest.mark.parametrize("kind", KINDS)
def test_a_failed_run_leaves_the_earlier_output(tmp_path, kind):
    def failing():
        yield {"id": "1"}
        raise KeyboardInterrupt

    path = tmp_path / f"a.{kind}"
    path.write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt):
        write_records(path, failing())
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"earlier"]


def test_an_unknown_extension(tmp_path):
    with pytest.raises(OptionError, match=r"\.xlsx"):
        write_records(tmp_path / "a.xls", [])


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
@pytest.mark.parametrize("own", [{}, {"label": "旧", "score": "5"}])
def test_a_rerun_replaces_its_columns_and_keeps_other_answers(tmp_path, caplog, kind, own):
    path = tmp_path / f"a.{kind}"
    write_records(path, [{"text": "花展", **own}])
    for label in "园艺", "社会", "社会", "旅游":
        result = {"label": label, "score": 0.5, "alternatives": []}
        write_results(path, [(d, {"id": d.id, **result}) for d in read(path)])
    (document,) = read(path)
    results = ["yaodian_label", "yaodian_score"] if own else ["label", "score"]
    assert list(document.row) == ["text", *own, "id", *results, "alternatives", "previous_label"]
    assert (document.label, document.row["previous_label"]) == ("旅游", "社会 | 园艺")
    assert caplog.text.count("1 rows had other answers") == 2


def test_a_rerun_leaves_another_jobs_columns(tmp_path, load):
    header = "id,text,keywords,tech,score,label,yaodian_score,alternatives,yaodian_keywords"
    (document,) = load("a.csv", f"{header}\n1,花展,旧词,FALSE,0.1,社会,0.9,,花展; 门票")
    write_results(tmp_path / "a.csv", [(document, {"tech": False, "score": 0.2})])
    write_results(tmp_path / "a.csv", [(*read(tmp_path / "a.csv"), {"keywords": KEYWORDS[:1]})])
    (document,) = read(tmp_path / "a.csv")
    assert ",".join(document.row.values()) == "1,花展,旧词,社会,0.9,,False,0.2,花展,花展; 门票"
    assert document.keywords == ("花展",)


def test_scoring_results_against_themselves_gets_a_warning(tmp_path, cli):
    (tmp_path / "a.csv").write_text("正文,类别,label\n球队夺冠,娱乐,体育\n", "utf-8")
    assert "give --column label=类别" in cli("evaluate", "classify", tmp_path / "a.csv").err


def test_whole_records_keep_fields_named_like_a_result(tmp_path, cli):
    row = '{"text":"国产芯片量产，用于手机","score":5,"original_score":4}'
    (tmp_path / "a.jsonl").write_text(row, "utf-8")
    [record] = cli("tech", tmp_path / "a.jsonl", "--only").records
    assert (record["original_score"], record["original_original_score"]) == (4, 5)


def test_training_that_would_overwrite_its_input_saves_no_model(tmp_path, cli):
    path = tmp_path / "a.csv"
    path.write_text("text,label\n花展,园艺\n夺冠,体育\n", "utf-8")
    run = cli("train", "classifier", path, "--model", tmp_path / "a.model", "-o", path)
    assert (run.status, list(tmp_path.iterdir())) == (2, [path])


def test_help_shows_no_value_after_a_switch(cli):
    shown = cli("tech", "--help").out
    assert "--only" in shown and "<bool>" not in shown


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet"])
def test_inputs_that_name_their_columns_differently_are_read_back(tmp_path, kind):
    chinese, english, joined = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / f"c.{kind}"
    chinese.write_text("编号,标题,正文,类别,点赞数\n007,花展,今天开幕,文化,3\n", "utf-8")
    english.write_text("id,title,text,label,likes\nb1,Derby,A draw,sport,5\n", "utf-8")
    write_results(joined, ((document, {"length": 1}) for document in read(chinese, english)))
    assert [(d.id, d.title, d.text, d.label, d.likes) for d in read(joined)] == [
        ("007", "花展", "今天开幕", "文化", 3),
        ("b1", "Derby", "A draw", "sport", 5),
    ]


def test_one_row_without_an_id_costs_the_others_nothing(tmp_path):
    given, written = tmp_path / "a.csv", tmp_path / "b.csv"
    given.write_text("编号,正文\nA7,花展开幕\n,门票售罄\n", "utf-8")
    write_results(written, ((document, {"id": document.id}) for document in read(given)))
    assert [document.id for document in read(written)] == ["A7", "a.csv:3"]


def test_a_carried_column_does_not_become_a_label(tmp_path):
    path = tmp_path / "a.csv"
    corrected = Document(text="花展开幕", label="文化", extra={"category": "文化"})
    guessed = Document(text="门票售罄", extra={"category": "旅游"})
    write_results(path, [(corrected, {"length": 4}), (guessed, {"length": 4})])
    assert [document.label for document in read(path)] == ["文化", None]


def test_a_second_round_keeps_the_first_original_label(tmp_path, cli):
    header = "text,label,original_label,yaodian_label,likes,original_likes"
    (tmp_path / "a.csv").write_text(f"{header}\n花展,二审,初审,终审,很多,不少\n", "utf-8")
    assert cli("convert", tmp_path / "a.csv").records == [
        {
            "id": "a.csv:2",
            "text": "花展",
            "label": "终审",
            "original_label": "初审",
            "original_original_label": "二审",
            "original_likes": "不少",
            "original_original_likes": "很多",
        }
    ]


def test_a_rerun_leaves_no_earlier_code_beside_a_new_label(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,text\n1,……\n2,硅片降价\n", "utf-8")

    def run(label, **details):
        blank = {"label": None, "score": 0, "alternatives": []}
        explained = {"evidence": []} if "evidence" in details else {}
        results = [blank | explained, blank | {"label": label, "score": 1} | details]
        write_results(path, zip(list(read(path)), results, strict=True))
        header, _, row = csv_rows(path)
        return dict(zip(header[5:], row[5:], strict=True))

    assert run("光伏", code="E1", evidence=["硅片"]) == {"evidence": "硅片", "code": "E1"}
    assert run("光伏", code="E2", evidence=["降价"]) == {"evidence": "降价", "code": "E2"}
    assert run("财经") == {
        "previous_label": "光伏",
        "previous_evidence": "降价",
        "previous_code": "E2",
    }
