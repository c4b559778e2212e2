"""A page's headline. A <title> adds the site's name and an <h1> may be a logo; it is in both."""

import re
from itertools import islice
from typing import Any, NamedTuple

from yaodian.formats.pages.masthead import names_the_site
from yaodian.formats.pages.published import written_time
from yaodian.formats.pages.tree import letters, texts_after, tidy

_METAS = ("articletitle", "og:title", "twitter:title", "headline")
_HEADINGS = (
    "//h1|//h2|//h3|//h4|//h5|//h6|//body//*[contains(@class,'headline')"
    " or contains(translate(concat(@class,@id),'TI','ti'),'tit')]"
)
# Where a <title> passes from the headline to the channel and the site. "COVID-19" is no such place.
_JOINT = re.compile(r"\s*(?:_|\||--+|\s[-–—·»]\s|-(?![ -~])|(?<![ -~])-)\s*")
# A colon is common inside headlines, so it is a joint only after the site's name.
_FIRST_JOINT = re.compile(rf"(\s*(?::(?![\d/])|：)\s*|{_JOINT.pattern})")
_LONGEST_TITLE = 300
_LONGEST_SECTION = 10
_MOST_HEADINGS = 1000
_BY_LINE_DISTANCE = 60


class _Heading(NamedTuple):
    text: str
    element: Any


def find_headline(page: Any, metas: dict[str, str]) -> tuple[str, Any]:
    """The headline, and the element that shows it, if one does."""
    site = letters(metas.get("og:site_name", ""))
    titles = (*(metas.get(name, "") for name in _METAS), tidy(page.findtext(".//title") or ""))
    stated = [title[:_LONGEST_TITLE] for title in titles if letters(title) not in ("", site)]
    found = list(islice((e for e in page.xpath(_HEADINGS) if len(e) < 10), _MOST_HEADINGS))
    if stated and (leading := _leading_site(page, stated[-1], site, found)):
        site = leading
        stated = [_after_site(title, site) for title in stated if letters(title) != site]
    cores = [_without_site(title, site) for title in stated]
    headings = [
        _Heading(text, element)
        for element in found
        if 1 < len(text := _text(element, cores)) < _LONGEST_TITLE and letters(text) != site
    ]
    core = cores[0] if cores else ""
    heading = _most_alike(headings, stated, cores)
    # The <title> may name only the site or the section, or be written apart for search engines.
    if heading is None or (len(heading.text) <= _LONGEST_SECTION and heading.element.tag != "h1"):
        heading = _above_date(headings, core) or heading
    tops = (h for h in headings if h.element.tag == "h1" and 2 * len(h.text) > len(core))
    return heading or next(filter(_is_no_teaser, tops), (core, None))


def _text(element: Any, cores: list[str]) -> str:
    """The heading's text, without a badge or a button that shares its element."""
    pieces = [p if isinstance(p, str) else " " for p in element.xpath(".//text()|.//br")[:50]]
    whole = tidy("".join(pieces))
    is_whole = any(letters(whole[:_LONGEST_TITLE]) == letters(core) for core in cores)
    return whole if is_whole else next((p for p in map(tidy, pieces) if p and p in cores), whole)


def _leading_site(page: Any, title: str, site: str, headings: list[Any]) -> str:
    """The site's name, if the title opens with it, and no heading shows that as its own start."""
    opening, joint, rest = _partition(title)
    name, following = letters(opening), letters(_JOINT.split(rest)[0])
    if not (name and following):
        return ""
    shown = (letters(e.text_content()) for e in headings if e.tag in ("h1", "h2"))
    if any(text.startswith(name + following) for text in shown):
        return ""
    return name if name == site or names_the_site(page, opening, joint, rest) else ""


def _after_site(title: str, site: str) -> str:
    """The title without the site's name, or the channels that follow it."""
    opening, _, rest = _partition(title)
    if not rest or letters(opening) != site:
        return title
    return rest[rest.index(max(_JOINT.split(rest), key=len)) :]


def _partition(title: str) -> list[str]:
    return [*_FIRST_JOINT.split(title, 1), "", ""][:3]


def _without_site(title: str, site: str) -> str:
    """The title through its longest part, or that part alone if the site's name comes first."""
    joints = list(_JOINT.finditer(title))
    ends = [joint.start() for joint in joints] + [len(title)]
    starts = [0] + [joint.end() for joint in joints]
    parts = [(a, b) for a, b in zip(starts, ends, strict=True) if letters(title[a:b]) != site]
    if not parts:
        return title
    if joints and joints[0][0] == "_" and not title[: ends[0]].isascii():
        return title[: ends[0]]  # With this joint, Chinese sites put the headline first.
    start, end = max(parts, key=lambda part: part[1] - part[0])
    return title[start if end == len(title) else parts[0][0] : end]


def _most_alike(headings: list[_Heading], stated: list[str], cores: list[str]) -> _Heading | None:
    wholes, kernels = list(map(letters, stated)), [_pairs(letters(core)) for core in cores]
    openings = [letters(_JOINT.split(title)[0]) for title in stated]

    def merit(heading: _Heading) -> float:
        own = letters(heading.text)
        pairs = _pairs(own)
        dice = max((2 * len(pairs & k) / (len(pairs) + len(k) or 1) for k in kernels), default=0)
        is_top = heading.element.tag == "h1"
        if is_top and own in openings and _is_no_teaser(heading):  # Shorter than the site's name.
            dice = max(dice, 0.5)
        is_stated = dice > 0.4 and any(own in whole for whole in wholes)
        return dice + 0.2 * is_stated + 0.3 * bool(is_top)

    best = max(headings, key=merit, default=None)
    return best if best and merit(best) > 0.75 else None


def _pairs(text: str) -> set[str]:
    return {text[at : at + 2] for at in range(len(text) - 1)}


def _above_date(headings: list[_Heading], core: str) -> _Heading | None:
    """The heading that stands most closely above a date, if it says more than the <title>."""
    dated = [
        (heading.element.tag != "h1", time.distance, heading)
        for heading in filter(_is_no_teaser, headings)
        if len(heading.text) > len(core) and (time := written_time(texts_after(heading.element)))
        if time.distance < _BY_LINE_DISTANCE
    ]
    return min(dated, key=lambda entry: entry[:2])[2] if dated else None


def _is_no_teaser(heading: _Heading) -> bool:
    return not heading.element.xpath(".//a[@href]|ancestor-or-self::a")
