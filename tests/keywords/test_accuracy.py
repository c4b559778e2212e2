"""Floors, about a point under the figures in docs/figures.md."""

import pytest

import yaodian
from yaodian.evaluation.keywords import evaluate_keywords
from yaodian.keywords import KeywordExtractor, train_ranker

pytestmark = pytest.mark.accuracy


def f1(shared, name, extractor):
    gold = yaodian.read(shared / f"data/keywords/{name}.dev.jsonl.gz")
    scores = evaluate_keywords(gold, {"": extractor}, ())
    return 100 * next(score.f1 for score in scores if score.k == "M+1")


@pytest.mark.parametrize(
    ("method", "name", "floor"),
    [
        ("auto", "sohu2019", 54),
        ("auto", "sinasports", 63),
        ("auto", "sinaportal", 34.5),
        ("auto", "hkcnews", 41.5),
        ("auto", "csl", 30.5),
        ("auto", "weibo", 36),
        ("auto", "inspec", 46.5),
        ("auto", "semeval2017", 42),
        ("auto", "tweets", 31),
        ("ltwpr", "sohu2019", 39.5),
        ("ltwpr", "csl", 24),
        ("textrank", "inspec", 36),
        ("rake", "inspec", 32),
        ("tfidf", "sohu2019", 43.5),
    ],
)
def test_floor(shared, method, name, floor):
    assert f1(shared, name, KeywordExtractor(method)) >= floor


def test_training_on_a_newsroom_s_tags_helps(shared):
    # The built-in model has never seen this set's own labels.
    ranker = train_ranker(yaodian.read(shared / "data/keywords/kpcrowd.train.jsonl.gz"))
    before = f1(shared, "kpcrowd", KeywordExtractor())
    assert f1(shared, "kpcrowd", KeywordExtractor(ranker)) >= before + 2
