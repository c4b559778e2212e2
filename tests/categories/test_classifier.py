import math
import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import Classifier, Document, InputError, ModelError, OptionError
from yaodian.categories.blending import fit_calibration
from yaodian.categories.calibration import Calibration
from yaodian.categories.features import count_phrases
from yaodian.modelfile import pack_model, unpack_model

FIXTURES = Path(__file__).parent / "fixtures"
WEATHER = [
    Document(title="暴雨预警", text="气象台预报明天有暴雨和大风。", label="天气"),
    Document(title="寒潮来袭", text="气象台说气温下降，局地有暴雪。", label="天气"),
]


def scores(prediction):
    return {prediction.label: prediction.score, **dict(prediction.alternatives)}


@pytest.mark.parametrize(
    ("text", "label"),
    [("芯片和软件", "科技"), ("教練帶領球隊", "体育"), ("银行股票下跌", "财经")],
)
def test_predicts_in_either_script(model, text, label):
    assert model.predict(text).label == label


def test_text_without_evidence_keeps_its_row(model):
    texts = ["", "！！！", "球队", "的", "12345", "zzqx", "\ud800"]
    labels = [prediction.label for prediction in model.predict_many(texts)]
    assert labels == [None, None, "体育", None, None, None, None]


def test_line_breaks_change_nothing(model):
    broken = model.predict("实验室研制出量子芯片。\n芯片良率明显提高。\r\n", title="量子芯片")
    assert broken == model.predict("实验室研制出量子芯片。芯片良率明显提高。", title="量子芯片")


def test_evidence_is_words_of_the_text(model):
    text = "新的芯片让机器人识别图像更快。"
    words = [word.text for word in model.predict(text, explain=True).evidence]
    assert "芯片" in words
    assert "的" not in words
    assert all(word in text for word in words)


def test_copies_workers_and_batches_agree(model, news, tmp_path):
    many = news * 100
    expected = list(model.predict_many(many))
    model.save(tmp_path / "m")
    copies = [Classifier.load(tmp_path / "m"), Classifier.from_bytes(model.to_bytes())]
    for copy in [*copies, pickle.loads(pickle.dumps(model))]:
        assert list(copy.predict_many(many, workers=2)) == expected
    assert [model.predict(document) for document in news] == expected[: len(news)]


def test_training_repeats_exactly(model, news):
    assert Classifier.train(news, model.method, workers=2).to_bytes() == model.to_bytes()


def test_a_correction_raises_its_class(model):
    text = "新型钙钛矿电池的转换效率再创新高。"
    before = scores(model.predict(text))["科技"]
    loaded = Classifier.from_bytes(model.to_bytes()).update([Document(text=text, label="科技")])
    assert scores(loaded.predict(text))["科技"] > before


def test_a_new_class_is_learned_and_the_old_ones_kept(model, news):
    original = model.copy()
    model.update(WEATHER)
    assert model.predict("气象台发布暴雨预警").label == "天气"
    assert [p.label for p in model.predict_many(news)] == [d.label for d in news]
    assert "天气" not in original.labels


def test_the_latest_correction_of_a_document_wins():
    model, text = Classifier.sections(), "球队老板出售俱乐部股份，估值创下纪录"
    for label in ("财经", "体育", "俱乐部", "财经"):
        assert model.update([Document(text=text, label=label)]).predict(text).label == label
    assert "俱乐部" not in Classifier.sections().labels


def test_unlabelled_documents_teach_only_when_asked(model):
    before = model.to_bytes()
    with pytest.raises(InputError, match="no document has a label"):
        model.update(["芯片与光刻机"])
    assert model.to_bytes() == before
    assert model.update(["芯片与光刻机"], self_train=True).predict("光刻机").label == "科技"


def test_labels_that_differ_in_spelling_are_one_class(news):
    respelled = [replace(news[4], label=" 體育 "), *news]
    assert Classifier.train(respelled).labels == ("体育", "科技", "财经")


def test_bad_training_input_is_named(news):
    with pytest.raises(InputError, match="two or more classes"):
        Classifier.train(news[:4])
    with pytest.raises(InputError, match="no document has a label"):
        Classifier.train(["芯片"])
    with pytest.raises(OptionError, match="no method"):
        Classifier.train(news, "forest")


