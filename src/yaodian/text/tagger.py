"""Rough English parts of speech from a small table of weights, which `training.tagger` distils."""

from functools import cache

import numpy as np

from yaodian.kernels import Chars, Keys, inner, kernel, wide
from yaodian.modelfile import BUILT_IN, load_model
from yaodian.text import tags
from yaodian.text.hashing import BASE, scatter
from yaodian.text.tags import ALL_CAPITALS, CAPITAL, LATIN, NAME, PLURAL, SENTENCE_END, UNIT
from yaodian.text.tokens import Tokens

TAGGER_FILE = BUILT_IN / "english-tagger.safetensors"
ENGLISH_TAGS = (
    tags.NAME,
    tags.NOUN,
    tags.VERBAL_NOUN,
    tags.ADJECTIVE,
    tags.PARTICIPLE,
    tags.VERB,
    tags.ADVERB,
    tags.TIME,
    tags.PRONOUN,
    tags.PREPOSITION,
    tags.PARTICLE,
    tags.MEASURE,
)
_TAG_OF_CHOICE = np.array(ENGLISH_TAGS, np.uint8)
FEATURE_COUNT = 14
WEIGHT_ROWS = 1 << 16


@cache
def tagger_weights() -> Keys:
    """The weights made positive and packed four to an integer, so that one addition sums four."""
    weights = load_model(TAGGER_FILE, "tagger", 1).arrays["weights"]
    return (weights.astype("<i2") + 128).view("<i8")


@kernel
def tag_english(chars: Chars, tokens: Tokens, weights: Keys) -> None:
    rows = np.empty(FEATURE_COUNT, np.uint32)
    for at in range(len(tokens.key)):
        if not is_english_word(tokens, at):
            continue
        feature_rows(chars, tokens, at, rows)
        best = 0
        for packed in range(len(ENGLISH_TAGS) // 4):
            scores = 0
            for row in rows:
                scores += weights[row, packed]
            for lane in range(4):
                # The choice rides in the low bits, so finding the best takes no branch.
                best = max(best, (scores >> 16 * lane & 0xFFFF) << 4 | 4 * packed + lane)
        tokens.tag[at] = _TAG_OF_CHOICE[best & 15]


@inner
def is_english_word(tokens: Tokens, at: int) -> bool:
    """A Latin word right beside Chinese is nearly always a name, and keeps that tag."""
    if tokens.tag[at] != NAME or not tokens.flags[at] & LATIN:
        return False
    return not (_is_chinese(tokens, at - 1) or _is_chinese(tokens, at + 1))


@inner
def _is_chinese(tokens: Tokens, at: int) -> bool:
    is_possessive = tokens.tag[at] == tags.PARTICLE and tokens.flags[at - 1] & LATIN
    return tokens.tag[at] < UNIT and not tokens.flags[at] & LATIN and not is_possessive


@inner
def feature_rows(chars: Chars, tokens: Tokens, at: int, rows: Chars) -> None:
    """The word, its ending and shape, and the same of its neighbours in the sentence."""
    opens = tokens.tag[at - 1] >= SENTENCE_END
    closes = tokens.tag[at + 1] >= SENTENCE_END
    word = _form(tokens, at)
    before, two_before = (0, 0) if opens else (_form(tokens, at - 1), _form(tokens, at - 2))
    after, two_after = (0, 0) if closes else (_form(tokens, at + 1), _form(tokens, at + 2))
    shape_before = -1 if opens else _shape(tokens, at - 1)
    shapes = (shape_before * 256 + _shape(tokens, at)) * 256 + _shape(tokens, at + 1)
    ending = _ending(chars, tokens, at, 2)
    features = (
        word,
        word * BASE + _shape(tokens, at),
        ending,
        _ending(chars, tokens, at, 3),
        _ending(chars, tokens, at, 4),
        shapes,
        before,
        after,
        two_before,
        two_after,
        before * BASE + ending,
        after * BASE + ending,
        0 if opens else _ending(chars, tokens, at - 1, 3),
        _ending(chars, tokens, at + 1, 3),
    )
    for number in range(FEATURE_COUNT):
        rows[number] = scatter(features[number] * BASE + number) & (WEIGHT_ROWS - 1)


@inner
def _form(tokens: Tokens, at: int) -> int:
    return 1 if tokens.tag[at] == tags.NUMBER else tokens.key[at] + (tokens.flags[at] & PLURAL)


@inner
def _shape(tokens: Tokens, at: int) -> int:
    return wide(tokens.flags[at] & (LATIN | CAPITAL | ALL_CAPITALS | PLURAL))


@inner
def _ending(chars: Chars, tokens: Tokens, at: int, size: int) -> int:
    ending = 0
    for place in range(max(tokens.start[at], tokens.end[at] - size), tokens.end[at]):
        ending = ending * BASE + wide(chars[place])
    return ending
