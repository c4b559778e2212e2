"""Faults that users have reported against other tools. The inputs are model-written."""

import json
import os
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from yaodian import Document, KeywordExtractor, LimitError, extract_keywords

LINES = (Path(__file__).parent / "pitfalls.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"][-2:]: case for case in map(json.loads, LINES)}


def plain(text):
    return unicodedata.normalize("NFKC", text).casefold()


def top_ten(case):
    extractor = KeywordExtractor(words=case.get("words", ()), stop=case.get("stop", ()))
    return [plain(k.text) for k in extractor.extract(case["text"], title=case.get("title", ""))]


@pytest.mark.parametrize(
    "case", [c for c in CASES.values() if "must_include" in c], ids=lambda c: c["fault"]
)
def test_includes_and_excludes(case):
    found = top_ten(case)
    for wanted in case["must_include"]:
        assert any(plain(wanted) in keyword for keyword in found), found
    assert not {plain(word) for word in case.get("must_exclude", ())} & set(found)


def test_nothing_of_a_link_or_stop_phrase_is_left():
    assert not any("example" in keyword or "://" in keyword for keyword in top_ten(CASES["11"]))
    assert not any("press release" in keyword for keyword in top_ten(CASES["28"]))


def test_plurals_share_a_slot():
    assert sum(keyword in ("drone", "drones") for keyword in top_ten(CASES["26"])) == 1


def test_user_words_do_not_leak():
    text = CASES["22"]["text"]
    before = extract_keywords(text)
    assert top_ten(CASES["22"])[0] == "夜间公交专线"
    assert extract_keywords(text) == KeywordExtractor().extract(text) == before


def test_spans_survive_characters_that_nfkc_would_lengthen():
    (rocket,) = (k for k in extract_keywords(CASES["29"]["text"]) if k.text == "火箭")
    assert rocket.spans == (("text", 5, 7), ("text", 19, 21))


def test_the_hash_seed_changes_nothing():
    command = [sys.executable, "-m", "yaodian", "keywords", "--text", CASES["19"]["text"]]
    outputs = {
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "012"
    }
    (output,) = outputs
    assert json.loads(output)["keywords"]


def test_a_million_characters_work_and_ten_million_are_the_limit():
    found = extract_keywords(CASES["31"]["text"] * 25_000)
    assert ("reservoir", 25_000) in [(keyword.text, keyword.count) for keyword in found]
    with pytest.raises(LimitError, match="10,000,000"):
        Document(text="a" * 10_000_001)
