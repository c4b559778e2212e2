"""Every test here talks to the loopback site alone: the `site` fixture denies any other socket."""

import pytest

from yaodian.library import Fetcher
from yaodian.library.addresses import is_public
from yaodian.library.fetching import FetchError

PUBLIC = "93.184.216.34"


@pytest.mark.parametrize(
    "address",
    "127.0.0.1 127.8.9.1 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 "
    "255.255.255.255 :: ::1 fe80::1 fc00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 "
    "::127.0.0.1 64:ff9b::7f00:1 2002:7f00:1:: 2001::1".split(),
)
def test_private_addresses_in_any_wrapping_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize(
    "address", [PUBLIC, f"::ffff:{PUBLIC}", f"64:ff9b::{PUBLIC}", "2606:2800::1"]
)
def test_public_addresses_are(address):
    assert is_public(address)


@pytest.mark.parametrize(
    "host",
    "127.0.0.1 127.1 2130706433 0x7f.1 0x7f000001 017700000001 0177.0.0.1 [::ffff:127.0.0.1] "
    "[::ffff:7f00:1] news.example@127.0.0.1 １２７．０．０．１ 127。0。0。1 127.0.0.1.".split(),
)
def test_no_spelling_of_loopback_reaches_the_site(site, host):
    with Fetcher(delay=0) as fetcher, pytest.raises(FetchError):
        fetcher.get(f"http://{host}:{site.port}/secret")
    assert (site.requests, site.strays) == ([], [])


@pytest.mark.parametrize("answer", [["127.0.0.1"], ["127.0.0.1", PUBLIC]])
def test_a_name_with_any_private_address_is_refused(site, answer):
    with (
        Fetcher(delay=0, resolver=lambda _: answer) as fetcher,
        pytest.raises(FetchError, match="private address"),
    ):
        fetcher.get(f"http://inside.test:{site.port}/secret")
    assert (site.requests, site.strays) == ([], [])


def test_a_name_cannot_change_its_answer_after_the_check(site, monkeypatch):
    """The site stands in for a public host, whose name then stops giving that address."""
    monkeypatch.setattr("yaodian.library.addresses.is_public", "127.0.0.1".__eq__)
    site.pages["/1"] = (200, {"Connection": "close"}, "public")
    answers = iter([["127.0.0.1"]])
    with Fetcher(delay=0, resolver=lambda _: next(answers, [])) as fetcher:
        for _ in range(2):
            assert fetcher.get(f"http://shifty.test:{site.port}/1").body == b"public"
    assert site.strays == []


def test_content_cannot_lead_to_a_private_host_that_was_not_named(site, library, prose):
    named, other = f"http://news.test:{site.port}", f"http://inside.test:{site.port}"
    site.article("/1", "公开的文章", prose(1))
    site.article("/secret", "内部的文章", prose(2))
    site.pages["/hop"] = (302, {"Location": f"{other}/secret"}, "")
    site.pages["/file"] = (302, {"Location": "file:///notes.txt"}, "")
    links = [f"{named}/1", f"{named}/hop", f"{other}/secret", f"{named}/file", "ftp://news.test/a"]
    site.feed("/rss", links)
    errors = []
    with Fetcher(delay=0, resolver=lambda _: ["127.0.0.1"]) as fetcher:
        result = library.collect(f"{named}/rss", fetcher=fetcher, on_error=errors.append)
    assert (result.added, result.failed) == (1, 4)
    assert sum("private address" in str(error) for error in errors) == 2
    assert {request.headers["Host"] for request in site.requests} == {f"news.test:{site.port}"}
    assert "/secret" not in site.asked()


def test_robots_txt_cannot_redirect_there_either(site):
    site.pages["/robots.txt"] = (302, {"Location": f"http://inside.test:{site.port}/secret"}, "")
    host = f"news.test:{site.port}"
    with (
        Fetcher(delay=0, allow_hosts=[host], resolver=lambda _: ["127.0.0.1"]) as fetcher,
        pytest.raises(FetchError, match="private address"),
    ):
        fetcher.get(f"http://{host}/1")
    assert site.asked() == []


def test_naming_a_host_does_not_open_its_other_ports(site):
    with (
        Fetcher(delay=0, allow_hosts=["127.0.0.1"]) as fetcher,
        pytest.raises(FetchError, match="private address"),
    ):
        fetcher.get(f"{site.url}/secret")
    assert site.requests == []
