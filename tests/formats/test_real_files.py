"""The real exports and saved pages, checked against a plain reading of the same files."""

import csv
import json
from datetime import datetime

import pytest

from yaodian import read
from yaodian.document import BEIJING

pytestmark = pytest.mark.accuracy

CRAWLER = ("id", "完整日期", "转发数", "评论数", "点赞数")
EXPORTS = {
    "browser-scrape-2020_cctv-news.csv": (781, ("weibo_url", "Time", "forward", "comment", "like")),
    "weibo-crawler-2020_peoples-daily.csv": (1498, ("id", "日期", *CRAWLER[2:])),
    "weibo-crawler-2024_cctv-news.csv": (200, CRAWLER),
    "weibo-crawler-2024_the-paper.csv": (197, CRAWLER),
    "weibo-crawler-2024_the-paper.json": (
        197,
        ("id", "created_at", "reposts_count", "comments_count", "attitudes_count"),
    ),
    "weiboSpider-2021_peoples-daily.csv": (1931, ("微博id", "发布时间", *CRAWLER[2:])),
}


def plain_time(spelled):
    if "月" in spelled:
        return datetime.strptime(f"2020年{spelled}", "%Y年%m月%d日 %H:%M").replace(tzinfo=BEIJING)
    return datetime.fromisoformat(spelled).replace(tzinfo=BEIJING)


@pytest.mark.parametrize("name", EXPORTS)
def test_every_distinct_post_with_its_time_and_counts(shared, name):
    count, (key, time, *counts) = EXPORTS[name]
    path = shared / "data/exports" / name
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = json.load(file)["weibo"] if name.endswith("json") else list(csv.DictReader(file))
    wanted = {
        str(row[key]).strip(): (plain_time(row[time]), *(int(row[column]) for column in counts))
        for row in rows
        if row[key] not in ("", key)
    }
    posts = list(read(path, now="2020-08-10", need_times=True))
    assert len(posts) == count
    assert {p.url or p.id: (p.time, p.reposts, p.comments, p.likes) for p in posts} == wanted
    assert all(post.text for post in posts)


def test_saved_pages(shared, monkeypatch, pytestconfig):
    monkeypatch.syspath_prepend(pytestconfig.rootpath)
    from benchmarks.files_pages import score, with_yaodian

    bodies, titles, dates, _ = score(shared / "data/pages", with_yaodian)
    assert min(bodies, titles, dates) >= 27
