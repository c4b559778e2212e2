"""The one record that every job reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, timezone
from numbers import Integral, Real
from typing import Any

from yaodian.errors import InputError, LimitError

MAX_DOCUMENT_CHARS = 10_000_000
BEIJING = timezone(timedelta(hours=8))


@dataclass(frozen=True, kw_only=True)
class Document:
    """An article or a post. Every field is optional; `extra` carries the fields we do not know.

    None (or pandas' NaN) stands for a missing value in any field, lists become tuples, and `time`
    may be an ISO 8601 string. A time always has a zone, Beijing's if it came without one, so that
    any two can be compared. `row` is the table row that the document was read from, if any.
    """

    id: str = ""
    title: str = ""
    text: str = ""
    keywords: tuple[str, ...] = ()
    label: str | None = None
    time: datetime | None = None
    author: str | None = None
    url: str | None = None
    site: str | None = None
    link_titles: tuple[str, ...] = ()
    repost_of: str | None = None
    reposts: int | None = None
    comments: int | None = None
    likes: int | None = None
    event: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    row: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if not self._is_plain():
            for name, coerce in _COERCIONS.items():
                value = getattr(self, name)
                missing = value is None or (isinstance(value, float | date) and value != value)
                object.__setattr__(self, name, coerce(name, None if missing else value))
        self._check_size()

    @classmethod
    def unchecked(cls, values: dict[str, Any]) -> "Document":
        """For the reader, whose values have the right types already and include `extra`."""
        document = object.__new__(cls)
        object.__setattr__(document, "__dict__", values)
        document._check_size()
        return document

    def _check_size(self) -> None:
        size = len(self.title) + len(self.text)
        if size > MAX_DOCUMENT_CHARS:
            raise LimitError(
                f"the document has {size:,} characters and the limit is {MAX_DOCUMENT_CHARS:,}; "
                "split it into parts"
            )

    def _is_plain(self) -> bool:
        """Whether nothing needs coercing. Spelled out, because every document passes here."""
        return (
            type(self.id) is type(self.title) is type(self.text) is str
            and type(self.keywords) is type(self.link_titles) is tuple
            and type(self.extra) is dict
            and (self.time is None or (type(self.time) is datetime and bool(self.time.tzinfo)))
            and (self.label is None or type(self.label) is str)
            and (self.author is None or type(self.author) is str)
            and (self.url is None or type(self.url) is str)
            and (self.site is None or type(self.site) is str)
            and (self.repost_of is None or type(self.repost_of) is str)
            and (self.event is None or type(self.event) is str)
            and (self.reposts is None or type(self.reposts) is int)
            and (self.comments is None or type(self.comments) is int)
            and (self.likes is None or type(self.likes) is int)
            and (not self.keywords or set(map(type, self.keywords)) == {str})
            and (not self.link_titles or set(map(type, self.link_titles)) == {str})
        )


def _wrong(name: str, value: Any, wanted: str) -> InputError:
    return InputError(
        f"a document's {name} must be {wanted}, not the {type(value).__name__} {value!r:.60}"
    )


def _text(name: str, value: Any) -> str:
    if value is not None and not isinstance(value, str):
        raise _wrong(name, value, "a string")
    return str(value or "")


def _name(name: str, value: Any) -> str | None:
    if value is not None and not isinstance(value, str | Integral):
        raise _wrong(name, value, "a string or a whole number")
    return None if value is None else str(value)


def _strings(name: str, value: Any) -> tuple[str, ...]:
    if value is None:
        return ()
    if isinstance(value, Iterable) and not isinstance(value, str):
        items = tuple(value)
        if all(isinstance(item, str) for item in items):
            return tuple(map(str, items))
    raise _wrong(name, value, "a list of strings")


def _count(name: str, value: Any) -> int | None:
    is_whole = isinstance(value, Real) and float(value).is_integer()
    if value is not None and not is_whole:
        raise _wrong(name, value, "a whole number")
    return None if value is None else int(value)


def _time(name: str, value: Any) -> datetime | None:
    if value is None or value == "":
        return None
    try:
        # Going through text also turns a date, or a pandas Timestamp, into a plain datetime.
        time = datetime.fromisoformat(value.isoformat() if isinstance(value, date) else value)
    except (TypeError, ValueError):
        raise _wrong(name, value, "a datetime or a string such as '2024-05-01 09:30'") from None
    return time if time.tzinfo else time.replace(tzinfo=BEIJING)


def _mapping(name: str, value: Any) -> dict[str, Any]:
    if value is not None and not isinstance(value, Mapping):
        raise _wrong(name, value, "a mapping")
    return dict(value or {})


_COERCIONS: dict[str, Any] = {
    "id": lambda name, value: _name(name, value) or "",
    "time": _time,
    "extra": _mapping,
    **dict.fromkeys(("title", "text"), _text),
    **dict.fromkeys(("keywords", "link_titles"), _strings),
    **dict.fromkeys(("label", "author", "url", "site", "repost_of", "event"), _name),
    **dict.fromkeys(("reposts", "comments", "likes"), _count),
}
