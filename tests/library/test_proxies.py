"""The loopback site plays the proxy, and passes nothing on. Names get stand-in answers."""

import pytest

from yaodian import OptionError
from yaodian.library import Fetcher
from yaodian.library.fetching import FetchError

# Reserved for documentation, and declared public for these tests alone.
PUBLIC = "192.0.2.7"
ADDRESSES = {"127.0.0.1": "127.0.0.1", "inside.test": "127.0.0.1", "news.test": PUBLIC}


def look_up(host):
    if host not in ADDRESSES:
        raise OSError("no such name")
    return [ADDRESSES[host]]


@pytest.fixture
def proxy(site, monkeypatch):
    monkeypatch.setattr("yaodian.library.addresses.is_public", PUBLIC.__eq__)
    for name in "http_proxy", "https_proxy":
        monkeypatch.setenv(name, f"http://ann:s%40me@127.0.0.1:{site.port}")
    monkeypatch.setenv("no_proxy", "")
    yield site
    assert site.strays == []


def get(url, *allowed):
    with Fetcher(delay=0, retries=0, resolver=look_up, allow_hosts=allowed) as fetcher:
        return fetcher.get(url).body


def test_a_named_host_goes_by_name_and_needs_no_look_up(proxy):
    proxy.pages["http://far.test/1"] = "story"
    assert get("http://far.test/1", "far.test") == b"story"
    assert proxy.requests[-1].headers["Proxy-Authorization"] == "Basic YW5uOnNAbWU="


def test_a_plain_link_goes_to_the_address_that_was_checked(proxy):
    proxy.pages |= {f"CONNECT {PUBLIC}:80": 200, "/1": "story"}
    assert get("http://news.test/1") == b"story"
    tunnel, *_, page = proxy.requests
    assert (tunnel.path, page.headers["Host"]) == (f"CONNECT {PUBLIC}:80", "news.test")
    assert "Proxy-Authorization" in tunnel.headers.keys() - page.headers.keys()


@pytest.mark.parametrize(
    ("url", "asked", "advice"),
    [
        ("https://news.test/1", "news.test:443", "proxy gave no page: 403"),
        ("http://news.test/1", f"{PUBLIC}:80", "403 .* --allow-host"),
    ],
)
def test_a_refused_tunnel_is_named_and_tried_again_next_time(proxy, url, asked, advice):
    with pytest.raises(FetchError, match=advice) as refusal:
        get(url)
    assert (proxy.asked(), refusal.value.lasting) == ([f"CONNECT {asked}"], False)


@pytest.mark.parametrize("scheme", ["http", "https"])
@pytest.mark.parametrize("host", ["inside.test", "unknown.test", "127.0.0.1:{port}"])
def test_the_proxy_is_not_asked_for_a_private_or_unknown_host(proxy, scheme, host):
    with pytest.raises(FetchError, match="--allow-host"):
        get(f"{scheme}://{host.format(port=proxy.port)}/secret")
    assert proxy.requests == []


def test_nor_after_a_redirect(proxy):
    proxy.pages["http://far.test/1"] = (302, {"Location": "http://inside.test/secret"}, "")
    with pytest.raises(FetchError, match="private address"):
        get("http://far.test/1", "far.test")
    assert proxy.asked() == ["http://far.test/robots.txt", "http://far.test/1"]


def test_no_proxy_goes_direct(proxy, monkeypatch):
    monkeypatch.setenv("no_proxy", "inside.test")
    proxy.pages["/1"] = "story"
    host = f"inside.test:{proxy.port}"
    assert get(f"http://{host}/1", host) == b"story"


def test_a_missing_password_is_not_taken_for_a_dead_link(proxy):
    proxy.pages["http://far.test/robots.txt"] = (407, {}, "")
    with pytest.raises(FetchError, match="name and password") as refusal:
        get("http://far.test/1", "far.test")
    assert not refusal.value.lasting


def test_a_proxy_that_cannot_be_used_is_named(proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", "gone.test:3128")
    with pytest.raises(FetchError, match=r"gone\.test:3128 does not answer; check HTTP_PROXY"):
        get("http://far.test/1", "far.test")
    monkeypatch.setenv("http_proxy", "socks5://gone.test:1080")
    with pytest.raises(OptionError, match="not an http or https address"):
        get("http://far.test/1", "far.test")
