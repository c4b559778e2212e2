"""Which phrases are forms of one another, and keeping only the best form of each."""

from typing import NamedTuple

import numpy as np

from yaodian.kernels import Bools, Chars, Doubles, Ints, inner, kernel, wide
from yaodian.keywords.phrases import Phrases
from yaodian.keywords.ranker.candidates import Candidates
from yaodian.text.hashing import BASE, scatter
from yaodian.text.tags import LATIN, NEW_WORD, STOP
from yaodian.text.tokens import Tokens

# Enough for the longest title in 《》. Longer user words are compared by their start.
MOST_PARTS = 40
# A phrase is more than a form of a longer one when it occurs over this many times as often, as
# 轮胎 does beside 无汽轮胎. Then both may stay, but the weaker keeps only a share of its score.
# A name is never more than a form of a phrase that it ends (Andre Agassi), or that has one more
# character (杭州市).
OWN_TOPIC_RATIO = 2
NESTED_SHARE = 0.5
# Below this probability, most phrases of several words are loose runs, such as 涨了3倍.
LEAST_FOR_A_PHRASE = 0.02


class Listed(NamedTuple):
    first: Ints  # tokens of the first mention
    last: Ints
    count: Ints  # type: ignore[assignment]
    size: Ints  # in characters
    ending: Chars  # its last character
    is_name: Bools
    is_users: Bools  # the user's own words are never dropped

    @classmethod
    def of(cls, candidates: Candidates, listed: Ints) -> "Listed":
        analysis, phrases, is_users = candidates
        mention = phrases.first_mention[listed]
        first, last = phrases.first[mention], phrases.last[mention]
        ending, is_name = analysis.chars[analysis.end[last] - 1], analysis.tag[last] <= NEW_WORD
        is_users = is_users[first] & (first == last)
        size = analysis.end[last] - analysis.start[first]
        return cls(first, last, phrases.count[listed], size, ending, is_name, is_users)


@kernel
def nested_pairs(
    chars: Chars, tokens: Tokens, phrases: Phrases, listed: Ints, doc_listed: Ints
) -> tuple[Ints, Ints]:
    """Pairs of positions in `listed` whose first is inside the second, or abbreviates it."""
    most = 0
    for doc in range(len(doc_listed) - 1):
        most += (doc_listed[doc + 1] - doc_listed[doc]) ** 2
    inners, outers = np.empty(most, np.int32), np.empty(most, np.int32)
    parts = np.empty((len(listed), MOST_PARTS), np.int32)
    sizes, signatures = np.empty(len(listed), np.int32), np.zeros(len(listed), np.int64)
    initials = np.empty(len(listed), np.int64)
    for at in range(len(listed)):
        mention = phrases.first_mention[listed[at]]
        sizes[at] = _spell(chars, tokens, phrases.first[mention], phrases.last[mention], parts[at])
        initials[at] = _initials(chars, tokens, phrases.first[mention], phrases.last[mention])
        for part in parts[at, : sizes[at]]:
            signatures[at] |= 1 << (scatter(wide(part)) & 63)
    found = 0
    for doc in range(len(doc_listed) - 1):
        for short in range(doc_listed[doc], doc_listed[doc + 1]):
            key = phrases.key[listed[short]]
            for long in range(doc_listed[doc], doc_listed[doc + 1]):
                is_acronym = key == initials[long]
                if is_acronym or not signatures[short] & ~signatures[long]:
                    inners[found], outers[found] = short, long
                    one, other = parts[short, : sizes[short]], parts[long, : sizes[long]]
                    found += len(one) < len(other) and (is_acronym or _is_within(one, other))
    return inners[:found], outers[:found]


@inner
def _spell(chars: Chars, tokens: Tokens, first: int, last: int, parts: Ints) -> int:
    """A phrase as Han characters and whole Latin words, so that "art" is not inside "start"."""
    size = 0
    for at in range(first, last + 1):
        is_word = tokens.flags[at] & LATIN and chars[tokens.start[at]] < 0x3000
        for place in range(tokens.start[at], tokens.start[at] + 1 if is_word else tokens.end[at]):
            if size < MOST_PARTS:
                parts[size] = scatter(tokens.key[at]) if is_word else wide(chars[place])
                size += 1
    return size


@inner
def _initials(chars: Chars, tokens: Tokens, first: int, last: int) -> int:
    """The key that the phrase's acronym would have: that of EU for European Union."""
    key = ord(" ")
    for at in range(first, last + 1):
        if not tokens.flags[at] & STOP:
            key = key * BASE + wide(chars[tokens.start[at]])
    return key


@inner
def _is_within(short: Ints, long: Ints) -> bool:
    """As a run, or with gaps if both start alike: 北大 is within 北京大学."""
    for offset in range(len(long) - len(short) + 1):
        matched = 0
        for part in long[offset:]:
            if part == short[matched]:
                matched += 1
                if matched == len(short):
                    return True
            elif offset or not matched:
                break
    return False


@kernel
def without_repeats(
    probability: Doubles,
    order: Ints,
    doc_order: Ints,
    listed: Listed,
    inners: Ints,
    outers: Ints,
) -> Doubles:
    """From the best phrase down, drop or demote those that repeat what a chosen one has said."""
    first, last, count, size, ending, is_name, is_users = listed
    score = probability.copy()
    for at in range(len(score)):
        score[at] *= first[at] == last[at] or score[at] >= LEAST_FOR_A_PHRASE
    pairs_end = 0
    for doc in range(len(doc_order) - 1):
        pairs_start = pairs_end
        while pairs_end < len(inners) and inners[pairs_end] < doc_order[doc + 1]:
            pairs_end += 1
        passed = doc_order[doc]
        for chosen in order[doc_order[doc] : doc_order[doc + 1]]:
            passed += 1
            if score[chosen] == 0:
                continue
            for pair in range(pairs_start, pairs_end):
                short, long = inners[pair], outers[pair]
                other = short + long - chosen
                if (
                    chosen in (short, long)
                    and score[other] <= probability[chosen]
                    and not is_users[other]
                ):
                    is_own_topic = count[short] > OWN_TOPIC_RATIO * count[long]
                    is_alike = ending[short] == ending[long] or size[long] == size[short] + 1
                    is_own_topic &= not (is_name[short] and is_alike)
                    score[other] = min(
                        score[other], probability[other] * NESTED_SHARE * is_own_topic
                    )
            # 综合安全 and 安全评估 are two bites of one phrase.
            for other in order[passed : doc_order[doc + 1]]:
                overlaps = first[other] <= last[chosen] and first[chosen] <= last[other]
                if overlaps and count[other] == count[chosen] and not is_users[other]:
                    score[other] = 0
    return score
