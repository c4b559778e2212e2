"""How an HTML page divides between prose and links, which tells an article from a list."""

import re
from dataclasses import dataclass, field
from typing import Any

from yaodian.formats.feeds import joined_url
from yaodian.formats.pages.published import written_time
from yaodian.formats.pages.tree import letters, name_of, tidy, visible_html
from yaodian.library.urls import address_of, host_of, is_url

_NOT_A_PAGE = re.compile(
    r"\.(?:jpe?g|png|gif|webp|svg|ico|css|js|pdf|docx?|xlsx?|pptx?|zip|rar|apk|exe|mp[34]|xml)$",
    re.IGNORECASE,
)
_YEAR_OR_SERIAL = re.compile(r"\d{4}")
_WORDS_OF_A_SLUG = 3
_PUNCTUATED = re.compile(r"[，。！？；]|[,.!?](?:\s|$)")
_FRAME_NAME = re.compile(r"footer|cookie|consent")
_HEADINGS = ("h1", "h2", "h3", "h4")
_ARTICLE_METAS = ("article:published_time", "pubdate", "PubDate", "publishdate", "ArticleTitle")
# Lengths are in UTF-8 bytes, which weigh a Chinese character like three letters.
_HEADLINE_BYTES = 22
_SHORTEST_OWN_HEADLINE_BYTES = 15
_SENTENCE_BYTES = 30
_SURELY_AN_ARTICLE_BYTES = 900
_STORIES_OF_A_LIST = 3
# An article's longest stretch holds this much of the page's prose.
_LEADING_SHARE = 0.6
# With this much of the text, a "sticky-footer" is a wrapper around the whole page.
_LARGEST_FRAME = 0.8


@dataclass
class _Stretch:
    """The text between one link to another story and the next."""

    is_teaser: bool = False  # Under a linked heading.
    prose_bytes: int = 0
    has_own_headline: bool = False
    # What follows the page's own headline, up to the next heading.
    opening: list[str] = field(default_factory=list)

    @property
    def opens_a_dated_story(self) -> bool:
        return any(map(_is_prose, self.opening)) and bool(written_time(self.opening))