def test_many_classes_use_sparse_weights_and_rivals():
    def text(number, other):
        return "".join(chr(0x5000 + 7 * number + step) for step in range(5)) + other

    documents = [Document(text=text(n, o), label=str(n)) for n in range(60) for o in "甲乙丙"]
    model = Classifier.train(documents)
    guesses = model.predict_many(text(number, "丁") for number in range(60))
    assert [guess.label for guess in guesses] == [str(number) for number in range(60)]


def test_centroid_follows_the_paper():
    texts = {"a": "apple apple pear", "b": "pear plum", "c": "fig"}
    model = Classifier.train([{"text": t, "label": c} for c, t in texts.items()], "centroid")
    rare, shared = math.log(3), math.log(3 / 2)
    cosine = (2 * rare**2 + shared**2) / math.hypot(2 * rare, shared) / math.hypot(rare, shared)
    prediction = model.predict("apple pear")
    assert (prediction.label, prediction.level) == ("a", "text")
    assert prediction.score == pytest.approx(cosine, abs=1e-4)


def test_centroid_title_decides_only_with_words_of_two_classes(news):
    model = Classifier.train(news, "centroid")
    assert model.predict("球队", title="芯片发布").level == "title"
    assert model.predict("球队联赛教练比赛", title="芯片").level == "text"


def test_centroid_rebuilds_past_one_in_a_hundred(news):
    model, added = Classifier.train(news * 10, "centroid"), Document(text="光刻机", label="科技")
    assert model.update([added]).predict("光刻机").label is None
    whole = Classifier.train([*news * 10, added, added], "centroid")
    assert model.update([added]).predict("光刻机和银行") == whole.predict("光刻机和银行")


@given(st.text("芯片量子 \n", max_size=40))
def test_features_are_characters_and_their_pairs(text):
    han = "".join(text.split())
    expected = Counter(han) + Counter(han[at : at + 2] for at in range(len(han) - 1))
    assert sorted(count_phrases([text]).tally.tolist()) == sorted(expected.values())


@given(st.text(max_size=60))
def test_any_text_gets_probabilities_or_no_answer(text):
    prediction = Classifier.sections().predict(text, explain=True)
    assert 0 <= sum(scores(prediction).values()) <= 1.001
    assert all(word.text in text for word in prediction.evidence)


@pytest.mark.parametrize("kind", ["linear", "centroid", "taxonomy"])
def test_stored_models_still_open(kind):
    model = Classifier.load(FIXTURES / f"{kind}.model")
    assert model.predict("教练带领球队赢得比赛").label == "体育"
    assert model.update(WEATHER).predict("气象台预报暴雨").label == "天气"


def test_arrays_that_disagree_are_refused(news):
    arrays, settings, version = unpack_model(Classifier.train(news).to_bytes(), "classifier", 1)
    arrays["class"] = arrays["class"] + 9
    with pytest.raises(ModelError, match="damaged"):
        Classifier.from_bytes(pack_model("classifier", version, arrays, settings))


def test_prediction_needs_no_scikit_learn():
    code = "import sys, yaodian; yaodian.TechDetector().predict('芯片'); print('sklearn' in sys.modules)"  # noqa: E501
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_calibration_moves_the_best_score_and_keeps_the_order():
    ranked = np.array([[0.8, 0.15, 0.05], [0.5, 0.5, 0.0], [1.0, 0.0, 0.0]], np.float32)
    # Odds of 4 become 2, and the others share the third that is left as 3 to 1.
    assert Calibration(slope=0.5).applied(ranked)[0] == pytest.approx([2 / 3, 1 / 4, 1 / 12])
    lowered = Calibration(shift=-2).applied(ranked)
    assert lowered[1] == pytest.approx([0.5, 0.5, 0])
    assert lowered[2] == pytest.approx([1, 0, 0], abs=1e-5)


def test_calibration_learns_how_often_the_best_class_is_right():
    best = np.repeat(np.float32([0.9, 0.5]), 5000)
    is_right = np.concatenate([np.arange(5000) < 3750, np.arange(5000) < 2500])
    # Odds of 9 should be 3, and even odds are right already.
    assert fit_calibration(best, is_right) == pytest.approx((0.5, 0), abs=0.02)
