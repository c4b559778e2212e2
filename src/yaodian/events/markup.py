"""The parts that a post's author marked: hashtags, a headline in 【】, a linked page's title."""

import re

from yaodian.document import Document

OPENING_CHARS = 600
READ_CHARS = 3000

# Weibo closes a hashtag and Twitter does not. In `#one #two`, the second mark closes nothing.
TAG = re.compile(
    r"#([^#\s][^#\n]{0,58}(?<!\s))#|【([^【】\n]{1,100})】|(?<![\w&/#])#([^\W\d]\w{0,59})"
)
HEADLINE = re.compile(r"【([^【】\n]{1,100})】")
_ARTICLE = re.compile(r"发布了头条文章[:：]\s*《([^\n]{1,200}?)》(?![^《\n]{0,200}》)")


def tags_in(text: str) -> list[str]:
    """Hashtags and headlines without their marks. A headline may hold hashtags of its own."""
    return [name_of(found) for found in TAG.finditer(text)] if has_tags(text) else []


def has_tags(text: str) -> bool:
    return "#" in text or "【" in text


def name_of(tag: re.Match[str]) -> str:
    return tag[1] or tag[2] or tag[3]


def link_titles(post: Document) -> tuple[str, ...]:
    return post.link_titles or tuple(_ARTICLE.findall(post.text))


def with_headings(post: Document) -> Document:
    """The post with its tags and link titles added to its title, so that tags count twice."""
    headings = [*dict.fromkeys(tags_in(post.text[:OPENING_CHARS])), *link_titles(post)]
    if not headings:
        return post
    return Document(
        title="\n".join([post.title, *headings])[:OPENING_CHARS], text=post.text[:READ_CHARS]
    )


def without_article(text: str) -> str:
    return _ARTICLE.sub(" ", text)
