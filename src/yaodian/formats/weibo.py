"""What Weibo crawlers add to a post: tails, packed reposts, markup, and second copies."""

import html
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from yaodian.errors import InputError
from yaodian.formats.columns import Columns
from yaodian.formats.tables import Rows
from yaodian.formats.values import is_damaged_id

# A card's caption, such as 央视新闻的微博视频. In some exports its icon comes first, as an L.
_CARD = r"(?:L|(?<![\w-]))(?:(?!L[^ -~])[\w-]){2,20}(?<![我你他她们])的(?:微博|秒拍)(?:视频|直播)"
_TAIL = re.compile(
    r"(?:\[组图共\d+张\]|(?<!\S)(?:原图|显示地图|抽奖详情)|(?:\.{3}|…+)\s*(?:展开)?全文c?|展开全文c?"
    rf"|收起全文d?|O?网页链接|{_CARD}|(?<=视频|直播) \.)$"
)
_TAIL_ENDS = tuple("]图情文cd接频播.")
_LONGEST_TAIL = 40
# The same captions in the middle of a post, where hashtags or a credit follow them.
_CAPTION = re.compile(rf"(?:O?网页链接|{_CARD})(?:\s+|(?=[#@]))")
_BLANKS = " \t\r\n\xa0\u200b\u3000\ue627"
_PACKED_REPOST = re.compile(r"\n原始用户[:：] *([^\n]*)\n转发内容[:：]")
_NO_COMMENT = ("转发微博", "轉發微博", "Repost")
_TAG = re.compile(r"<(br)\s*/?>|</?(?:a|span|img|div|p)\b[^<>]*>")
_ARTICLE = re.compile(r"发布了头条文章[:：]\s*《([^\n]{1,200}?)》(?![^《\n]{0,200}》)")


def tidy_post(values: dict[str, Any], row: Mapping[str, Any]) -> None:
    """Leave in `values["text"]` what people wrote: the comment, then the post that it passes on."""
    comment, original = values.get("text", "").replace("\r\n", "\n"), row.get("源微博正文")
    if packed := _PACKED_REPOST.search(comment):
        comment, original = comment[: packed.start()], comment[packed.end() :]
        comment = re.sub(r"^转发理由[:：]", "", comment)
        values["extra"]["original_author"] = packed[1].strip()
    elif isinstance(retweet := row.get("retweet"), Mapping):
        original = retweet.get("text")
        values.setdefault("repost_of", str(retweet.get("id") or "") or None)
    text = _bare(comment)
    if isinstance(original, str) and (original := _bare(original)):
        text = original if not text or text in _NO_COMMENT else f"{text}\n{original}"
    values["text"] = text
    if titles := _ARTICLE.findall(text):
        values.setdefault("link_titles", tuple(titles))


def _bare(text: str) -> str:
    if "<" in text and _TAG.search(text):
        text = html.unescape(_TAG.sub(lambda tag: "\n" if tag[1] else "", text))
    text = text.replace("\xa0", " ").strip(_BLANKS)
    end = len(text)
    while text.endswith(_TAIL_ENDS, 0, end):
        tail = _TAIL.search(text, max(0, end - _LONGEST_TAIL), end)
        if tail is None:
            break
        end = tail.start()
        while end and text[end - 1] in _BLANKS:
            end -= 1
    text = text[:end]
    return _CAPTION.sub("", text) if "网页链接" in text or "的微博" in text else text


def earlier_copies(rows: Rows, columns: Columns) -> set[int]:
    """The places of the posts that come again later, with the same id and time."""
    id_column = columns.fields.get("id") or columns.fields.get("url", "")
    time_column = columns.fields.get("time", "")
    last: dict[str, int] = {}
    earlier = set()
    # A fault that ends the file is met again, and reported, when the posts are read.
    with suppress(InputError, UnicodeError, EOFError):
        for place, row in rows:
            if isinstance(row, InputError):
                continue
            post_id = row.get(id_column)
            if post_id and not is_damaged_id(post_id):
                key = f"{str(post_id).strip()} {row.get(time_column)}"
                if key in last:
                    earlier.add(last[key])
                last[key] = place
    return earlier


def is_text_export(text: str) -> bool:
    return bool(re.match(r"用户信息[:：]?\s*\n用户昵称[:：]", text))


def text_export_rows(text: str) -> Rows:
    """weiboSpider's txt file: each post is followed by lines such as `发布时间：...`."""
    author = re.findall(r"用户昵称[:：] *(.*)", text)[0]
    start = re.search(r"微博内容[:：] *\n", text)
    parts = re.split(
        r"\n((?:微博位置[:：].*\n)?发布时间[:：].*\n(?:(?:点赞数|转发数|评论数|发布工具)[:：].*\n)+)",
        text[start.end() :] + "\n" if start else "",
    )
    for number, (post, facts) in enumerate(zip(parts[::2], parts[1::2], strict=False), 1):
        row = {"微博id": "", "微博正文": post.strip(), "用户昵称": author}
        yield number, row | dict(re.findall(r"(?m)^(\w+)[:：] *(.*)", facts))
