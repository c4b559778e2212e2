from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian import InputError, OptionError, YaodianError
from yaodian.document import BEIJING
from yaodian.formats.times import TimeParser, parse_span, parse_time
from yaodian.formats.values import as_count, as_keywords

WITH_NOW = TimeParser(now=datetime(2024, 1, 10, 12, 0, tzinfo=BEIJING))
RELATIVE = {
    "刚刚": "2024-01-10T12:00:00",
    "20秒前": "2024-01-10T11:59:40",
    "3分钟前": "2024-01-10T11:57:00",
    "2小时前": "2024-01-10T10:00:00",
    "2 days ago": "2024-01-08T12:00:00",
    "今天 11:30": "2024-01-10T11:30:00",
    "今天11:30": "2024-01-10T11:30:00",
    "昨天 23:05": "2024-01-09T23:05:00",
    "01月08日 19:23": "2024-01-08T19:23:00",
    "5月31日 23:54 来自 微博云剪 \t 已编辑": "2023-05-31T23:54:00",
    "12-31": "2023-12-31T00:00:00",
}


@pytest.mark.parametrize(
    ("spelled", "wanted"),
    [
        ("2020-05-17", "2020-05-17T00:00:00+08:00"),
        ("2021-05-01 12:20", "2021-05-01T12:20:00+08:00"),
        ("2024-11-29 20:15:29-05:00", "2024-11-29T20:15:29-05:00"),
        ("2019年05月18日 19:23", "2019-05-18T19:23:00+08:00"),
        ("２０１９年５月１８日 星期六 下午3点05分", "2019-05-18T15:05:00+08:00"),
        ("2024/3/1 9:05", "2024-03-01T09:05:00+08:00"),
        ("Wed Oct 19 23:44:36 +0800 2022", "2022-10-19T23:44:36+08:00"),
        ("Tue, 05 Mar 2024 08:00:00 GMT", "2024-03-05T08:00:00+00:00"),
        ("March 5th, 2024 at 12:30 a.m. EST", "2024-03-05T00:30:00-05:00"),
        ("Mar 5, 2024 3 PM", "2024-03-05T15:00:00+08:00"),
        ("Published July 5, 2024 at 3:15 p.m. ET", "2024-07-05T15:15:00-04:00"),
        ("5 July 2024 10:00 BST", "2024-07-05T10:00:00+01:00"),
        ("2024-03-05 10:00:00 -0600 CST", "2024-03-05T10:00:00-06:00"),
        ("发布时间：2024-03-05 10:00", "2024-03-05T10:00:00+08:00"),
        ("2024年3月5日 晚上12:30", "2024-03-06T00:30:00+08:00"),
        ("2024/3/5 24:00", "2024-03-06T00:00:00+08:00"),
        ("15/03/2024", "2024-03-15T00:00:00+08:00"),
        ("3/15/2024 18:00", "2024-03-15T18:00:00+08:00"),
        ("01.03.2024", "2024-03-01T00:00:00+08:00"),
        (20240301, "2024-03-01T00:00:00+08:00"),
        (1732882529, "2024-11-29T20:15:29+08:00"),
        ("1732882529000", "2024-11-29T20:15:29+08:00"),
        (45352.375, "2024-03-01T09:00:00+08:00"),
    ],
)
def test_spellings(spelled, wanted):
    assert TimeParser().parse(spelled).isoformat() == wanted


@pytest.mark.parametrize(("spelled", "wanted"), RELATIVE.items())
def test_relative_times_need_now(spelled, wanted):
    assert WITH_NOW.parse(spelled).isoformat() == f"{wanted}+08:00"
    with pytest.raises(OptionError, match="--now"):
        TimeParser().parse(spelled)


def test_a_leap_day_without_a_year_is_the_last_one():
    assert WITH_NOW.parse("2月29日").year == 2020


def test_an_ambiguous_date_is_not_guessed():
    with pytest.raises(OptionError, match="--day-first"):
        TimeParser().parse("01/02/2024")
    assert TimeParser(day_first=True).parse("01/02/2024").month == 2
    assert TimeParser(day_first=False).parse("01/02/2024").month == 1


