import csv
import gzip
import io
import json
from datetime import datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import InputError, OptionError
from yaodian.formats import to_record

CLEAN = "id,发布时间,正文\np1,2024-03-01 09:00,灯会今晚开幕\n"
CLEAN += 'p2,2024-03-02 10:00,"大桥通车,\n过江更快"\n'
WANTED = [
    {"id": "p1", "text": "灯会今晚开幕", "time": "2024-03-01T09:00:00+08:00"},
    {"id": "p2", "text": "大桥通车,\n过江更快", "time": "2024-03-02T10:00:00+08:00"},
]
TEXTS = st.lists(st.text('花展aé😀 ,;\t"\n|\\', max_size=30).map("文{}字".format), min_size=1)


def records(documents):
    return list(map(to_record, documents))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "gb18030"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_encodings(load, encoding, pack):
    assert records(load("a.csv", pack(CLEAN.encode(encoding)))) == WANTED


def test_big5(load):
    (document,) = load("a.csv", "標題,內容\n燈會開幕,燈會今晚在公園開幕\n".encode("big5"))
    assert (document.title, document.text) == ("燈會開幕", "燈會今晚在公園開幕")


def test_utf8_after_a_long_ascii_start(load):
    assert load("a.csv", "id,text\n" + "1,plain\n" * 30_000 + "2,花展\n")[-1].text == "花展"


@pytest.mark.parametrize(
    "saved",
    [
        "三月新闻\n标题: 汇总,\n\n" + CLEAN,
        "sep=,\n" + CLEAN + ",,\n\n",
        CLEAN.replace("id,发布时间,正文", ' ID ,发布时间（北京）,"Content",'),
        CLEAN.replace(",2024", ", 2024").replace(',"', ', "').replace(",发", ", 发"),
        CLEAN.replace(",", ";").replace("通车;", "通车,"),
        CLEAN.replace(",", "\t").replace("通车\t", "通车,"),
        CLEAN.replace("p2", "\ufeffid,发布时间,正文\np2"),
        CLEAN + "合计,,2\n",
        CLEAN.replace("2024-03-01", "01/03/2024").replace("2024-03-02", "02/03/2024")
        + "p3,15/03/2024,",
    ],
)
def test_as_people_save_it(load, saved):
    assert records(d for d in load("a.csv", saved) if d.id != "p3") == WANTED


def test_no_text_column_lists_the_columns(load):
    with pytest.raises(InputError, match=r"'type', 'story'.*--column text=NAME") as refusal:
        load("a.csv", "type,story\narticle,花展\npost,灯会\n")
    assert refusal.value.columns == ("type", "story")
    with pytest.raises(InputError, match=r"no column '稿件'.*'正文'"):
        load("a.csv", CLEAN, columns={"text": "稿件"})
    with pytest.raises(OptionError, match="no field"):
        load("a.csv", CLEAN, columns={"body": "正文"})


def test_chosen_columns(load):
    seen = []
    options = {"columns": {"text": "STORY", "label": ""}, "on_columns": lambda *a: seen.append(a)}
    (document,) = load("a.csv", "text,story,label\n短,长文,x\n", **options)
    assert (document.id, document.text, document.label) == ("a.csv:2", "长文", None)
    assert document.extra == {"original_text": "短", "original_label": "x"}
    assert [(name, c.fields, c.others) for name, c in seen] == [
        ("a.csv", {"text": "story"}, ("text", "label"))
    ]


def test_prefixed_names_and_ids_that_went_through_pandas(load):
    (document,) = load("a.csv", "新闻ID,文章內容,news_category\n-,-,-\n12.0,花展,生活\n")
    assert (document.id, document.text, document.label) == ("12", "花展", "生活")


def test_a_table_without_a_header(load):
    documents = load("a.txt", "体育\t球队夺冠\n科技\t芯片量产\n", columns={"label": 1, "text": 2})
    assert [(d.label, d.text) for d in documents] == [("体育", "球队夺冠"), ("科技", "芯片量产")]


