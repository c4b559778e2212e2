import csv
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import Document, OptionError, find_events, read
from yaodian.evaluation.events import evaluate_events

DIARY = list(read(Path(__file__).with_name("diary.csv")))
BOTH = pytest.mark.parametrize("method", ["auto", "paper"])


def post(id, text, hours=0, **fields):
    time = None if hours is None else datetime(2024, 4, 1, tzinfo=UTC) + timedelta(hours=hours)
    return Document(id=id, text=text, time=time, **fields)


def groups(posts, **options):
    return sorted(sorted(event.post_ids) for event in find_events(posts, **options))


def test_a_handful_of_posts():
    race, bread = find_events(
        [
            post("p1", "#江城马拉松# 起跑了，赛道很美", 0, likes=3),
            post("p2", "#江城马拉松# 跑完全程拿到奖牌", 4, likes=90, reposts=7),
            post("p3", "第一次烤面包，面团没发起来", 467),
        ]
    )
    assert (race.post_ids, race.title, race.engagement) == (("p1", "p2"), "江城马拉松", 100)
    assert (race.lead.id, race.lead_position, race.end.hour) == ("p2", 1, 4)
    assert any("马拉松" in phrase for phrase in race.keywords)
    assert bread.summary == "第一次烤面包，面团没发起来"


@BOTH
def test_no_post_one_post_and_identical_posts(method):
    assert find_events([], method=method) == []
    assert groups([post("a", "")], method=method) == [["a"]]
    assert groups([post(id, "大桥今天通车") for id in "abc"], method=method) == [["a", "b", "c"]]


def test_identical_posts_share_their_event():
    texts = ["大桥今天通车", "大桥今天通车", "大桥通车后过江只要十分钟", "新书签售会定在周末"]
    posts = list(map(post, "abcd", texts, [0, 0.1, 1, 179]))
    assert groups(posts) == [["a", "b", "c"], ["d"]]


def test_reposts_go_with_their_original_however_late():
    posts = [
        post("a", "The harbour bridge opens to traffic"),
        post("b", "哈哈", 5000, repost_of="a"),
        post("c", "RT @city: The harbour bridge opens to traffic", 9000),
        post("d", "台风今晚登陆", 5000),
        post("e", "哈哈", 5001, repost_of="d"),
    ]
    assert groups(posts) == [["a", "b", "c"], ["d", "e"]]


def test_bare_reposts_of_different_absent_posts_stay_apart():
    posts = [post(id, "转发微博", 1, repost_of=of) for id, of in ("ax", "by", "cx")]
    assert groups(posts) == [["a", "c"], ["b"]]


def test_a_slow_timeline_and_its_standing_hashtag():
    labelled = [replace(entry, event=entry.event or entry.id) for entry in DIARY]
    scores = evaluate_events(labelled)
    assert scores.precision > 0.95
    assert scores.recall > 0.9
    assert all(len(e.posts) == 1 for e in find_events(DIARY) if "每日一句" in e.lead.text)


def test_granularity_shifts_the_number_of_events():
    coarse, usual, fine = (len(find_events(DIARY, granularity=g)) for g in (0.3, 1, 3))
    assert coarse < usual < fine


def test_a_long_silence_ends_an_event():
    quakes = [
        post("a", "北崖县发生5.1级地震，震源深度十千米"),
        post("b", "北崖县发生4.2级地震，震源深度八千米", 900),
    ]
    others = [post(f"x{n}", f"w{n}z", 1 + n * 10) for n in range(80)]
    assert ["a"] in groups(quakes + others)


def test_an_undated_post_joins_by_its_words():
    posts = [post("a", "大桥今天通车"), post("b", "新书签售会", 9), post("c", "大桥通车了", None)]
    assert groups(posts) == [["a", "c"], ["b"]]


def test_by_keeps_accounts_apart_and_sort_ranks():
    posts = [post("a", "大桥今天通车", author="甲"), post("b", "大桥今天通车", 1, author="乙")]
    found = find_events([*posts, replace(posts[1], id="c")], by="author", sort="importance")
    assert [(e.event, e.group, e.positions) for e in found] == [(2, "乙", (1, 2)), (1, "甲", (0,))]


@pytest.mark.parametrize(
    "options", [{"method": "x"}, {"granularity": 0}, {"by": "x"}, {"sort": "x"}]
)
def test_bad_options(options):
    with pytest.raises(OptionError):
        find_events(["大桥今天通车"], **options)


PIECES = st.sampled_from(
    [*"大桥 通车 台风 #早安# #台风# 【 】 # ！ bridge storm 😀 http://t.cn/a".split(), " "]
)
ROWS = st.tuples(st.lists(PIECES, max_size=6).map("".join), st.none() | st.integers(0, 500))


@BOTH
@given(rows=st.lists(ROWS, max_size=12))
def test_every_post_is_in_one_event_whatever_the_order(method, rows):
    posts = [post(str(number), *row) for number, row in enumerate(rows)]
    found = find_events(posts, method=method)
    assert sorted(at for event in found for at in event.positions) == list(range(len(posts)))
    shuffled = find_events(random.Random(0).sample(posts, len(posts)), method=method)
    assert [event.to_record() for event in shuffled] == [event.to_record() for event in found]


def test_packed_reposts_do_not_join_by_their_labels(cli, tmp_path):
    path = tmp_path / "posts.csv"
    path.write_text(
        '微博id,微博正文,发布时间\nAb1,"转发理由:支持社区食堂\n原始用户: 示例账号甲\n'
        '转发内容: 社区食堂今天开业  原图 ",2024-06-01 10:00\nAb2,"转发理由:注意安全\n'
        '原始用户: 示例账号甲\n转发内容: 台风今晚登陆  原图 ",2024-06-01 11:00\n',
        "utf-8",
    )
    records = cli("events", path).records
    assert [record["post_ids"] for record in records] == [["Ab1"], ["Ab2"]]
    phrases = "".join(phrase for record in records for phrase in record["keywords"])
    assert not any(label in phrases for label in ("转发", "理由", "原始", "原图", "示例"))


def test_per_post_keeps_rows_and_names_a_bad_time(cli, tmp_path):
    path, result = tmp_path / "posts.csv", tmp_path / "result.csv"
    path.write_text(
        "id,time,text,note\n1,2024-05-09,新书签售会,x\n2,2024-05-02,大桥今天通车,y\n"
        "3,soon,大桥通车了,z\n",
        "utf-8",
    )
    messages = cli("events", path, "--per-post", "-o", result).err
    assert "soon" in messages
    assert "placed by their words: 3" in messages
    rows = csv.DictReader(result.read_text("utf-8-sig").splitlines())
    assert [(row["note"], row["event"]) for row in rows] == [("x", "2"), ("y", "1"), ("z", "1")]
    records = cli("events", path, "--per-post").records
    assert [(r["text"][:2], r["note"], r["event"]) for r in records] == [
        ("新书", "x", 2), ("大桥", "y", 1), ("大桥", "z", 1),
    ]  # fmt: skip
