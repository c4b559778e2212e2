import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import pytest

from yaodian import Document
from yaodian.library import Fetcher, fill_link_titles
from yaodian.library.fetching import FetchError


@pytest.fixture
def fetcher(site):
    with Fetcher(delay=0, timeout=0.5, max_bytes=2**20, allow_hosts=[site.url]) as made:
        yield made


def gaps(site):
    return [second.time - first.time for first, second in pairwise(site.requests)]


def test_robots_txt_is_read_once_and_its_longest_rule_wins(site, fetcher):
    site.pages["/robots.txt"] = "User-agent: *\nDisallow: /a/\nAllow: /a/open\nDisallow: /*.php$"
    site.pages |= {"/a/open": "yes", "/hop": (301, {"Location": "/a/shut"}, "")}
    assert fetcher.get(f"{site.url}/a/open").body == b"yes"
    for path in ("/a/shut", "/b/page.php", "/hop"):
        with pytest.raises(FetchError, match="forbids"):
            fetcher.get(site.url + path)
    assert [request.path for request in site.requests] == ["/robots.txt", "/a/open", "/hop"]


def test_a_robots_txt_that_cannot_be_read_allows_nothing(site, fetcher):
    site.pages |= {"/robots.txt": (503, {}, ""), "/1": "one"}
    with pytest.raises(FetchError, match="503"):
        fetcher.get(f"{site.url}/1")
    assert site.asked() == []


@pytest.mark.parametrize(("delay", "robots"), [(0.15, ""), (0, "User-agent: *\nCrawl-delay: 0.15")])
def test_requests_to_a_host_keep_their_distance(site, delay, robots):
    site.pages |= {"/robots.txt": robots, "/1": "one", "/2": "two"}
    with Fetcher(delay=delay, allow_hosts=[site.url]) as fetcher:
        assert [fetcher.get(f"{site.url}/{n}").body for n in (1, 2)] == [b"one", b"two"]
    assert min(gaps(site)) >= 0.15


@pytest.mark.parametrize("when", [lambda: "1", lambda: formatdate(time.time() + 2.5, usegmt=True)])
def test_retry_after_is_waited_for(site, fetcher, when):
    replies = iter([(429, {"Retry-After": when()}, "")])
    site.pages["/busy"] = lambda _: next(replies, "at last")
    assert fetcher.get(f"{site.url}/busy").body == b"at last"
    assert gaps(site)[-1] >= 1


def test_a_long_retry_after_leaves_the_host_for_another_run(site, fetcher):
    site.pages |= {"/busy": (429, {"Retry-After": "3600"}, ""), "/1": "one"}
    for path in ("/busy", "/1"):
        with pytest.raises(FetchError, match="pause of 3,"):
            fetcher.get(site.url + path)
    assert site.asked() == ["/busy"]


def test_retries_are_few_and_only_for_passing_faults(site, fetcher):
    site.pages["/down"] = (500, {}, "")
    for path, status in (("/down", "500"), ("/gone", "404")):
        with pytest.raises(FetchError, match=status):
            fetcher.get(site.url + path)
    assert site.asked() == ["/down"] * 3 + ["/gone"]


def test_a_host_that_keeps_failing_is_left_alone(site, fetcher):
    site.pages["/down"] = (500, {}, "")
    for _ in range(8):
        with pytest.raises(FetchError):
            fetcher.get(f"{site.url}/down")
    assert len(site.asked()) == 5 * 3


@pytest.mark.parametrize("opening", [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\n\r\n"])
def test_a_reply_that_drips_is_cut_off(site, fetcher, opening):
    def drip(handler):
        handler.wfile.write(opening)
        while not site.over.wait(0.05):
            handler.wfile.write(b"x")

    site.pages["/drip"] = drip
    with pytest.raises(FetchError, match="took too long"):
        fetcher.get(f"{site.url}/drip")


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(5 * 2**20))), "over 1 MB"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"text" * 99)[:-9]), "cut short"),
        ((200, {"Content-Length": 99, "Connection": "close"}, "half"), "connection failed"),
        ((200, {"Content-Type": "video/mp4"}, "film"), "not a page"),
        ((302, {"Location": "/page"}, ""), "redirects more than"),
        ((302, {"Location": "http://127.0.0.1:99999/"}, ""), "not a valid"),
        ((304, {}, ""), "304"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_replies_are_named(site, fetcher, page, cause):
    site.pages["/page"] = page
    with pytest.raises(FetchError, match=cause):
        fetcher.get(f"{site.url}/page")


def test_a_password_is_sent_but_never_kept(site, fetcher):
    site.pages["/1"] = "one"
    reply = fetcher.get(site.url.replace("//", "//ann:pw@") + "/1")
    assert reply.url == f"{site.url}/1"
    assert site.requests[-1].headers["Authorization"] == "Basic YW5uOnB3"
    assert "Authorization" not in site.requests[0].headers


def test_link_titles_are_fetched_once_and_cached(site, fetcher, tmp_path, prose, caplog):
    site.article("/1", "澜川地铁二号线开通", prose(1), "gbk")
    site.pages["/short"] = (302, {"Location": "/1"}, "")
    posts = [
        Document(text=f"终于开通了{site.url}/short，快去看"),
        Document(text=f"See {site.url}/short. And {site.url}/gone"),
        Document(text=f"{site.url}/other", link_titles=("已有的标题",)),
        Document(text="没有链接"),
    ]
    wanted = [("澜川地铁二号线开通",), ("澜川地铁二号线开通",), ("已有的标题",), ()]
    for paths in (["/1", "/gone", "/short"], []):
        filled = fill_link_titles(posts, cache=tmp_path / "titles.db", fetcher=fetcher)
        assert [post.link_titles for post in filled] == wanted
        assert sorted(site.asked()) == paths
    assert "/gone: the server answered 404" in caplog.text


def test_links_in_posts_never_reach_a_private_host(site, tmp_path):
    [post] = fill_link_titles([f"看 {site.url}/secret"], cache=tmp_path / "titles.db")
    assert (post.link_titles, site.requests) == ((), [])


def test_events_keeps_a_post_whose_link_may_not_be_fetched(site, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    link = site.article("/secret", "内部通知", "只给内网看的正文。")
    run = cli("events", "--text", f"大桥通车 {link}", "--fetch-titles")
    assert [event["post_ids"] for event in run.records] == [["text"]]
    assert link in run.err
    assert site.requests == []
