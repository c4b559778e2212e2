"""Every phrase that could be a keyword, and a cheap score that picks the few worth a look."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from yaodian.kernels import Bools, Bytes, Doubles, Flags, Floats, Ints, inner, kernel, wide
from yaodian.keywords.phrases import Phrases, find_phrases, may_follow
from yaodian.text import Analysis
from yaodian.text.tags import (
    ADJECTIVE,
    CAPITAL,
    FOREIGN,
    IN_TITLE,
    LATIN,
    LINE_END,
    LINK,
    MEASURE,
    NAME,
    NUMBER,
    PARTICLE,
    PERSON,
    PRONOUN,
    SENTENCE_END,
    SPACED,
    STOP,
    TAG_COUNT,
    TIME,
    USER_STOP,
    USER_WORD,
    WORK,
)
from yaodian.text.tokens import Tokens

MOST_WORDS = 5
LONGEST_HEADLINE = 40  # tokens
# A phrase with a stop word inside (Game of Thrones) is a candidate only this early in the text, in
# the headline, or in capitals. Elsewhere such phrases are most of the work and almost never tags.
LOOSE_OPENING = 80  # tokens
CUT_TABLES = 10
CUT_CELLS = 1024
Cells = NDArray[np.int16]


class Candidates(NamedTuple):
    analysis: Analysis
    phrases: Phrases
    is_users: Bools  # for each token


def find_candidates(analysis: Analysis) -> Candidates:
    analysis = analysis._replace(tag=analysis.tag.copy(), flags=analysis.flags.copy())
    _mark_headlines(analysis.tokens, analysis.doc_token)
    phrases = find_phrases(analysis, *_spans(analysis.tokens, analysis.doc_token))
    # No training text has user words, so they pass as names.
    is_users = analysis.tag == USER_WORD
    analysis.tag[is_users] = NAME
    return Candidates(analysis, phrases, is_users)


@kernel
def _mark_headlines(tokens: Tokens, doc_token: Ints) -> None:
    """Without a title, an opening 【…】 or a short first line serves as one."""
    for doc in range(len(doc_token) - 1):
        opening, end = doc_token[doc] + 1, doc_token[doc + 1]
        if tokens.tag[opening - 1] != LINE_END:
            continue
        bracketed = tokens.key[opening] == ord("【")
        for at in range(opening, min(opening + LONGEST_HEADLINE, end - LONGEST_HEADLINE // 4)):
            if tokens.key[at] == ord("】") if bracketed else tokens.tag[at] >= SENTENCE_END:
                for inside in range(opening, at + 1):
                    tokens.flags[inside] |= IN_TITLE * (tokens.tag[at] != SENTENCE_END)
                break


@kernel
def _spans(tokens: Tokens, doc_token: Ints) -> tuple[Ints, Ints]:
    start, end, _, _, tag, flags = tokens
    firsts = np.empty(len(tag) * MOST_WORDS, np.int32)
    lasts = np.empty(len(tag) * MOST_WORDS, np.int32)
    found = 0
    for doc in range(len(doc_token) - 1):
        for first in range(doc_token[doc], doc_token[doc + 1]):
            if not _may_bound(tag, flags, first) or _ends_a_model_name(tag, flags, first):
                continue
            is_loose = first - doc_token[doc] < LOOSE_OPENING or flags[first] & CAPITAL != 0
            has_substance = False
            for last in range(first, first + MOST_WORDS):
                size = end[last] - start[first]
                if _may_bound(tag, flags, last) or _is_three_character_name(tokens, first, last):
                    # 春晚 is a topic though tagged as a time; the 亿元 of 3亿元 is only a unit.
                    is_counted = NUMBER in (tag[first], tag[first - 1])
                    has_substance |= tag[last] < TIME or (last == first and not is_counted)
                    is_whole = first == last or not _is_part_of_a_count(tokens, first, last)
                    firsts[found], lasts[found] = first, last
                    found += has_substance and is_whole and (size > 1 or tag[last] <= WORK)
                elif not (tag[last] == LINK or (is_loose and tag[last] <= NUMBER)):
                    break
                if flags[last + 1] & USER_STOP or not may_follow(flags, last + 1):
                    break
    return firsts[:found], lasts[:found]


@inner
def _is_part_of_a_count(tokens: Tokens, first: int, last: int) -> bool:
    """20例, the 例确诊 of 20例确诊 and the 涨了3 of 涨了3倍; but not 3D电影 or 小米9."""
    start, end, _, _, tag, flags = tokens
    if tag[last] == NUMBER and (tag[last - 1] > ADJECTIVE or tag[last + 1] == MEASURE):
        return True
    if tag[first] == NUMBER:
        return end[last] - end[first] == 1
    is_one_han = end[first] - start[first] == 1 and not flags[first] & (LATIN | SPACED)
    return is_one_han and tag[first - 1] == NUMBER


@inner
def _is_three_character_name(tokens: Tokens, first: int, last: int) -> bool:
    """曹星/如: the last character of a Chinese name can look like a function word."""
    start, end, key, _, tag, flags = tokens
    if last != first + 1 or tag[first] != PERSON or flags[first] & FOREIGN:
        return False
    return end[last] - start[first] == 3 and tag[last] < NUMBER and key[last] != ord("的")


@inner
def _ends_a_model_name(tag: Bytes, flags: Flags, at: int) -> bool:
    """The Pro of iPhone 15 Pro is nothing on its own."""
    if tag[at - 1] != NUMBER or not flags[at] & flags[at - 2] & CAPITAL:
        return False
    return tag[at - 2] == NAME and tag[at] == NAME


@inner
def _may_bound(tag: Bytes, flags: Flags, at: int) -> bool:
    return tag[at] <= NUMBER and not flags[at] & STOP and not PRONOUN <= tag[at] <= PARTICLE


@kernel
def cut_cells(
    tokens: Tokens, idf: Floats, doc_token: Ints, phrases: Phrases, times_tagged: Floats
) -> Cells:
    """For each phrase, the cell that it falls in in each of a few small tables."""
    tag, flags = tokens.tag, tokens.flags
    cells = np.empty((len(phrases.key), CUT_TABLES), np.int16)
    for doc in range(len(doc_token) - 1):
        # All short texts share one size, or there would be too few of each to learn from.
        size = max(_halvings((doc_token[doc + 1] - doc_token[doc]) // 16), 2)
        for phrase in range(phrases.doc_phrase[doc], phrases.doc_phrase[doc + 1]):
            mention = phrases.first_mention[phrase]
            first, last = phrases.first[mention], phrases.last[mention]
            count, words = phrases.count[phrase], last - first
            often = min(count, 2) + _halvings(count // 2)
            roughest = 0
            for at in range(first, last + 1):
                roughest = max(roughest, PARTICLE if flags[at] & STOP else wide(tag[at]))
            row = cells[phrase]
            row[0] = (size * 16 + often) * 2 + phrases.in_title[phrase]
            row[1] = size * 16 + _halvings((first - doc_token[doc]) // 8)
            row[2] = (words * 16 + often) * 2 + (flags[first] & flags[last] & CAPITAL != 0)
            row[3] = wide(tag[first]) * TAG_COUNT + tag[last] if words else TAG_COUNT**2 + tag[last]
            row[4] = wide(tag[first - 1]) * TAG_COUNT + tag[first]
            row[5] = wide(tag[last]) * TAG_COUNT + tag[last + 1]
            row[6] = (min(int(idf[first]), 15) * 16 + min(int(idf[last]), 15)) * 2 + (words > 0)
            row[7] = roughest * 8 + words
            row[8] = min(tokens.end[last] - tokens.start[first], 40) * 8 + words
            row[9] = (_halvings(int(times_tagged[phrase])) * 16 + often) * 2 + (words > 0)
    return cells


@inner
def _halvings(number: int) -> int:
    """The number's length in bits, up to 8."""
    bits = 0
    for shift in range(8):
        bits += number >> shift > 0
    return bits


@kernel
def cut_scores(cells: Cells, weights: Floats) -> Doubles:
    """Log-odds from the first cut's tables."""
    scores = np.zeros(len(cells), np.float64)
    for phrase in range(len(cells)):
        for table in range(CUT_TABLES):
            scores[phrase] += weights[table, cells[phrase, table]]
    return scores
