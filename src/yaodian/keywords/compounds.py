"""Find a document's own compounds: 中国/海军 and 无害/通航 are one word each to a reader.

LTWPR's segmenter supplies such words and a dictionary does not. Neighbours are joined when they
occur together at least twice, and seldom apart.
"""

import numpy as np

from yaodian.kernels import Doubles, Ints, kernel, subkernel, wide
from yaodian.keywords.phrases import doc_bounds, group, may_follow, span_keys
from yaodian.text.tags import STOP, USER_WORD, VERB
from yaodian.text.tokens import Tokens

LEAST_TOGETHER = 2
# How much of each word's occurrences must be in the pair.
SHARE_OF_RARER = 0.7
SHARE_OF_COMMONER = 0.2
MOST_WORDS = 4


@kernel
def find_compounds(tokens: Tokens, doc_token: Ints, rounds: int) -> tuple[Ints, Ints]:
    """The first and last tokens of each content word or compound."""
    first, units = np.empty(len(tokens.tag), np.int32), 0
    for at in range(len(first)):
        first[units] = at
        units += (tokens.tag[at] <= VERB) & (tokens.flags[at] & STOP == 0)
    first = last = first[:units]
    for _ in range(rounds):
        before = len(first)
        first, last = _join_once(tokens, doc_token, first, last)
        if len(first) == before:
            break
    return first, last


@subkernel
def _join_once(tokens: Tokens, doc_token: Ints, first: Ints, last: Ints) -> tuple[Ints, Ints]:
    """Where two joins overlap, the one whose words are less often apart is made."""
    bond = _bonds(tokens, doc_token, first, last)
    new_first, new_last = np.empty(len(first), np.int32), np.empty(len(first), np.int32)
    at = kept = 0
    while at < len(first):
        joins = bond[at] > 0 and bond[at] >= bond[at + 1]
        new_first[kept], new_last[kept] = first[at], last[at + joins]
        at, kept = at + 1 + joins, kept + 1
    return new_first[:kept], new_last[:kept]


@subkernel
def _bonds(tokens: Tokens, doc_token: Ints, first: Ints, last: Ints) -> Doubles:
    """How firmly each unit holds to the next; 0 where they may not be joined."""
    doc_unit = doc_bounds(first, doc_token)
    unit, _, count, _ = group(span_keys(tokens.key, tokens.scale, first, last), doc_unit)
    left, pair_keys = np.empty(len(first), np.int32), np.empty(len(first), np.int64)
    pairs = 0
    for at in range(len(first) - 1):
        if min(count[unit[at]], count[unit[at + 1]]) < LEAST_TOGETHER:
            continue
        touch = last[at] + 1 == first[at + 1] and may_follow(tokens.flags, first[at + 1])
        # The user has said where their words end.
        is_users = USER_WORD in (tokens.tag[first[at]], tokens.tag[first[at + 1]])
        left[pairs], pair_keys[pairs] = at, wide(unit[at]) << 32 | unit[at + 1]
        pairs += touch and not is_users and last[at + 1] - first[at] < MOST_WORDS
    pair, _, pair_count, _ = group(pair_keys[:pairs], doc_bounds(left[:pairs], doc_unit))
    bond = np.zeros(len(first) + 1, np.float64)
    for number in range(pairs):
        at, together = left[number], pair_count[pair[number]]
        one, other = count[unit[at]], count[unit[at + 1]]
        needed = max(SHARE_OF_RARER * min(one, other), SHARE_OF_COMMONER * max(one, other))
        if together >= LEAST_TOGETHER and together >= needed:
            bond[at] = together / (one + other)
    return bond
