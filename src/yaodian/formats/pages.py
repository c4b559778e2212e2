"""A saved or fetched news page: its headline, body, time and keywords.

Trafilatura finds the body. The headline and the time are ours, since its rules for them suit
Chinese pages badly. No rule names a site.
"""

import copy
import re
from collections.abc import Iterator
from datetime import datetime, tzinfo
from itertools import islice
from typing import Any

from yaodian.document import Document
from yaodian.errors import InputError, LimitError, YaodianError
from yaodian.formats.decoding import decode
from yaodian.formats.times import TimeParser, parse_zone
from yaodian.formats.values import as_keywords

MAX_PAGE_BYTES = 20 * 2**20
MAX_PAGE_ELEMENTS = 200_000

_TITLE_METAS = ("articletitle", "og:title", "twitter:title", "headline")
_TIME_METAS = (
    *("article:published_time", "og:published_time", "og:release_date", "datepublished"),
    *("pubdate", "publishdate", "publish_date", "publishtime", "published_time", "dc.date"),
)
_HEADINGS = (
    "//h1|//h2|//h3|//h4|//body//*[contains(translate(concat(@class,@id),'TI','ti'),'tit')"
    " or contains(@class,'headline')]"
)
# Where a <title> passes from the headline to the channel and the site. "COVID-19" is no such place.
_TITLE_JOINT = re.compile(r"\s*(?:_|\||--+|\s[-–—·»]\s|-(?![ -~])|(?<![ -~])-)\s*")
_WRITTEN_TIME = re.compile(
    r"(?<!\d)((?:19|20)\d\d)\s*[-/.年]?\s*(?<!\d)(\d\d?)\s*[-/.月]\s*(\d\d?)日?(?:\s*(\d\d?:\d\d(?::\d\d)?))?"
)
_BY_LINE_CHARS = 300


def read_page(
    data: bytes,
    url: str | None = None,
    *,
    encoding: str | None = None,
    timezone: str | tzinfo | None = None,
) -> Document:
    """The article on an HTML page. `url`, the address it came from, is also its id."""
    from lxml import etree, html

    if len(data) > MAX_PAGE_BYTES:
        raise LimitError(f"the page is over {MAX_PAGE_BYTES // 2**20} MB; save the article alone")
    source = decode(data, encoding)
    if source.count("<") > 2 * MAX_PAGE_ELEMENTS:
        raise LimitError(
            f"the page has over {MAX_PAGE_ELEMENTS:,} elements; save the article alone"
        )
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = html.document_fromstring(source.encode(errors="replace"), parser)
    except etree.ParserError:
        raise InputError("the page is empty; save it again") from None
    metas = _metas(page)
    address = url or _address(page, metas)
    linked_data = " ".join(page.xpath("//script[contains(@type,'ld+json')]/text()"))
    etree.strip_elements(page, "script", "style", "template", "svg", with_tail=False)
    title, heading = _headline(page, metas)
    time = _time(page, metas, linked_data, heading, TimeParser(parse_zone(timezone)), address)
    text = _body(page, title)
    if not text and not title:
        raise InputError("the page has no text; if scripts draw it, save it from a browser")
    return Document(
        id=url or "",
        title=title,
        text=text,
        keywords=as_keywords(metas.get("keywords") or metas.get("news_keywords") or ""),
        time=time,
        author=metas.get("author"),
        url=address,
        site=metas.get("og:site_name") or metas.get("sitename") or _host(address),
    )


def _metas(page: Any) -> dict[str, str]:
    metas: dict[str, str] = {}
    for meta in page.iter("meta"):
        for attribute in ("name", "property", "itemprop"):
            if (name := meta.get(attribute)) and (content := _tidy(meta.get("content", ""))):
                metas.setdefault(name.strip().lower(), content)
    return metas


def _address(page: Any, metas: dict[str, str]) -> str | None:
    stated = (*page.xpath("//link[@rel='canonical']/@href"), metas.get("og:url", ""))
    return next((str(url).strip() for url in stated if _host(url)), None)


def _host(url: str | None) -> str | None:
    host = re.match(r"\s*https?://(?:[^/@]*@)?(?:www\.)?([\w.-]+)", url or "")
    return host[1].lower() if host else None


def _tidy(text: str) -> str:
    return " ".join(text.replace("\u200b", "").split())


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _shown_text(element: Any) -> str:
    """The element's text, with a space for each line break."""
    return _tidy(
        "".join(p if isinstance(p, str) else " " for p in element.xpath(".//text()|.//br"))
    )


