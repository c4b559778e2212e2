from datetime import datetime, timedelta

from yaodian.document import BEIJING
from yaodian.keywords import Keyword
from yaodian.report.periods import find_periods
from yaodian.report.trends import Trends


def trends_of(*documents):
    return Trends([Keyword(word, 1.0, 1, ()) for word in words.split()] for words in documents)


def test_spellings_count_as_one_under_the_commonest():
    trends = trends_of("芯片 ai", "晶片 AI", "芯片 AI 臺風", "台风 ＡＩ", "台风")
    assert [(word["name"], word["count"]) for word in trends.top(None)] == [
        ("AI", 4),
        ("台风", 3),
        ("芯片", 2),
    ]
    assert trends.names[2] == ["芯片", "AI", "台风"]


def test_rising_means_a_larger_share_and_not_just_more_posts():
    # Ten posts a day for three days, then ten on the last, which is the recent quarter.
    earlier = ["天气 春运"] * 3 + ["天气"] * 7
    last = ["天气 台风 春运"] * 4 + ["天气 停课"] * 2 + ["天气"] * 4
    day = datetime(2026, 3, 1, tzinfo=BEIJING)
    periods = find_periods([day + timedelta(days=n // 10) for n in range(40)])
    assert trends_of(*earlier * 3, *last).rising(periods) == [
        {"name": "台风", "before": 0, "lately": 4, "series": [0, 0, 0, 4]}
    ]
