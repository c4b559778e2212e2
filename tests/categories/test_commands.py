import os

import pytest

from yaodian import Classifier, InputError, TechDetector, find_topics, read
from yaodian.evaluation.categories import (
    evaluate_classifier,
    evaluate_tech,
    score_pairs,
    tech_rates,
)


def test_train_classify_evaluate(cli, news_file, tmp_path):
    model = tmp_path / "m"
    assert cli("train", "classifier", news_file, "--model", model).records[0]["held_out"] == 12
    record = cli("classify", "--model", model, "--text", "球队的教练").records[0]
    assert list(record) == ["id", "label", "score", "alternatives"]
    assert record["label"] == "体育"
    summary, *classes = cli("evaluate", "classify", news_file, "--model", model).records
    assert (summary["accuracy"], [row["recall"] for row in classes]) == (1, [1, 1, 1])


def test_only_writes_whole_technology_items(cli, news_file, tmp_path):
    cli("train", "classifier", news_file, "--model", tmp_path / "m")
    records = cli("tech", news_file, "--only", "--model", tmp_path / "m").records
    assert [record["id"] for record in records] == [f"科技{number}" for number in range(4)]
    assert records[0]["title"] == "新款芯片发布"


def test_an_interrupted_update_leaves_the_model_whole(cli, news_file, tmp_path, monkeypatch):
    model = tmp_path / "m"
    cli("train", "classifier", news_file, "--model", model)
    before = model.read_bytes()

    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    assert cli("update", news_file, "--model", model).status == 2
    assert model.read_bytes() == before


def test_no_file_of_the_user_is_overwritten(cli, news_file, tmp_path):
    before = news_file.read_bytes()
    assert cli("train", "classifier", news_file, "--model", news_file).status == 2
    assert news_file.read_bytes() == before
    assert cli("update", news_file, "--sections", "--model", tmp_path / "m").status == 0
    assert cli("update", news_file, "--sections", "--model", tmp_path / "m").status == 2


@pytest.mark.parametrize("name", ["topics.jsonl", "topics.csv"])
def test_topics_can_be_trained_on(cli, news_file, tmp_path, name):
    assert cli("topics", news_file, "-k", 3, "-o", tmp_path / name).status == 0
    labels = Classifier.train(read(tmp_path / name)).labels
    assert set(labels) == {topic.name for topic in find_topics(read(news_file), 3)}


def test_topics_find_the_groups(news):
    groups = {frozenset(topic.members) for topic in find_topics([*news[4:], ""], 2)}
    assert groups == {frozenset(range(4)), frozenset(range(4, 8))}
    assert [topic.members for topic in find_topics(["芯片"])] == [(0,)]
    assert [len(topic.members) for topic in find_topics(["芯片发布"] * 6)] == [6]
    with pytest.raises(InputError, match="smaller k"):
        find_topics(news, 13)


def test_scores_by_hand():
    result = score_pairs([("x/a", "x/a"), ("x/a", "x/b"), ("x/b", "x/b"), ("x/b", None)])
    assert (result.accuracy, result.level_accuracy) == (0.5, (0.75, 0.5))
    assert [(c.precision, c.recall) for c in result.classes] == [(1, 0.5), (0.5, 0.5)]
    pairs = (
        [("tech", "tech")] * 9 + [("tech", "other"), ("other", "tech")] + [("other", "other")] * 9
    )
    assert tech_rates(score_pairs(pairs))["precision_at_one_in_ten"] == 0.5


def split(shared, name):
    return list(read(shared / "data" / "classify" / f"{name}.jsonl.gz"))


@pytest.mark.accuracy
@pytest.mark.parametrize(
    ("name", "floor"),
    [("thuc", 0.966), ("thuc_titles", 0.86), ("tnews", 0.595), ("bbc", 0.97), ("agnews", 0.875)],
)
def test_accuracy_floors(shared, name, floor):
    model = Classifier.train(split(shared, f"{name}.train"))
    assert evaluate_classifier(model, split(shared, f"{name}.dev")).accuracy >= floor


@pytest.mark.accuracy
@pytest.mark.parametrize(("name", "floor"), [("thuc", 0.92), ("sogou", 0.88), ("bbc", 0.96)])
def test_tech_floors(shared, name, floor):
    rates = tech_rates(evaluate_tech(TechDetector(), split(shared, f"{name}.dev")))
    assert rates["tech_recall"] >= floor
    assert rates["other_recall"] >= 0.965


@pytest.mark.accuracy
def test_taxonomy_floor(shared):
    dev = split(shared, "csl.dev")
    model = Classifier.from_taxonomy(sorted({document.label for document in dev}))
    assert evaluate_classifier(model, dev).accuracy >= 0.36
