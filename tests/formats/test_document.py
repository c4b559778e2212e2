import pickle
from dataclasses import FrozenInstanceError, replace
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from yaodian import Document, InputError, LimitError, read
from yaodian.formats import as_documents, to_record


def test_missing_values_and_lists_are_coerced():
    made = Document(
        id=7, title=None, text=float("nan"), keywords=["a"], likes=np.int64(3), extra=None
    )
    assert made == Document(id="7", keywords=("a",), likes=3)
    assert type(made.likes) is int
    assert hash(made) == hash(replace(made))


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        ("2024-05-01 09:30", "2024-05-01T09:30:00+08:00"),
        ("2024-05-01T09:30Z", "2024-05-01T09:30:00+00:00"),
        (date(2024, 5, 1), "2024-05-01T00:00:00+08:00"),
        (datetime(2024, 5, 1, 9), "2024-05-01T09:00:00+08:00"),
        (pd.Timestamp("2024-05-01 09:00", tz=UTC), "2024-05-01T09:00:00+00:00"),
    ],
)
def test_a_time_always_has_a_zone(given, wanted):
    assert Document(time=given).time.isoformat() == wanted


@pytest.mark.parametrize(
    "wrong",
    [
        {"text": b"bytes"},
        {"title": 5},
        {"keywords": "a,b"},
        {"keywords": (1,)},
        {"time": "yesterday"},
        {"likes": "many"},
        {"likes": 1.5},
        {"label": ["a"]},
        {"extra": [1]},
    ],
)
def test_a_wrong_type_names_its_field(wrong):
    with pytest.raises(InputError, match=f"{next(iter(wrong))} must be"):
        Document(**wrong)


def test_the_size_limit_holds_for_made_and_for_read_documents():
    with pytest.raises(LimitError):
        Document(text="a" * 10_000_001)
    with pytest.raises(LimitError):
        list(as_documents([{"text": "a" * 10_000_001}]))


def test_a_read_document_is_an_ordinary_one(load):
    (document,) = load("a.csv", "id,text,likes\n1,花展,2\n")
    assert (
        document == Document(id="1", text="花展", likes=2) == pickle.loads(pickle.dumps(document))
    )
    with pytest.raises(FrozenInstanceError):
        document.text = ""


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames(frame):
    columns = {
        "正文": ["花展", None],
        "点赞数": [3, None],
        "发布时间": [datetime(2024, 3, 1, 9), None],
        "关键词": [["花", "展"], None],
    }
    first = {"keywords": ["花", "展"], "time": "2024-03-01T09:00:00+08:00", "likes": 3}
    wanted = [{"id": "1", "text": "花展", **first}, {"id": "2", "text": ""}]
    assert list(map(to_record, as_documents(frame(columns)))) == wanted


def test_strings_series_and_mappings():
    assert [d.text for d in as_documents("花展")] == ["花展"]
    assert [d.text for d in as_documents(pd.Series(["a", None]))] == ["a", ""]
    assert [d.id for d in as_documents(["a", {"id": "x"}, Document(id="y")])] == ["1", "x", "y"]
    indexed = pd.DataFrame({"id": [41], "story": ["a"]}).set_index("id")
    assert list(read(indexed, columns={"text": "story"})) == [Document(id="41", text="a")]


@pytest.mark.parametrize(
    ("items", "cause"),
    [([{"story": "a"}], "'story'"), (["a", 3], "item 2"), (b"a", "bytes"), (None, "NoneType")],
)
def test_what_is_no_document_is_refused(items, cause):
    with pytest.raises(InputError, match=cause):
        list(as_documents(items))


def test_a_files_name_is_not_taken_for_a_text(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("花展", "utf-8")
    with pytest.raises(InputError, match=r"yaodian\.read"):
        list(as_documents(str(path)))
    assert [d.text for d in as_documents([str(path)])] == [str(path)]


@pytest.mark.filterwarnings("ignore::ResourceWarning")
def test_a_file_opened_as_text_stays_open_until_it_is_read(tmp_path):
    (tmp_path / "a.txt").write_text("花展", "utf-8")
    documents = read((tmp_path / "a.txt").open(encoding="utf-8"))
    assert [d.text for d in documents] == ["花展"]
