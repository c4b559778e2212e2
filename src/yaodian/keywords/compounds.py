"""Find a document's own compounds: 中国/海军 and 无害/通航 are one word each to a reader.

LTWPR's segmenter supplies such words and a dictionary does not. Neighbours are joined when they
occur together at least twice, and seldom apart.
"""

import numpy as np

from yaodian.kernels import Bytes, Flags, Ints, Keys, kernel
from yaodian.keywords.phrases import Groups, group, may_follow, span_keys
from yaodian.text import Analysis
from yaodian.text.tags import STOP, USER_WORD, VERB

LEAST_TOGETHER = 2
SHARE_OF_RARER = 0.7
SHARE_OF_COMMONER = 0.2
MOST_WORDS = 4


def find_compounds(analysis: Analysis, rounds: int) -> tuple[Ints, Ints]:
    """The first and last tokens of each content word or compound."""
    joinable = (analysis.tag <= VERB) & (analysis.flags & STOP == 0)
    first = last = joinable.nonzero()[0].astype(np.int32)
    for _ in range(rounds):
        keys = span_keys(analysis.key, analysis.scale, first, last)
        doc_unit = first.searchsorted(analysis.doc_token).astype(np.int32)
        units = Groups(*group(keys, doc_unit))
        left, pair_keys = _repeated_neighbours(
            first, last, units.of_item, units.count, analysis.tag, analysis.flags
        )
        pairs = Groups(*group(pair_keys, left.searchsorted(doc_unit).astype(np.int32)))
        before = len(first)
        first, last = _join(first, last, units, left, pairs)
        if len(first) == before:
            break
    return first, last


@kernel
def _repeated_neighbours(
    first: Ints, last: Ints, unit: Ints, count: Ints, tag: Bytes, flags: Flags
) -> tuple[Ints, Keys]:
    left, keys = np.empty(len(first), np.int32), np.empty(len(first), np.int64)
    found = 0
    for at in range(len(first) - 1):
        if min(count[unit[at]], count[unit[at + 1]]) < LEAST_TOGETHER:
            continue
        touch = last[at] + 1 == first[at + 1] and may_follow(flags, first[at + 1])
        # The user has said where their words end.
        is_users = tag[first[at]] == USER_WORD or tag[first[at + 1]] == USER_WORD
        if touch and not is_users and last[at + 1] - first[at] < MOST_WORDS:
            left[found], keys[found] = at, np.int64(unit[at]) << 32 | unit[at + 1]
            found += 1
    return left[:found], keys[:found]


@kernel
def _join(first: Ints, last: Ints, units: Groups, left: Ints, pairs: Groups) -> tuple[Ints, Ints]:
    """Where two joins overlap, the one whose words are less often apart is made first."""
    strength = np.zeros(len(first) + 1, np.float64)
    for pair in range(len(left)):
        at = left[pair]
        together = pairs.count[pairs.of_item[pair]]
        one, other = units.count[units.of_item[at]], units.count[units.of_item[at + 1]]
        if together >= max(
            LEAST_TOGETHER, SHARE_OF_RARER * min(one, other), SHARE_OF_COMMONER * max(one, other)
        ):
            strength[at] = together / (one + other)
    new_first, new_last = np.empty(len(first), np.int32), np.empty(len(first), np.int32)
    at = kept = 0
    while at < len(first):
        joins = strength[at] > 0 and strength[at] >= strength[at + 1]
        new_first[kept], new_last[kept] = first[at], last[at + joins]
        at, kept = at + 1 + joins, kept + 1
    return new_first[:kept], new_last[:kept]
