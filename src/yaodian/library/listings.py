"""Pages that list articles: RSS and Atom feeds, sitemaps, and a site's list pages."""

import io
import re
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple
from urllib.parse import urljoin

from lxml import etree, html

from yaodian.errors import InputError, YaodianError
from yaodian.formats import decode, parse_time
from yaodian.library.urls import address_of, host_of, is_url

Kind = Literal["feed", "sitemap", "sitemap index", "list page"]

_TAG_OR_COMMENT = re.compile(r"<!--.*?(?:-->|$)|<(?:\w+:)?(\w+)", re.DOTALL)
_PROLOGUE_CHARS = 8192
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("rss", "feed", "RDF"), "feed"),
    "urlset": "sitemap",
    "sitemapindex": "sitemap index",
}
_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|pdf|docx?|xlsx?|pptx?|zip|rar|apk|exe|mp[34]|xml)$",
    re.IGNORECASE,
)
_PUNCTUATED = re.compile(r"[，。！？；]|[,.!?](?:\s|$)")
_BLOCKS = ("p", "div", "li", "td", "tr", "br", "section", "blockquote", "h1", "h2", "h3", "h4")
# Lengths are in UTF-8 bytes, which weigh a Chinese character like three letters.
_HEADLINE_BYTES = 22
_SENTENCE_BYTES = 30
_SURELY_AN_ARTICLE_BYTES = 900
_HEADLINES_OF_A_LIST = 5


class Lead(NamedTuple):
    """An article that a listing names, with what the listing says of it."""

    url: str
    title: str = ""
    time: str | None = None
    text: str = ""


class Listing(NamedTuple):
    kind: Kind
    leads: list[Lead]


def read_xml_listing(body: bytes, url: str) -> Listing | None:
    """A feed or a sitemap, told by its root element; None for anything else."""
    _, name = _root(body[:_PROLOGUE_CHARS].replace(b"\0", b"").decode("latin-1"))
    if (kind := _KINDS.get(name)) is None:
        return None
    # The prologue goes: it often names the wrong encoding, and a DTD could define entity bombs.
    text = decode(body)
    data = text[_root(text)[0] :].encode(errors="replace")
    return Listing(kind, _feed_leads(data, url) if kind == "feed" else _sitemap_leads(data, url))


def _root(text: str) -> tuple[int, str]:
    """Where the first element starts, and its name."""
    tags = (match for match in _TAG_OR_COMMENT.finditer(text) if match[1])
    return next(((match.start(), match[1]) for match in tags), (0, ""))


def _feed_leads(data: bytes, url: str) -> list[Lead]:
    import feedparser

    headers = {"content-location": url, "content-type": "application/xml; charset=utf-8"}
    feed = feedparser.parse(io.BytesIO(data), response_headers=headers)
    if feed.bozo and not feed.entries:
        raise InputError("the feed is damaged; check it in a feed reader")
    leads = []
    for entry in feed.entries:
        markup = [part.value for part in entry.get("content", ())] or [entry.get("summary", "")]
        title = entry.get("title", "")
        if "html" in entry.get("title_detail", {}).get("type", ""):
            title = _plain(title)
        link = _joined(url, entry.get("link", ""))
        leads.append(Lead(link, title, _entry_time(entry), _plain(max(markup, key=len))))
    return leads


def _entry_time(entry: Any) -> str | None:
    """Our parser goes first, since it keeps the offset and takes Beijing time for none."""
    name = "published" if "published" in entry else "updated"
    if name not in entry:
        return None
    try:
        return parse_time(entry[name]).isoformat()
    except YaodianError:
        parts = entry.get(f"{name}_parsed")
        return parts and datetime(*parts[:5]).replace(tzinfo=UTC).isoformat()


