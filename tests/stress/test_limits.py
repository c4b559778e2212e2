"""Inputs at the stated limits, and shapes whose cost once grew faster than their size."""

import io
import json

import pytest

from yaodian import Classifier, Document, KeywordExtractor, OptionError, find_events, read
from yaodian.document import MAX_DOCUMENT_CHARS
from yaodian.keywords.ranker.model import LONGEST_SHORTLIST
from yaodian.text import clean


def test_a_document_of_the_greatest_size_may_have_keywords_too():
    text = "球队夺冠，球迷欢呼。".ljust(MAX_DOCUMENT_CHARS)
    assert Classifier.sections().predict(Document(text=text, keywords=["足球"])).label == "体育"


def test_a_long_link_is_blanked_to_its_end():
    text = clean([Document(text=f"见http://a.example/{'x' * 5000}芯片")])
    assert "".join(map(chr, text.chars)).split() == ["见", "芯片"]


def test_a_cue_that_starts_no_link_does_not_hide_a_later_one():
    text = clean([Document(text="://" * 3 + " http://a.example/b 芯片")])
    assert "".join(map(chr, text.chars)).split() == ["://" * 3, "芯片"]


def test_a_text_that_holds_a_whole_long_tag_list_still_gets_its_commonest_tag():
    names = [f"tag{number}" for number in range(20_000)]
    document = Document(title="tag19999", text=", ".join([*names, *["tag19999"] * 20]))
    found = KeywordExtractor(tags=names).extract(document, k=len(names))
    assert found[0].text == "tag19999"
    assert len(found) <= LONGEST_SHORTLIST


def test_a_synonym_that_is_no_string_is_refused():
    with pytest.raises(OptionError, match="takes strings"):
        KeywordExtractor(synonyms=[["五代", 5]])


def test_a_table_in_which_every_row_opens_a_quotation_is_read_in_one_go():
    table = io.BytesIO(b"id,text\n" + b'5","screen\n' * 30_000)
    assert [document.text for document in read(table, format="csv")] == ['"screen'] * 30_000


@pytest.mark.parametrize("likes", [10**400, "9" * 400], ids=["number", "string"])
def test_a_number_too_long_to_be_a_count_is_none(likes):
    posts = io.BytesIO(json.dumps({"text": "芯片量产", "likes": likes}).encode())
    [event] = find_events(read(posts))
    assert event.likes == 0
