"""RAKE (Rose et al., 2010), and the improved RAKE that ranks by mean score over a collection.

    RAKE:      word = degree/frequency;             phrase = the sum over its words
    rake-mean: word = Σ over posts of its RAKE score; phrase = the mean over its words

Phrases lie between punctuation and stop words. Words are not stemmed. Numbers score 0 and add no
degree. Chinese has too few stop words, so there anything but a noun or an adjective cuts too.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from yaodian.kernels import Bytes, Doubles, Ints, Keys, kernel
from yaodian.keywords.method import LearnsFromCollection, Method
from yaodian.keywords.phrases import (
    Groups,
    Phrases,
    Ranking,
    content_words,
    find_phrases,
    find_runs,
    group,
    phrase_sums,
    rank_all,
    word_scores,
)
from yaodian.text import Analysis
from yaodian.text.tags import ADJECTIVE, LATIN, NUMBER, PLURAL, STOP


class _Scored(NamedTuple):
    phrases: Phrases
    places: Ints  # the tokens that score
    forms: Keys  # their keys, with plurals kept apart
    words: Groups
    word_score: Doubles


def _score_words(analysis: Analysis) -> _Scored:
    tag, flags = analysis.tag, analysis.flags
    member = (flags & (LATIN | STOP) == LATIN) & (tag <= NUMBER) | content_words(
        analysis.tokens, ADJECTIVE
    )
    first, last = find_runs(member, member, flags)
    places, length = _phrase_lengths(tag, first, last)
    forms = analysis.key[places] + (flags[places] & PLURAL)
    words = Groups(*group(forms, places.searchsorted(analysis.doc_token).astype(np.int32)))
    degree = np.bincount(words.of_item, length, len(words.count))
    return _Scored(find_phrases(analysis, first, last), places, forms, words, degree / words.count)


@kernel
def _phrase_lengths(tag: Bytes, first: Ints, last: Ints) -> tuple[Ints, Doubles]:
    """Each word that is no number, and how many such words its phrase has."""
    places, length = np.empty(len(tag), np.int32), np.empty(len(tag), np.float64)
    found = 0
    for run in range(len(first)):
        opening = found
        for at in range(first[run], last[run] + 1):
            places[found] = at
            found += tag[at] != NUMBER
        for word in range(opening, found):
            length[word] = found - opening
    return places[:found], length[:found]


def _ranking(analysis: Analysis, scored: _Scored, word_score: Doubles, mean: bool) -> Ranking:
    phrases = scored.phrases
    token_score = np.zeros(len(analysis.key))
    token_score[scored.places] = word_score[scored.words.of_item]
    score = phrase_sums(phrases, token_score)
    if mean:
        score /= (phrases.last - phrases.first + 1)[phrases.shown_mention]
    return rank_all(
        phrases, score, lambda phrase: word_scores(analysis, phrases, phrase, token_score)
    )


@dataclass(frozen=True)
class Rake(Method):
    reads_english_tags = False

    def rank(self, analysis: Analysis) -> Ranking:
        scored = _score_words(analysis)
        return _ranking(analysis, scored, scored.word_score, mean=False)


@dataclass(frozen=True)
class RakeMean(LearnsFromCollection):
    reads_english_tags = False
    # Each word's summed score in the collection; None until one is given.
    totals: Mapping[int, float] | None = field(default=None, repr=False)

    @property
    def needs_collection(self) -> bool:
        return self.totals is None

    def fitted(self, collection: Iterable[Analysis]) -> Self:
        totals: dict[int, float] = defaultdict(float)
        for analysis in collection:
            scored = _score_words(analysis)
            forms = scored.forms[scored.words.first_item].tolist()
            for form, score in zip(forms, scored.word_score.tolist(), strict=True):
                totals[form] += score
        return replace(self, totals=dict(totals))

    def rank(self, analysis: Analysis) -> Ranking:
        scored, totals = _score_words(analysis), self.totals or {}
        forms = scored.forms[scored.words.first_item].tolist()
        # A word that the collection lacks keeps its score in this document.
        summed = np.array(list(map(totals.get, forms, scored.word_score.tolist())), np.float64)
        return _ranking(analysis, scored, summed, mean=True)
