"""JSON and JSON Lines, in and out."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import chain
from typing import IO, Any

import orjson

from yaodian.errors import InputError, LimitError
from yaodian.formats.decoding import damage_in, decode, text_stream, undecodable
from yaodian.formats.jsonshapes import is_envelope, own_fields, records_in
from yaodian.formats.records import json_ready
from yaodian.formats.sources import read_whole
from yaodian.formats.tables import Rows, numbered_lines

MAX_NESTING = 100
_SIMPLE = frozenset((str, int, bool, type(None)))
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_BLANK = re.compile(r"[\s\ufeff\x1a]*")


def json_rows(
    stream: IO[bytes], head: bytes, encoding: str, chosen: Mapping[str, str], by_line: bool
) -> tuple[str, Rows]:
    """The records, and what their numbers count. The content decides; `by_line` is a hint."""
    lines = head.decode(encoding, "ignore").lstrip("\ufeff \t\r\n").split("\n", 1)
    first, rest = lines[0].strip(), lines[1].strip() if len(lines) > 1 else ""
    starts_whole = first == "{" or first.startswith("[") or "}\r{" in first
    if (
        starts_whole
        or _is_a_reply(first, chosen)
        or not (by_line or (first.endswith("}") and rest.startswith("{")))
    ):
        return "record", _whole_rows(decode(read_whole(stream), encoding), chosen)
    return "line", _line_rows(stream, encoding)


def _is_a_reply(line: str, chosen: Mapping[str, str]) -> bool:
    """A crawler may save each reply of an API as a line, with that page's records inside."""
    try:
        return is_envelope(parse_line(line), chosen)
    except InputError:
        return False


def _line_rows(stream: IO[bytes], encoding: str) -> Rows:
    lines: IO[Any] = stream if encoding == "utf-8" else text_stream(stream, encoding)
    for number, line in numbered_lines(lines):
        if line.isspace():
            continue
        try:
            if lines is not stream and (damage := damage_in(line, encoding)):
                raise damage
            value = parse_line(line)
        except InputError as error:
            yield number, error
        else:
            if value is not None:
                yield number, _as_row(value)


def with_nested(rows: Rows, chosen: Mapping[str, str]) -> Rows:
    """The rows, with a column for each chosen name such as `article.body`."""
    paths = [name for name in chosen.values() if "." in name]

    def lifted(row: Mapping[str, Any]) -> dict[str, Any]:
        found = {path: reduce(_child, path.split("."), row) for path in paths}
        return {**row, **{path: value for path, value in found.items() if value is not None}}

    if not paths:
        return rows
    return ((number, row if isinstance(row, InputError) else lifted(row)) for number, row in rows)


def _child(value: Any, key: str) -> Any:
    return value.get(key) if isinstance(value, dict) else None


def parse_line(line: bytes | str) -> Any:
    """The one value in a line or a request's body; None if it is blank."""
    try:
        value = orjson.loads(line)
        is_flat = type(value) is dict and _SIMPLE.issuperset(map(type, value.values()))
        if is_flat or _is_exact(value):
            return value
    except orjson.JSONDecodeError:
        pass
    # The standard parser takes lone surrogates, NaN and integers of any size.
    try:
        values = list(_values(line if isinstance(line, str) else line.decode()))
    except UnicodeError:
        raise undecodable("utf-8") from None
    except json.JSONDecodeError as error:
        raise _invalid(error, f"column {error.pos + 1}") from None
    if len(values) > 1:
        raise InputError("the line holds several JSON values; put each on a line of its own")
    return values[0] if values else None


def _values(text: str) -> Iterator[Any]:
    end = 0
    while (start := _BLANK.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, end = _DECODER.raw_decode(text, start)
        except RecursionError:
            raise _too_deep() from None
        except json.JSONDecodeError:
            raise
        except ValueError:
            raise LimitError("a number has thousands of digits; put it in quotes") from None
        _is_exact(value)
        yield value


def _is_exact(value: Any, depth: int = 1) -> bool:
    """False if orjson may have rounded a huge integer. Refuses deep nesting on the way."""
    if type(value) is float:
        return abs(value) < 2**63
    if type(value) in _SIMPLE:
        return True
    if depth > MAX_NESTING:
        raise _too_deep()
    items = value.values() if type(value) is dict else value
    if _SIMPLE.issuperset(map(type, items)):
        return True
    return all([_is_exact(item, depth + 1) for item in items])  # noqa: C419 - visit them all


def _too_deep() -> LimitError:
    return LimitError(f"the JSON is nested more than {MAX_NESTING} levels deep; flatten it")


def _invalid(error: json.JSONDecodeError, place: str) -> InputError:
    return InputError(f"not valid JSON ({error.msg.removesuffix(' at')} at {place}); correct it")


def _whole_rows(text: str, chosen: Mapping[str, str]) -> Rows:
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        raise _invalid(error, f"line {error.lineno}, column {error.colno}") from None
    items = chain.from_iterable(records_in(value, chosen) for value in values)
    return ((number, _as_row(item)) for number, item in enumerate(items, 1))


def _as_row(value: Any) -> dict[str, Any] | InputError:
    if isinstance(value, dict):
        return own_fields(value)
    if isinstance(value, str):
        return {"text": value}
    return InputError(f'{value!r:.40} is not a record; write it like {{"text": "..."}}')


def json_line(record: Any) -> bytes:
    """One line of JSON Lines, in UTF-8."""
    try:
        return orjson.dumps(record, default=json_ready, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError:  # A lone surrogate, or an integer past 64 bits.
        text = json.dumps(json_ready(record), ensure_ascii=False, separators=(",", ":"))
        return text.encode(errors="backslashreplace") + b"\n"
