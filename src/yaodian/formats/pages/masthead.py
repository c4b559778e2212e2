"""Whether the words that open a <title> are the site's name, as in `Site: Headline`."""

import re
from typing import Any

from yaodian.formats.pages.tree import letters

_LOGOS = (
    "//body//*[contains(translate(concat(@class,@id),'LOG','log'),'logo')"
    " or contains(@class,'site-title') or contains(@class,'site-name') or contains(@class,'brand')]"
    "[not(.//p)]|//h1[.//a[@href='/' or @rel='home'] or ancestor::a[@href='/' or @rel='home']]"
    "|//h1[not(normalize-space())]"
)
_RIGHTS = re.compile(r"©|copyright|版[权權]所有", re.IGNORECASE)
_TERMS = re.compile(r"(?=([\u3400-\u9fff]{2}|\b[a-z]{4}))")
_LONGEST_CREDIT = 200
_LEAST_PROSE = 15


def names_the_site(page: Any, opening: str, rest: str) -> bool:
    name = letters(opening)
    logos = [letters("".join(e.xpath(".//text()|.//@alt"))) for e in page.xpath(_LOGOS)[:20]]
    texts = page.xpath("//body//text()[not(ancestor::h1 or ancestor::a)]")
    credits = [letters(t) for t in texts if len(t) < _LONGEST_CREDIT and _RIGHTS.search(t)]
    # A logo may stand with a greeting or a motto, but what holds far more is the page's whole top.
    marks = [*(logo for logo in logos if len(logo) < 4 * len(name)), *credits]
    if any(name in mark for mark in marks):
        return True
    if any(letters(rest) in mark for mark in (*logos, *credits)) or len(rest) <= len(opening):
        return False
    # With no mark on either part, the headline is the one whose words the article takes up.
    prose = " ".join(text for text in texts if len(text.strip()) > _LEAST_PROSE).lower()
    is_shown = any(letters(h1.text_content()) == name for h1 in page.iter("h1"))
    return is_shown and _echo(rest, prose.replace(rest.lower(), "")) > _echo(opening, prose)


def _echo(part: str, prose: str) -> int:
    return sum(term in prose for term in set(_TERMS.findall(part.lower())))
