from datetime import datetime
from math import log10

import pytest

from yaodian import Document, OptionError
from yaodian.events import Paper, event_labels
from yaodian.events.paper import PostKeywords


def test_weight_is_the_product_of_the_five_factors():
    posts = [
        Document(text="#bridge# bridge river", link_titles=("bridge",), likes=10, comments=1),
        Document(text="bridge bridge bridge", likes=20, comments=4),
        Document(text="bread"),
    ]
    frequency, influence, entropy = (2 + 1.5 + 1) / 4, 0.1 + 0.35 / 4 + 0.35 / 2, 1
    expected = frequency * log10(3 / 2) * (log10(6) + 0.9) * entropy * influence
    assert Paper().weights(posts)[0] == pytest.approx({"bridge": expected, "river": 0})
    assert Paper().keywords(posts)[0] == (
        {"bridge"},
        {"bridge"},
        {"bridge": pytest.approx(expected)},
    )


def test_combined_similarity():
    one = PostKeywords(frozenset("ab"), frozenset("c"), {"x": 3, "y": 4})
    other = PostKeywords(frozenset("bde"), frozenset(), {"x": 2})
    assert Paper().similarity([one, other])[0, 1] == pytest.approx(0.4 / 4 + 0.3 * 0.6)


def test_the_time_limit_keeps_posts_apart():
    days = {"一": 1, "二": 2, "三": 25}
    posts = [Document(text=f"#马拉松# {n}", time=datetime(2024, 1, day)) for n, day in days.items()]
    assert event_labels(posts, method=Paper()) == [1, 1, 1]
    assert event_labels(posts, method=Paper(time_limit_days=7)) == [1, 1, 2]


def test_shares_must_add_up():
    with pytest.raises(OptionError, match="add up to 1"):
        Paper(similarity_weights=(0.5, 0.5, 0.5))
