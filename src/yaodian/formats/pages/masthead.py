"""Whether the words that open a <title> are the site's name, as in `Site: Headline`."""

import re
from typing import Any

from yaodian.formats.pages.tree import letters

_LOGOS = (
    "//body//*[contains(translate(concat(@class,@id),'LOG','log'),'logo')"
    " or contains(@class,'site-title') or contains(@class,'site-name')"
    " or contains(@class,'-brand')][not(.//p)]"
    "|//h1[.//a[@href='/' or @rel='home'] or ancestor::a[@href='/' or @rel='home']]"
    "|//h1[not(normalize-space())]"
)
_RIGHTS = re.compile(r"©|copyright|版[权權]所有", re.IGNORECASE)
_TERMS = re.compile(r"(?=([\u3400-\u9fff]{2}|\b[a-z]{4}))")
_LONGEST_CREDIT = 200
_LEAST_PROSE = 15
_FAINT = 0.3


def names_the_site(page: Any, opening: str, joint: str, rest: str) -> bool:
    """A logo or a copyright line shows a site's name, and an article takes up its headline."""
    name, is_shorter = letters(opening), len(opening) < len(rest)
    texts = page.xpath("//body//text()[not(ancestor::h1 or ancestor::a)]")
    credits = [letters(t) for t in texts if len(t) < _LONGEST_CREDIT and _RIGHTS.search(t)]
    logos = [letters("".join(e.xpath(".//text()|.//@alt"))) for e in page.xpath(_LOGOS)[:20]]
    prose = " ".join(t for t in texts if len(t.strip()) > _LEAST_PROSE).lower()
    own, other = (_echo(part.lower(), prose) for part in (opening, rest))
    # A logo may stand with a greeting or a motto, but what holds far more is the page's whole top.
    if any(name in mark for mark in (*credits, *(m for m in logos if len(m) < 4 * len(name)))):
        return is_shorter or own < other
    if not is_shorter or any(letters(rest) in mark for mark in (*logos, *credits)):
        return False
    is_shown = any(letters(h1.text_content()) == name for h1 in page.iter("h1"))
    # A site's name often ends a title, but hardly ever after a colon.
    return is_shown and (own < other if joint.strip() in (":", "：") else own < _FAINT < other)


def _echo(part: str, prose: str) -> float:
    """The share of its Chinese pairs and English stems that the prose has, apart from it."""
    terms, rest = set(_TERMS.findall(part)), prose.replace(part, "")
    return sum(term in rest for term in terms) / max(len(terms), 1)
