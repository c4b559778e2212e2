"""Documents as lines of JSON that, unlike `convert`'s, keep the user's row as it was read."""

import json
from datetime import date, datetime
from typing import Any

from yaodian.document import Document
from yaodian.formats.records import json_ready

_MARK = "\0type"
_TYPES: dict[str, Any] = {"date": date, "datetime": datetime}


def _plain(value: Any) -> Any:
    if isinstance(value, Document):
        return {_MARK: "document", "value": vars(value)}
    if isinstance(value, date):
        kind = "datetime" if isinstance(value, datetime) else "date"
        return {_MARK: kind, "value": value.isoformat()}
    return json_ready(value)


def _revived(value: dict[str, Any]) -> Any:
    kind = value.get(_MARK)
    if kind is None:
        return value
    if kind == "document":
        return Document(**value["value"])
    return _TYPES[kind].fromisoformat(value["value"])


_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=_plain)
_DECODER = json.JSONDecoder(object_hook=_revived)


def to_line(value: Any) -> bytes:
    return _ENCODER.encode(value).encode(errors="surrogatepass") + b"\n"


def from_line(line: bytes) -> Any:
    return _DECODER.decode(line.decode(errors="surrogatepass"))
