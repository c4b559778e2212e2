"""Posts that share their wording but not their happening."""

import random
from datetime import UTC, datetime, timedelta

from yaodian import Document, find_events


def post(id, text, hours):
    time = datetime(2024, 4, 1, 1, tzinfo=UTC) + timedelta(hours=hours)
    return Document(id=id, text=text, time=time)


def chatter(count, hours):
    """Posts that are like nothing else, evenly spread."""
    draw = random.Random(0)
    words = ["".join(draw.choices("bcdfghjklmnpqrstvwxz", k=7)) for _ in range(4 * count)]
    return [post(f"x{n}", " ".join(words[n::count]), n * hours / count) for n in range(count)]


def groups(posts):
    found = (sorted(event.post_ids) for event in find_events(posts))
    return sorted(ids for ids in found if not ids[0].startswith("x"))


def test_a_daily_report_is_an_event_for_each_day():
    reports = [
        post(f"{day:02}", f"昨日全市地铁客运量{300 + day}万人次，各条线路运行平稳有序", 24 * day)
        for day in range(12)
    ]
    assert groups(reports + chatter(100, 288)) == [[report.id] for report in reports]


def test_the_same_words_within_a_day_are_one_event():
    updates = [
        post(f"{hour:02}", f"今日全市地铁客运量{300 + hour}万人次，各条线路运行平稳有序", hour)
        for hour in range(12)
    ]
    assert groups(updates + chatter(100, 288)) == [[update.id for update in updates]]


def test_greetings_are_not_joined_by_their_set_phrases():
    sayings = ["春风不赶路", "心里有热爱", "窗外有鸟鸣"]
    posts = [
        post(f"{week}", f"{saying}。今天多云，20到27℃，注意防晒。早安！", 168 * week)
        for week, saying in enumerate(sayings)
    ]
    assert groups(posts + chatter(10, 400)) == [["0"], ["1"], ["2"]]


def test_one_kind_of_happening_in_three_places_is_three_events():
    wordings = [
        "【{0}学校开学时间确定】{0}学校下周开学",
        "【{0}公布学校开学时间】{0}学生分批返校",
    ]
    posts = [
        post(f"{place}{number}", wording.format(place), 100 + 2 * at + number)
        for at, place in enumerate(["云南", "山东", "甘肃"])
        for number, wording in enumerate(wordings)
    ]
    expected = [["云南0", "云南1"], ["山东0", "山东1"], ["甘肃0", "甘肃1"]]
    assert groups(posts + chatter(100, 288)) == expected


def test_the_title_names_the_story_and_not_its_most_liked_episode():
    texts = [
        "#江城马拉松# 明早七点起跑，部分道路封闭",
        "#江城马拉松# 三万名选手起跑",
        "#江城马拉松# 男子冠军打破赛会纪录",
        "#江城马拉松# 志愿者清理赛道",
    ]
    posts = [post(str(n), text, n) for n, text in enumerate(texts)]
    episode = "#选手背着小狗冲过终点# #江城马拉松# 一名选手背着小狗跑完全程"
    posts.append(Document(id="4", text=episode, time=posts[-1].time, likes=90_000))
    (race,) = (e for e in find_events(posts + chatter(50, 288)) if len(e.posts) > 1)
    assert (race.title, len(race.posts)) == ("江城马拉松", 5)
