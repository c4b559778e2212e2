"""A page's article text: trafilatura, after the page's furniture is taken out."""

import copy
import re
import warnings
from collections import Counter
from functools import cache
from typing import Any

from yaodian.formats.pages.tree import letters, name_of, tidy

_FURNITURE_TAGS = ("footer", "nav", "button", "select", "video", "audio", "iframe")
_OTHER_TEXTS_NAME = re.compile(r"recommend|related|(?<![a-z])comments?(?![a-z])")
_FURNITURE_NAME = re.compile(
    rf"{_OTHER_TEXTS_NAME.pattern}|copyright|statement|disclaimer|player|footer|advert|qrcode"
    r"|(?<![a-z])(?:foot|ads?|share|login)(?![a-z])"
)
_HIDDEN = re.compile(r"display\s*:\s*none")
_SENTENCE = re.compile(r"[。！？]|[a-z][.!?](?:\s|$)")
_LEAD_CHARS = 40
_PARAGRAPHS_OF_A_RUN = 3
_ADVERT_LINES = ("advertisement", "story continues below advertisement", "广告")
_NOTICE = re.compile(
    r"\W*(?:(?:特别|免责|版权|郑重)?[声聲]明\W|Notice: The content|Copyright\s*(?:©|\(c\)|\d{4})|©"
    r"|版[权權]所有|网友评论仅供|.*仅提供信息存储|(?:查看|阅读|加载|展开)(?:更多|全文)\W*$)"
)
_NOTICE_CHARS = 300
_CLOSING_LINES = 6
# Trafilatura distrusts a body under 250 characters, which in Chinese is a whole short article.
_SHORTEST_BODY = 50


def find_body(page: Any, title: str, heading: Any) -> str:
    whole = copy.deepcopy(page)
    _drop_furniture(page, heading)
    text = _extract(page)
    if len(text) < _SHORTEST_BODY:  # A name misled us.
        text = max(text, _extract(whole), key=len)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    lines = [line for line in lines if line.lower() not in _ADVERT_LINES]
    lines = [line for at, line in enumerate(lines) if at > 2 or not _repeats(line, title)]
    closing = [line for line in lines[-_CLOSING_LINES:] if not _is_notice(line)]
    return "\n".join(lines[:-_CLOSING_LINES] + closing)


def _repeats(line: str, title: str) -> bool:
    """Whether the line is the headline, perhaps with a badge beside it."""
    own, headline = letters(line), letters(title)
    is_sentence = line.endswith(("。", "."))
    return headline in own and len(own) <= len(headline) * (1 if is_sentence else 1.3)


def _is_notice(line: str) -> bool:
    return len(line) < _NOTICE_CHARS and bool(_NOTICE.match(line))


def _drop_furniture(page: Any, heading: Any) -> None:
    """Whatever its name, nothing goes that holds the headline or the article's first paragraph."""
    kept = _holders(heading) | _holders(_lead(page, heading))
    # Under a standfirst, the body is apart from the lead, and may be named "content has-ads".
    kept |= {e for e in _holders(_longest_run(page)) if not _OTHER_TEXTS_NAME.search(name_of(e))}
    for element in page.xpath("//body//*"):
        if element not in kept and _is_furniture(element):
            element.drop_tree()


def _holders(element: Any) -> set[Any]:
    return set() if element is None else {element, *element.iterancestors()}


def _is_furniture(element: Any) -> bool:
    if element.tag in _FURNITURE_TAGS:
        return True
    if element.tag == "a":  # An advertisement, which Chinese law requires to say so.
        return any(text.strip() == "广告" for text in element.itertext())
    if _HIDDEN.search(element.get("style", "")):  # But the rest of an article may be folded away.
        return len(_SENTENCE.findall(element.text_content())) < 3
    return bool(_FURNITURE_NAME.search(name_of(element)))


def _lead(page: Any, heading: Any) -> Any:
    start = page if heading is None else heading
    for element in start.xpath("descendant::*|following::*"):
        text = element.text_content() if element.tag == "p" else element.text or ""
        if len(tidy(text)) >= _LEAD_CHARS and _SENTENCE.search(text):
            return element
    return None


def _longest_run(page: Any) -> Any:
    """The element with most paragraphs of its own."""
    paragraphs = (p for p in page.iter("p") if _SENTENCE.search(p.text_content()))
    runs = Counter(paragraph.getparent() for paragraph in paragraphs).most_common(1)
    return next((parent for parent, count in runs if count >= _PARAGRAPHS_OF_A_RUN), None)


def _extract(page: Any) -> str:
    extract, config = _trafilatura()
    return extract(page, favor_precision=True, include_comments=False, config=config) or ""


@cache
def _trafilatura() -> tuple[Any, Any]:
    with warnings.catch_warnings(action="ignore"):  # Its downloader, unused here, wants PySocks.
        from trafilatura import extract
        from trafilatura.settings import DEFAULT_CONFIG

    config = copy.deepcopy(DEFAULT_CONFIG)
    config["DEFAULT"]["MIN_EXTRACTED_SIZE"] = str(_SHORTEST_BODY)
    return extract, config
