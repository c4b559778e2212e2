"""What `find_events` returns."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from yaodian.document import Document


@dataclass(frozen=True, slots=True, kw_only=True)
class Event:
    """The posts about one happening, oldest first. A post that stands alone is an event of one."""

    event: int  # from 1, in order of time, however the list is sorted
    title: str
    start: datetime | None  # None when no post has a time
    end: datetime | None
    keywords: tuple[str, ...]
    summary: str
    posts: tuple[Document, ...] = field(repr=False)
    positions: tuple[int, ...] = field(repr=False)  # where each post stood in the input, from 0
    lead: Document = field(repr=False)
    lead_position: int = field(repr=False)
    reposts: int
    comments: int
    likes: int
    importance: float
    group: str | None = None  # the posts' value of the field that `by` names

    @property
    def post_ids(self) -> tuple[str, ...]:
        return tuple(post.id for post in self.posts)

    @property
    def engagement(self) -> int:
        return self.reposts + self.comments + self.likes

    def to_record(self) -> dict[str, Any]:
        return {
            "event": self.event,
            **({} if self.group is None else {"group": self.group}),
            "title": self.title,
            "start": self.start and self.start.isoformat(),
            "end": self.end and self.end.isoformat(),
            "posts": len(self.posts),
            "keywords": list(self.keywords),
            "summary": self.summary,
            "engagement": self.engagement,
            "reposts": self.reposts,
            "comments": self.comments,
            "likes": self.likes,
            "importance": self.importance,
            "lead_id": self.lead.id,
            "post_ids": list(self.post_ids),
        }