@pytest.mark.parametrize("spelled", ["2024-02-30", "soon", "2024", "25:00", True, "0001-01-01"])
def test_what_is_no_time(spelled):
    with pytest.raises(InputError):
        WITH_NOW.parse(spelled)


def test_zones_and_ends_of_days():
    assert parse_time("2024-07-01", "America/New_York").isoformat() == "2024-07-01T00:00:00-04:00"
    assert parse_time("2024-07-01", "UTC+5:30").isoformat() == "2024-07-01T00:00:00+05:30"
    with pytest.raises(OptionError, match="Asia/Shanghai"):
        parse_time("2024-07-01", "Mars/Base")


@given(
    st.datetimes(datetime(1980, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(
        [
            "%Y/%m/%d %H:%M:%S",
            "%Y年%m月%d日%H时%M分%S秒",
            "%a %b %d %H:%M:%S %Y",
            "%d %B %Y %I:%M:%S %p",
        ]
    ),
)
def test_any_time_is_read_back(time, spelling):
    wanted = time.replace(microsecond=0, tzinfo=BEIJING)
    assert TimeParser().parse(time.strftime(spelling)) == wanted


@given(st.text("0123456789-/:.+ 年月日天前分钟tzpmjan", max_size=25))
def test_odd_spellings_raise_only_our_errors(spelled):
    with suppress(YaodianError):
        assert WITH_NOW.parse(spelled).tzinfo


@pytest.mark.parametrize(
    ("spelled", "wanted"),
    {
        "1.2万": 12_000,
        "100万+": 10**6,
        "1.2亿": 12 * 10**7,
        "3061.0": 3061,
        "1,024": 1024,
        "1.234": 1234,
        "1.5K": 1500,
        7.0: 7,
    }.items(),
)
def test_counts(spelled, wanted):
    assert as_count(spelled) == wanted


@pytest.mark.parametrize("spelled", ["1.000", "1.5", "好文", "12,34"])
def test_what_is_no_count(spelled):
    with pytest.raises(ValueError):
        as_count(spelled)


@pytest.mark.parametrize(
    "cell",
    [
        "芯片，heat pump",
        "芯片; heat pump;",
        "芯片 heat pump",
        "['芯片', 'heat pump']",
        [{"text": "芯片"}, "heat pump"],
    ],
)
def test_keyword_cells(cell):
    assert as_keywords(cell) == ("芯片", "heat pump")


@pytest.mark.parametrize("clock", ["21:30", "晚上9点30分", "9:30 pm"])
def test_the_day_and_the_hour_in_two_columns(load, clock):
    (document,) = load("a.csv", f"标题,日期,时间\n花展,2024年3月1日,{clock}\n")
    assert document.time.isoformat() == "2024-03-01T21:30:00+08:00"


@pytest.mark.parametrize(
    ("typed", "first", "last"),
    [
        ("2024", "2024-01-01 00:00", "2024-12-31 23:59"),
        ("2024-02", "2024-02-01 00:00", "2024-02-29 23:59"),
        ("2024年12月", "2024-12-01 00:00", "2024-12-31 23:59"),
        ("2024-07-01", "2024-07-01 00:00", "2024-07-01 23:59"),
        ("2024-07-01 00:00", "2024-07-01 00:00", "2024-07-01 00:00"),
    ],
)
def test_since_and_until_take_a_whole_year_month_or_day(typed, first, last):
    assert [str(time)[:16] for time in parse_span(typed, BEIJING)] == [first, last]


@pytest.mark.parametrize("typed", ["yesterday", "01/02/2024"])
def test_an_unclear_edge_gets_advice_that_works(load, typed):
    with pytest.raises(OptionError, match="write it like 2024-05-01"):
        load("a.txt", "花展", since=typed, now="2024-05-01", day_first=True)


def test_a_period_that_leaves_out_everything_says_so(load, caplog):
    assert load("a.csv", "text,time\n花展,2024-03-01\n", since="2025") == []
    assert "leave out all 1 documents" in caplog.text
