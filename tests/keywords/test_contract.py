"""What holds for every method."""

import itertools
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import yaodian
from yaodian import Document, KeywordExtractor
from yaodian.keywords import METHODS
from yaodian.text import fold

NEWS = list(yaodian.read(Path(__file__).parents[2] / "examples/news.jsonl"))
PIECES = [
    *"芯片|電池|大桥|通车|的|北京大学|马斯克".split("|"),
    *"·|《|》|【|】|#|。|，|\n| |\u200b|\ud800|😀|ﬁ|-|37|%".split("|"),
    *" drones| Heat| pump| of| the|'s|.|C++|http://a.example/b|[泪]|@甲 ".split("|"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)

pytestmark = pytest.mark.parametrize("method", METHODS)


def letters(text):
    return "".join(char for char in fold(text) if char.isalnum())


@given(title=texts, text=texts)
def test_spans_counts_and_order(method, title, text):
    found = KeywordExtractor(method).extract(text, title=title, k=50, explain=True)
    assert [keyword.score for keyword in found] == sorted((k.score for k in found), reverse=True)
    assert len({fold(keyword.text) for keyword in found}) == len(found)
    for keyword in found:
        assert keyword.count == len(keyword.spans) > 0
        assert keyword.text.isprintable()
        assert keyword.evidence
        for field, start, end in keyword.spans:
            assert letters({"title": title, "text": text}[field][start:end]) == letters(
                keyword.text
            )


@given(st.lists(texts, max_size=5))
def test_a_batch_equals_single_calls(method, batch):
    extractor = KeywordExtractor(method)
    if method == "rake-mean":
        extractor = extractor.fit(batch)
    assert list(extractor.extract_many(batch)) == [extractor.extract(text) for text in batch]


def test_top_k_is_the_start_of_top_k_plus_one(method):
    extractor = KeywordExtractor(method)
    for document in NEWS[::8]:
        most = extractor.extract(document, k=30)
        assert len(most) > 10
        for k in (1, 2, 5, 29, "auto"):
            fewer = extractor.extract(document, k=k)[:30]
            assert fewer == most[: len(fewer) if k == "auto" else k]


@pytest.mark.parametrize("text", ["", " \n\t", "的了，是吗？ the of and ……", "12 37.5% 2031", "😀"])
def test_text_with_nothing_in_it(method, text):
    for k in (10, "auto"):
        assert KeywordExtractor(method).extract(text, k=k) == []


def test_works_in_both_languages(method):
    english = "Heat pumps cut household bills. Installers say heat pumps now outsell gas boilers."
    assert any("heat" in k.text.lower() for k in yaodian.extract_keywords(english, method=method))
    chinese = "候鸟飞抵湿地。保护区为候鸟增设观测点。"
    assert any("候鸟" in k.text for k in yaodian.extract_keywords(chinese, method=method))


def test_script_and_width_change_only_the_spelling(method):
    simple = "这家半导体企业发布了AI机器人,机器人将进入半导体工厂,协助检测5G设备。"
    other = "這家半導體企業發佈了ＡＩ機器人，機器人將進入半導體工廠，協助檢測５Ｇ設備。"
    plain, fancy = (yaodian.extract_keywords(text, method=method) for text in (simple, other))
    assert plain
    assert [keyword[1:] for keyword in plain] == [keyword[1:] for keyword in fancy]
    assert all(keyword.text in other for keyword in fancy)


def test_no_phrase_crosses_a_sentence_end(method):
    found = yaodian.extract_keywords(
        "They sell solar. Panel prices fell. " * 3, k=50, method=method
    )
    assert found
    assert not any("." in keyword.text for keyword in found)


def test_workers_threads_and_pickling_change_nothing(method):
    documents = NEWS * 12
    one = KeywordExtractor(method, words=["储能电站"], stop=["公司"])
    expected = list(one.extract_many(documents))
    many = KeywordExtractor(method, words=["储能电站"], stop=["公司"], workers=3)
    assert list(pickle.loads(pickle.dumps(many)).extract_many(documents)) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(one.extract, NEWS)) == list(map(one.extract, NEWS))


def test_an_endless_stream_is_read_lazily(method):
    extractor = KeywordExtractor(method, workers=2)
    if method == "rake-mean":
        extractor = extractor.fit(NEWS)
    assert next(extractor.extract_many(itertools.cycle(NEWS))) == extractor.extract(NEWS[0])


def test_a_document_s_own_keywords_are_not_read(method):
    extractor, text = KeywordExtractor(method), NEWS[0].text
    assert extractor.extract(Document(text=text, keywords=("电池",))) == extractor.extract(text)


def test_only_house_tags_are_returned_under_their_names(method):
    extractor = KeywordExtractor(
        method, tags=["北京大学, 北大", "Solar power, solar panel", "港口"]
    )
    found = extractor.extract("北大图书馆屋顶装了solar panels。北大图书馆很满意。")
    assert {(k.text, k.canonical) for k in found} == {
        ("北大", "北京大学"),
        ("solar panels", "Solar power"),
    }


def test_a_listed_acronym_is_not_the_small_word_that_it_spells(method):
    extractor = KeywordExtractor(method, tags=["United States, US", "WHO"])
    (found,) = extractor.extract("The US told us who won.")
    assert (found.text, found.canonical, found.spans) == ("US", "United States", (("text", 4, 6),))
    assert [k.text for k in KeywordExtractor(method, tags=["IT"]).extract("他做it外包")] == ["it"]


def test_synonyms_of_a_tag_come_under_its_house_name(method):
    extractor = KeywordExtractor(method, tags=["北京大学, 北大"], synonyms=["PKU, 北大, 燕园"])
    (found,) = extractor.extract("燕园很美。pku很大。北大很老。")
    assert (found.canonical, found.count) == ("北京大学", 3)


def test_a_stopped_preferred_name_takes_its_synonyms_with_it(method):
    def names(stop):
        extractor = KeywordExtractor(method, stop=[stop], synonyms=["北京大学, 北大, 燕园"])
        return {keyword.name for keyword in extractor.extract("北大。图书馆。")}

    assert names("北京大学") == {"图书馆"}
    assert names("燕园") == {"北京大学", "图书馆"}
