"""When a page's article was published."""

import copy
import re
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple

from yaodian.errors import YaodianError
from yaodian.formats.pages.tree import texts_after, tidy
from yaodian.formats.times import ZONES, TimeParser

_METAS = (
    *("article:published_time", "og:published_time", "og:release_date", "datepublished"),
    *("pubdate", "publishdate", "publish_date", "publishtime", "published_time", "dc.date"),
)
_LINKED = re.compile(r'"(?:datePublished|pubDate)"\s*:\s*"([^"]+)"')
_NUMERIC = re.compile(
    r"(?<!\d)((?:19|20)\d\d) ?[-/.年 ] ?(\d\d?) ?[-/.月] ?(\d\d?)日?(?: ?(\d\d?:\d\d(?::\d\d)?))?"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_IN_WORDS = re.compile(
    rf"\b((?:{_MONTH} {_DAY}|{_DAY} {_MONTH}),? (?:19|20)\d\d)"
    rf"(?:\W{{1,3}}(?:at )?(\d\d?:\d\d(?: ?[ap]\.?m\b\.?)?(?: (?:{'|'.join(ZONES)})\b)?))?",
    re.IGNORECASE,
)
_BY_LINE_PIECES = 40
_BY_LINE_CHARS = 200
# A date in a sentence is part of the story.
_STORY = re.compile(r".{100}|.*[a-z]{2}[.!?]\W?$")


class WrittenTime(NamedTuple):
    distance: int  # Characters from the heading.
    spelling: str


def written_time(pieces: Iterable[str]) -> WrittenTime | None:
    """The date in the by-line, the first stretch of the text under a heading."""
    lines = list(map(tidy, islice(filter(str.strip, pieces), _BY_LINE_PIECES)))
    if found := _NUMERIC.search(" ".join(lines)[:_BY_LINE_CHARS]):
        return WrittenTime(found.start(), "{}-{}-{} {}".format(*found.groups("")))
    short = " ".join("_" * len(line) if _STORY.match(line) else line for line in lines)
    found = _IN_WORDS.search(short[:_BY_LINE_CHARS])
    return WrittenTime(found.start(), " ".join(found.groups(""))) if found else None


def find_time(
    page: Any,
    metas: dict[str, str],
    linked_data: str,
    heading: Any,
    url: str | None,
    parser: TimeParser,
) -> datetime | None:
    spellings = [metas[name] for name in _METAS if name in metas]
    spellings += map(_unescaped, _LINKED.findall(linked_data))
    spellings += _marked_times(page, heading)
    stated = _first_time(sorted(spellings, key=lambda spelling: ":" not in spelling), parser)
    by_line = None if heading is None else written_time(texts_after(heading))
    written = _first_time([by_line.spelling], parser) if by_line else None
    # A bare day may be one in the story. With an hour it is the by-line's, which readers go by.
    if by_line and written and ":" in by_line.spelling:
        if stated is None or (stated.minute - written.minute) % 30:
            return written
        # The same moment, and only the metadata has its zone.
        return stated.astimezone(parser.zone) if abs(stated - written).seconds < 60 else stated
    if stated or written:
        return stated or written

    from htmldate import find_date

    # The latest date is fixed, so that the result does not depend on today's.
    # An extensive search would take a date in the story, or 1 January of the copyright's year.
    options: dict[str, Any] = {"max_date": "2100-01-01", "extensive_search": False}
    day = find_date(copy.deepcopy(page), original_date=True, url=url, **options)
    return _first_time([day], parser)


def _unescaped(spelling: str) -> str:
    """Some JSON writers escape the + of an offset, or a slash."""
    return re.sub(r"(?i)\\u002b", "+", spelling).replace("\\/", "/")


def _marked_times(page: Any, heading: Any) -> list[str]:
    """The <time> of the headline's own article. Teasers are articles too, and have theirs."""
    homes = [] if heading is None else heading.xpath("ancestor::*[self::article or self::main][1]")
    if not homes:
        return page.xpath("(//article//time/@datetime)[1]")
    teasers = set(homes[0].xpath(".//article//time"))
    return [time.get("datetime", "") for time in homes[0].iter("time") if time not in teasers][:1]


def _first_time(spellings: Iterable[str | None], parser: TimeParser) -> datetime | None:
    for spelling in spellings:
        try:
            return parser.parse(spelling)
        except YaodianError:
            continue
    return None
