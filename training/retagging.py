"""Mend the dictionary's parts of speech from how each word is used.

jieba's tags were themselves guessed: it has 顾客 as a person, 湿地 as an adjective and 设备 as a
verb. A model of each word's neighbours learns the tags that are mostly right, and overrules the
ones that it is sure are wrong. It also tags the words that the dictionary lacks.
"""

import numpy as np
from scipy.sparse import coo_array, hstack
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from yaodian.text import tags

COMMON_NEIGHBOURS = 1500
LEAST_USES = 12
# How much likelier another tag must be than the listed one to replace it.
ODDS_TO_OVERRULE = 8


def retag(word: np.ndarray, token_tag: np.ndarray, spellings: list[str]) -> dict[str, int]:
    """`word` numbers each token of a corpus, commonest word first; `spellings` is "" for the
    words to leave alone."""
    uses = np.bincount(word)
    listed = np.zeros(len(uses), np.uint8)
    listed[word] = token_tag
    judged = np.flatnonzero((uses >= LEAST_USES) & (np.strings.str_len(spellings) > 1))
    features = hstack(
        [*_neighbours(word, token_tag, judged), *_characters(spellings, judged)]
    ).tocsr()
    listed = listed[judged]
    known = listed != tags.NEW_WORD
    model = LogisticRegression(C=1.0, max_iter=300, tol=1e-3).fit(features[known], listed[known])
    chance = model.predict_proba(features)
    of_listed = chance[np.arange(len(judged)), model.classes_.searchsorted(listed)]
    overruled = np.where(known, chance.max(1) > ODDS_TO_OVERRULE * of_listed, chance.max(1) > 0.5)
    best = model.classes_[chance.argmax(1)]
    return {spellings[judged[at]]: int(best[at]) for at in np.flatnonzero(overruled)}


def _neighbours(word: np.ndarray, token_tag: np.ndarray, judged: np.ndarray):
    for neighbour in (np.minimum(word, COMMON_NEIGHBOURS), token_tag):
        for side in (1, -1):
            counts = coo_array((np.ones(len(word), np.float32), (word, np.roll(neighbour, side))))
            yield 2 * normalize(counts.tocsr()[judged].sqrt())


def _characters(spellings: list[str], judged: np.ndarray):
    words = [spellings[number] for number in judged]
    for column in ([ord(w[0]) for w in words], [ord(w[-1]) for w in words], list(map(len, words))):
        _, which = np.unique(column, return_inverse=True)
        yield coo_array((np.full(len(words), 0.5, np.float32), (np.arange(len(words)), which)))