class Layout:
    def __init__(self, markup: str, url: str) -> None:
        from courlan import extract_domain

        page = self._page = visible_html(markup)
        self._base = joined_url(url, "".join(page.xpath("(//base/@href)[1]"))) or url
        self._address, self._site = address_of(url), extract_domain(url) or host_of(url)
        self._title = letters(page.findtext(".//title") or "")
        tops = page.xpath("//h1[not(.//a or ancestor::a)]")
        self._top = letters(tops[0].text_content()) if len(tops) == 1 and _is_long(tops[0]) else ""
        largest = _LARGEST_FRAME * len(page.text_content())
        for element in [e for e in page.xpath("//body//*") if _is_frame(e, largest)]:
            element.drop_tree()

    def is_article(self) -> bool:
        """An article's prose comes in one stretch. A list's, if any, is cut up by headlines."""
        stretches, headline_bytes = self._stretches()
        if any(stretch.opens_a_dated_story for stretch in stretches):
            return True
        longest = max(stretches, key=lambda stretch: stretch.prose_bytes)
        if not (size := longest.prose_bytes):
            return not self.links()
        leads = size > _LEADING_SHARE * sum(stretch.prose_bytes for stretch in stretches)
        teasers = sum(stretch.is_teaser and stretch.prose_bytes > 0 for stretch in stretches)
        if longest.is_teaser and teasers >= _STORIES_OF_A_LIST and not leads:
            return False
        if size >= _SURELY_AN_ARTICLE_BYTES or self._says_it_is_an_article():
            return True
        # Under a section's short name, the prose is only the list's introduction.
        is_headed = longest.has_own_headline or len(stretches) <= _STORIES_OF_A_LIST
        return leads and is_headed and 2 * size > headline_bytes

    def links(self) -> list[str]:
        """The links within the site. Where there are enough stories, the menus are left out."""
        links: dict[str, str] = {}
        stories: dict[str, str] = {}
        for anchor in self._page.xpath("//a[@href]"):
            if link := self._other_page(anchor):
                links.setdefault(address_of(link), link)
                if _is_long(anchor) or _is_story_address(link) or _is_in_heading(anchor):
                    stories.setdefault(address_of(link), link)
        return list((stories if len(stories) >= _STORIES_OF_A_LIST else links).values())

    def _stretches(self) -> tuple[list[_Stretch], int]:
        """The stretches, and the size of the links between them."""
        stretches, headline_bytes, is_opening = [_Stretch()], 0, False
        headings = "|".join(f"//body//{tag}" for tag in _HEADINGS)
        pieces = f"//body//text()[not(ancestor::a)]|//body//a[@href]|{headings}"
        for piece in self._page.xpath(pieces):
            stretch, is_text = stretches[-1], isinstance(piece, str)
            if not is_text and piece.tag != "a":
                is_opening = False
            elif not is_text and self._leads_to_a_story(piece):
                stretches.append(_Stretch(is_teaser=_is_in_heading(piece)))
                headline_bytes += _size(piece.text_content())
                is_opening = False
            elif self._is_own_headline(text := piece if is_text else piece.text_content()):
                stretch.has_own_headline, stretch.is_teaser, is_opening = True, False, True
            elif is_text:
                stretch.prose_bytes += _size(text) * _is_prose(text)
                stretch.opening += [text] * is_opening
        return stretches, headline_bytes

    def _is_own_headline(self, text: str) -> bool:
        own = letters(text)
        is_stated = self._title.startswith(own) or own == self._top
        return is_stated and _size(own) >= _SHORTEST_OWN_HEADLINE_BYTES

    def _says_it_is_an_article(self) -> bool:
        parts = self._page.xpath("//article")
        if len(parts) == 1 and not any(map(self._leads_to_a_story, parts[0].xpath(".//a[@href]"))):
            return _is_prose(parts[0].text_content())
        names = self._page.xpath("//meta/@name|//meta/@property")
        return any(name in _ARTICLE_METAS for name in names)

    def _leads_to_a_story(self, anchor: Any) -> bool:
        """A card's link may be empty or say "Read more", so its address counts too."""
        if _is_in_sentence(anchor):
            return False
        if link := self._other_page(anchor):
            return _is_long(anchor) or _is_story_address(link) or _is_in_heading(anchor)
        return _is_long(anchor) and not self._is_own_headline(anchor.text_content())

    def _other_page(self, anchor: Any) -> str | None:
        """Where the link leads, if that is another page of this site."""
        link = joined_url(self._base, anchor.get("href")).partition("#")[0]
        is_here = is_url(link) and f".{host_of(link)}".endswith(f".{self._site}")
        is_other = is_here and not _NOT_A_PAGE.search(link) and address_of(link) != self._address
        return link if is_other else None


def _is_frame(element: Any, largest: float) -> bool:
    """The menus, the footer and the cookie banner, which every page of a site has."""
    if element.tag not in ("nav", "footer") and not _FRAME_NAME.search(name_of(element)):
        return False
    is_content = element.xpath("ancestor-or-self::article|.//article|.//main|.//h1")
    return not is_content and len(element.text_content()) < largest


def _size(text: str) -> int:
    return len(tidy(text).encode())


def _is_prose(text: str) -> bool:
    return _size(text) >= _SENTENCE_BYTES and bool(_PUNCTUATED.search(text))


def _is_long(element: Any) -> bool:
    return _size(element.text_content()) >= _HEADLINE_BYTES


def _is_story_address(link: str) -> bool:
    path = address_of(link).partition("/")[2]
    words = path.rstrip("/").rpartition("/")[2].split("-")
    return bool(_YEAR_OR_SERIAL.search(path)) or len(words) >= _WORDS_OF_A_SLUG


def _is_in_heading(anchor: Any) -> bool:
    return next(anchor.iterancestors(*_HEADINGS), None) is not None


def _is_in_sentence(anchor: Any) -> bool:
    tail = anchor.tail or ""
    goes_on = _size(tail) >= _SENTENCE_BYTES and anchor.getparent().tag == "p"
    return goes_on or bool(_PUNCTUATED.match(tail))
