"""Turn what each place in a text adds to a score into words as the text spells them."""

from functools import cache

import numpy as np

from yaodian.categories.features import with_keywords_in_title
from yaodian.categories.results import DECIMALS, Evidence
from yaodian.document import Document
from yaodian.kernels import Doubles, Floats, Ints
from yaodian.text import Analysis, Analyzer, tags

MOST_WORDS = 8


@cache
def default_analyzer() -> Analyzer:
    return Analyzer()


def content_words(analysis: Analysis) -> np.ndarray:
    """The tokens that are neither stop words, numbers nor punctuation."""
    return np.flatnonzero((analysis.tag < tags.PRONOUN) & (analysis.flags & tags.STOP == 0))


def contrast(scores: Floats, chosen: np.ndarray) -> Floats:
    """Weights that set the chosen classes against the others, each side by its own scores."""
    weights = scores.astype(np.float64) + 1e-30
    for side, sign in ((chosen, 1), (~chosen, -1)):
        weights[side] *= sign / weights[side].sum() if side.any() else 0
    return weights.astype(np.float32)


def telling_words(
    document: Document, places: Ints, shares: Doubles, analyzer: Analyzer | None = None
) -> tuple[Evidence, ...]:
    """The words whose places add up to the most, best first."""
    analysis = (analyzer or default_analyzer()).analyze(with_keywords_in_title([document]))
    token = analysis.end.searchsorted(places, side="right")
    words = content_words(analysis)
    by_token = np.bincount(token, shares, len(analysis.start))[words]
    _, first, word = np.unique(analysis.key[words], return_index=True, return_inverse=True)
    totals = np.bincount(word, by_token, len(first)).round(DECIMALS)
    best = np.lexsort((first, -totals))[:MOST_WORDS]
    return tuple(
        Evidence(analysis.text.source[analysis.start[at] : analysis.end[at]], float(total))
        for at, total in zip(words[first[best]], totals[best], strict=True)
        if total > 0
    )
