"""A parsed page, and the text in it."""

import re
from collections.abc import Iterator
from typing import Any

_BLOCKS = ("p", "div", "li", "td", "tr", "br", "section", "blockquote", "h1", "h2", "h3", "h4")


def parse_html(markup: str) -> Any:
    from lxml import etree, html

    # The page's own charset declaration is often wrong, so the parser is given UTF-8.
    source = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", markup)
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        return html.document_fromstring(source.encode(errors="replace"), parser)
    except etree.ParserError:  # It has no element, or only a comment that never ends.
        return html.document_fromstring("<p>")


def visible_html(markup: str) -> Any:
    """The page without the elements whose text no reader sees."""
    from lxml.etree import strip_elements

    page = parse_html(markup)
    strip_elements(page, "script", "style", "template", "noscript", "select", with_tail=False)
    return page


def plain_text(markup: str) -> str:
    return element_text(visible_html(markup))


def element_text(element: Any) -> str:
    """A line for each paragraph."""
    for block in element.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    return "\n".join(filter(None, map(tidy, element.text_content().split("\n"))))


def name_of(element: Any) -> str:
    return f"{element.get('class')} {element.get('id')}".lower()


def tidy(text: str) -> str:
    return " ".join(text.replace("\u200b", "").split())


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def texts_after(element: Any) -> Iterator[str]:
    for ancestor in (element, *element.iterancestors()):
        yield ancestor.tail or ""
        for sibling in ancestor.itersiblings():
            yield from sibling.itertext()
            yield sibling.tail or ""
