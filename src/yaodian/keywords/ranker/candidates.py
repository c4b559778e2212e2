"""Every phrase that could be a keyword."""

from typing import NamedTuple

import numpy as np

from yaodian.kernels import Bools, Bytes, Chars, Flags, Ints, inner, kernel, wide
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
    STANDS_ALONE,
    STOP,
    TIME,
    UNIT,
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
_NUMERALS = tuple(map(ord, "一二两三四五六七八九十廿百千万亿第几数"))
_AFTER_DIGITS = tuple(map(ord, "万亿余号岁"))


class Candidates(NamedTuple):
    analysis: Analysis
    phrases: Phrases
    is_users: Bools  # for each token


def find_candidates(analysis: Analysis) -> Candidates:
    analysis = analysis._replace(tag=analysis.tag.copy(), flags=analysis.flags.copy())
    _mark_headlines(analysis.tokens, analysis.doc_token)
    goes_on = _continues_a_name(analysis.tokens, analysis.doc_token, analysis.is_chinese)
    spans = _spans(analysis.chars, analysis.tokens, analysis.doc_token, goes_on)
    phrases = find_phrases(analysis, *spans)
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
def _spans(
    chars: Chars, tokens: Tokens, doc_token: Ints, continues_name: Bools
) -> tuple[Ints, Ints]:
    start, end, _, _, tag, flags = tokens
    firsts = np.empty(len(tag) * MOST_WORDS, np.int32)
    lasts = np.empty(len(tag) * MOST_WORDS, np.int32)
    found = 0
    for doc in range(len(doc_token) - 1):
        for first in range(doc_token[doc], doc_token[doc + 1]):
            if not _may_bound(tag, flags, first) or continues_name[first]:
                continue
            is_loose = first - doc_token[doc] < LOOSE_OPENING or flags[first] & CAPITAL != 0
            has_substance = False
            for last in range(first, first + MOST_WORDS):
                size = end[last] - start[first]
                if _may_bound(tag, flags, last) or _is_three_character_name(tokens, first, last):
                    # 春晚 is a topic though tagged as a time; the 亿元 of 3亿元 is only a unit.
                    is_counted = NUMBER in (tag[first], tag[first - 1])
                    has_substance |= tag[last] < TIME or (last == first and not is_counted)
                    is_whole = not _is_count(chars, tokens, first, last)
                    is_whole &= not continues_name[last + 1]
                    firsts[found], lasts[found] = first, last
                    found += has_substance and is_whole and (size > 1 or tag[last] <= WORK)
                elif not (tag[last] == LINK or (is_loose and tag[last] <= NUMBER)):
                    break
                if flags[last + 1] & USER_STOP or not may_follow(flags, last + 1):
                    break
    return firsts[:found], lasts[:found]


@inner
def _is_count(chars: Chars, tokens: Tokens, first: int, last: int) -> bool:
    """Or a piece of one: 两百万, 20例, the 例确诊 of 20例确诊, the 万欧 of 30万欧 and
    the 涨了3 of 涨了3倍; but not 3D电影 or 小米9."""
    start, end, _, _, tag, flags = tokens
    opening = wide(chars[start[first]])
    if tag[first - 1] == NUMBER and tag[first] > WORK and opening in _AFTER_DIGITS:
        return not flags[first] & SPACED
    if first == last:
        return tag[first] == MEASURE and opening in _NUMERALS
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


@kernel
def _continues_a_name(tokens: Tokens, doc_token: Ints, is_chinese: Bools) -> Bools:
    """The tokens before which a name of several Latin words must not be cut.

    In Chinese text a short run of them is nearly always one name, as Apple Watch Series 11 is. In
    English text only a number between two names shows that, as in Boeing 737 Max.
    """
    tag, flags = tokens.tag, tokens.flags
    continues = np.zeros(len(tag), np.bool_)
    for doc in range(len(is_chinese)):
        at = doc_token[doc]
        while at < doc_token[doc + 1]:
            end = at + 1
            if flags[at] & LATIN and _is_latin_word(tokens, at) and tag[at] != NUMBER:
                if is_chinese[doc]:
                    while _is_latin_word(tokens, end):
                        end += 1
                    is_name = _may_bound(tag, flags, at) and _may_bound(tag, flags, end - 1)
                    continues[at + 1 : end] = is_name and end - at <= MOST_WORDS
                elif tag[at] == NAME and tag[end] == NUMBER and tag[end + 1] == NAME:
                    continues[end : end + 2] = flags[at] & flags[end + 1] & CAPITAL != 0
            at = end
    return continues


@inner
def _is_latin_word(tokens: Tokens, at: int) -> bool:
    """Not one that the user has listed, and not the 9 of 9月 or 9%."""
    start, end, _, _, tag, flags = tokens
    if not flags[at] & LATIN or flags[at] & (USER_STOP | STANDS_ALONE):
        return False
    if tag[at] == NUMBER and start[at + 1] == end[at]:
        return tag[at + 1] not in (MEASURE, TIME, NUMBER, UNIT)
    return USER_WORD < tag[at] <= NUMBER


@inner
def _may_bound(tag: Bytes, flags: Flags, at: int) -> bool:
    return tag[at] <= NUMBER and not flags[at] & STOP and not PRONOUN <= tag[at] <= PARTICLE
