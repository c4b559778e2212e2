"""The people, places and other names that each post mentions.

Two floods are reported in the same words, and only their names tell them apart.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from yaodian.events.standing import HABIT_DAYS
from yaodian.events.timeline import DAY, days_worth
from yaodian.events.vectors import Rows, rows_of, to_unit_length
from yaodian.kernels import Bools, Bytes, Doubles, Keys
from yaodian.text import Analysis
from yaodian.text.hashing import BASE
from yaodian.text.tags import CAPITAL, IN_TITLE, LATIN, NAME, PLACE, STOP

# The tagger errs on single words, but seldom on the same word in this many posts.
FEWEST_POSTS = 3

# How a post mentions a name. Every mention is NAMED, so that none is a zero in a sparse matrix.
NAMED = 1
IN_HEADING = 2
AS_PLACE = 4
AS_SETTING = 8  # the first place in the heading


class Mentions(NamedTuple):
    """One value for each name in each post of a batch."""

    per_post: Keys  # how many of the values are each post's
    key: Keys
    manner: Bytes


def mentions_in(found: Analysis) -> Mentions:
    is_latin = found.flags & LATIN != 0
    # RT and a single Han character are tagged as names far more often than they are one.
    is_long = found.end - found.start > 1 + is_latin
    is_name = (found.tag <= NAME) & (found.flags & STOP == 0) & is_long
    tokens = np.flatnonzero(is_name & (~is_latin | (found.flags & CAPITAL != 0)))
    start, is_place = found.start[tokens], found.tag[tokens] == PLACE
    # A place goes by its first two characters, so that 吉林, 吉林省 and 吉林市 agree.
    opening = found.chars[start].astype(np.int64) * BASE + found.chars[start + 1]
    in_heading = found.flags[tokens] & IN_TITLE != 0
    manner = NAMED + IN_HEADING * in_heading + AS_PLACE * is_place
    places = np.flatnonzero(in_heading & is_place)
    first = np.unique(found.doc_token.searchsorted(tokens[places], "right"), return_index=True)[1]
    manner[places[first]] += AS_SETTING
    return Mentions(
        np.diff(tokens.searchsorted(found.doc_token)),
        np.where(is_place, opening, found.key[tokens]),
        manner.astype(np.uint8),
    )


def names_of(batches: Sequence[Mentions]) -> Rows:
    """A row for each post and a column for each name. The values are the manners of mention."""
    per_post, key, manner = map(np.concatenate, zip(*batches, strict=True))
    keys, column = np.unique(key, return_inverse=True)
    post = np.repeat(np.arange(len(per_post)), per_post)
    cells, cell = np.unique(post * len(keys) + column, return_inverse=True)
    manners = np.zeros(len(cells), np.uint8)
    np.bitwise_or.at(manners, cell, manner)
    entries = manners.astype(np.float32), np.divmod(cells, max(len(keys), 1))
    return rows_of(sparse.csr_matrix(entries, (len(per_post), len(keys))))


def name_vectors(names: Rows) -> Rows:
    """The names that recur, as TF-IDF vectors of unit length."""
    posts_with = np.bincount(names.column, minlength=names.width)
    vectors = rows_of(names.matrix[:, posts_with >= FEWEST_POSTS].sign())
    to_unit_length(vectors, posts_with[posts_with >= FEWEST_POSTS])
    return vectors


def is_passing(names: Rows, seconds: Doubles) -> Bools:
    """For each entry, whether its name comes and goes within days.

    The others, such as a capital city or a spokesman, are in many stories.
    """
    return (days_worth(names.column, seconds[names.row] // DAY) < HABIT_DAYS)[names.column]