def _sitemap_leads(data: bytes, url: str) -> list[Lead]:
    """The newest first, since a sitemap may hold more than one run will fetch."""
    root = etree.fromstring(data, etree.XMLParser(recover=True, resolve_entities=False))
    items = [] if root is None else list(root.iterchildren(etree.Element))
    items.sort(key=lambda item: (item.findtext("{*}lastmod") or "").strip(), reverse=True)
    links = (_joined(url, item.findtext("{*}loc") or "") for item in items)
    return [Lead(link) for link in links if link]


def _joined(base: str, link: str) -> str:
    try:
        return urljoin(base, link.strip()) if link.strip() else ""
    except ValueError:
        return link


def _parsed(markup: str) -> Any:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = html.document_fromstring(f"{markup}<p>".encode(errors="replace"), parser)
    etree.strip_elements(page, "script", "style", "template", "noscript", "select", with_tail=False)
    return page


def _plain(markup: str) -> str:
    page = _parsed(markup)
    for block in page.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    lines = (" ".join(line.split()) for line in page.text_content().split("\n"))
    return "\n".join(line for line in lines if line)


class Layout:
    """How an HTML page divides between prose and links, which tells an article from a list."""

    def __init__(self, markup: str, url: str) -> None:
        self._page, self._url = _parsed(markup), url

    def is_article(self) -> bool:
        """An article's prose comes in one stretch. A list's, if any, is cut up by headlines."""
        stretches, headlines = [0], 0
        for piece in self._page.xpath("//body//text()[not(ancestor::a)] | //body//a[@href]"):
            if isinstance(piece, str):
                stretches[-1] += _size(piece) * _is_prose(piece)
            elif _is_headline(piece):
                stretches.append(0)
                headlines += _size(piece.text_content())
        longest = max(stretches)
        if longest >= _SURELY_AN_ARTICLE_BYTES or (longest and self._says_it_is_an_article()):
            return True
        if not longest:
            return not self.links()
        return longest > 0.6 * sum(stretches) and 2 * longest > headlines

    def _says_it_is_an_article(self) -> bool:
        parts = self._page.xpath("//article")
        if len(parts) == 1 and not any(map(_is_headline, parts[0].iter("a"))):
            return _is_prose(parts[0].text_content())
        names = "article:published_time", "pubdate", "PubDate", "publishdate", "ArticleTitle"
        return any(name in names for name in self._page.xpath("//meta/@name|//meta/@property"))

    def links(self) -> list[Lead]:
        """The links within the site. Where there are enough headlines, the menus are left out."""
        from courlan import extract_domain

        base = _joined(self._url, "".join(self._page.xpath("(//base/@href)[1]"))) or self._url
        site = extract_domain(self._url) or host_of(self._url)
        links: dict[str, str] = {}
        headlines: dict[str, str] = {}
        for anchor in self._page.xpath("//a[@href]"):
            link = _joined(base, anchor.get("href")).partition("#")[0]
            is_here = is_url(link) and f".{host_of(link)}".endswith(f".{site}")
            if not is_here or _NOT_A_PAGE.search(link) or address_of(link) == address_of(self._url):
                continue
            links.setdefault(address_of(link), link)
            if _size(anchor.text_content()) >= _HEADLINE_BYTES or re.search(
                r"/[^/]*\d{4}", link[8:]
            ):
                headlines.setdefault(address_of(link), link)
        chosen = headlines if len(headlines) >= _HEADLINES_OF_A_LIST else links
        return list(map(Lead, chosen.values()))


def _size(text: str) -> int:
    return len(" ".join(text.split()).encode())


def _is_prose(text: str) -> bool:
    return _size(text) >= _SENTENCE_BYTES and bool(_PUNCTUATED.search(text))


def _is_headline(anchor: Any) -> bool:
    """A long link that does not stand inside a sentence."""
    is_inline = _size(anchor.tail or "") >= _SENTENCE_BYTES and anchor.getparent().tag == "p"
    return _size(anchor.text_content()) >= _HEADLINE_BYTES and not is_inline
