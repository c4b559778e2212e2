"""A saved or fetched news page: its headline, body, time and keywords. No rule names a site."""

import re
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from yaodian.document import Document
from yaodian.errors import InputError, LimitError
from yaodian.formats.decoding import decode
from yaodian.formats.pages.body import find_body
from yaodian.formats.pages.headline import find_headline
from yaodian.formats.pages.published import find_time
from yaodian.formats.pages.tree import parse_html, tidy
from yaodian.formats.times import TimeParser, parse_zone
from yaodian.formats.values import as_keywords

MAX_PAGE_BYTES = 20 * 2**20
MAX_PAGE_TAGS = 200_000


def read_page(
    data: bytes,
    url: str | None = None,
    *,
    encoding: str | None = None,
    timezone: str | tzinfo | None = None,
) -> Document:
    """The article on an HTML page. `url`, the address it came from, is also its id."""
    from lxml.etree import strip_elements

    page = _parse(data, encoding)
    metas = _metas(page)
    address = url or _address(page, metas)
    linked_data = " ".join(page.xpath("//script[contains(@type,'ld+json')]/text()"))
    strip_elements(page, "script", "style", "template", "svg", with_tail=False)
    title, heading = find_headline(page, metas)
    time = find_time(page, metas, linked_data, heading, address, TimeParser(parse_zone(timezone)))
    text = find_body(page, title, heading)
    if not text and heading is None:
        raise InputError("the page has no article; if scripts draw it, save it from a browser")
    author = metas.get("author", "")
    return Document(
        id=url or "",
        title=title,
        text=text,
        keywords=as_keywords(metas.get("keywords") or metas.get("news_keywords") or ""),
        time=time,
        author=author if author and not author.isdecimal() else None,  # An editor's staff number.
        url=address,
        site=metas.get("og:site_name") or metas.get("sitename") or _host(address),
    )


def read_web_archive(data: bytes, timezone: str | tzinfo | None = None) -> Document:
    """The article in an MHTML file, which browsers save as "Webpage, Single File"."""
    from email import message_from_bytes

    parts = message_from_bytes(data).walk()
    page: Any = next((part for part in parts if part.get_content_type() == "text/html"), None)
    if page is None:
        raise InputError("the web archive holds no page; save the page as HTML")
    address = str(page["Content-Location"])
    markup = page.get_payload(decode=True)
    return replace(read_page(markup, address if _host(address) else None, timezone=timezone), id="")


def _parse(data: bytes, encoding: str | None) -> Any:
    if len(data) > MAX_PAGE_BYTES or data.count(b"<") > MAX_PAGE_TAGS:
        raise LimitError(
            f"the page has over {MAX_PAGE_BYTES // 2**20} MB or {MAX_PAGE_TAGS:,} tags; "
            "save the article alone"
        )
    if not data.strip():
        raise InputError("the page is empty; save it again")
    return parse_html(decode(data, encoding))


def _metas(page: Any) -> dict[str, str]:
    metas: dict[str, str] = {}
    for meta in page.iter("meta"):
        for attribute in ("name", "property", "itemprop"):
            if (name := meta.get(attribute)) and (content := tidy(meta.get("content", ""))):
                metas.setdefault(name.strip().lower(), content)
    return metas


def _address(page: Any, metas: dict[str, str]) -> str | None:
    stated = (*page.xpath("//link[@rel='canonical']/@href"), metas.get("og:url", ""))
    return next((str(url).strip() for url in stated if _host(url)), None)


def _host(url: str | None) -> str | None:
    host = re.match(r"\s*https?://(?:[^/@]*@)?(?:www\.)?([\w.-]+)", url or "")
    return host[1].lower() if host else None
