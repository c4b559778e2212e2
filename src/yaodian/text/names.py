"""Words that the dictionary lacks: new words, and foreign names spelled in Han characters."""

import numpy as np

from yaodian.kernels import Bools, Bytes, Chars, Floats, inner, subkernel, wide
from yaodian.text.hashing import BASE
from yaodian.text.lexicon import FIRST_HAN, HAN_COUNT, CharacterModel
from yaodian.text.tags import (
    CAPITAL,
    FOREIGN,
    LINK,
    NAME,
    NEW_WORD,
    NOUN,
    PERSON,
    SPACED,
    WORK,
)
from yaodian.text.tokens import Tokens

BEGIN, MIDDLE, END, SINGLE = range(4)
LONGEST_FOREIGN_WORD = 8
LONGEST_DOTTED_NAME = 24
# The one common given name that is spelled with none of the usual characters for sounds.
_DAVID = (ord("大") * BASE + ord("卫") + 2**63) % 2**64 - 2**63


@subkernel
def join_new_words(atoms: Tokens, loose: Bools, continues: Bools, model: CharacterModel) -> None:
    """Group each run of loose characters with jieba's hidden Markov model."""
    came_from = np.empty((len(loose), 4), np.uint8)
    scores = np.empty((2, 4), np.float32)
    start = 0
    for at in range(len(loose)):
        usable = loose[at] and 0 <= atoms.key[at] - FIRST_HAN < HAN_COUNT
        if usable and not atoms.flags[at] & SPACED:
            continue
        if at - start > 1:
            state = _viterbi(atoms, start, at, model, scores, came_from)
            word_end = at
            for place in range(at - 1, start - 1, -1):
                if state in (END, SINGLE):
                    word_end = place + 1
                continues[place] = state in (MIDDLE, END)
                if state == BEGIN:
                    is_person = model.surname[atoms.key[place] - FIRST_HAN] and word_end - place < 4
                    atoms.tag[place] = PERSON if is_person else NEW_WORD
                state = wide(came_from[place, state])
        start = at if usable else at + 1


@inner
def _viterbi(
    atoms: Tokens, start: int, end: int, model: CharacterModel, scores: Floats, came_from: Bytes
) -> int:
    """Fills `came_from`, and returns the best last state."""
    for at in range(start, end):
        now, before = at & 1, ~at & 1
        for state in range(4):
            score = model.initial[state]
            if at > start:
                one, other = (BEGIN, MIDDLE) if state in (MIDDLE, END) else (END, SINGLE)
                by_one = scores[before, one] + model.transition[one, state]
                by_other = scores[before, other] + model.transition[other, state]
                score = max(by_one, by_other)
                came_from[at, state] = one if by_one > by_other else other
            scores[now, state] = score + model.emission[atoms.key[at] - FIRST_HAN, state]
    last = (end - 1) & 1
    return END if scores[last, END] > scores[last, SINGLE] else SINGLE


@subkernel
def join_foreign_names(chars: Chars, tokens: Tokens, foreign: Bools) -> Bools:
    """Mend 米苏/拉塔 and 埃隆/·/马斯克. Returns which tokens continue a name."""
    start, end, key, _, tag, flags = tokens
    for at in range(len(start)):
        spells_a_sound = tag[at] > WORK and (tag[at] <= NOUN or end[at] - start[at] == 1)
        for place in range(start[at], end[at]):
            han = wide(chars[place]) - FIRST_HAN
            spells_a_sound = spells_a_sound and 0 <= han < HAN_COUNT and foreign[han]
        flags[at] |= FOREIGN * spells_a_sound
    continues = np.zeros(len(start), np.bool_)
    first = word_first = 0
    for at in range(1, len(start) - 1):
        size = end[at] - start[word_first]
        by_a_dot = first != word_first or key[at + 1] == ord("·")
        if size <= LONGEST_FOREIGN_WORD and _are_fragments(tokens, at - 1, at, by_a_dot):
            continues[at] = True
        elif key[at] == ord("·") and end[at + 1] - start[first] <= LONGEST_DOTTED_NAME:
            han = wide(chars[start[at] - 1]) - FIRST_HAN
            after_sound = 0 <= han < HAN_COUNT and foreign[han]
            joins = tag[at] == LINK and _flank_a_dot(tokens, at, after_sound)
            continues[at] = continues[at + 1] = joins
        if not continues[at]:
            first = word_first = at
        elif key[at] == ord("·"):
            word_first = at + 1
        else:
            tag[first] = PERSON if first != word_first else NAME
    return continues


@inner
def _are_fragments(tokens: Tokens, left: int, right: int, by_a_dot: bool) -> bool:
    if not tokens.flags[left] & tokens.flags[right] & FOREIGN or tokens.flags[right] & SPACED:
        return False
    # Elsewhere two people's names may stand side by side, but not so as one part of a full name.
    if by_a_dot and tokens.tag[left] == tokens.tag[right] == PERSON:
        return True
    return _is_fragment(tokens, left) or _is_fragment(tokens, right)


@inner
def _is_fragment(tokens: Tokens, at: int) -> bool:
    return tokens.tag[at] == NEW_WORD or tokens.end[at] - tokens.start[at] == 1


@inner
def _is_initial(tokens: Tokens, at: int) -> bool:
    return tokens.flags[at] & CAPITAL != 0 and tokens.end[at] - tokens.start[at] == 1


@inner
def _flank_a_dot(tokens: Tokens, dot: int, after_sound: bool) -> bool:
    """Tells 约翰·史密斯 from 时政·要闻, where the dot only separates."""
    if _is_initial(tokens, dot - 1) and _is_initial(tokens, dot + 1):
        return True
    name_like = 0
    for at in (dot - 1, dot + 1):
        tag = tokens.tag[at]
        if tokens.flags[at] & FOREIGN or tag in (PERSON, NEW_WORD):
            name_like += 2
        elif tag <= NAME or tokens.end[at] - tokens.start[at] == 1:
            name_like += 1
        elif at < dot and (after_sound or tokens.key[at] == _DAVID):
            # The dictionary has given names such as 查理 and 露西 as ordinary words.
            name_like += 1
    return name_like >= 3 or (name_like == 2 and tokens.flags[dot - 1] & FOREIGN != 0)
