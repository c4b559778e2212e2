"""Hashtags and headings that name a column or a habit, and say nothing about what happened."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from yaodian.document import Document
from yaodian.events.labels import subdivided
from yaodian.events.markup import TAG, has_tags, name_of, tags_in
from yaodian.events.timeline import DAY
from yaodian.kernels import Doubles, Ints

_GREETING = re.compile(r"早安|午安|晚安|早上好|夜[读讀]|[Gg]ood (?:[Mm]orning|[Nn]ight)")
FEWEST_USES = 4
FEWEST_DAYS = 3
# A tag used more often than this in one day is a crowd's, or a breaking story's.
MOST_IN_A_DAY = 15
# The middle half of an evenly spread tag's uses covers half of the account's posts, and that of
# an event's tag only a few.
SPREAD = 0.25
# Once or twice a day on so many days is a habit, however short a part of the account's life it is.
HABIT_DAYS = 6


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


def greetings_by_day(labels: Ints, posts: Sequence[Document], seconds: Doubles) -> Ints:
    """An event of nothing but greetings is a column's set phrases, so each day stands apart."""
    greets = np.array([_GREETING.search(post.text) is not None for post in posts])
    is_column = np.bincount(labels, ~greets) == 0
    day = np.unique(np.floor(seconds / DAY), return_inverse=True)[1]
    return subdivided(labels, day * is_column[labels])


def _all_tags(text: str) -> set[str]:
    return {inner for tag in tags_in(text) for inner in (tag, *tags_in(tag))}


def _is_standing(uses: list[tuple[int, float]], written: int) -> bool:
    if len(uses) < FEWEST_USES:
        return False
    days = Counter(day for _, day in uses)
    quarter = len(uses) // 4
    spread = (uses[-1 - quarter][0] - uses[quarter][0]) / written
    is_habit = len(days) >= max(HABIT_DAYS, len(uses) / 2)
    recurs = is_habit or (len(days) >= FEWEST_DAYS and spread >= SPREAD)
    return recurs and max(days.values()) <= MOST_IN_A_DAY
