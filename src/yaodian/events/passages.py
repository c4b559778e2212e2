"""A post's headline and sentences, in its author's words, without links, handles and marks."""

import re
from itertools import islice

from yaodian.document import Document
from yaodian.events.markup import (
    HEADLINE,
    OPENING_CHARS,
    TAG,
    link_titles,
    name_of,
    without_article,
)

# In columns: a Han character takes two.
TITLE_WIDTH = 90
SENTENCE_WIDTH = 240
SHORTEST_HEADLINE = 8
SHORTEST_SENTENCE = 16
SENTENCES_PER_POST = 3

_CLUTTER = re.compile(
    r"https?://[!-~]*|O?网页链接|(?://\s?|\bRT )@[\w·-]{1,30}\s?[:：]|^转发微博|^(?:@\w{1,30} )+"
    r"|(?:@[\w·-]{1,30}\s*){1,20}$|\[[^\W\d]{1,6}\]|[\u200b\ue000-\uf8ff]|[↓→]+"
)
_SENTENCE = re.compile(r"(?:[^。！？!?\n.]|\.(?!\s)|(?<![a-z0-9]{3})\.)+[。！？!?.]*[”’」）)]?")
_CALL = re.compile(
    r"^(?:[一-鿿]{1,4}！|\w{0,2}(?:直播|快讯|最新)[：:丨|]|(?:[今明昨][天日晚](?:[上下]午)?|刚刚)，"
    r"|(?i:breaking(?: news)?): ) ?"
)
_SPACE = re.compile(r"\s+")
_SPACE_IN_CHINESE = re.compile(r" (?=[，。！？：；、])|(?<=[，。！？：；、]) ")
_PAUSE = re.compile(r"[，,；;：:！？ ]")
_LOOSE_ENDS = " ，,、：:；;|｜丨-—·【】"


def passages(post: Document) -> tuple[list[str], list[str]]:
    """The headlines and hashtags that the author marked, main one first, and its sentences."""
    body = _CLUTTER.sub(" ", without_article(post.text[:OPENING_CHARS]))
    lines = map(_tidy, _SENTENCE.findall(_without_loose_tags(body)))
    opening = islice(filter(_has_words, lines), SENTENCES_PER_POST)
    sentences = [shortened(line, SENTENCE_WIDTH) for line in opening]
    marked = [*HEADLINE.findall(body)[:1], *link_titles(post)]
    marked += [tag[1] for tag in TAG.finditer(body.replace("【", " ")) if tag[1]]
    long_enough = (line for line in map(_tidy, marked) if width(line) >= SHORTEST_HEADLINE)
    headlines = [*filter(None, dict.fromkeys([_tidy(post.title), *long_enough]))]
    if not headlines and not sentences and (rest := _tidy(" ".join(dict.fromkeys(marked)))):
        return [rest], []
    return headlines, sentences


def _without_loose_tags(body: str) -> str:
    """Drops headlines, and hashtags that stand between sentences. Those inside one are words."""

    def kept(tag: re.Match[str]) -> str:
        before, after = body[: tag.start()].rstrip(" ")[-1:], body[tag.end() : tag.end() + 1]
        opens = before in "#】。！？!?\n…"
        if tag[2] or (tag[1] and opens and after not in ("，", "。", "！", "？", "：", "、")):
            return "\n"
        return name_of(tag)

    return TAG.sub(kept, body)


def _tidy(text: str) -> str:
    text = TAG.sub(
        lambda tag: f" {name_of(tag)} " if tag[3] else name_of(tag), text.replace("##", "# #")
    )
    return _SPACE_IN_CHINESE.sub("", _SPACE.sub(" ", text)).strip(_LOOSE_ENDS)


def as_title(text: str) -> str:
    """Without the call that opens it, such as 快讯：, 今天， or 转发祝贺！, if enough is left."""
    rest = _CALL.sub("", text)
    return shortened(rest if width(rest) >= SHORTEST_HEADLINE else text, TITLE_WIDTH).removesuffix(
        "。"
    )


def _has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def width(text: str) -> int:
    return (len(text) + len(text.encode(errors="replace"))) // 2


def shortened(text: str, room: int) -> str:
    """Cuts at a pause if there is one in the second half."""
    if width(text) <= room:
        return text
    end = len(text) * room // width(text)
    pauses = [pause.start() for pause in _PAUSE.finditer(text, end // 2, end)]
    return text[: pauses[-1] if pauses else end].rstrip(_LOOSE_ENDS) + "…"
