"""The documents that a report lists, within a budget of bytes.

Long texts are shortened first. If that is not enough, documents are left out.
"""

import heapq
import random
from collections.abc import Callable, Sequence
from typing import Any

from yaodian.document import Document
from yaodian.events import Event
from yaodian.pipeline import Annotation
from yaodian.report.pages import embedded

Row = dict[str, Any]
TEXT_LIMITS = (100_000, 2_000, 280)
LONGEST_TITLE, LONGEST_NAME, LONGEST_URL = 300, 100, 2_000
SURE_POSTS_OF_AN_EVENT = 10
MOST_SHARED = 2_000
# A row is also named, by its number, in its event's list of posts.
REFERENCE_BYTES = 7


def fitting_rows(
    order: Sequence[int], make_row: Callable[[int, int], Row], budget: int
) -> dict[int, Row]:
    """The rows that fit, by position. `make_row` takes a position and a limit on the text."""
    for limit in TEXT_LIMITS:
        rows, left = {}, budget
        for position in order:
            row = make_row(position, limit)
            left -= len(embedded(row)) + REFERENCE_BYTES
            if left < 0:
                break
            rows[position] = row
        else:
            break
    return rows


def most_wanted_first(documents: Sequence[Document], events: Sequence[Event]) -> list[int]:
    """Some posts of each event, then the most shared documents, then the rest at random."""

    def engagement(position: int) -> int:
        document = documents[position]
        return (document.reposts or 0) + (document.comments or 0) + (document.likes or 0)

    shuffled = random.Random(0).sample(range(len(documents)), len(documents))
    of_events = (
        position
        for event in events
        for position in heapq.nlargest(SURE_POSTS_OF_AN_EVENT, event.positions, engagement)
    )
    shared = heapq.nlargest(MOST_SHARED, shuffled, engagement)
    return list(dict.fromkeys([*of_events, *shared, *shuffled]))


def document_row(annotation: Annotation, text_limit: int) -> Row:
    """Only what the page shows: a report gets mailed, and the user's other columns stay home."""
    document = annotation.document
    url = document.url or ""
    row: Row = {
        "title": document.title[:LONGEST_TITLE],
        "text": document.text[:text_limit],
        "is_cut": len(document.text) > text_limit,
        "time": document.time and document.time.isoformat(timespec="minutes"),
        "source": (document.site or document.author or "")[:LONGEST_NAME],
        "url": len(url) <= LONGEST_URL and url,
        "tech": annotation.tech.tech,
    }
    for keyword in annotation.keywords:
        for field, start, end in keyword.spans:
            if end <= len(row[field]):
                row.setdefault(f"{field}_spans", []).append((start, end))
    return {name: value for name, value in row.items() if value}