def _headline(page: Any, metas: dict[str, str]) -> tuple[str, Any]:
    """The headline, and the element that shows it.

    A <title> adds the site's name, and an <h1> may be only a logo, but the headline is in both.
    """
    stated = [metas[name] for name in _TITLE_METAS if name in metas]
    stated = [title[:500] for title in (*stated, _tidy(page.findtext(".//title") or "")) if title]
    cores = [_without_site(title) for title in stated]
    site = _letters(metas.get("og:site_name", ""))
    cores = [core for core in cores if _letters(core) != site] or cores
    headings = [(e, _shown_text(e)) for e in page.xpath(_HEADINGS) if len(e) < 10]
    headings = [(e, text) for e, text in headings if 1 < len(text) < 200 and _letters(text) != site]

    def merit(heading: tuple[Any, str]) -> tuple[float, bool]:
        letters = _letters(heading[1])
        is_stated = any(letters in _letters(title) for title in stated)
        covers = max((_likeness(letters, _letters(core)) for core in cores), default=0.0)
        return covers + 0.2 * is_stated * (covers > 0.4) + 0.3 * (heading[0].tag == "h1"), is_stated

    best = max(headings, key=merit, default=None)
    if best and merit(best)[0] > 0.75:
        return best[1], best[0]
    # The <title> names only the site or the section, or was written apart for search engines.
    core = cores[0] if cores else ""
    for element, text in sorted(headings, key=lambda heading: heading[0].tag != "h1"):
        is_link = element.find(".//a") is not None or element.xpath("ancestor-or-self::a")
        is_top = element.tag == "h1" and 2 * len(text) > len(core)
        if not is_link and (is_top or (len(text) > len(core) and _has_by_line(element))):
            return text, element
    return core, None


def _without_site(title: str) -> str:
    """The title up to the end of its longest part, and from that part if a name comes first."""
    joints = list(_TITLE_JOINT.finditer(title))
    ends = [joint.start() for joint in joints] + [len(title)]
    starts = [0] + [joint.end() for joint in joints]
    start, end = max(zip(starts, ends, strict=True), key=lambda part: part[1] - part[0])
    return title[start if end == len(title) else 0 : end]


def _likeness(first: str, second: str) -> float:
    """Dice's coefficient over pairs of letters."""
    ours, theirs = ({text[at : at + 2] for at in range(len(text) - 1)} for text in (first, second))
    return 2 * len(ours & theirs) / (len(ours) + len(theirs) or 1)


def _by_line(heading: Any) -> str:
    """The first stretch of text under the headline."""
    return _tidy(" ".join(islice(filter(str.strip, _texts_after(heading)), 40)))[:_BY_LINE_CHARS]


def _texts_after(element: Any) -> Iterator[str]:
    for ancestor in (element, *element.iterancestors()):
        yield ancestor.tail or ""
        for sibling in ancestor.itersiblings():
            yield from sibling.itertext()
            yield sibling.tail or ""


def _has_by_line(heading: Any) -> bool:
    return bool(_WRITTEN_TIME.search(_by_line(heading)[:80]))


def _time(
    page: Any,
    metas: dict[str, str],
    linked_data: str,
    heading: Any,
    parser: TimeParser,
    url: str | None,
) -> datetime | None:
    def spellings() -> Iterator[str | None]:
        from htmldate import find_date

        by_line = _WRITTEN_TIME.search(_by_line(heading)) if heading is not None else None
        written = by_line and "{}-{}-{} {}".format(*by_line.groups(""))
        stated = [metas[name] for name in _TIME_METAS if name in metas]
        stated += re.findall(r'"(?:datePublished|pubDate)"\s*:\s*"([^"]+)"', linked_data)
        # An hour is worth more than a bare day; a by-line's bare day may be one in the story.
        yield from sorted((*stated, written or ""), key=lambda time: ":" not in time)
        yield from page.xpath("(//article//time/@datetime)[1]")
        yield find_date(copy.deepcopy(page), original_date=True, url=url, max_date="2200-01-01")

    for spelling in spellings():
        try:
            return parser.parse(spelling)
        except YaodianError:
            continue
    return None


def _body(page: Any, title: str) -> str:
    from trafilatura import extract

    text = extract(page, favor_precision=True, include_comments=False) or ""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return "\n".join(line for n, line in enumerate(lines) if n > 2 or _tidy(line) != title)
