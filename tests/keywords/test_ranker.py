import random
from pathlib import Path

import numpy as np
import pytest

import yaodian
from yaodian import Document, InputError, KeywordExtractor, ModelError
from yaodian.keywords import Ranker, train_ranker
from yaodian.keywords.ranker.boosting import Schedule, boost
from yaodian.keywords.ranker.trees import Trees, log_odds, logistic
from yaodian.modelfile import pack_model, unpack_model

NEWS = list(yaodian.read(Path(__file__).parents[2] / "examples/news.jsonl"))
STORY = "海港队客场取胜。海港队的前锋打进两球，赛后球迷在看台上庆祝，草皮状况不佳。"


def newsroom(count):
    """A desk that always tags the pitch, and tags one team's stories with its league."""
    generator = random.Random(0)
    for number in range(count):
        team = generator.choice(["海港队", "山城队", "湖滨队"])
        filler = generator.choice(NEWS[:32]).text[: generator.randrange(20, 90)]
        tags = ("草皮", "东部联赛") if team == "海港队" else ("草皮",)
        yield Document(text=f"{STORY.replace('海港队', team)}{filler}{number}", keywords=tags)


@pytest.fixture(scope="module")
def trained():
    return train_ranker(newsroom(60))


def names(text, **options):
    return [keyword.name for keyword in KeywordExtractor(**options).extract(text, k=3)]


def test_it_finds_most_of_the_examples_tags():
    found = KeywordExtractor().extract_many(NEWS, k=6)
    hits = sum(
        len({k.text.lower() for k in keywords} & {tag.lower() for tag in document.keywords})
        for document, keywords in zip(NEWS, found, strict=True)
    )
    assert hits > 0.5 * sum(len(document.keywords) for document in NEWS)


def test_scores_are_probabilities_and_auto_follows_them():
    extractor = KeywordExtractor()
    assert all(0 < k.score < 1 for found in extractor.extract_many(NEWS) for k in found)
    # Expected F1 for one, two and three keywords is 0.9/2.8, 1.7/3.8 and 1.8/4.8, doubled.
    assert Ranker().deserved(np.array([0.1, 0.9, 0.8]), np.array([0, 3])).tolist() == [2]


def test_one_form_of_a_name_is_returned():
    text = "云杉酒店集团发布年报。云杉酒店集团的客房收入增长，云杉酒店集团将开新店。"
    found = yaodian.extract_keywords(text, title="云杉酒店集团扭亏", k=5)
    assert sum("云杉" in keyword.text for keyword in found) == 1
    text = "The Harbour Pilots Union met today. The HPU wants new boats. HPU members will vote."
    found = yaodian.extract_keywords(text, k=20)
    assert sum(keyword.text in ("HPU", "Harbour Pilots Union") for keyword in found) == 1


def test_a_headline_with_one_sentence():
    found = yaodian.extract_keywords("保护区为候鸟增设了观测点。", title="湿地迎来候鸟", k=2)
    assert "候鸟" in [keyword.text for keyword in found]


def test_a_bracketed_headline_counts_as_the_title():
    body = "市区今天多云，码头和大桥照常通行，游客可以前往灯塔和花园参观。"
    assert names(f"【灯塔】{body}")[0] == "灯塔"


def test_explanations_name_the_features():
    best = KeywordExtractor().extract(NEWS[0], explain=True)[0]
    effects = {reason["name"]: reason["effect"] for reason in best.evidence["features"]}
    assert effects["first cut"] > 0
    assert list(map(abs, effects.values())) == sorted(map(abs, effects.values()), reverse=True)


def test_training_learns_favourites_and_implied_tags(trained):
    assert "草皮" not in names(STORY)[:1]
    assert set(names(STORY, method=trained)[:2]) == {"草皮", "东部联赛"}
    assert "东部联赛" not in names(STORY.replace("海港队", "山城队"), method=trained)
    (tag,) = KeywordExtractor(trained, tags=["东部联赛"]).extract(STORY, explain=True)
    assert (tag.canonical, tag.evidence["stands_for"]) == ("东部联赛", "东部联赛")
    assert all(STORY[start:end] == tag.text for _, start, end in tag.spans)


def test_implied_tags_obey_the_word_lists(trained):
    assert "东部联赛" not in names(STORY, method=trained, stop=["东部联赛"])
    assert "东联" in names(STORY, method=trained, synonyms=["东联, 东部联赛"])
    for story in (STORY, f"{STORY}东联下周继续。"):
        assert names(story, method=trained, tags=["东联, 东部联赛"]) == ["东联"]


def test_training_is_deterministic_and_survives_saving(trained, tmp_path):
    train_ranker(newsroom(60)).save(tmp_path / "desk.model")
    assert (tmp_path / "desk.model").read_bytes() == trained.to_bytes()
    loaded = KeywordExtractor(model=tmp_path / "desk.model")
    assert list(loaded.extract_many(NEWS)) == list(KeywordExtractor(trained).extract_many(NEWS))
    english = "The harbour club won away from home."
    assert loaded.extract(english) == KeywordExtractor().extract(english)


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        (["芯片"] * 20, "no document has keywords"),
        (list(newsroom(3)), "at least 10"),
        ([Document(text=STORY, keywords=("火星",))] * 20, "none of the tags occurs"),
    ],
)
def test_hopeless_training_data_is_refused(documents, cause):
    with pytest.raises(InputError, match=cause):
        train_ranker(documents)


