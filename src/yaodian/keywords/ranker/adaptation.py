"""Adapt the built-in ranker to one newsroom's tags: its favourites, its taste, its aliases."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import Any

import numpy as np

from yaodian.batching import batches
from yaodian.errors import InputError
from yaodian.formats import as_documents
from yaodian.kernels import Doubles
from yaodian.keywords.matching import tagged_only
from yaodian.keywords.ranker.boosting import Schedule, boost
from yaodian.keywords.ranker.examples import (
    FOLDS,
    Examples,
    Tagged,
    folds,
    gather_examples,
    knowing,
    labelled_candidates,
    with_tags,
)
from yaodian.keywords.ranker.features import COLUMN, PARTS_OF_SPEECH
from yaodian.keywords.ranker.implied import LEADING_PHRASES, ImpliedTags, Sighting
from yaodian.keywords.ranker.model import LanguageModel
from yaodian.keywords.ranker.ranking import LANGUAGES, Ranker
from yaodian.keywords.ranker.tables import record_table
from yaodian.keywords.ranker.trees import logistic
from yaodian.text import Analyzer

LEAST_DOCUMENTS = 10
MOST_DOCUMENTS = 200_000


def train_ranker(
    documents: Iterable[Any], analyzer: Analyzer | None = None, *, start: Ranker | None = None
) -> Ranker:
    """A ranker adapted to the documents' own `keywords`, in each language that has enough of them.

    To train with word lists, pass the `analyzer` of an extractor that has them. `start` stands in
    for the built-in ranker, and must not itself be an adapted one.
    """
    analyzer = analyzer or Analyzer()
    tagged = with_tags(tagged_only(as_documents(documents)), analyzer)
    if len(tagged) > MOST_DOCUMENTS:
        raise InputError(f"training takes up to {MOST_DOCUMENTS:,} documents; give the newest ones")
    is_chinese = np.concatenate(
        [analyzer.analyze(batch).is_chinese for batch in batches(t.document for t in tagged)]
    )
    models = {}
    for language, members in zip(LANGUAGES, (is_chinese, ~is_chinese), strict=True):
        if members.sum() >= LEAST_DOCUMENTS:
            own = list(compress(tagged, members))
            models[language] = _adapted((start or Ranker()).of_language(language), own, analyzer)
    if not models:
        raise InputError(
            f"training needs at least {LEAST_DOCUMENTS} tagged documents in one language, and "
            f"there are {len(tagged)} in all; about 100 make it useful"
        )
    return Ranker(models)


def fold_of(text: str) -> int:
    """By content, so that reprints of an article never vouch for one another."""
    return zlib.crc32(text.encode("utf-8", "surrogatepass")) % FOLDS


def _adapted(base: LanguageModel, tagged: Sequence[Tagged], analyzer: Analyzer) -> LanguageModel:
    views = folds(np.array([fold_of(t.document.text or t.document.title) for t in tagged]))
    examples = gather_examples(base, tagged, views, analyzer)
    features, role_keys, is_tag, document = examples
    if not is_tag.any():
        raise InputError(
            "none of the tags occurs in its document's text; check the keywords column"
        )
    keys, expected = role_keys[:, :1], logistic(base.odds(features))
    own_columns = slice(COLUMN["own_record"], COLUMN["own_trials"] + 1)
    for view in views:
        shown, known = view.shown[document], view.remembered[document]
        own = record_table(keys[known], is_tag[known], expected[known])
        features[shown, own_columns] = own.look_up(keys[shown, 0])
    weight = np.ones(len(is_tag))
    trees = boost(
        features, is_tag, weight, base.odds(features), PARTS_OF_SPEECH, _schedule(len(tagged))
    )
    model = replace(
        knowing(base, tagged, np.ones(len(tagged), np.bool_)),
        own=record_table(keys, is_tag, expected),
        trees=base.trees.followed_by(trees),
    )
    sightings = _sightings(tagged, examples, model.odds(features), analyzer)
    return replace(model, implied=ImpliedTags.learn(sightings))


def _schedule(documents: int) -> Schedule:
    """More documents can bear more and deeper trees."""
    trees = min(int(6 * documents**0.5), 400)
    return Schedule(trees, depth=3 if documents < 500 else 5, rate=0.06, smoothing=15.0)


def _sightings(
    tagged: Sequence[Tagged], examples: Examples, odds: Doubles, analyzer: Analyzer
) -> list[Sighting]:
    order = np.lexsort((-odds, examples.document))
    bounds = examples.document[order].searchsorted(np.arange(len(tagged) + 1))
    leading = [
        keys[:LEADING_PHRASES].tolist()
        for keys in np.split(examples.role_keys[order, 0], bounds[1:-1])
    ]
    all_tags = {key for own in tagged for key in own.tags}
    sightings = []
    for candidates, _, places in labelled_candidates(
        tagged, np.ones(len(tagged), np.bool_), analyzer
    ):
        phrases = candidates.phrases
        for at, (start, end) in zip(places, pairwise(phrases.doc_phrase), strict=True):
            present = all_tags.intersection(phrases.key[start:end].tolist())
            sightings.append(Sighting(leading[at], present, tagged[at].tags))
    return sightings