def test_an_unread_body_column_is_pointed_out(load, caplog):
    load("a.csv", "标题,稿子\n花展," + "很长" * 200)
    assert "--column text=稿子" in caplog.text


def test_day_and_hour_in_two_columns(load):
    (document,) = load("a.csv", "日期,时间,内容\n2024-03-01,09:30,花展\n")
    assert document.time.isoformat() == "2024-03-01T09:30:00+08:00"


def test_bad_times_matter_only_when_times_do(load, load_leniently):
    table = "time,text\nsoon,a\nNULL,b\n2024-03-01,c\n"
    assert [d.extra for d in load("a.csv", table)] == [{"time_text": "soon"}, {}, {}]
    documents, errors = load_leniently("a.csv", table, need_times=True)
    assert [d.text for d in documents] == ["b", "c"]
    assert errors == ["a.csv, line 2: 'soon' is not a time; write it like 2024-05-01 09:30"]


def test_since_and_until(load):
    assert [d.id for d in load("a.csv", CLEAN, until="2024-03-01")] == ["p1"]
    assert [d.id for d in load("a.csv", CLEAN, since="2024-03-01 09:01")] == ["p2"]


def test_stray_quotes_and_separators_cost_one_row(load_leniently):
    table = (
        'id,text\n1,"Yes" he said\n2,"never closed\n3,fine\n4,one, two\n5,"last"\n6,"open\n7,end\n'
    )
    documents, errors = load_leniently("a.csv", table)
    assert [d.text for d in documents] == ['"Yes" he said', "fine", "last", "end"]
    assert [error.split(":")[0] for error in errors] == [f"a.csv, line {n}" for n in (3, 5, 7)]


def test_one_column_keeps_its_commas_and_long_cells(load):
    long = "长" * 200_000
    assert [d.text for d in load("a.csv", f"text\none, two\n{long}\n")] == ["one, two", long]


@given(TEXTS, st.sampled_from(",;\t|"), st.sampled_from(["\n", "\r\n"]))
def test_any_csv_is_read_back(load, texts, separator, ending):
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=ending)
    writer.writerows([("id", "text"), *enumerate(texts)])
    assert [d.text for d in load("a.csv", file.getvalue())] == texts


ROWS = [{"id": 1, "text": "花展"}, {"id": 2, "text": "灯会"}]
REPLIES = [{"message": "ok", "data": page} for page in (ROWS[:1], ROWS[1:], [])]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "stdin"])
@pytest.mark.parametrize(
    "saved",
    [
        json.dumps(ROWS),
        "\ufeff" + "\r\n\r\n".join(map(json.dumps, ROWS)),
        "\n".join(json.dumps(row, indent=2) for row in ROWS),
        json.dumps({"message": "ok", "data": {"total": 2, "list": ROWS}}, indent=1),
        json.dumps({"id": {"0": 1, "1": 2}, "text": {"0": "花展", "1": "灯会"}}, indent=1),
        json.dumps({"id": [1, 2], "text": ["花展", "灯会"]}, indent=1),
        json.dumps({"columns": ["id", "text"], "data": [[1, "花展"], [2, "灯会"]]}, indent=1),
        json.dumps({"三月": ROWS[:1], "四月": ROWS[1:], "about": {"text": "汇总"}}, indent=1),
        json.dumps(REPLIES),
        "\n".join(map(json.dumps, REPLIES)),
        json.dumps({"1": {"text": "花展"}, "2": {"text": "灯会"}}, indent=1),
    ],
)
def test_shapes_of_json(load, name, saved):
    assert records(load(name, saved)) == [{"id": "1", "text": "花展"}, {"id": "2", "text": "灯会"}]


def test_an_article_is_not_taken_for_a_wrapper(load):
    article = {"content": "花展", "replies": [{"text": "好看"}]}
    assert [d.text for d in load("a.json", json.dumps(article))] == ["花展"]
    nested = load("a.jsonl", '{"story": {"words": "花展"}}', columns={"text": "story.words"})
    assert nested[0].text == "花展"


