"""Tokens as flat arrays, and the first cut: into atoms, which no word may split."""

from typing import NamedTuple

import numpy as np

from yaodian.kernels import Bools, Bytes, Chars, Flags, Ints, Keys, inner, kernel, subkernel, wide
from yaodian.text.hashing import BASE
from yaodian.text.latin import opens_dot_net, takes_full_stop, word_end, word_key
from yaodian.text.tags import (
    ALL_CAPITALS,
    CAPITAL,
    DIGIT,
    HAN,
    INVISIBLE,
    LATIN,
    LINE_END,
    LINK,
    LOWER,
    NAME,
    NEW_WORD,
    NUMBER,
    PARTICLE,
    PAUSE,
    PLURAL,
    SPACE,
    SPACED,
    UNIT,
    UPPER,
)

# Longer runs of letters are hashes, encoded data or English with its spaces deleted.
LONGEST_WORD = 45


class Tokens(NamedTuple):
    start: Ints
    end: Ints
    key: Keys
    scale: Keys
    tag: Bytes
    flags: Flags


@kernel
def find_atoms(chars: Chars, kinds: Bytes) -> Tokens:
    """One atom for each Han character, punctuation mark and word of letters and digits."""
    atoms = Tokens(
        np.empty(len(chars), np.int32),
        np.empty(len(chars), np.int32),
        np.empty(len(chars), np.int64),
        np.empty(len(chars), np.int64),
        np.empty(len(chars), np.uint8),
        np.empty(len(chars), np.uint16),
    )
    count = at = spaced = 0
    in_hashtag = False
    while at < len(chars):
        kind, char = kinds[at], wide(chars[at])
        end, key, scale, tag, flags = at + 1, char, BASE, wide(kind), 0
        if kind == HAN:
            tag = NEW_WORD
        elif kind in (SPACE, INVISIBLE):
            spaced |= SPACED * (kind == SPACE)
            in_hashtag &= kind != SPACE
            at += 1
            continue
        elif kind >= DIGIT or opens_dot_net(chars, kinds, at):
            end = word_end(chars, kinds, at, in_hashtag)
            key, scale, plural = word_key(chars, kinds, at, end)
            tag, flags = _word_shape(kinds, at, end)
            flags |= PLURAL * plural
        elif char == ord("'") and _is_possessive(chars, kinds, at):
            end, key, tag = at + 2, char * BASE + ord("s"), PARTICLE
        elif kind == LINK and (spaced or kinds[at - 1] < HAN or kinds[at + 1] < HAN):
            tag = PAUSE
        elif char == ord(".") and count and takes_full_stop(chars, kinds, atoms.start[count - 1]):
            tag = UNIT
        else:
            in_hashtag = in_hashtag ^ (char == ord("#")) and kind != LINE_END
        atoms.start[count], atoms.end[count], atoms.tag[count] = at, end, tag
        atoms.key[count], atoms.scale[count], atoms.flags[count] = key, scale, flags | spaced
        count, at, spaced = count + 1, end, 0
    return _truncated(atoms, count)


@subkernel
def _truncated(tokens: Tokens, count: int) -> Tokens:
    start, end, key, scale, tag, flags = tokens
    return Tokens(
        start[:count], end[:count], key[:count], scale[:count], tag[:count], flags[:count]
    )


@inner
def _is_possessive(chars: Chars, kinds: Bytes, at: int) -> bool:
    return kinds[at - 1] >= DIGIT and chars[at + 1] == ord("s") and kinds[at + 2] < DIGIT


@inner
def _word_shape(kinds: Bytes, start: int, end: int) -> tuple[int, int]:
    small = capitals = 0
    for at in range(start, end):
        small += kinds[at] == LOWER
        capitals += kinds[at] == UPPER
    flags = LATIN | CAPITAL * (capitals > 0) | ALL_CAPITALS * (capitals > 1 and small == 0)
    if end - start > LONGEST_WORD:
        return PAUSE, flags
    return NAME if small + capitals else NUMBER, flags


@kernel
def merged(tokens: Tokens, continues: Bools) -> Tokens:
    """Join, in place, each token that `continues` to the one before. The first one's tag stays."""
    start, end, key, scale, tag, flags = tokens
    last = -1
    for at in range(len(start)):
        if continues[at]:
            key[last] = key[last] * scale[at] + key[at]
            scale[last] *= scale[at]
            flags[last] = flags[last] & ~(LATIN | PLURAL) | flags[at] & (LATIN | PLURAL)
        else:
            last += 1
            start[last], tag[last], flags[last] = start[at], tag[at], flags[at]
            key[last], scale[last] = key[at], scale[at]
        end[last] = end[at]
    return _truncated(tokens, last + 1)
