"""TextRank (Mihalcea and Tarau, 2004), with neighbouring top words joined into phrases.

    R(i) = (1−d) + d · Σ R(j)/degree(j)

Nouns, verbs and adjectives are the nodes, joined when they share a window within a sentence. The
source does not score phrases; here a phrase scores the sum of its words, and must be a noun phrase.
"""

from dataclasses import dataclass

import numpy as np

from yaodian.errors import OptionError
from yaodian.keywords.graph import check_graph_options, find_edges, page_rank
from yaodian.keywords.method import Method
from yaodian.keywords.phrases import (
    Ranking,
    content_words,
    find_phrases,
    find_runs,
    find_words,
    phrase_sums,
    rank_all,
    word_scores,
)
from yaodian.keywords.selection import best_first
from yaodian.text import Analysis
from yaodian.text.tags import PARTICIPLE, SENTENCE_END, STANDS_ALONE, VERB, VERBAL_NOUN

# Chinese strings nouns together freely, so more top words would only give long, loose runs.
TOP_CHINESE_WORDS, TOP_ENGLISH_WORDS = 10, 50


@dataclass(frozen=True, kw_only=True)
class TextRank(Method):
    window: int = 5  # K
    damping: float = 0.85
    tolerance: float = 0.0001
    top_words: int | None = None  # T

    def __post_init__(self) -> None:
        check_graph_options(self.window, self.damping, self.tolerance)
        if self.top_words is not None and self.top_words < 1:
            raise OptionError(f"top_words must be 1 or more, not {self.top_words}")

    def rank(self, analysis: Analysis) -> Ranking:
        words = find_words(analysis, content_words(analysis.tokens, VERB))
        edges = find_edges(analysis, words, self.window, SENTENCE_END)
        rank = page_rank(
            edges,
            np.ones(len(edges.one)),
            words.doc_phrase,
            float(self.damping),
            float(self.tolerance),
            False,
        )
        limits = np.where(analysis.is_chinese, TOP_CHINESE_WORDS, TOP_ENGLISH_WORDS)
        if self.top_words:
            limits[:] = min(self.top_words, len(rank))
        top, _ = best_first(rank, words.doc_phrase, limits)
        is_top = np.zeros(len(rank), np.bool_)
        is_top[top] = True
        token_rank = np.zeros(len(analysis.key))
        token_rank[words.first] = rank[words.phrase]
        # The other words follow on their own, so that a large k can be met.
        flags = analysis.flags.copy()
        flags[words.first[~is_top[words.phrase]]] |= STANDS_ALONE
        member = (token_rank > 0) & (analysis.tag <= PARTICIPLE)
        phrases = find_phrases(analysis, *find_runs(member, analysis.tag <= VERBAL_NOUN, flags))
        return rank_all(
            phrases,
            phrase_sums(phrases, token_rank),
            lambda phrase: word_scores(analysis, phrases, phrase, token_rank),
        )
