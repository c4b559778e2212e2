"""RSS and Atom feeds, saved or fetched."""

import io
import re
from datetime import UTC, datetime, tzinfo
from typing import Any, NamedTuple
from urllib.parse import urljoin

from yaodian.errors import InputError, YaodianError
from yaodian.formats.pages.tree import plain_text
from yaodian.formats.times import parse_time

FEED_ROOTS = ("rss", "feed", "RDF")
_TAG_OR_COMMENT = re.compile(r"<!--.*?(?:-->|$)|<(?:\w+:)?(\w+)", re.DOTALL)


class Item(NamedTuple):
    """An article that a feed or another listing names, with what the listing says of it."""

    url: str
    title: str = ""
    time: str | None = None
    text: str = ""


def xml_root(text: str) -> tuple[int, str]:
    """Where the first element starts, and its name."""
    tags = (match for match in _TAG_OR_COMMENT.finditer(text) if match[1])
    return next(((match.start(), match[1]) for match in tags), (0, ""))


def without_prologue(text: str) -> bytes:
    """In UTF-8. A prologue often names the wrong encoding, and a DTD could define entity bombs."""
    return text[xml_root(text)[0] :].encode(errors="replace")


def joined_url(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip()) if link.strip() else ""
    except ValueError:
        return link


def feed_items(text: str, url: str = "", timezone: str | tzinfo | None = None) -> list[Item]:
    import feedparser

    headers = {"content-location": url, "content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(io.BytesIO(without_prologue(text)), response_headers=headers)
    if feed.bozo and not feed.entries:
        raise InputError("the feed is damaged; check it in a feed reader")
    items = []
    for entry in feed.entries:
        markup = [part.value for part in entry.get("content", ())] or [entry.get("summary", "")]
        title = entry.get("title", "")
        if "html" in entry.get("title_detail", {}).get("type", ""):
            title = plain_text(title)
        link = joined_url(url, entry.get("link", ""))
        time = _entry_time(entry, timezone)
        items.append(Item(link, title, time, plain_text(max(markup, key=len))))
    return items


def _entry_time(entry: Any, timezone: str | tzinfo | None) -> str | None:
    """Our parser goes first, since it keeps the offset and takes `timezone` for none."""
    name = "published" if "published" in entry else "updated"
    if name not in entry:
        return None
    try:
        return parse_time(entry[name], timezone).isoformat()
    except YaodianError:
        parts = entry.get(f"{name}_parsed")
        return parts and datetime(*parts[:5]).replace(tzinfo=UTC).isoformat()
