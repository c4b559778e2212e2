"""What every method ranks: each document's distinct phrases, and where they are mentioned."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from yaodian.kernels import Bools, Doubles, Flags, Ints, Keys, inner, kernel, subkernel
from yaodian.text import Analysis
from yaodian.text.hashing import scatter, slot_count
from yaodian.text.tags import (
    IN_TITLE,
    LATIN,
    SENTENCE_END,
    SPACED,
    STANDS_ALONE,
    STOP,
    WORK,
)
from yaodian.text.tokens import Tokens

Evidence = Callable[[int], dict[str, Any]]


class Groups(NamedTuple):
    """Items with equal keys, grouped within each document and numbered by first appearance."""

    of_item: Ints
    doc_group: Ints  # each document's first group, and one more for the end
    count: Ints  # type: ignore[assignment]
    first_item: Ints


class Phrases(NamedTuple):
    # One entry for each mention, in the order of the text.
    first: Ints  # tokens
    last: Ints
    phrase: Ints
    doc_mention: Ints
    # One entry for each distinct phrase of a document.
    key: Keys
    count: Ints  # type: ignore[assignment]
    first_mention: Ints
    shown_mention: Ints  # the one whose spelling is returned
    in_title: Bools
    doc_phrase: Ints


class Ranking(NamedTuple):
    """A method's answer for a batch. Entries that score 0 or less are never returned."""

    phrases: Phrases
    # One of each for every entry.
    phrase: Ints
    key: Keys  # the phrase's own, or that of a tag that it stands for
    score: Doubles
    evidence: Evidence
    doc_entry: Ints
    names: Mapping[int, str]  # of those tags, by key


def rank_all(phrases: Phrases, score: Doubles, evidence: Evidence) -> Ranking:
    """A ranking with one entry for each phrase."""
    each = np.arange(len(score), dtype=np.int32)
    return Ranking(phrases, each, phrases.key, score, evidence, phrases.doc_phrase, {})


def find_phrases(analysis: Analysis, first: Ints, last: Ints) -> Phrases:
    """Group mentions, given by their first and last tokens, into phrases."""
    return Phrases(first, last, *_phrases(analysis.tokens, analysis.doc_token, first, last))


def find_words(analysis: Analysis, kept: Bools) -> Phrases:
    places = kept.nonzero()[0].astype(np.int32)
    return find_phrases(analysis, places, places)


def spelling(analysis: Analysis, phrases: Phrases, phrase: int) -> str:
    mention = phrases.shown_mention[phrase]
    start, end = analysis.start[phrases.first[mention]], analysis.end[phrases.last[mention]]
    return analysis.text.source[start:end]


def word_scores(
    analysis: Analysis, phrases: Phrases, phrase: int, score_of_token: Doubles
) -> dict[str, Any]:
    """Evidence for a phrase whose score is made of its words' scores."""
    mention = phrases.shown_mention[phrase]
    words = [
        (analysis.text.source[analysis.start[at] : analysis.end[at]], float(score_of_token[at]))
        for at in range(phrases.first[mention], phrases.last[mention] + 1)
    ]
    return {"words": [{"text": text, "score": score} for text, score in words]}


@kernel
def content_words(tokens: Tokens, last_tag: int) -> Bools:
    """Tokens up to a part of speech, less stop words and single characters."""
    kept = np.empty(len(tokens.tag), np.bool_)
    for at in range(len(kept)):
        long_enough = (tokens.end[at] - tokens.start[at] > 1) | (tokens.tag[at] <= WORK)
        kept[at] = (tokens.tag[at] <= last_tag) & (tokens.flags[at] & STOP == 0) & long_enough
    return kept


@inner
def may_follow(flags: Flags, at: int) -> bool:
    """Whether a token may continue a phrase. Between Chinese words, a space is a break."""
    both = flags[at] | flags[at - 1]
    return not both & STANDS_ALONE and (both & LATIN != 0 or not flags[at] & SPACED)


