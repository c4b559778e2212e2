"""Cuts apart the posts that share their wording but not their happening."""

import numpy as np

from yaodian.events.contents import Contents
from yaodian.events.fit import centrality
from yaodian.events.labels import members_of, subdivided
from yaodian.events.names import AS_PLACE, AS_SETTING, IN_HEADING, is_passing
from yaodian.events.standing import HABIT_DAYS, MOST_IN_A_DAY
from yaodian.events.timeline import DAY, days_worth
from yaodian.events.vectors import Rows
from yaodian.kernels import Doubles, Ints

# A report's posts have a mean centrality of FIXED_WORDING + CHANCE_WORDING / days, or more. Over a
# few days a story keeps its words too, so the shorter the run, the more alike they must be.
FIXED_WORDING = 0.3
CHANCE_WORDING = 1.2
# Posts about one happening share a name, if they have one, at least this often.
SHARED_NAME = 2 / 3
# An event ends when it goes unmentioned for this long, and for this many posts on other things.
LONGEST_SILENCE = 4 * DAY
POSTS_IN_A_SILENCE = 50


def cut(labels: Ints, contents: Contents, seconds: Doubles, granularity: float) -> Ints:
    """The posts are in time order."""
    labels = at_silences(labels, seconds, LONGEST_SILENCE / granularity)
    return by_place(by_issue(labels, contents, seconds), contents.names, seconds)


def by_issue(labels: Ints, contents: Contents, seconds: Doubles) -> Ints:
    """A report in fixed wording, such as case counts, is an event for each day and place.

    A story that lasts as long has a peak, draws a crowd, skips most days or changes its words.
    """
    # Days begin half a day from the event's usual hour, so no time zone's midnight cuts a report.
    turn = 2 * np.pi * seconds / DAY
    usual = np.arctan2(np.bincount(labels, np.sin(turn)), np.bincount(labels, np.cos(turn)))
    day = np.round((turn - usual[labels]) / (2 * np.pi))
    daily = subdivided(labels, (day - day.min()).astype(np.int64))
    size, days = np.bincount(labels), days_worth(labels, day)
    members = members_of(labels, len(size))
    span = day[members.item[members.start[1:] - 1]] - day[members.item[members.start[:-1]]] + 1
    is_report = (days >= HABIT_DAYS) & (size <= MOST_IN_A_DAY * days)
    is_report &= 2 * np.bincount(labels, 1 / np.bincount(daily)[daily]) >= span
    if is_report.any():
        wording = np.bincount(labels, centrality(contents.words, labels)) / size
        is_report &= wording >= FIXED_WORDING + CHANCE_WORDING / days
    names, setting = contents.names, np.zeros(len(labels), np.int32)
    is_setting = names.value.astype(np.uint8) & AS_SETTING != 0
    setting[names.row[is_setting]] = names.column[is_setting] + 1
    return subdivided(labels, subdivided(daily, setting) * is_report[labels])


def by_place(labels: Ints, names: Rows, seconds: Doubles) -> Ints:
    """Schools reopen in one province after another: a theme, with an event in each place.

    In a theme, most headings name a place, and those posts have no name in common. Each post
    goes with the place, of those it mentions, that the theme mentions most.
    """
    post, manner = names.row, names.value.astype(np.uint8)
    event = labels[post]
    same = subdivided(event, names.column)
    is_setting = manner & AS_SETTING != 0
    is_located = np.bincount(post[is_setting], minlength=len(labels)) > 0
    # The tagger takes many common words for places, but those seldom lead a heading.
    is_place = np.bincount(same, is_setting)[same] > 0
    # Other names count only if they are passing and in headings: a source or a call is everywhere.
    is_subject = (manner & (IN_HEADING | AS_PLACE) == IN_HEADING) & is_passing(names, seconds)
    sharing = np.bincount(same, is_located[post] & (is_place | is_subject))[same]
    size, located = np.bincount(labels), np.bincount(labels, is_located)
    most_shared = np.zeros(len(size))
    np.maximum.at(most_shared, event, sharing)
    is_theme = (2 * located > size) & (most_shared < SHARED_NAME * located)
    choices = np.flatnonzero(is_theme[event] & is_place)
    choices = choices[np.argsort(-sharing[choices], kind="stable")]
    posts, best = np.unique(post[choices], return_index=True)
    place = np.zeros(len(labels), np.int32)
    place[posts] = names.column[choices[best]] + 1
    return subdivided(labels, place)


def at_silences(labels: Ints, seconds: Doubles, longest: float) -> Ints:
    """Two earthquakes a month apart are reported in the same words, but are two events."""
    posts = members_of(labels, int(labels.max()) + 1).item
    is_silence = (np.diff(seconds[posts]) > longest) & (np.diff(posts) > POSTS_IN_A_SILENCE)
    opens = is_silence | (np.diff(labels[posts]) != 0)
    result = np.zeros_like(labels)
    result[posts[1:]] = opens.cumsum()
    return result
