"""Hashtags and headings that name a column or a habit, and say nothing about what happened."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from yaodian.document import Document
from yaodian.events.markup import TAG, has_tags, name_of, tags_in
from yaodian.events.timeline import DAY
from yaodian.kernels import Doubles

_GREETING = re.compile(r"早安|午安|晚安|早上好|夜[读讀]|[Gg]ood (?:[Mm]orning|[Nn]ight)")
FEWEST_DAYS = 4
# The middle half of an evenly spread tag's uses covers half of the account's posts, and that of
# an event's tag only a few.
SPREAD = 0.25
# So many days make a habit, however short a part of the account's life they are.
HABIT_DAYS = 20


class StandingTags:
    """The tags that each account comes back to all along its timeline."""

    def __init__(self, posts: Sequence[Document], seconds: Doubles) -> None:
        """The posts are in time order."""
        uses: dict[tuple[str | None, str], list[tuple[int, float]]] = defaultdict(list)
        written: dict[str | None, int] = defaultdict(int)
        for post, day in zip(posts, (seconds[np.isfinite(seconds)] // DAY).tolist(), strict=False):
            written[post.author] += 1
            for tag in _all_tags(post.text):
                uses[post.author, tag].append((written[post.author], day))
        self._tags = {key for key, used in uses.items() if _is_standing(used, written[key[0]])}

    def removed(self, post: Document) -> Document:
        text = post.text
        if has_tags(text):
            text = self._blank(text, post.author)
        if len(rest := _GREETING.sub(" ", text)) != len(text):
            text = rest
        return post if text == post.text else replace(post, text=text)

    def _blank(self, text: str, author: str | None) -> str:
        def blank(tag: re.Match[str]) -> str:
            name = name_of(tag)
            if (author, name) in self._tags or (not tag[2] and _GREETING.search(name)):
                return " "
            return f"【{self._blank(name, author)}】" if tag[2] else tag[0]

        return TAG.sub(blank, text)


def _all_tags(text: str) -> set[str]:
    return {inner for tag in tags_in(text) for inner in (tag, *tags_in(tag))}


def _is_standing(uses: list[tuple[int, float]], written: int) -> bool:
    if len(uses) < FEWEST_DAYS:
        return False
    days = len({day for _, day in uses})
    quarter = len(uses) // 4
    spread = (uses[-1 - quarter][0] - uses[quarter][0]) / written
    return days >= HABIT_DAYS or (days >= FEWEST_DAYS and spread >= SPREAD)