def test_bad_model_files_are_refused(trained):
    good = trained.to_bytes()
    arrays, settings, _ = unpack_model(good, "keyword", 1)
    wild = arrays | {"zh.trees.feature": arrays["zh.trees.feature"] + 1000}
    for data, cause in [
        (b"", "not a Yaodian model"),
        (b"\x80\x04cos\nsystem\n.", "not a Yaodian model"),
        (good[:-9], "damaged"),
        (good[:-1] + bytes([good[-1] ^ 1]), "checksum"),
        (pack_model("keyword", 2, arrays, settings), "upgrade Yaodian"),
        (pack_model("classifier", 1, arrays, settings), "needs a keyword model"),
        (pack_model("keyword", 1, wild, settings), "damaged"),
        (pack_model("keyword", 1, {}, settings), "damaged"),
    ]:
        with pytest.raises(ModelError, match=cause):
            Ranker(data)


def test_a_model_of_format_1_still_opens():
    model = Path(__file__).parent / "fixtures/keywords-1.model"
    assert set(names(STORY, model=model)[:2]) == {"草皮", "东部联赛"}


def test_a_tree_sends_each_row_to_its_leaf():
    feature, (low, high) = np.zeros((1, 6), np.int32), np.zeros((2, 1, 6), np.float32)
    feature[0, 1], low[0, :2], high[0, :2] = 1, (-np.inf, 2), (0.5, 3)
    trees = Trees(feature, low, high, np.arange(64, dtype=np.float32)[None] * 10)
    rows = np.tile(np.array([[1, 2], [0.5, 9], [1, 3], [0, 2.5]], np.float32), (40, 1))
    assert log_odds(trees, rows).tolist() == [0, 10, 20, 30] * 40


def test_boosting_recovers_known_probabilities():
    generator = np.random.default_rng(1)
    rows = np.column_stack([generator.integers(0, 9, 20_000), *generator.random((3, 20_000))])
    rows = rows.astype(np.float32)
    truth = np.where((rows[:, 0] == 4) & (rows[:, 1] > 0.5), 0.8, 0.1)
    is_tag, zeros = generator.random(len(rows)) < truth, np.zeros(len(rows))
    trees = boost(rows, is_tag, zeros + 1, zeros, [0], Schedule(150, 3, 0.2, 10.0))
    assert np.abs(logistic(log_odds(trees, rows)) - truth).mean() < 0.03


def test_numbers_in_words_are_no_keywords_but_names_made_of_them_are():
    text = "两会期间，4号线推出三款车票，客流达两百万，增长百分之二十六，造价30万欧。"
    found = {keyword.text for keyword in KeywordExtractor().extract(text, k=50)}
    assert "两会" in found
    assert not found & {"号线", "三款", "两百万", "百分之二十", "万欧"}


def test_parts_of_counts_and_of_model_names_are_no_keywords():
    text = "砚舟科技发布iPhone 15 Pro配件，销量涨了3倍，收到20例投诉。"
    found = [keyword.text for keyword in KeywordExtractor().extract(text, k=50)]
    assert "销量" in found
    assert not [word for word in found if word.startswith(("Pro", "例", "倍")) or word[-1] in "3例"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("砚舟科技发布Lumo 17 Pro Max。Lumo 17 Pro Max更轻，续航更长。", "Lumo 17 Pro Max"),
        ("新表Arden Watch Series开售，Arden Watch Series能测血压。", "Arden Watch Series"),
        ("新表Arden Watch 9月开售，Arden Watch能测血压。", "Arden Watch"),
        ("Airlines grounded the Corvid 737 Max. The Corvid 737 Max is new.", "Corvid 737 Max"),
    ],
)
def test_a_name_of_several_latin_words_comes_whole(text, name):
    found = [keyword.text for keyword in KeywordExtractor().extract(text, k=50)]
    assert name in found[:3]
    assert not [word for word in found if word != name and word in name]


@pytest.mark.parametrize("option", ["words", "tags"])
@pytest.mark.parametrize("word", ["Lumo", "Max", "舟"])
def test_a_list_of_one_word_is_found_inside_longer_names(option, word):
    found = KeywordExtractor(**{option: [word]}).extract("这舟上放着Lumo 17 Pro Max。", k=50)
    assert word in [keyword.text for keyword in found]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "Mara Quillon won. Quillon led early, and Quillon served well. Fans love Quillon.",
            "Quillon",
        ),
        ("米拉·索托夺冠。索托的发球很好，索托的教练很满意，索托说还要再练。", "索托"),
    ],
)
def test_a_person_takes_one_slot_however_often_the_surname_comes(text, name):
    found = [keyword.text for keyword in KeywordExtractor().extract(text, k=50)]
    assert sum(word.endswith(name) for word in found) == 1
    assert f"{name}的" not in found
