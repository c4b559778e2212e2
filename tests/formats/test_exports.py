import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import OptionError, read
from yaodian.formats import to_record

POST = {
    "text": "花展开幕",
    "time": "2024-03-01T09:00:00+08:00",
    "reposts": 1,
    "comments": 2,
    "likes": 12_000,
}
SPIDER = {
    "content": "花展开幕 原图 ",
    "publish_time": "2024-03-01 09:00",
    "up_num": 12000,
    "retweet_num": 1,
    "comment_num": 2,
}
COUNTS = {"reposts_count": 1, "comments_count": 2, "attitudes_count": 12000}
EXPORTS = {
    "weiboSpider.csv": "微博id,微博正文,发布位置,发布时间,点赞数,转发数,评论数\n"
    "Ab1,花展开幕\xa0 [组图共9张]\xa0原图\xa0,无,2024-03-01 09:00,12000,1,2\n",
    "weiboSpider.json": json.dumps(
        {"user": {"nickname": "甲"}, "weibo": [{"id": "Ab1", **SPIDER}]}
    ),
    "weiboSpider.txt": "用户信息：\n用户昵称：甲\n用户id: 1\n\n原创微博内容：\n"
    "花展开幕\n微博位置：无\n"
    "发布时间：2024-03-01 09:00\n点赞数：12000\n转发数：1\n评论数：2\n发布工具：网页\n\n",
    "weibo-crawler.csv": "id,bid,正文,日期,点赞数,评论数,转发数,"
    "完整日期,@用户,源微博id,源微博正文\n"
    '51\t,P2,"花展开幕\n网页链接\n \n江城日报的微博视频",'
    "2024-03-01,12000,2,1,2024-03-01 09:00:00,乙\n",
    "weibo-crawler.json": json.dumps(
        {
            "id": 51,
            "bid": "P2",
            "text": '<a href="/x">花展</a>开幕<br />',
            "created_at": "2024-03-01T09:00:00",
            **COUNTS,
        }
    ),
    "weibo-search.csv": "id,bid,用户昵称,微博正文,转发数,评论数,点赞数,发布时间,retweet_id\n"
    "51,P2,甲,花展开幕L江城日报的微博视频O网页链接,1,2,1.2万,2024-03-01 09:00,\n",
    "WeiboSpider.jsonl": json.dumps(
        {
            "_id": "51",
            "mblogid": "P2",
            "created_at": "2024-03-01 09:00:00",
            "source": "iPhone",
            "content": "花展开幕\u200b",
            "user": {"_id": "1", "nick_name": "甲"},
            **COUNTS,
        }
    ),
    "MediaCrawler.jsonl": json.dumps(
        {
            "note_id": "51",
            "content": "花展开幕",
            "create_time": 1709254800,
            "liked_count": "1.2万",
            "comments_count": "2",
            "shared_count": "1",
            "nickname": "甲",
        }
    ),
    "scrape.csv": ",WB_text,forward,comment,like,Time\n"
    "0,花展开幕 \u200b...展开全文,1.0,2.0,12000.0,3月1日 09:00\n",
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_export(load, name):
    (document,) = load(name, EXPORTS[name], now="2024-06-01")
    assert {field: to_record(document).get(field) for field in POST} == POST
    assert document.site is None
    assert document.author == ("甲" if "甲" in EXPORTS[name] or "7532" in EXPORTS[name] else None)


def test_a_missing_year_is_asked_for_only_when_times_are_needed(load):
    assert load("a.csv", EXPORTS["scrape.csv"])[0].time is None
    with pytest.raises(OptionError, match=r"a\.csv, line 2.*--now"):
        load("a.csv", EXPORTS["scrape.csv"], need_times=True)


def test_reposts(load):
    packed = (
        '微博id,微博正文\nAb1,"转发理由:注意安全\n原始用户: 甲\n转发内容: 台风今晚登陆  原图 "\n'
    )
    columns = "id,bid,正文,源微博id,源微博正文\n"
    columns += "2,b,注意安全,1\t,台风今晚登陆\n3,c,转发微博,1,台风今晚登陆\n"
    nested = {
        "id": 2,
        "bid": "b",
        "text": "注意安全",
        **COUNTS,
        "retweet": {"id": 1, "text": "台风今晚登陆"},
    }
    documents = load("a.csv", packed) + load("a.csv", columns) + load("a.json", json.dumps(nested))
    both = "注意安全\n台风今晚登陆"
    assert [(d.text, d.repost_of) for d in documents] == [
        (both, None),
        (both, "1"),
        ("台风今晚登陆", "1"),
        (both, "1"),
    ]


@pytest.mark.parametrize(
    "text", ["求原图", "请阅读全文", "快来看我的微博视频", "a < b > c", "It ends."]
)
def test_a_posts_own_words_are_no_tail(load, text):
    assert load("a.csv", f"微博id,微博正文\nAb1,{text}\n")[0].text == text


def test_a_linked_articles_title(load):
    (post,) = load("a.csv", "微博id,微博正文\nAb1,发布了头条文章：《重读《水经注》》 \n")
    assert post.link_titles == ("重读《水经注》",)


@given(st.lists(st.none() | st.tuples(st.sampled_from("ABC"), st.integers(1, 2))))
def test_a_post_counts_once_as_its_last_copy(load, tmp_path_factory, posts):
    header = "微博id,微博正文,发布时间,点赞数\r\n"
    lines = [f"{p[0]},花展,2024-03-0{p[1]},{n}\r\n" if p else header for n, p in enumerate(posts)]
    wanted = sorted({post: number for number, post in enumerate(posts) if post}.values())
    path = tmp_path_factory.getbasetemp() / "posts.csv"
    path.write_bytes(("\ufeff" + header + "".join(lines)).encode())
    assert [d.likes for d in read(path)] == wanted
    assert [d.likes for d in load("piped.csv", path.read_bytes())] == wanted


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16-le"])
def test_a_second_run_appends_its_header(load, encoding):
    run = "微博id,微博正文,发布时间\r\nAb1,花展开幕,2024-03-01 09:00\r\n"
    saved = f"\ufeff{run}{run}Ab2,花展闭幕,2024-03-05 17:00\r\n".encode(encoding)
    assert [d.id for d in load("a.csv", saved)] == ["Ab1", "Ab2"]


def test_other_tables_keep_rows_that_share_an_id(load):
    assert len(load("a.csv", "id,time,text\n" + "1,2024-03-01,花展\n" * 2)) == 2


@pytest.mark.parametrize("header", ["id,time,text", "微博id,发布时间,微博正文"])
def test_ids_that_excel_has_damaged(load, caplog, header):
    rows = "4.91E+15,2024-03-01,花展\n4.91E+15,2024-03-01,隧道\n"
    rows += "4910000000000123,2024-03-03,球队\n"
    assert [d.id for d in load("a.csv", f"{header}\n{rows}")] == [
        "4.91E+15",
        "4.91E+15",
        "4910000000000123",
    ]
    assert "damaged the long ids of 2 rows" in caplog.text