def test_a_post_with_comments_is_no_reply_of_an_api(load):
    post = json.dumps({"id": 1, "message": "花展", "replies": [{"text": "好看"}]})
    assert [d.text for d in load("a.jsonl", f"{post}\n{post}")] == ["花展", "花展"]


def test_a_list_of_other_records_is_named_when_it_is_left_out(load, caplog):
    saved = json.dumps({"data": ROWS, "channels": [{"description": "本地"}]}, indent=1)
    assert [d.text for d in load("a.json", saved)] == ["花展", "灯会"]
    assert "1 JSON records with 'description' are left out" in caplog.text


def test_an_export_of_mongodb(load):
    row = {"_id": {"$oid": "65a1"}, "text": "花展", "time": {"$date": "2024-03-01T01:00:00Z"}}
    assert records(load("a.jsonl", json.dumps(row))) == [
        {"id": "65a1", "text": "花展", "time": "2024-03-01T01:00:00+00:00"}
    ]


def test_an_empty_text_is_taken_from_the_next_column_that_fits(load):
    table = "标题,正文,摘要,message\n甲,花展,短,ok\n乙,,灯会,ok\n丙,,,deleted\n"
    assert [d.text for d in load("a.csv", table)] == ["花展", "灯会", ""]
    assert [d.text for d in load("a.csv", table, columns={"text": "正文"})] == ["花展", "", ""]


def test_a_body_that_is_passed_over_for_a_summary_is_named(load, caplog):
    assert load("a.csv", f"摘要,稿件\n花展,{'郁金香' * 100}\n")[0].text == "花展"
    assert "'摘要' is read as the text; if '稿件' holds the text" in caplog.text


def test_a_table_without_a_header_gets_advice_that_works(load, caplog):
    table = "生活\t市植物园的花展今天上午开幕\n" * 3
    with pytest.raises(InputError, match="no header give --column text=2"):
        load("a.tsv", table)
    assert len(load("a.txt", table)) == 1
    assert "give --column label=1 --column text=2" in caplog.text
    documents = load("a.txt", table, columns={"label": 1, "text": 2})
    assert [(d.label, d.text) for d in documents] == [("生活", "市植物园的花展今天上午开幕")] * 3


def test_odd_json_values_lose_no_row(load):
    huge = 10**30 + 1
    lines = ['{"text":2046}', '{"text":null}', r'{"text":"a\ud83d"}', '{"text":NaN}']
    documents = load("a.jsonl", "\n".join([*lines, f'{{"id":{huge},"text":"b","n":[{huge}]}}']))
    assert [d.text for d in documents] == ["2046", "", "a\ud83d", "", "b"]
    assert (documents[-1].id, documents[-1].extra) == (str(huge), {"n": [huge]})


def test_a_bad_line_raises_or_is_handed_over(load, load_leniently):
    lines = '{"text":"a"}\n{"text":\n5\n{"text":{"x":1}}\n{"text":"b"}\n'
    with pytest.raises(InputError, match=r"^a\.jsonl, line 2: not valid JSON"):
        load("a.jsonl", lines)
    documents, errors = load_leniently("a.jsonl", lines)
    assert ([d.id for d in documents], len(errors)) == (["a.jsonl:1", "a.jsonl:5"], 3)


@given(st.lists(st.text(st.characters(), max_size=20), min_size=1), st.integers(), st.booleans())
def test_any_json_is_read_back(load, texts, number, by_line):
    rows = [{"id": number, "text": text} for text in texts]
    saved = "\n".join(map(json.dumps, rows)) if by_line else json.dumps(rows)
    wanted = [(str(number), json.loads(json.dumps(text))) for text in texts]
    assert [(d.id, d.text) for d in load("a.json", saved)] == wanted


def test_a_sheet_with_a_title_and_merged_labels(load, workbook):
    rows = [
        ["三月汇总"],
        [],
        ["编号", "类别", "正文", "日期"],
        [1, "", "球队夺冠", datetime(2024, 3, 1, 9)],
        [2, "", 2046],
    ]
    data = workbook({"新闻": rows}, lambda book: book.worksheets()[0].merge_range("B4:B5", "体育"))
    assert records(load("a.xlsx", data)) == [
        {"id": "1", "text": "球队夺冠", "label": "体育", "time": "2024-03-01T09:00:00+08:00"},
        {"id": "2", "text": "2046", "label": "体育"},
    ]


