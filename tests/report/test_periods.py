from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from yaodian.document import BEIJING
from yaodian.report.periods import MOST_PERIODS, NO_PERIOD, find_periods


def at(*texts):
    return [text and datetime.fromisoformat(text) for text in texts]


def spread(step, count):
    return [datetime(2026, 3, 4, 9, 30, tzinfo=BEIJING) + step * n for n in range(count)]


@pytest.mark.parametrize(
    ("step", "unit", "first"),
    [
        (timedelta(minutes=20), "hour", "2026-03-04T09:00"),
        (timedelta(hours=8), "day", "2026-03-04T00:00"),
        (timedelta(days=2), "week", "2026-03-02T00:00"),  # a Monday
        (timedelta(days=10), "month", "2026-03-01T00:00"),
        (timedelta(days=100), "year", "2026-01-01T00:00"),
    ],
)
def test_the_unit_suits_the_span(step, unit, first):
    periods = find_periods(spread(step, 30))
    assert (periods.unit, periods.starts[0], sum(periods.counts)) == (unit, first, 30)


def test_days_are_those_of_the_commonest_zone():
    times = at("2026-03-01T00:30+08:00", "2026-03-03T23:30+08:00", "2026-03-01T17:00Z", None)
    record = find_periods(times).to_record()
    assert record["starts"] == ["2026-03-01T00:00", "2026-03-02T00:00", "2026-03-03T00:00"]
    assert (record["counts"], record["uncharted"]) == ([1, 1, 1], 1)


def test_a_pinned_post_does_not_squeeze_the_chart():
    periods = find_periods([*at("2019-01-01T10:00+08:00"), *spread(timedelta(hours=8), 30)])
    assert (periods.unit, periods.to_record()["uncharted"]) == ("day", 1)


@pytest.mark.parametrize(
    "times", [[], [None, None], at("2026-03-01T10:00Z"), at(*["2026-03-01T10:00Z"] * 5)]
)
def test_one_moment_makes_no_chart(times):
    assert find_periods(times) is None


@given(st.lists(st.none() | st.datetimes(timezones=st.just(BEIJING)), max_size=40))
def test_each_charted_time_lies_in_its_period(times):
    if periods := find_periods(times):
        assert 2 <= len(periods.starts) <= MOST_PERIODS
        for time, period in zip(times, periods.of_document, strict=True):
            if period != NO_PERIOD:
                bounds = [*periods.starts, "A"][period : period + 2]
                assert bounds[0] <= time.isoformat(timespec="minutes")[:16] < bounds[1]
