"""What a report's page draws, as data. Charts and counts always cover every document."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from yaodian.categories.labels import tidy
from yaodian.events import Event
from yaodian.pipeline import Annotation
from yaodian.report.pages import embedded
from yaodian.report.periods import NO_PERIOD, find_periods
from yaodian.report.rows import (
    LONGEST_NAME,
    LONGEST_TITLE,
    Row,
    document_row,
    fitting_rows,
    most_wanted_first,
)
from yaodian.report.trends import Trends, without_habits
from yaodian.text import code_points, fold
from yaodian.text.characters import to_string

# With the scripts, the styles and the table for searching, a report stays under 10 MB.
DATA_BYTES = 9_000_000
MOST_EVENTS = 500
EVENT_KEYWORDS = 4
MOST_CATEGORIES = 7
LONGEST_SUMMARY = 600


class Contents:
    def __init__(
        self,
        annotations: Sequence[Annotation],
        labels: Sequence[str | None],
        events: Iterable[Event],
    ) -> None:
        self._annotations = without_habits(annotations)
        self._documents = [annotation.document for annotation in annotations]
        self._labels = _in_one_spelling(labels)
        self._events = [event for event in events if len(event.posts) > 1]
        self._periods = find_periods([document.time for document in self._documents])
        self._trends = Trends(annotation.keywords for annotation in self._annotations)

    def to_record(self) -> dict[str, Any]:
        events = self._events[:MOST_EVENTS]
        data = self._overview() | {"events": list(map(self._event, events))}
        order = most_wanted_first(self._documents, events)
        rows = fitting_rows(order, self._row, DATA_BYTES - len(embedded(data)))
        place = {position: at for at, position in enumerate(sorted(rows, key=self._newest_first))}
        for record, event in zip(data["events"], events, strict=True):
            record["posts"] = [place[position] for position in event.positions if position in place]
        return data | {
            "documents": [rows[position] for position in place],
            "shortened": sum("is_cut" in row for row in rows.values()),
            "folding": _folding(embedded(list(rows.values())).decode()),
        }

    def _overview(self) -> dict[str, Any]:
        times = [document.time for document in self._documents if document.time]
        tech = [position for position, found in enumerate(self._annotations) if found.tech.tech]
        return {
            "total": len(self._documents),
            "first": min(times).isoformat() if times else None,
            "last": max(times).isoformat() if times else None,
            "periods": self._periods and self._periods.to_record(),
            "categories": self._categories(),
            "tech": self._tally(tech),
            "top_keywords": self._trends.top(self._periods),
            "rising_keywords": self._trends.rising(self._periods),
            "event_count": len(self._events),
            "largest_event": max((len(event.posts) for event in self._events), default=0),
        }

    def _tally(self, positions: Sequence[int]) -> dict[str, Any]:
        periods = self._periods
        return {"count": len(positions), "series": periods and periods.series(positions)}

    def _categories(self) -> list[dict[str, Any]]:
        members = defaultdict(list)
        for position, label in enumerate(self._labels):
            if label:
                members[label].append(position)
        largest = sorted(members, key=lambda label: (-len(members[label]), label))
        return [{"label": name, **self._tally(members[name])} for name in largest[:MOST_CATEGORIES]]

    def _event(self, event: Event) -> dict[str, Any]:
        return {
            "title": event.title[:LONGEST_TITLE],
            # A long story stands at the date of its lead post, which the title speaks of.
            "date": (date := event.lead.time or event.start) and date.isoformat(),
            "start": event.start and event.start.isoformat(),
            "end": event.end and event.end.isoformat(),
            "keywords": [keyword[:LONGEST_NAME] for keyword in event.keywords[:EVENT_KEYWORDS]],
            "summary": event.summary[:LONGEST_SUMMARY],
            "engagement": event.engagement,
            **self._tally(event.positions),
        }

    def _row(self, position: int, text_limit: int) -> Row:
        row = document_row(self._annotations[position], text_limit)
        row |= {"label": self._labels[position], "keywords": self._trends.names[position]}
        if self._periods and (period := int(self._periods.of_document[position])) != NO_PERIOD:
            row["period"] = period
        return row

    def _newest_first(self, position: int) -> tuple[float, int]:
        time = self._documents[position].time
        return -time.timestamp() if time else float("inf"), position


def _in_one_spelling(labels: Sequence[str | None]) -> list[str | None]:
    """As in training, labels that differ in case, width or script are one, spelled as most are."""
    usual: dict[str, str] = {}
    names = {
        label: usual.setdefault(fold(tidy(label)), tidy(label)[:LONGEST_TITLE])
        for label, _ in Counter(filter(None, labels)).most_common()
    }
    return [label and names[label] for label in labels]


def _folding(text: str) -> tuple[str, str]:
    """The characters that fold to one in this text, and what they fold to, for the search box."""
    letters = np.r_[0x41:0x5B, 0xC0:0xD800, 0xE000:0x10000].astype(np.uint32)
    folded = code_points(fold(to_string(letters)))
    is_useful = np.isin(folded, code_points(fold("".join(set(text)))))
    kept = is_useful & (folded != letters) & (folded <= 0xFFFF)
    return to_string(letters[kept]), to_string(folded[kept])
