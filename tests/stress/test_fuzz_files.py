"""Any bytes give documents or an error of ours, and what we write can be read."""

import gzip
import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import Document, ModelError, YaodianError, read
from yaodian.document import BEIJING
from yaodian.formats import json_line, to_record, write_records
from yaodian.formats.times import parse_span
from yaodian.modelfile import pack_model, unpack_model

NAMES = (
    "id title text keywords label time author url link_titles repost_of likes 微博正文 发布时间 "
    "点赞数 转发数 微博id 是否为原创微博 源微博正文 话题 user retweet weibo created_at data extra"
).split()
TIME_PIECES = [
    *"2024 24 0 1 02 13 31 60 9999 99999999999999999999 年 月 日 时 点 分 秒 - / . : T Z "
    "+08:00 +99 GMT May Wed am pm 下午 昨天 刚刚 分钟前 天前 ago days ٣ ² 二〇 十 1e9 nan".split(),
    " ",
]
TAGS = [
    *"<html> <body> <h1> </h1> <title> </title> <p> </p> <div> </div> <article> <table> <td> <a> "
    "<br> <!-- --> <script> </script> <svg> <time> &#0; &#xD800; <?xml?> <![CDATA[ 2024-13-45 "
    "2024年5月1日 芯片今天量产，工厂已经开工。".split(),
    '<meta charset="utf-16">',
    '<meta charset="hex">',
    '<meta property="og:url" content="http://[">',
    '<link rel="canonical" href="http://a.example:x/2024/99/99">',
    '<meta name="pubdate" content="0001-01-01">',
    '<script type="application/ld+json">{"datePublished":"9999-12-31T23:59:59-23:00"}',
]
times = st.lists(st.sampled_from(TIME_PIECES), max_size=9).map("".join)


def documents_in(name, content, **options):
    stream = io.BytesIO(content)
    stream.name = name
    with suppress(YaodianError):
        documents = list(read(stream, on_error=lambda error: None, **options))
        for document in documents:
            record = json.loads(json_line(to_record(document)))
            assert record.get("text", "") == json.loads(json.dumps(document.text))
            assert document.time is None or document.time.tzinfo
        return documents


def values(odd):
    leaves = st.none() | st.booleans() | st.integers() | st.floats() | odd.phrase | times
    return st.recursive(
        leaves,
        lambda inner: (
            st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=3)
        ),
        max_leaves=4,
    )


@st.composite
def damaged(draw, content):
    content = bytearray(content)
    for at in draw(st.lists(st.integers(0, max(0, len(content) - 1)), max_size=3)):
        content[at : at + 1] = draw(st.binary(max_size=2) | st.binary(min_size=1, max_size=1))
    return bytes(content[: draw(st.none() | st.none() | st.integers(0, len(content)))])


@given(spelling=times)
def test_a_time_is_read_with_a_zone_or_refused(spelling):
    with suppress(YaodianError):
        first, last = parse_span(spelling, BEIJING)
        assert first.utcoffset() is not None and first <= last


@given(data=st.data(), name=st.sampled_from(["a.json", "a.jsonl", "a"]))
def test_json_of_any_shape(odd, data, name):
    row = st.dictionaries(st.sampled_from(NAMES) | odd.phrase, values(odd), max_size=5)
    rows = [{"text": "芯片"} | own for own in data.draw(st.lists(row, max_size=3))]
    text = json.dumps(rows) if name == "a.json" else "\n".join(map(json.dumps, rows))
    documents_in(name, text.encode())
    documents_in(name, data.draw(damaged(text.encode())))


@given(
    data=st.data(),
    name=st.sampled_from(["a.csv", "a.tsv", "a.txt", "a.md", "a.xls", "a"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "gb18030", "utf-16", "big5"]),
    separator=st.sampled_from(",\t;"),
)
def test_tables_of_any_shape(odd, data, name, encoding, separator):
    header = data.draw(st.lists(st.sampled_from(NAMES), max_size=5))
    rows = data.draw(st.lists(st.lists(odd.phrase | times, max_size=7), max_size=4))
    text = "\n".join(map(separator.join, [["微博正文", *header], *rows]))
    content = text.encode(encoding, "replace")
    documents_in(name, content, now="2024-05-01")
    documents_in(name, data.draw(damaged(content)))
    documents_in(f"{name}.gz", data.draw(damaged(gzip.compress(content, mtime=0))))


@given(data=st.data())
def test_pages_of_any_shape(odd, data):
    pieces = data.draw(st.lists(st.sampled_from(TAGS) | st.sampled_from(TAGS) | odd.phrase))
    documents_in("a.html", "".join(pieces).encode(errors="replace"))


@pytest.fixture(scope="module", params=["xlsx", "parquet"])
def whole_file(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / f"a.{request.param}"
    write_records(path, [Document(id="1", text="芯片量产", time="2024-05-01", likes=3)] * 3)
    return path.name, path.read_bytes()


@given(data=st.data())
def test_damaged_binary_files(whole_file, data):
    name, content = whole_file
    documents_in(name, data.draw(damaged(content)))


@pytest.mark.parametrize("whole_file", ["parquet"], indirect=True)
def test_no_wrong_byte_in_a_parquet_index_aborts_the_process(whole_file):
    name, content = whole_file
    assert len(documents_in(name, content)) == 3
    index_start = len(content) - 8 - int.from_bytes(content[-8:-4], "little")
    for at in range(index_start, min(index_start + 400, len(content))):
        documents_in(name, content[:at] + bytes([content[at] ^ 2]) + content[at + 1 :])


@pytest.mark.parametrize("whole_file", ["xlsx"], indirect=True)
@given(data=st.data(), part=st.sampled_from(["sheet1", "workbook", "styles"]))
def test_damaged_parts_in_a_sound_archive(whole_file, data, part):
    name, content = whole_file
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w") as new:
        for member in old.namelist():
            xml = old.read(member)
            new.writestr(member, data.draw(damaged(xml)) if f"/{part}.xml" in member else xml)
    documents_in(name, changed.getvalue())


@given(data=st.data(), suffix=st.sampled_from(["jsonl", "csv", "tsv", "xlsx", "parquet"]))
def test_no_row_is_lost_between_writing_and_reading(odd, tmp_path_factory, data, suffix):
    extra = st.dictionaries(st.sampled_from(["甲", "乙", "丙"]), values(odd), max_size=2)
    rows = data.draw(st.lists(st.tuples(odd.text, extra), min_size=1, max_size=3))
    path = tmp_path_factory.getbasetemp() / f"written.{suffix}"
    write_records(path, [{"id": f"n{n}", "text": f"字{t}", **e} for n, (t, e) in enumerate(rows)])
    assert [document.id for document in read(path)] == [f"n{n}" for n in range(len(rows))]


@given(data=st.data())
def test_a_damaged_model_is_refused_or_unchanged(data):
    whole = pack_model("test", 1, {"weights": np.arange(4.0)}, {"size": 4})
    with suppress(ModelError):
        model = unpack_model(data.draw(damaged(whole)), "test", 1)
        assert (model.arrays["weights"].tolist(), model.settings) == ([0, 1, 2, 3], {"size": 4})
