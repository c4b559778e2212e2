"""No text may crash a job, give a wrong offset, or change what its neighbours in a batch get."""

import json
import math
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import (
    Classifier,
    Document,
    KeywordExtractor,
    Library,
    TechDetector,
    YaodianError,
    find_events,
    find_topics,
)
from yaodian.text import Analyzer, tags


def is_json(record):
    """NaN and NumPy's numbers are not."""
    return bool(json.dumps(record, allow_nan=False))


@given(data=st.data())
def test_tokens_are_in_order_and_stay_in_their_field(odd, data):
    documents = data.draw(odd.documents)
    analyzer = Analyzer(words=data.draw(odd.phrases), stop=data.draw(odd.phrases))
    batch = analyzer.analyze(documents)
    assert (batch.start < batch.end).all()
    assert (batch.end[:-1] <= batch.start[1:]).all()
    field_ends = np.concatenate([batch.body_start, batch.doc_start[1:]]) - 1
    assert np.isin(field_ends, batch.start[batch.tag == tags.LINE_END]).all()
    for number, document in enumerate(documents):
        alone, own = analyzer.analyze([document]), slice(*batch.doc_token[number : number + 2])
        assert (batch.start[own] - batch.doc_start[number]).tolist() == alone.start.tolist()
        for column in ("key", "tag", "flags", "idf"):
            assert getattr(batch, column)[own].tolist() == getattr(alone, column).tolist()


@pytest.mark.parametrize("method", ["auto", "ltwpr", "textrank", "rake", "tfidf"])
@given(data=st.data())
def test_keywords_point_at_their_text_whatever_the_batch(odd, method, data):
    documents, k = data.draw(odd.documents), data.draw(st.sampled_from([3, 100, "auto"]))
    extractor = KeywordExtractor(method, words=data.draw(odd.phrases), stop=data.draw(odd.phrases))
    for document, keywords in extractor.annotate(documents, k, explain=True):
        assert keywords == extractor.extract(document, k=k, explain=True)
        for keyword in keywords:
            assert keyword.score > 0
            assert is_json(keyword.to_record())
            assert len(keyword.spans) == keyword.count
            assert all(0 <= a < b <= len(getattr(document, f)) for f, a, b in keyword.spans)
            mentions = [getattr(document, f)[a:b] for f, a, b in keyword.spans]
            assert visible(keyword.text) in map(visible, mentions)


def visible(text):
    return "".join(char for char in text if char.isprintable() and char != " ")


@given(data=st.data(), method=st.sampled_from(["auto", "rake-mean", "textrank"]))
def test_a_tag_list_gives_only_its_tags(odd, data, method):
    names, documents = data.draw(odd.phrases), data.draw(odd.documents)
    try:
        extractor = KeywordExtractor(method, tags=[[name] for name in names])
    except YaodianError:
        return
    found = extractor.overall([*documents, Document(text="，".join(names))], 20)
    assert {phrase.name for phrase in found} <= {" ".join(name.split()) for name in names}


@pytest.fixture(scope="module")
def models():
    labelled = [
        Document(text=f"{text}{n}", label=label)
        for label, text in [("科技", "芯片量产 GPT-4 GPUs"), ("军事", "中国海军 the cities")]
        for n in range(4)
    ]
    return {
        "sections": Classifier.sections(),
        "centroid": Classifier.train(labelled, "centroid"),
        "taxonomy": Classifier.from_taxonomy(["芯片", "海军", "heat pump"]),
        "tech": TechDetector(words=["马斯克", "C++", "·"]),
    }


@pytest.mark.parametrize("name", ["sections", "centroid", "taxonomy", "tech"])
@given(data=st.data())
def test_a_class_does_not_depend_on_the_batch(odd, models, name, data):
    documents, model = data.draw(odd.documents), models[name]
    for document, found in zip(documents, model.predict_many(documents, explain=True), strict=True):
        assert found == model.predict(document, explain=True)
        assert 0 <= found.score <= 1
        assert is_json(found.to_record())
        spelled = "\f".join([document.title, *document.keywords, document.text])
        assert all(word.text in spelled for word in found.evidence)


@given(data=st.data(), method=st.sampled_from(["linear", "centroid"]))
def test_training_gives_a_model_that_loads_or_a_clear_error(odd, data, method):
    documents = data.draw(st.lists(odd.document, min_size=2, max_size=6))
    labelled = [replace(document, label="甲乙"[n % 2]) for n, document in enumerate(documents)]
    try:
        model = Classifier.train(labelled, method)
        model.update([replace(documents[0], label="丙")])
    except YaodianError:
        return
    found = list(model.predict_many(documents))
    assert found == list(Classifier.from_bytes(model.to_bytes()).predict_many(documents))
    assert all(0 <= prediction.score <= 1 for prediction in found)


@given(data=st.data(), k=st.sampled_from([None, 1, 3]))
def test_no_document_is_in_two_topics(odd, data, k):
    try:
        topics = find_topics(data.draw(st.lists(odd.document, max_size=7)), k)
    except YaodianError:
        return
    members = [member for topic in topics for member in topic.members]
    assert len(members) == len(set(members))
    assert all(is_json(topic.to_record()) for topic in topics)


@pytest.mark.parametrize("method", ["auto", "paper"])
@given(data=st.data())
def test_every_post_is_in_one_event(odd, method, data):
    count = st.none() | st.integers(-1, 10**20)
    post = st.builds(
        Document,
        id=st.sampled_from("abc"),
        title=st.just("") | odd.phrase,
        text=odd.text,
        time=st.none() | st.datetimes(timezones=st.just(UTC)) | st.just(datetime(2024, 5, 1)),
        repost_of=st.sampled_from([None, None, None, "a", "b", "z"]),
        link_titles=st.lists(odd.phrase, max_size=1),
        likes=count,
        reposts=count,
    )
    posts = data.draw(st.lists(post, max_size=7))
    events = find_events(posts, method=method)
    assert sorted(at for event in events for at in event.positions) == list(range(len(posts)))
    for event in events:
        assert math.isfinite(event.importance)
        assert is_json(event.to_record())


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("fuzz") / "news.db", create=True) as opened:
        opened.add(["芯片量产，中国海军的 GPT-4 和 C++。", "The U.S. heat pump 😀 cities of AT&T."])
        yield opened


@given(data=st.data(), related=st.sampled_from([None, True, False]))
def test_no_query_is_syntax_and_marks_lie_in_the_snippet(odd, library, data, related):
    library.add([data.draw(odd.document)])
    query = data.draw(odd.phrase | odd.text | st.sampled_from(["NEAR(a b)", "a OR", "title:芯"]))
    try:
        hits = library.search(query, related=related)
    except YaodianError as error:
        assert "query" in str(error)
        return
    for hit in hits:
        assert all(0 <= start < end <= len(hit.snippet) for start, end in hit.marks)
        assert is_json(hit.to_record())
