"""What a URL lists: a feed's items, or a sitemap's pages."""

from datetime import tzinfo
from typing import Literal, NamedTuple

from lxml import etree

from yaodian.formats import decode
from yaodian.formats.feeds import (
    FEED_ROOTS,
    Item,
    feed_items,
    joined_url,
    without_prologue,
    xml_root,
)

Kind = Literal["feed", "sitemap", "sitemap index", "list page"]

_PROLOGUE_CHARS = 8192
_SITEMAPS: dict[str, Kind] = {"urlset": "sitemap", "sitemapindex": "sitemap index"}


class Listing(NamedTuple):
    kind: Kind
    leads: list[Item]


def read_xml_listing(body: bytes, url: str, timezone: str | tzinfo | None = None) -> Listing | None:
    """A feed or a sitemap, told by its root element; None for anything else."""
    _, name = xml_root(body[:_PROLOGUE_CHARS].replace(b"\0", b"").decode("latin-1"))
    if name in FEED_ROOTS:
        return Listing("feed", feed_items(decode(body), url, timezone))
    if name in _SITEMAPS:
        return Listing(_SITEMAPS[name], _sitemap_leads(without_prologue(decode(body)), url))
    return None


def _sitemap_leads(data: bytes, url: str) -> list[Item]:
    """The newest first, since a sitemap may hold more than one run will fetch."""
    root = etree.fromstring(data, etree.XMLParser(recover=True, resolve_entities=False))
    items = [] if root is None else list(root.iterchildren(etree.Element))
    items.sort(key=lambda item: (item.findtext("{*}lastmod") or "").strip(), reverse=True)
    links = (joined_url(url, item.findtext("{*}loc") or "") for item in items)
    return [Item(link) for link in links if link]
