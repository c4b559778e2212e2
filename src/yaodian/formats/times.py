"""Times as people, spreadsheets and Weibo spell them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from typing import Any

from yaodian.document import BEIJING
from yaodian.errors import InputError, OptionError
from yaodian.formats.values import as_text

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_EITHER_ORDER = r"(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/](?P<year>\d{4})"
_DATES = (
    r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?) ?[日号號]?",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?:(?P<year>\d\d)年)?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?[日号號]?",
    r"(?P<month>\d\d?)-(?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    _EITHER_ORDER,
    rf"{_MONTH} {_DAY}(?:,? +(?P<year>\d{{4}}))?",
    rf"{_DAY}[ -]{_MONTH}(?:,?[ -](?P<year>\d{{4}}|\d\d))?",
)
# CST is left out: it is China's zone and Chicago's.
ZONES = {
    **dict.fromkeys(("z", "ut", "utc", "gmt"), "UTC"),
    "bst": "+1",
    "cet": "+1",
    "cest": "+2",
    "hkt": "+8",
    "sgt": "+8",
    "jst": "+9",
    "est": "-5",
    "edt": "-4",
    "cdt": "-5",
    "mst": "-7",
    "mdt": "-6",
    "pst": "-8",
    "pdt": "-7",
    "et": "America/New_York",
    "ct": "America/Chicago",
    "pt": "America/Los_Angeles",
}
_HALF = r"[ap]\.?m\b\.?"
_CLOCK = (
    r"(?:t|at )?(?P<period>凌晨|早上|上午|中午|下午|晚上)? ?"
    rf"(?P<hour>\d\d?)(?:[:时時点點]|(?<!\d{{3}})(?= ?{_HALF}))"
    r"(?:(?P<minute>\d\d?)(?:[:分](?:(?P<second>\d\d?)(?P<fraction>\.\d+)?秒?)?)?)?"
    rf" ?(?P<half>{_HALF})? ?(?P<zone>(?:{'|'.join(ZONES)})\b)? ?"
    r"(?:(?P<offset>[+-]\d\d?(?::?\d\d)?)(?: [a-z]{3,4}$)?)?"
)
_NOISE = (
    r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b,?|\(?(?:星期|周|週)[一二三四五六日天]\)?"
    r"|[来來]自.*|已编辑|发布于|编辑于|^\D{0,4}(?:时间|時間|日期):"
    r"|^(?:published|posted|updated)(?: on)?:?"
)
_DAYS_AGO = {"今天": 0, "today": 0, "昨天": 1, "yesterday": 1, "前天": 2}
_UNIT_SECONDS = {
    **dict.fromkeys(("秒", "second"), 1),
    **dict.fromkeys(("分钟", "分鐘", "minute"), 60),
    **dict.fromkeys(("小时", "小時", "hour"), 3600),
    **dict.fromkeys(("天", "day"), 86400),
}
_AGO = rf"(\d+) ?({'|'.join(_UNIT_SECONDS)})(?:前|s? ago)"
_YEAR_OR_MONTH = r"((?:19|20)\d\d)(?:年|[-/.年](0?[1-9]|1[0-2])月?)?"
_INSTANT = timedelta(microseconds=1)
_EXCEL_DAY_ZERO = datetime(1899, 12, 30)
_LONGEST_SPELLING = 200


class UnclearTimeError(OptionError):
    """The time could be read with the help of an option."""


@dataclass(frozen=True, slots=True)
class TimeParser:
    """`zone` is for times without one, `now` for relative ones, `day_first` for 01/02/2024."""

    zone: tzinfo = BEIJING
    now: datetime | None = None
    day_first: bool | None = None

    def parse(self, value: Any) -> datetime:
        try:
            time = self._parse(value)
            if not 1 < time.year < 9999:  # Placeholders, which overflow when the zone changes.
                raise ValueError
        except UnclearTimeError:
            raise
        except (ValueError, OverflowError, OSError):
            raise InputError(
                f"{str(value)[:60]!r} is not a time; write it like 2024-05-01 09:30"
            ) from None
        return time if time.tzinfo else datetime.combine(time, time.time(), self.zone)

    def _parse(self, value: Any) -> datetime:
        if isinstance(value, Mapping):  # MongoDB's {"$date": ...}
            value = as_text(value)
        elif type(value) is not str:
            value = value.isoformat() if isinstance(value, date) else str(value)
        if value[4:5] == "-" and value[7:8] == "-":
            try:
                return datetime.fromisoformat(value)
            except ValueError:
                pass
        text = _plain(value)
        if re.fullmatch(r"\d+(\.\d+)?", text):
            return self._from_number(float(text))
        if re.fullmatch(r"\d{8}t\d{4}.*", text):
            return datetime.fromisoformat(text.upper())
        return self._from_words(re.sub(_NOISE, "", text).strip(), value)

    def _from_number(self, number: float) -> datetime:
        if 10_000 <= number < 80_000:
            return _EXCEL_DAY_ZERO + timedelta(seconds=round(number * 86400))
        digits = str(int(number))
        if len(digits) in (8, 12, 14) and digits.startswith(("19", "20")):
            return datetime.strptime(digits.ljust(14, "0"), "%Y%m%d%H%M%S")
        if len(digits) in (9, 10, 12, 13):
            return datetime.fromtimestamp(number / 1000 if len(digits) > 10 else number, self.zone)
        raise ValueError

    def _from_words(self, text: str, spelled: str) -> datetime:
        if text in ("刚刚", "剛剛", "just now"):
            return self._now(spelled)
        if ago := re.fullmatch(_AGO, text):
            return self._now(spelled) - timedelta(seconds=int(ago[1]) * _UNIT_SECONDS[ago[2]])
        clock = re.search(_CLOCK, text)
        if clock:
            text = f"{text[: clock.start()]} {text[clock.end() :]}".strip(" ,")
        if text in _DAYS_AGO:
            return _at(self._now(spelled).date() - timedelta(_DAYS_AGO[text]), clock)
        for pattern in _DATES:
            if match := re.fullmatch(pattern, text):
                return _at(self._date(match.groupdict(), spelled), clock)
        raise ValueError

    def _date(self, parts: dict[str, str], spelled: str) -> date:
        if "first" in parts:
            month, day = self._month_and_day(int(parts["first"]), int(parts["second"]), spelled)
        else:
            name, day = parts["month"], int(parts["day"])
            month = int(name) if name.isdigit() else _MONTHS.index(name) + 1
        if year := parts.get("year"):
            return date(datetime.strptime(year, "%Y" if len(year) > 2 else "%y").year, month, day)
        date(2000, month, day)  # A day that no year has is no reason to ask for --now.
        today = self._now(spelled).date()
        latest = today.year - ((month, day) > (today.month, today.day))
        return date(latest - latest % 4 if (month, day) == (2, 29) else latest, month, day)

    def _month_and_day(self, first: int, second: int, spelled: str) -> tuple[int, int]:
        day_first = self.day_first
        if day_first is None:
            if first != second and max(first, second) <= 12:
                raise UnclearTimeError(
                    f"in {spelled!r} the day or the month may come first; "
                    "give --day-first or --month-first"
                )
            day_first = first > 12
        return (second, first) if day_first else (first, second)

    def _now(self, spelled: str) -> datetime:
        if self.now is None:
            raise UnclearTimeError(
                f"the time {spelled.strip()[:60]!r} depends on when the file was made; "
                "give that time with --now, like --now '2024-05-01 09:30'"
            )
        return self.now.astimezone(self.zone)


def is_clock(value: Any) -> bool:
    """Whether this is a time of day without its date."""
    return bool(re.fullmatch(_CLOCK, _plain(str(value))))


def _plain(spelling: str) -> str:
    folded = unicodedata.normalize("NFKC", spelling[:_LONGEST_SPELLING]).lower()
    return " ".join(folded.split()).lstrip("'")


def has_either_order(value: Any) -> bool:
    """Whether this is spelled like 01/02/2024."""
    return isinstance(value, str) and bool(re.match(_EITHER_ORDER, value.strip()))


def shown_day_first(values: Iterable[Any]) -> bool | None:
    """The order that dates such as 15/03/2024 give away; None if none does, or they disagree."""
    dates = (re.match(_EITHER_ORDER, str(value).strip()) for value in values)
    pairs = [(int(found["first"]), int(found["second"])) for found in dates if found]
    orders = {first > 12 for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def _at(day: date, clock: re.Match[str] | None) -> datetime:
    if clock is None:
        return datetime(day.year, day.month, day.day)
    hour, period = int(clock["hour"]), clock["period"] or (clock["half"] or "")[:1]
    if period == "晚上" and hour == 12:
        hour = 24
    elif period in ("下午", "晚上", "p") or (period == "中午" and hour < 3):
        hour = hour % 12 + 12
    elif period in ("凌晨", "上午", "a") and hour == 12:
        hour = 0
    zone_name = clock["offset"] or ZONES.get(clock["zone"])
    zone = parse_zone(zone_name) if zone_name else None
    if hour == 24:
        day, hour = day + timedelta(days=1), 0
    minute, second = int(clock["minute"] or 0), int(clock["second"] or 0)
    time = datetime(day.year, day.month, day.day, hour, minute, second, tzinfo=zone)
    return time + timedelta(seconds=float(clock["fraction"] or 0))


def parse_zone(name: str | tzinfo | None) -> tzinfo:
    """A zone from `Asia/Tokyo`, `UTC` or `+09:00`; None means Beijing time."""
    if not isinstance(name, str):
        return name or BEIJING
    if name.upper() in ("UTC", "GMT", "Z"):
        return UTC
    from zoneinfo import ZoneInfo

    try:
        if offset := re.fullmatch(r"(?i:UTC|GMT)?([+-])(\d\d?)(?::?(\d\d))?", name):
            shift = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            return timezone(-shift if offset[1] == "-" else shift)
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise OptionError(
            f"there is no time zone {name!r}; give one like Asia/Shanghai, UTC or +08:00"
        ) from None


def parse_time(value: str | date, timezone: str | tzinfo | None = None) -> datetime:
    return TimeParser(parse_zone(timezone)).parse(value)


def parse_span(value: str | date, zone: tzinfo) -> tuple[datetime, datetime]:
    """The first and last moment of the year, month, day or instant that a user typed."""
    if whole := re.fullmatch(_YEAR_OR_MONTH, _plain(str(value))):
        year, first, last = int(whole[1]), int(whole[2] or 1), int(whole[2] or 12)
        after = datetime(year + last // 12, last % 12 + 1, 1, tzinfo=zone)
        return datetime(year, first, 1, tzinfo=zone), after - _INSTANT
    try:
        time = parse_time(value, zone)
    except UnclearTimeError:  # The options that would clear it up are about a file's times.
        raise OptionError(
            f"{value!r:.60} could mean several days; write it like 2024-05-01"
        ) from None
    is_day = time.time() == datetime.min.time() and not re.search(_CLOCK, _plain(str(value)))
    return time, time + timedelta(days=1) - _INSTANT if is_day else time
