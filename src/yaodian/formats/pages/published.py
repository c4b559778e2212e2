"""When a page's article was published."""

import copy
import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import Any

from yaodian.errors import YaodianError
from yaodian.formats.pages.tree import texts_after, tidy
from yaodian.formats.times import TimeParser

_METAS = (
    *("article:published_time", "og:published_time", "og:release_date", "datepublished"),
    *("pubdate", "publishdate", "publish_date", "publishtime", "published_time", "dc.date"),
)
_LINKED = re.compile(r'"(?:datePublished|pubDate)"\s*:\s*"([^"]+)"')
_WRITTEN = re.compile(
    r"(?<!\d)((?:19|20)\d\d) ?[-/.年 ] ?(\d\d?) ?[-/.月] ?(\d\d?)日?(?: ?(\d\d?:\d\d(?::\d\d)?))?"
)
_BY_LINE_PIECES = 40
_BY_LINE_CHARS = 200


def written_time(heading: Any) -> re.Match[str] | None:
    """The date in the by-line, the first stretch of text under a heading."""
    pieces = islice(filter(str.strip, texts_after(heading)), _BY_LINE_PIECES)
    return _WRITTEN.search(tidy(" ".join(pieces))[:_BY_LINE_CHARS])


def find_time(
    page: Any,
    metas: dict[str, str],
    linked_data: str,
    heading: Any,
    url: str | None,
    parser: TimeParser,
) -> datetime | None:
    spellings = [metas[name] for name in _METAS if name in metas] + _LINKED.findall(linked_data)
    spellings += page.xpath("(//article//time/@datetime)[1]")
    stated = _first_time(sorted(spellings, key=lambda spelling: ":" not in spelling), parser)
    by_line = None if heading is None else written_time(heading)
    written = by_line and _first_time(["{}-{}-{} {}".format(*by_line.groups(""))], parser)
    # A bare day may be one in the story. With an hour it is the by-line's, which readers go by.
    if by_line and written and by_line[4]:
        if stated is None or (stated.minute - written.minute) % 30:
            return written
        # The same moment, and only the metadata has its zone.
        return stated.astimezone(parser.zone) if abs(stated - written).seconds < 60 else stated
    if stated or written:
        return stated or written

    from htmldate import find_date

    # The latest date is fixed, so that the result does not depend on today's.
    day = find_date(copy.deepcopy(page), original_date=True, url=url, max_date="2100-01-01")
    return _first_time([day], parser)


def _first_time(spellings: Iterable[str | None], parser: TimeParser) -> datetime | None:
    for spelling in spellings:
        try:
            return parser.parse(spelling)
        except YaodianError:
            continue
    return None