def test_every_sheet_with_a_text_is_read_unless_one_is_named(load, workbook, caplog):
    sheets = {
        "说明": [["内部资料"]],
        "三月": [["正文"], ["花展"]],
        "四月": [["正文"], ["灯会"]],
        "旧": [["正文"], ["删"]],
    }
    data = workbook(sheets, lambda book: book.worksheets()[3].hide())
    assert [d.id for d in load("a.xlsx", data)] == ["a.xlsx:三月:2", "a.xlsx:四月:2"]
    assert "说明" in caplog.text
    assert load("a.xlsx", data, sheet="四月") == load("a.xlsx", data, sheet=3)
    with pytest.raises(InputError, match="'说明', '三月'"):
        load("a.xlsx", data, sheet="五月")


@given(TEXTS)
def test_any_sheet_is_read_back(load, workbook, texts):
    data = workbook({"a": [["text"], *([text] for text in texts)]})
    assert [d.text for d in load("a.xlsx", data)] == texts


@given(TEXTS, st.integers(0, 2**63 - 1))
def test_any_parquet_is_read_back(load, texts, number):
    file = io.BytesIO()
    pq.write_table(pa.table({"id": [number] * len(texts), "正文": texts}), file)
    assert [(d.id, d.text) for d in load("a.parquet", file.getvalue())] == [
        (str(number), text) for text in texts
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16-le"])
@pytest.mark.parametrize(
    ("kind", "header", "row"),
    [("csv", "id,text\n", '1,"{}"\n'), ("jsonl", "", '{{"text":"{}"}}\n'), ("lines", "", "{}\n")],
)
def test_a_bad_byte_costs_only_its_row(load_leniently, kind, header, row, encoding):
    text = "花展今天在植物园开幕，门票价格不变。" * 50
    good = row.format(text).encode(encoding)
    bad = good.replace("门".encode(encoding), b"\x00\xdc" if "16" in encoding else b"\xff", 1)
    data = ("\ufeff" * ("16" in encoding) + header).encode(encoding) + good * 150 + bad + good * 2
    documents, [error] = load_leniently("a", data, format=kind)
    assert [document.text for document in documents] == [text] * 152
    assert error.startswith(f"a, line {151 + bool(header)}: some bytes are not valid")


def test_an_html_table_named_xls(load):
    markup = """<meta charset=gbk><style>td {color: red}</style><table><tr><td><table>
        <tr><td colspan=3>三月舆情导出</td></tr>
        <tr><th>栏目<th>编号<th>正文
        <tr><td rowspan=2>本地<td>4910000000000123<td><p>花展开幕</p>门票&lt;10元&nbsp;
        <tr><td>007<td><a href="/a">隧道</a>通车
        <tr><td colspan=2></td><td>球队夺冠</td></tr></table></td></tr></table>"""
    assert [(d.label, d.id, d.text) for d in load("a.xls", markup.encode("gbk"))] == [
        ("本地", "4910000000000123", "花展开幕\n门票<10元"),
        ("本地", "007", "隧道通车"),
        (None, "a.xls:5", "球队夺冠"),
    ]


def test_elasticsearch_replies_and_dumps(load):
    hits = [
        {"_index": "news", "_id": "a", "_source": {"content": "花展", "source": "日报"}},
        {"_index": "news", "_id": "b", "_source": {"id": 7, "content": "隧道"}},
    ]
    pages = [{"took": 3, "hits": {"total": 2, "hits": part}} for part in (hits[:1], hits[1:], [])]
    for values in [{"hits": {"hits": hits}}], [pages], pages, [hits], hits:
        found = load("a.json", "\n".join(map(json.dumps, values)))
        assert [(d.id, d.text, d.site) for d in found] == [
            ("a", "花展", "日报"),
            ("7", "隧道", None),
        ]
