import gzip
import io
import random
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import InputError, LimitError, OptionError

NOISE = random.Random(0).randbytes(5000)
OLD_WORKBOOK = Path(__file__).parent / "fixtures/news.xls"


def zipped(name, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", NOISE, "binary"),
        ("a.csv", b"\x89PNG\r\n\x1a\n" + NOISE, "binary"),
        ("a.pdf", b"%PDF-1.7\n", "PDF"),
        ("a.zip", zipped("a.txt", "a"), "unpack"),
        ("a.xlsx", zipped("xl/workbook.xml", "a"), "damaged"),
        ("a.xlsx", b"PK\x03\x04" + NOISE, "damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0" + NOISE, "old kind"),
        ("a.xls", b"<html><table></table></html>", "not a real"),
        ("a.parquet", b"PAR1" + NOISE, "damaged"),
        ("a.jsonl.gz", gzip.compress(NOISE.hex().encode())[:-20], "cut short"),
        ("a.html", b"<html><body><script>draw()</script></body></html>", "no article"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(load, name, data, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        load(name, data)


def test_archives_that_expand_without_bound(load):
    blank_lines = gzip.compress(b"\n" * 2**24) * 400
    for name in "a.jsonl.gz", "a.csv.gz", "a.txt.gz":
        with pytest.raises(LimitError):
            load(name, blank_lines)
    with pytest.raises(LimitError, match="expands"):
        load("a.docx", zipped("word/document.xml", b" " * 70 * 2**20))


def test_a_stray_cell_far_away(load, workbook):
    data = workbook({"a": [["text"]]}, lambda book: book.worksheets()[0].write("XFD1000000", 1))
    with pytest.raises(LimitError, match="stray cells"):
        load("a.xlsx", data)


def test_empty_cells_with_a_format_do_not_count(load, workbook):
    def shade(book):
        book.worksheets()[0].write_blank("XFD9000", None, book.add_format({"bg_color": "gray"}))

    assert load("a.xlsx", workbook({"a": [["text"], ["花展"]]}, shade))[0].text == "花展"


def test_a_table_in_the_far_corner_is_read(load, workbook):
    def fill(book):
        sheet = book.worksheets()[0]
        sheet.write_column("XFC1048574", ["text", "花展", "灯会"])
        sheet.write("XFD1048574", "label")
        sheet.merge_range("XFD1048575:XFD1048576", "生活")

    found = [(d.id, d.text, d.label) for d in load("a.xlsx", workbook({"a": []}, fill))]
    assert found == [("a.xlsx:1048575", "花展", "生活"), ("a.xlsx:1048576", "灯会", "生活")]


@pytest.mark.parametrize(("number", "style"), [(-4.9e15, "yyyy-mm-dd"), (4.9e15, "[h]:mm")])
def test_a_cell_that_the_workbook_reader_cannot_convert(load, workbook, number, style):
    def spoil(book):
        book.worksheets()[0].write("B2", number, book.add_format({"num_format": style}))

    with pytest.raises(InputError, match="damaged"):
        load("a.xlsx", workbook({"a": [["text", "time"], ["花展"]]}, spoil))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_nesting(load, name):
    def nested(depth):
        return '{"text":"a","deep":' + "[" * depth + "]" * depth + "}"

    assert load(name, nested(99))[0].text == "a"
    for depth in 100, 100_000:
        with pytest.raises(LimitError, match="100 levels"):
            load(name, nested(depth))


@pytest.mark.parametrize(
    "option", [{"encoding": "klingon"}, {"encoding": "zip"}, {"format": "pdf"}]
)
def test_wrong_options(load, option):
    with pytest.raises(OptionError):
        load("a.txt", "a", **option)


@pytest.fixture(scope="module")
def samples(workbook):
    parquet = io.BytesIO()
    pq.write_table(pa.table({"text": ["花展", "灯会"]}), parquet)
    table = '微博id,微博正文,发布时间\n1,"花展,开幕",2024-03-01\n2,灯会,2024-03-02\n'.encode()
    return {
        "a.csv": table,
        "a.csv.gz": gzip.compress(table, mtime=0),
        "a.jsonl": b'{"id":1,"text":"a","tags":["b"]}\n{"id":2,"text":"c"}\n',
        "a.json": b'{"user":{"nickname":"a"},"weibo":[{"id":1,"text":"a"}]}',
        "a.md": b"---\ntitle: a\n---\n# b\n[c](d)",
        "a.html": b"<html><title>a_b</title><body><h1>abc</h1>2024-03-01<p>d</p></body></html>",
        "a.docx": zipped("word/document.xml", "<d><p><t>a</t></p></d>"),
        "a.xlsx": workbook({"a": [["text"], ["花展"]]}),
        "a.parquet": parquet.getvalue(),
    }


@pytest.mark.parametrize(
    "kind", ["csv", "csv.gz", "jsonl", "json", "md", "html", "docx", "xlsx", "parquet"]
)
@given(st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3))
def test_any_damage_gives_documents_or_a_named_error(
    load_leniently, samples, kind, place, cut, patch
):
    data = samples[f"a.{kind}"]
    at = int(place * len(data))
    documents, errors = load_leniently(f"a.{kind}", data[:at] + patch + data[at + cut :])
    assert all(isinstance(document.text, str) and document.id for document in documents)
    assert all(error.startswith(f"a.{kind}") for error in errors)


@pytest.mark.parametrize("hidden", ['"芯片量产"', '["芯片量产"]', '{"zh": "芯片量产"}'])
@pytest.mark.parametrize("line", [1, 2])
def test_a_record_whose_text_has_an_unknown_key_is_named(cli, tmp_path, hidden, line):
    lines = ['{"id": "a", "text": "花展开幕"}']
    lines.insert(line - 1, f'{{"id": "b", "稿件": {hidden}}}')
    (tmp_path / "a.jsonl").write_text("\n".join(lines), "utf-8")
    run = cli("convert", tmp_path / "a.jsonl")
    assert (run.status, [record["id"] for record in run.records]) == (1, ["a"])
    assert f"line {line}: the record has no 'text', and '稿件' is not read as text" in run.err


def test_records_that_only_lack_a_text_are_kept(cli, tmp_path):
    lines = [
        '{"text": "花展开幕", "lang": "zh"}',
        '{"id": "bare"}',
        '{"lang": "zh", "pictures": ["https://example.org/1.jpg"], "views": "12"}',
        '{"text": "", "state": "deleted"}',
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(lines), "utf-8")
    run = cli("convert", tmp_path / "a.jsonl")
    assert (run.status, len(run.records), run.err) == (0, 4, "")


def test_a_body_under_an_unknown_key_beside_a_title_gets_one_warning(cli, tmp_path):
    odd = f'{{"title": "花展", "稿件": "{"郁金香" * 100}"}}\n'
    (tmp_path / "a.jsonl").write_text('{"text": "花展开幕"}\n' + odd * 2, "utf-8")
    run = cli("convert", tmp_path / "a.jsonl")
    assert (run.status, len(run.records)) == (0, 3)
    assert run.err.count("only the title of line 2 is read; if '稿件' holds") == 1
    assert run.err.count("\n") == 1


def test_an_old_workbook_is_read_and_each_damaged_record_is_survived(load, load_leniently):
    whole = OLD_WORKBOOK.read_bytes()
    last = load("a.xls", whole)[-1]
    assert (last.id, last.title, last.label, last.time.day) == ("3", "花展3", "生活", 3)
    outcomes = set()
    for at in (at for at in range(512, len(whole) - 1024) if whole[at]):
        _, errors = load_leniently("a.xls", whole[:at] + b"\xff" + whole[at + 1 :])
        outcomes.add(any("damaged" in error for error in errors))
    assert outcomes == {True, False}
