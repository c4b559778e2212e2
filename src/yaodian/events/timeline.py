"""When posts were written, and how much notice they drew."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import numpy as np

from yaodian.document import BEIJING, Document
from yaodian.errors import InputError
from yaodian.events.labels import subdivided
from yaodian.kernels import Doubles, Ints

DAY = 86_400.0
MOST_NAMED = 20
# The paper's weights of comments, likes and reposts.
ENGAGEMENT_WEIGHTS = (0.35, 0.35, 0.3)
# Without a floor, a post that nobody answered would count for nothing.
INFLUENCE_FLOOR = 0.1


def seconds_of(posts: Sequence[Document]) -> Doubles:
    """Unix times, with infinity for a post that has none, so that it sorts last."""
    return np.array([_seconds(post.time) if post.time else np.inf for post in posts])


def name_unread_times(posts: Iterable[Document]) -> Iterator[Document]:
    """Passes the posts on, and then says which of them had a time that could not be read."""
    unread, has_times = [], False
    for post in posts:
        has_times |= post.time is not None
        if post.time is None and "time_text" in post.extra:
            unread.append(post.id)
        yield post
    if len(unread) > 1 and not has_times:
        # A chronicle with no dates at all is not what was asked for.
        raise InputError(
            "no post's time could be read; give --now if the times are relative or lack the year, "
            "or name the right column with --column time=NAME"
        )
    if unread:
        more = f" and {len(unread) - MOST_NAMED:,} more" if len(unread) > MOST_NAMED else ""
        logging.getLogger("yaodian").warning(
            "posts with an unreadable time are placed by their words: %s%s",
            ", ".join(unread[:MOST_NAMED]),
            more,
        )


def _seconds(time: datetime) -> float:
    return (time if time.tzinfo else time.replace(tzinfo=BEIJING)).timestamp()


def ranks(seconds: Doubles) -> Doubles:
    """Each of these rising times as a place in the stream. Equal times share their middle place."""
    return (seconds.searchsorted(seconds, "left") + seconds.searchsorted(seconds, "right")) / 2


def days_worth(labels: Ints, day: Doubles) -> Doubles:
    """How many days each label's items would fill if all days were equally busy.

    Ten items on ten days are worth 10, but with six of them on one day only 2.5.
    """
    daily = subdivided(labels, (day - day.min(initial=np.inf)).astype(np.int64))
    return np.asarray(np.bincount(labels) ** 2 / np.bincount(labels, np.bincount(daily)[daily]))


def influence(
    posts: Sequence[Document],
    weights: Sequence[float] = ENGAGEMENT_WEIGHTS,
    floor: float = INFLUENCE_FLOOR,
) -> Doubles:
    """The paper's equation 4: each count as a share of its greatest value among the posts."""
    counts = np.array([(p.comments or 0, p.likes or 0, p.reposts or 0) for p in posts], np.float64)
    counts = counts.reshape(-1, 3).clip(min=0)
    shares = counts / counts.max(axis=0, initial=1) @ weights
    # An article has no counts, which does not mean that nobody read it.
    is_counted = np.array([(p.comments, p.likes, p.reposts) != (None,) * 3 for p in posts], bool)
    if is_counted.any():
        shares[~is_counted] = shares[is_counted].mean()
    return np.asarray(floor + shares)
