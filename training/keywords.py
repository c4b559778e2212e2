"""Train the built-in keyword rankers: `python -m training.keywords [zh] [en]`."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from training.corpora import train_splits
from training.labels import keyword_set
from yaodian.batching import batches
from yaodian.document import Document
from yaodian.keywords.ranker.boosting import Schedule, boost
from yaodian.keywords.ranker.candidates import find_candidates
from yaodian.keywords.ranker.examples import (
    FOLDS,
    Tagged,
    View,
    folds,
    gather_examples,
    keys_of,
    knowing,
    labelled_candidates,
    with_tags,
)
from yaodian.keywords.ranker.features import COLUMN, PARTS_OF_SPEECH
from yaodian.keywords.ranker.firstcut import CUT_CELLS, CUT_TABLES
from yaodian.keywords.ranker.model import BASE_ODDS, LanguageModel
from yaodian.keywords.ranker.ranking import Ranker, built_in_file
from yaodian.keywords.ranker.tables import Table, count_table, record_table
from yaodian.keywords.ranker.trees import logistic
from yaodian.text import Analyzer


class Recipe(NamedTuple):
    sources: dict[str, float]  # each labelled set, and its weight beside the others
    unlabelled: tuple[str, ...]
    tag_lists: tuple[str, ...]  # sets with tags but too little text to learn from
    shortlist_size: int
    schedule: Schedule


RECIPES = {
    "zh": Recipe(
        {
            "sohu2019": 1.3,
            "sinasports": 0.8,
            "sinaportal": 1.3,
            "hkcnews": 1,
            "csl": 1,
            "weibo": 0.7,
            "model-labelled thuc": 0.7,
        },
        ("classify/thuc", "classify/sogou", "classify/csl", "classify/iflytek"),
        ("classify/tnews",),
        shortlist_size=48,
        schedule=Schedule(trees=560, depth=6, rate=0.06, smoothing=20.0),
    ),
    "en": Recipe(
        {
            "inspec": 1,
            "semeval2017": 0.7,
            "tweets": 0.7,
            "stackexchange": 0.3,
            "model-labelled bbc": 2,
            "model-labelled kpcrowd": 2,
        },
        ("classify/bbc", "classify/agnews"),
        (),
        shortlist_size=64,
        schedule=Schedule(trees=600, depth=6, rate=0.05, smoothing=20.0),
    ),
}
# These documents see only other sources' tags, so that the trees can also do without a memory.
FOREIGN_SHARE = 0.3
# Users also bring bare texts, posts, feed items and headlines, so articles are learned as such too.
_LEAD = re.compile(r".{0,160}(?:[。！？]|\. )|.{0,160}", re.DOTALL)
_SENTENCE = re.compile(r".{0,200}?(?:[。！？]|\. )|.{0,200}", re.DOTALL)
SHORTENINGS = (
    (lambda article: replace(article, title=""), 0.2),
    (lambda article: replace(article, title="", text=_LEAD.match(article.text)[0]), 0.15),
    (lambda article: replace(article, text=_SENTENCE.match(article.text)[0]), 0.25),
    (lambda article: replace(article, text=""), 0.05),
    (lambda article: replace(article, title="", text=article.title), 0.05),
)
# The first cut needs only a sample of the phrases that are not tags.
NEGATIVE_SHARE = 0.3
ANALYZER = Analyzer()


class TrainingSet(NamedTuple):
    tagged: list[Tagged]
    weight: np.ndarray
    views: list[View]
    is_original: np.ndarray  # not a shortened copy


def training_set(sources: dict[str, float]) -> TrainingSet:
    generator = np.random.default_rng(0)
    sets = [keyword_set(f"{name}.train") for name in sources]
    documents = [document for members in sets for document in members]
    source = np.arange(len(sets)).repeat(list(map(len, sets)))
    # A set counts by the square root of its size, so that the large ones do not rule.
    weight = np.array(
        [w * (500 / len(s)) ** 0.5 for w, s in zip(sources.values(), sets, strict=True)]
    )
    origin = list(range(len(documents)))
    for shorten, share in SHORTENINGS:
        for at in np.flatnonzero(generator.random(len(source)) < share):
            if documents[at].title and documents[at].text:
                documents.append(shorten(documents[at]))
                origin.append(at)
    origin = np.array(origin)
    is_original = np.arange(len(origin)) < len(source)
    is_foreign = (generator.random(len(source)) < FOREIGN_SHARE)[origin]
    source = source[origin]
    views = [
        View(shown & ~is_foreign, known & is_original) for shown, known in folds(origin % FOLDS)
    ]
    views += [
        View((source == s) & is_foreign, (source != s) & is_original) for s in range(len(sets))
    ]
    return TrainingSet(with_tags(documents, ANALYZER), weight[source], views, is_original)


def first_cut(model: LanguageModel, data: TrainingSet) -> np.ndarray:
    generator = np.random.default_rng(0)
    parts = []
    for shown, remembered in data.views:
        informed = knowing(model, data.tagged, remembered)
        for candidates, is_tag, places in labelled_candidates(data.tagged, shown, ANALYZER):
            kept = is_tag | (generator.random(len(is_tag)) < NEGATIVE_SHARE)
            weight = data.weight[places].repeat(np.diff(candidates.phrases.doc_phrase))
            weight = np.where(is_tag, weight, weight / NEGATIVE_SHARE)
            parts.append((informed.cells(candidates)[kept], is_tag[kept], weight[kept]))
    cells, is_tag, weight = map(np.concatenate, zip(*parts, strict=True))
    columns = (cells + np.arange(CUT_TABLES, dtype=np.int32) * CUT_CELLS).ravel()
    starts = np.arange(0, len(columns) + 1, CUT_TABLES, dtype=np.int32)
    matrix = csr_array(
        (np.ones(len(columns)), columns, starts), (len(cells), CUT_TABLES * CUT_CELLS)
    )
    fit = LogisticRegression(C=0.03, max_iter=1000, tol=1e-6).fit(matrix, is_tag, weight)
    return (fit.coef_.reshape(CUT_TABLES, -1) + fit.intercept_ / CUT_TABLES).astype(np.float32)


def news_table(model: LanguageModel, documents: Sequence[Document]) -> Table:
    """For phrases that matter somewhere in unlabelled news: how many documents have them, how much
    they are repeated there, and how often they make the headline."""
    parts = []
    for batch in batches(documents):
        candidates = find_candidates(ANALYZER.analyze(batch))
        phrases = candidates.phrases
        listed = model.shortlist(candidates, np.ones(len(batch), np.bool_)).listed
        parts.append((phrases.key, phrases.count, phrases.in_title, phrases.key[listed]))
    key, count, in_title, shortlisted = map(np.concatenate, zip(*parts, strict=True))
    matters = np.isin(key, np.unique(shortlisted))
    distinct, which, found_in = np.unique(key[matters], return_inverse=True, return_counts=True)
    repeats = (np.bincount(which, np.log(count[matters])) + 0.3) / (found_in + 1)
    titles = (np.bincount(which, in_title[matters]) + 0.05) / (found_in + 1)
    values = np.stack([found_in, repeats, titles], 1).astype(np.float16)
    return Table(distinct[found_in > 1], values[found_in > 1])


def train(recipe: Recipe) -> LanguageModel:
    data = training_set(recipe.sources)
    listed_tags = [tag for document in train_splits(recipe.tag_lists) for tag in document.keywords]
    tagged = count_table(np.fromiter(keys_of(listed_tags, ANALYZER), np.int64))
    model = LanguageModel(
        recipe.shortlist_size, None, Table.empty(3), tagged, Table.empty(2), Table.empty(2), None
    )
    model = replace(model, cut=first_cut(model, data))
    labelled = {own.document.text for own in data.tagged}
    unlabelled = [d for d in train_splits(recipe.unlabelled) if d.text not in labelled]
    model = replace(model, news=news_table(model, unlabelled))

    features, role_keys, is_tag, document = gather_examples(
        model, data.tagged, data.views, ANALYZER
    )
    expected = logistic(features[:, COLUMN["cut_score"]].astype(np.float64))

    def record_of(documents: np.ndarray) -> Table:
        rows = documents[document]
        return record_table(role_keys[rows], is_tag[rows], expected[rows])

    for shown, remembered in data.views:
        rows = features[shown[document]]
        informed = replace(knowing(model, data.tagged, remembered), record=record_of(remembered))
        informed.remember(rows, role_keys[shown[document]])
        features[shown[document]] = rows
    start = np.full(len(is_tag), BASE_ODDS)
    trees = boost(features, is_tag, data.weight[document], start, PARTS_OF_SPEECH, recipe.schedule)
    model = knowing(model, data.tagged, data.is_original)
    return replace(model, record=record_of(data.is_original), trees=trees)


def main() -> None:
    # More threads would add numbers in another order, and so give another file.
    with threadpool_limits(1):
        for language in sys.argv[1:] or RECIPES:
            Ranker({language: train(RECIPES[language])}).save(built_in_file(language))


if __name__ == "__main__":
    main()
