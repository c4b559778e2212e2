"""Join atoms into words: the likeliest path through the dictionary, as jieba finds it.

One lattice holds Chinese, Latin and the user's words, so a word may mix scripts, spaces and
symbols, and none can start or end inside a Latin word.
"""

import numpy as np

from yaodian.kernels import Bools, Doubles, inner, subkernel, wide
from yaodian.text.hashing import BASE
from yaodian.text.lexicon import COST, STEP, TAG, Words
from yaodian.text.tags import (
    LATIN,
    LINE_END,
    NEW_WORD,
    SPACED,
    UNIT,
    USER_WORD,
    WORK,
)
from yaodian.text.tokens import Tokens
from yaodian.text.trie import FETCH_AHEAD, NO_ENTRY, Trie, expect, look_up

# Nearly free, so that a user's word loses only to a dictionary word that holds it whole or that
# it would shatter: 中国 does not cut 发展中国家.
USER_WORD_COST = 0.01
LONGEST_WORK = 40


@subkernel
def segment(atoms: Tokens, words: Words, user_words: Trie) -> tuple[Bools, Bools]:
    """Tags the first atom of each word. Returns which atoms continue a word, and which are
    Han characters left on their own."""
    count = len(atoms.key)
    cost_from = np.zeros(count + 1, np.float64)
    word_end = np.empty(count, np.int32)
    word_tag = np.empty(count, np.uint8)
    # An empty table has two slots. `any` would make every run import SciPy's linear algebra.
    has_user_words = len(user_words) > 2 or bool(user_words[0] | user_words[1])
    for at in range(count - 1, -1, -1):
        if at >= FETCH_AHEAD and atoms.tag[at - FETCH_AHEAD] == NEW_WORD:
            key = atoms.key[at - FETCH_AHEAD]
            for ahead in (at - FETCH_AHEAD + 1, at - FETCH_AHEAD + 2):
                key = key * BASE + atoms.key[ahead]
                expect(words.trie, key)
        # Costs start anew at each line, so rounding never depends on the rest of the batch.
        if atoms.tag[at] == LINE_END:
            word_end[at], word_tag[at] = at + 1, LINE_END
            continue
        cost, end, tag = _best_dictionary_word(atoms, at, words, cost_from)
        key, longer, last = 0, has_user_words, at
        while longer and atoms.tag[last] != LINE_END:
            key = key * atoms.scale[last] + atoms.key[last]
            entry, longer = look_up(user_words, key)
            last += 1
            if entry != NO_ENTRY and USER_WORD_COST + cost_from[last] <= cost:
                cost, end, tag = USER_WORD_COST + cost_from[last], last, USER_WORD
        cost_from[at], word_end[at], word_tag[at] = cost, end, tag

    continues = np.zeros(count, np.bool_)
    loose = np.zeros(count, np.bool_)
    at = 0
    while at < count:
        end, tag = word_end[at], word_tag[at]
        if atoms.key[at - 1] == ord("《"):
            work_end = _work_end(atoms, at)
            if work_end > at and (work_end != end or tag != USER_WORD):
                end, tag = work_end, WORK
        loose[at] = end == at + 1 and atoms.tag[at] == NEW_WORD and tag > WORK
        atoms.tag[at] = tag
        for inside in range(at + 1, end):
            continues[inside] = True
        at = end
    return continues, loose


@inner
def _best_dictionary_word(
    atoms: Tokens, at: int, words: Words, cost_from: Doubles
) -> tuple[float, int, int]:
    cost = words.rows[NO_ENTRY, COST] * STEP + cost_from[at + 1]
    end, tag = at + 1, wide(atoms.tag[at])
    # A Latin word's part of speech depends on its neighbours, so the tagger decides it later.
    is_latin = atoms.flags[at] & LATIN
    longer = tag < UNIT and not (is_latin and atoms.flags[at + 1] & SPACED)
    key, last = 0, at
    while longer:
        key = key * atoms.scale[last] + atoms.key[last]
        entry, longer = look_up(words.trie, key)
        last += 1
        if entry != NO_ENTRY and words.rows[entry, COST] * STEP + cost_from[last] <= cost:
            cost, end = words.rows[entry, COST] * STEP + cost_from[last], last
            if not is_latin or last > at + 1:
                tag = wide(words.rows[entry, TAG])
        longer = longer and not atoms.flags[last] & SPACED
    return cost, end, tag


@inner
def _work_end(atoms: Tokens, start: int) -> int:
    """The 》 that closes a title, or `start` if there is none near or no word before it."""
    has_word = False
    for at in range(start, start + LONGEST_WORK):
        if atoms.key[at] == ord("》"):
            return at if has_word else start
        has_word |= atoms.tag[at] < UNIT
        if atoms.tag[at] == LINE_END or atoms.key[at] in (ord("《"), ord("\f")):
            break
    return start
