"""The report's public face."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal

from yaodian.atomic import replacing
from yaodian.document import Document
from yaodian.events import find_events
from yaodian.pipeline import Annotation, Pipeline
from yaodian.report.contents import Contents
from yaodian.report.pages import ASSETS, render_page
from yaodian.report.rows import LONGEST_TITLE

Language = Literal["zh", "en"]
KEYWORDS_PER_DOCUMENT = 5


class Report:
    """Finds the documents' keywords, categories and events.

    `sources` says under the title where the documents came from. With no `language`, the page
    opens in the reader's. With `keep_labels`, a document's own label is its category.
    `on_progress` gets the number of documents analysed so far; events are found after the last.
    """

    def __init__(
        self,
        documents: Iterable[Any],
        pipeline: Pipeline | None = None,
        *,
        title: str = "",
        sources: str = "",
        language: Language | None = None,
        keep_labels: bool = False,
        on_progress: Callable[[int], None] | None = None,
    ) -> None:
        pipeline = pipeline or Pipeline()
        self._annotations: list[Annotation] = []
        for annotation in pipeline.annotate(documents, KEYWORDS_PER_DOCUMENT):
            self._annotations.append(annotation)
            if on_progress:
                on_progress(len(self._annotations))
        self._labels = [
            (keep_labels and annotation.document.label) or annotation.category.label
            for annotation in self._annotations
        ]
        self._events = find_events(
            [annotation.document for annotation in self._annotations],
            sort="importance",
            extractor=pipeline.extractor,
            workers=pipeline.workers,
        )
        self.data = {
            "title": title[:LONGEST_TITLE],
            "sources": sources[:LONGEST_TITLE],
            "language": language,
            **Contents(self._annotations, self._labels, self._events).to_record(),
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the page in one step: a crash leaves any file that was there whole."""
        with replacing(path) as scratch:
            scratch.write_bytes(report_page(self.data))

    def results(self) -> Iterator[tuple[Document, dict[str, Any]]]:
        """Every document with what was found in it, in input order, for `write_results`."""
        event_of = {position: event for event in self._events for position in event.positions}
        for position, (document, keywords, verdict, _) in enumerate(self._annotations):
            event = event_of[position]
            record = {
                "keywords": [keyword.name for keyword in keywords],
                "label": self._labels[position],
                "tech": verdict.tech,
                "event": event.event,
                "event_title": event.title,
                "event_posts": len(event.posts),
            }
            yield document, record


def report_page(data: Mapping[str, Any]) -> bytes:
    return render_page("report.html", ASSETS / "standalone.js", data).html
