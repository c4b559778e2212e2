"""The one record that every job reads."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from yaodian.errors import LimitError

MAX_DOCUMENT_CHARS = 10_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Document:
    """An article or a post. Every field is optional; `extra` carries the fields we do not know."""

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

    def __post_init__(self) -> None:
        size = len(self.title) + len(self.text)
        if size > MAX_DOCUMENT_CHARS:
            raise LimitError(
                f"the document has {size:,} characters and the limit is {MAX_DOCUMENT_CHARS:,}; "
                "split it into parts"
            )