@kernel
def find_runs(member: Bools, may_close: Bools, flags: Flags) -> tuple[Ints, Ints]:
    """The longest runs of member tokens, cut back to the last token that may close one."""
    first, last = np.empty(len(member), np.int32), np.empty(len(member), np.int32)
    runs, opened = 0, -1
    for at in range(len(member)):
        if not member[at]:
            continue
        if not member[at - 1] or not may_follow(flags, at):
            opened = at
        if may_close[at]:
            runs += runs == 0 or first[runs - 1] != opened
            first[runs - 1], last[runs - 1] = opened, at
    return first[:runs], last[:runs]


@kernel
def phrase_sums(phrases: Phrases, value_of_token: Doubles) -> Doubles:
    sums = np.zeros(len(phrases.key), np.float64)
    for phrase in range(len(sums)):
        mention = phrases.shown_mention[phrase]
        for at in range(phrases.first[mention], phrases.last[mention] + 1):
            sums[phrase] += value_of_token[at]
    return sums


@kernel
def span_keys(key: Keys, scale: Keys, first: Ints, last: Ints) -> Keys:
    keys = np.zeros(len(first), np.int64)
    for span in range(len(first)):
        for at in range(first[span], last[span] + 1):
            keys[span] = keys[span] * scale[at] + key[at]
    return keys


@kernel
def group(keys: Keys, doc_item: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Returns the fields of `Groups`."""
    of_item, first_item = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    count, doc_group = np.zeros(len(keys), np.int32), np.zeros(len(doc_item), np.int32)
    most = groups = 0
    for doc in range(len(doc_item) - 1):
        most = max(most, doc_item[doc + 1] - doc_item[doc])
    # A slot holds a group's number plus one. Earlier documents' groups count as empty slots.
    slots = np.zeros(slot_count(2 * most), np.int32)
    for doc in range(len(doc_item) - 1):
        mask = slot_count(2 * (doc_item[doc + 1] - doc_item[doc])) - 1
        earlier = groups
        for item in range(doc_item[doc], doc_item[doc + 1]):
            slot = scatter(keys[item]) & mask
            while slots[slot] > earlier and keys[first_item[slots[slot] - 1]] != keys[item]:
                slot = (slot + 1) & mask
            if slots[slot] <= earlier:
                first_item[groups] = item
                groups += 1
                slots[slot] = groups
            of_item[item] = slots[slot] - 1
            count[slots[slot] - 1] += 1
        doc_group[doc + 1] = groups
    return of_item, doc_group, count[:groups], first_item[:groups]


@subkernel
def doc_bounds(places: Ints, doc_place: Ints) -> Ints:
    """Where each document starts among places that are in order."""
    bounds = np.empty(len(doc_place), np.int32)
    at = 0
    for doc in range(len(doc_place)):
        while at < len(places) and places[at] < doc_place[doc]:
            at += 1
        bounds[doc] = at
    return bounds


@kernel
def _phrases(
    tokens: Tokens, doc_token: Ints, first: Ints, last: Ints
) -> tuple[Ints, Ints, Keys, Ints, Ints, Ints, Bools, Ints]:
    keys, doc_mention = (
        span_keys(tokens.key, tokens.scale, first, last),
        doc_bounds(first, doc_token),
    )
    phrase, doc_phrase, count, first_mention = group(keys, doc_mention)
    key, in_title = np.empty(len(count), np.int64), np.empty(len(count), np.bool_)
    shown = np.empty(len(count), np.int32)
    for number in range(len(count)):
        mention = shown[number] = first_mention[number]
        key[number], in_title[number] = keys[mention], tokens.flags[first[mention]] & IN_TITLE
    # Show the first mention whose capitals are its own: not in the title, nor opening a sentence.
    for mention in range(len(first) - 1, -1, -1):
        at = first[mention]
        if not tokens.flags[at] & IN_TITLE and tokens.tag[at - 1] < SENTENCE_END:
            shown[phrase[mention]] = mention
    return phrase, doc_mention, key, count, first_mention, shown, in_title, doc_phrase
