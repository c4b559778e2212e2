"""What a cell means as a text, a name, a list or a count. ValueError says that it is not one."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Number
from typing import Any

_MULTIPLES = {
    "": 1,
    "千": 1e3,
    "k": 1e3,
    "万": 1e4,
    "萬": 1e4,
    "w": 1e4,
    "m": 1e6,
    "亿": 1e8,
    "億": 1e8,
}
_COUNT = re.compile(
    rf"(\d{{1,3}}(?:[, ']\d{{3}})+|\d{{1,18}})(\.\d+)?(e\+?\d\d?)? ?([{''.join(_MULTIPLES)}]?)\+?"
)
# A count has no fraction, so in 1.234 the point can only part the thousands.
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?!\.000$)(?:\.\d{3})+")
_PLACEHOLDERS = frozenset(
    ("", "-", "--", "—", "/", "无", "未知", "n/a", "na", "nan", "nat", "none", "null", "\\n")
)
# Where a nested value keeps its text: a user, a WordPress field, and MongoDB's typed values.
_NAME_KEYS = "text name nick_name screen_name nickname rendered $oid $numberLong $date".split()
_LIST_SEPARATORS = re.compile(r"[,，;；、|\n\t]")
_QUOTED = re.compile(r"'([^']*)'|\"([^\"]*)\"")


def as_text(value: Any) -> str:
    if type(value) is str:
        return value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, str | Number | date | time | timedelta):
        return str(value)
    if isinstance(value, list | tuple):
        return "\n".join(as_text(part) for part in value if part is not None)
    if isinstance(value, Mapping):
        for key in _NAME_KEYS:
            if isinstance(value.get(key), str):
                return str(value[key])
    raise ValueError


def as_name(value: Any) -> str | None:
    """An id, a label, an author: a short value, to which spaces at the ends add nothing."""
    if type(value) is str:
        return value.strip() or None
    if isinstance(value, list | tuple) and len(value) > 1:
        return "; ".join(as_lines(value))
    return as_text(value).strip() or None


def as_id(value: Any) -> str | None:
    """pandas writes the id 12 as 12.0 once its column has a gap."""
    name = as_name(value)
    return name[:-2] if name and name.endswith(".0") and name[:-2].isdecimal() else name


def as_lines(value: Any) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple) else as_text(value).splitlines()
    return tuple(text for part in parts if part is not None and (text := as_text(part).strip()))


def as_keywords(value: Any) -> tuple[str, ...]:
    if isinstance(value, str):
        value = value.strip()
        if value[:1] + value[-1:] == "[]":  # A list as pandas writes it.
            value = list(map("".join, _QUOTED.findall(value))) or value[1:-1].split(",")
        elif "; " in value or value.endswith(";"):  # As we write it: commas are inside keywords.
            value = value.split(";")
        elif _LIST_SEPARATORS.search(value):
            value = _LIST_SEPARATORS.split(value)
        else:  # Spaces part Chinese keywords, but join the words of an English one.
            value = re.split(r"(?<=[\u3400-\u9fff])\s|\s(?=[\u3400-\u9fff])", value)
    return as_lines(value)


def as_count(value: Any) -> int:
    """735, "3061.0", "1,024", "1.2万", and "100万+", which gives its floor."""
    if type(value) is int and abs(value) < 10**18:
        return value
    if type(value) is str and value.isdecimal() and len(value) <= 18:
        return int(value)
    text = unicodedata.normalize("NFKC", as_text(value)).strip().lower()
    if isinstance(value, str) and _DOTTED_THOUSANDS.fullmatch(text):
        return int(text.replace(".", ""))
    match = _COUNT.fullmatch(text)
    if match is None:
        raise ValueError
    whole, fraction, exponent, unit = match.groups("")
    count = Decimal(re.sub(r"\D", "", whole) + fraction + exponent) * int(_MULTIPLES[unit])
    # 1.000 may be one or a thousand.
    if count != int(count) or (len(fraction) == 4 and not unit and not exponent):
        raise ValueError
    return int(count)


def is_placeholder(value: Any) -> bool:
    """What people and programs write in place of a time or a count that they do not have."""
    return str(value).strip().lower() in _PLACEHOLDERS


def is_damaged_id(value: Any) -> bool:
    """Excel keeps 15 digits of a number, and writes a long one to CSV as 4.91E+15."""
    if isinstance(value, str):
        return "+" in value and bool(re.fullmatch(r"\d(?:[.,]\d+)?[Ee]\+\d+", value.strip()))
    return isinstance(value, float) and value >= 1e15
