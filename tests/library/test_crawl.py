"""`yaodian collect` against a small news site."""

import gzip

import pytest

from yaodian import Library, read
from yaodian.library.layout import Layout
from yaodian.library.urls import address_of

CHIP = "砚舟科技发布新一代人工智能芯片，处理器的算力提高一倍，可在手机上运行大模型软件。"
MATCH = "澜川队在昨晚的足球联赛中以三比一获胜，主教练赛后称赞球员在下半场的进球和防守。"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "news.db"


@pytest.fixture
def collect(cli, path):
    return lambda *more: cli("collect", "--library", path, "--delay", 0, "--timeout", 1, *more)


def titles(path):
    return [document.title for document in read(path)]


def test_a_site_with_every_kind_of_trouble(site, collect, cli, path, prose):
    def endless(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
        while not site.over.is_set():
            handler.wfile.write(b"<p>more</p>" * 10_000)

    site.article("/utf8", "砚舟发布新芯片", CHIP)
    site.article("/gbk", "澜川队主场获胜镕", MATCH, "gbk")
    site.article("/new", "搬了家的文章", prose(1))
    site.article("/busy", "很受欢迎的文章", prose(2))
    replies = iter([(429, {"Retry-After": "1"}, ""), site.pages["/busy"]])
    site.pages |= {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/old": (301, {"Location": "/new"}, ""),
        "/busy": lambda _: next(replies),
        "/stalled": lambda _: site.over.wait() and None,
        "/endless": endless,
    }
    paths = "/utf8 /gone /gbk /stalled /old /endless /busy /private /utf8?utm_source=rss".split()
    feed = site.feed("/rss", [site.url + path for path in paths])

    run = collect(feed)
    assert run.status == 1
    assert (run.records[0]["added"], run.records[0]["failed"]) == (4, 3)
    for named in (
        "gone: the server answered 404",
        "stalled: the server took",
        "endless: the reply is over",
        "private: the site's robots.txt",
    ):
        assert f"{site.url}/{named}" in run.err
    assert titles(path) == ["砚舟发布新芯片", "澜川队主场获胜镕", "搬了家的文章", "很受欢迎的文章"]
    assert "/private" not in site.asked()
    [hit] = cli("search", "足球", "--library", path).records
    assert (hit["url"], hit["category"]) == (f"{site.url}/gbk", "体育")
    assert hit["time"] == "2026-03-04T09:30:00+08:00"

    site.article("/stalled", "迟到的文章", prose(3))
    assert collect(feed).records[0]["added"] == 1
    assert site.asked() == ["/rss", "/stalled"]


def test_an_unchanged_feed_still_yields_what_was_not_fetched(site, collect, prose):
    feed = site.feed("/rss", [site.article(f"/{n}", f"第{n}篇报道", prose(n)) for n in range(3)])
    validators = {"ETag": '"v1"', "Last-Modified": "Wed, 04 Mar 2026 01:30:00 GMT"}
    body, sent = site.pages["/rss"], []

    def conditional(handler):
        asked = [handler.headers[name] for name in ("If-None-Match", "If-Modified-Since")]
        sent.append(304 if asked == list(validators.values()) else 200)
        return sent[-1], validators, body if sent[-1] == 200 else ""

    site.pages["/rss"] = conditional
    first = collect(feed, "--max-pages", 2)
    assert "lists 3 new pages; fetching 2" in first.err
    assert [run.records[0]["added"] for run in (first, collect(feed), collect(feed))] == [2, 1, 0]
    assert sent == [200, 304, 304]
    assert sorted(site.asked()) == ["/0", "/1", "/2", "/rss", "/rss", "/rss"]


def test_an_atom_feed_in_gbk_gives_titles_times_and_items_without_links(site, collect, path):
    site.article("/news/1", "页面上的标题", CHIP)
    site.pages["/news/atom"] = """<?xml version="1.0" encoding="gb2312"?>
        <feed xmlns="http://www.w3.org/2005/Atom"><title>澜川新闻</title>
        <entry><title>订阅里的标题 &amp; 副题</title><link href="1"/>
          <published>2026-03-05T08:00:00+01:00</published></entry>
        <entry><title>快讯</title>
          <content type="html">&lt;p>朱镕来到车站。&lt;/p>&lt;p>列车准点。</content>
        </entry></feed>""".encode("gbk")
    assert collect(f"{site.url}/news/atom").status == 0
    brief, article = read(path)
    assert (brief.title, brief.text) == ("快讯", "朱镕来到车站。\n列车准点。")
    assert (article.title, article.text) == ("订阅里的标题 & 副题", CHIP)
    assert article.time.isoformat() == "2026-03-05T08:00:00+01:00"
    assert collect(f"{site.url}/news/atom").records[0]["known"] == 2


def test_a_sitemap_index_with_a_zipped_sitemap_newest_first(site, collect, path, prose):
    space = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
    urls = "".join(
        f"<url><loc>{site.article(f'/{n}', f'第{n}篇报道', prose(n))}</loc>"
        f"<lastmod>2026-03-0{n}</lastmod></url>"
        for n in (1, 3, 2)
    )
    site.pages["/part.xml.gz"] = gzip.compress(f"<urlset {space}>{urls}</urlset>".encode())
    part = f"<sitemap><loc>{site.url}/part.xml.gz</loc></sitemap>"
    site.pages["/sitemap.xml"] = f"<!-- <b> --><sitemapindex {space}>{part}</sitemapindex>"
    collect(f"{site.url}/sitemap.xml")
    assert titles(path) == ["第3篇报道", "第2篇报道", "第1篇报道"]


def test_entities_in_a_feed_are_not_expanded(site, collect, path, tmp_path):
    (tmp_path / "note").write_text("private words")
    entities = f'<!ENTITY a "echo"><!ENTITY b SYSTEM "{(tmp_path / "note").as_uri()}">'
    item = "<item><title>Start &a; &b;</title></item>"
    site.pages["/rss"] = f"<!DOCTYPE rss [{entities}]><rss><channel>{item}</channel></rss>"
    collect(f"{site.url}/rss")
    [title] = titles(path)
    assert "echo" not in title and "private" not in title


def test_a_list_page_is_followed_one_level_and_within_the_site(site, collect, path, prose):
    site.article("/2026/1.html", "澜川地铁二号线今天开通", prose(1) + '<a href="/deep">下一篇</a>')
    site.article("/2026/2.html", "岚溪水稻喜获丰收", prose(2))
    site.pages["/sport/"] = '<html><body><a href="/deep">澜川队昨晚在主场获胜</a></body></html>'
    site.pages["/2026/"] = """<html><body><a href="/sport/">体育</a><a href="logo.png">图</a>
        <a href="1.html#top">澜川地铁二号线今天开通</a><p>全长三十公里，共设二十座车站。</p>
        <a href="2.html">岚溪水稻今年喜获丰收</a><p>亩产比去年多出一成，收割已经过半。</p>
        <a href="http://other.example/3.html">别的网站上的一篇文章</a>
        <a href="javascript:more()">更多</a></body></html>"""
    assert collect(f"{site.url}/2026/").status == 0
    assert titles(path) == ["澜川地铁二号线今天开通", "岚溪水稻喜获丰收"]
    assert sorted(site.asked()) == ["/2026/", "/2026/1.html", "/2026/2.html", "/sport/"]
    collect(f"{site.url}/2026/")
    assert (site.asked(), site.strays) == (["/2026/"], [])


def test_an_article_url_is_fetched_once(site, collect):
    url = site.article("/1", "砚舟发布新芯片", CHIP)
    assert [collect(url).records[0]["added"] for _ in range(2)] == [1, 0]
    assert site.asked() == ["/1"]


def test_what_was_left_out_or_removed_is_not_fetched_again(site, collect, cli, path):
    chip, match = (
        site.article("/1", "砚舟发布新芯片", CHIP),
        site.article("/2", "澜川队获胜", MATCH),
    )
    feed = site.feed("/rss", [chip, match])
    assert collect(feed, "--tech-only").records[0]["not_tech"] == 1
    assert titles(path) == ["砚舟发布新芯片"]
    cli("remove", chip, "--library", path)
    site.asked()
    collect(feed, "--tech-only")
    assert site.asked() == ["/rss"]
    collect(feed)
    assert titles(path) == ["澜川队获胜"]
    collect(feed, "--again")
    assert titles(path) == ["澜川队获胜", "砚舟发布新芯片"]


def test_since_applies_to_pages_and_costs_one_fetch(site, collect, path):
    feed = site.feed("/rss", [site.article("/1", "砚舟发布新芯片", CHIP)])
    for _ in range(2):
        collect(feed, "--since", "2026-03-05")
    assert (titles(path), site.asked()) == ([], ["/rss", "/1", "/rss"])
    assert collect(feed, "--since", "2026-03-04").records[0]["added"] == 1


def test_exit_status_tells_some_from_nothing(site, collect, tmp_path):
    assert collect(f"{site.url}/gone", "http://").status == 2
    run = collect(tmp_path / "missing.csv", site.article("/1", "砚舟发布新芯片", CHIP))
    assert (run.status, run.records[0]["added"], run.records[0]["failed"]) == (1, 1, 1)


def test_files_never_touch_the_network(site, path):
    with Library(path, create=True) as library:
        library.add([{"text": f"见 {site.url}/1", "url": f"{site.url}/2"}])
    assert (site.requests, site.strays) == ([], [])


def test_addresses_ignore_only_what_never_changes_a_page():
    assert (
        address_of("HTTPS://WWW.A.example:443/新?utm_medium=x&id=1#top")
        == "a.example/%E6%96%B0?id=1"
    )
    different = [
        "a.example/x",
        "a.example/X",
        "a.example/x?id=2",
        "a.example:81/x",
        "a.example/x#/2",
    ]
    assert len({address_of(f"http://{url}") for url in different}) == len(different)


@pytest.mark.accuracy
def test_saved_news_pages_are_taken_for_articles(shared):
    from yaodian.formats import decode

    pages = [path for path in (shared / "data/pages").iterdir() if ".htm" in path.name]
    bodies = [
        gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in pages
    ]
    verdicts = [Layout(decode(body), "http://news.example/1").is_article() for body in bodies]
    assert len(verdicts) == 28
    assert sum(verdicts) == 28


def test_a_feed_that_gave_a_notice_for_a_day_is_read_again(site, collect, path, prose):
    first, second = (site.article(f"/{n}", f"第{n}篇报道", prose(n)) for n in (1, 2))
    feed = site.feed("/rss", [first])
    collect(feed)
    site.article("/rss", "系统维护公告", "网站今晚升级，暂停访问，给您带来不便，敬请谅解。")
    outage = collect(feed)
    site.feed("/rss", [first, second])
    collect(feed)
    assert titles(path) == ["第1篇报道", "第2篇报道"]
    assert outage.status == 2 and "no longer a feed" in outage.err


def test_a_list_page_that_was_once_stored_as_an_article_stays_a_list(site, collect, path, prose):
    def list_page(*numbers):
        for n in numbers:
            site.article(f"/{n}.html", f"第{n}篇报道", prose(n))
        links = "".join(f'<a href="/{n}.html">澜川今天的第{n}篇报道</a>' for n in numbers)
        return site.article("/today", "今日要闻", prose(0) + links)

    url = list_page(1)
    collect(url, "--page", "article")
    collect(url, "--page", "list")
    collect(list_page(1, 2))
    assert titles(path) == ["今日要闻", "第1篇报道", "第2篇报道"]


def test_a_withdrawn_article_is_not_the_front_page_that_it_leads_to(site, collect, path, prose):
    site.article("/", "澜川新闻网", prose(0))
    site.pages["/1"] = (302, {"Location": "/"}, "")
    run = collect(site.feed("/rss", [f"{site.url}/1", site.article("/2", "第2篇报道", prose(2))]))
    assert titles(path) == ["第2篇报道"]
    assert run.status == 1 and f"{site.url}/1: it redirects to the front page" in run.err


def test_again_follows_a_redirect_anew(site, collect, cli, path, prose):
    notice = site.article("/notice", "系统维护公告", "网站今晚升级，暂停访问，敬请谅解。")
    site.pages["/1"] = (302, {"Location": notice}, "")
    feed = site.feed("/rss", [f"{site.url}/1"])
    collect(feed)
    site.article("/1", "第1篇报道", prose(1))
    collect(feed, "--again")
    assert titles(path) == ["系统维护公告", "第1篇报道"]


@pytest.mark.parametrize("spelling", ["2026-03-05 08:00:00", "Thu, 05 Mar 2026 08:00:00"])
def test_a_feeds_time_without_a_zone_is_in_the_given_one(site, collect, path, tmp_path, spelling):
    item = f"<item><title>快讯</title><pubDate>{spelling}</pubDate></item>"
    site.pages["/rss"] = f'<rss version="2.0"><channel>{item}</channel></rss>'
    saved = tmp_path / "saved.rss"
    saved.write_text(site.pages["/rss"], "utf-8")
    collect(f"{site.url}/rss", "--timezone", "America/New_York")
    for [document] in read(path), read(saved, timezone="America/New_York"):
        assert document.time.isoformat() == "2026-03-05T08:00:00-05:00"
