"""Which posts are duplicates or reposts, and of which."""

import re
from collections.abc import Sequence

import numpy as np

from yaodian.document import Document
from yaodian.kernels import Keys

_QUOTE_MARK = re.compile(r"(?://\s?|\bRT )@[\w·-]{1,30}\s?[:：]\s*")
# Anything shorter that follows a handle is a remark, which unrelated posts may share.
SHORTEST_QUOTE = 10


def originals(posts: Sequence[Document]) -> Keys:
    """For each post, the position of the post that it goes with; an original has its own.

    Of equal posts the first is the original, and so is the first repost of a post that is absent.
    """
    first: dict[object, int] = {}
    wordings = [_wording(post) for post in posts]
    is_repost = [
        bool(post.repost_of) or w != post.text for post, w in zip(posts, wordings, strict=True)
    ]
    named = _named_posts(posts)
    parent = np.arange(len(posts))
    for at in np.argsort(is_repost, kind="stable").tolist():
        post, wording = posts[at], " ".join(wordings[at].split())
        if post.repost_of in named:
            parent[at] = named[post.repost_of]
        elif post.repost_of:
            parent[at] = first.setdefault(
                (post.repost_of,), first.get(wording, at) if len(wording) >= SHORTEST_QUOTE else at
            )
        elif wording or post.title or post.link_titles:
            key = (post.title, wording, post.link_titles) if post.title or not wording else wording
            parent[at] = first.setdefault(key, at)
    return _roots(parent)


def _wording(post: Document) -> str:
    """The text that a repost passes on, or else the post's own."""
    text = post.text
    if post.repost_of or "original_author" in post.extra:
        # The readers put the reposter's comment, if there is one, on a line before the original.
        text = text.partition("\n")[2] or text
    if "@" in text and len(quote := _QUOTE_MARK.split(text)[-1]) >= SHORTEST_QUOTE:
        return quote
    return text


def _named_posts(posts: Sequence[Document]) -> dict[str | None, int]:
    """The posts that a `repost_of` names. An id that different texts share names none of them."""
    wanted = {post.repost_of for post in posts if post.repost_of}
    holders: dict[str, dict[str, int]] = {}
    for at, post in enumerate(posts):
        if post.id in wanted:
            holders.setdefault(post.id, {}).setdefault(post.text, at)
    return {name: min(texts.values()) for name, texts in holders.items() if len(texts) == 1}


def _roots(parent: Keys) -> Keys:
    """Follows reposts of reposts by doubling. Posts that name each other go with their first."""
    lowest = np.arange(len(parent))
    for _ in range(len(parent).bit_length()):
        lowest, parent = np.minimum(lowest, lowest[parent]), parent[parent]
    return lowest[parent]
