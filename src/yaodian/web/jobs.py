"""The four jobs of the API: each one's options, and the call that they stand for."""

import copy
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from yaodian.categories import Classifier
from yaodian.document import Document
from yaodian.errors import LimitError
from yaodian.events import Order, find_events
from yaodian.events.timeline import name_unread_times
from yaodian.formats import as_documents
from yaodian.keywords import METHODS, make_method
from yaodian.pipeline import Pipeline, Settings

MOST_DOCUMENTS = 100_000
MOST_EXPLAINED = 1_000
MOST_KEYWORDS = 1_000
MOST_ENTRIES = 10_000
LIGHT_DOCUMENTS = 8

Records = Iterator[dict[str, Any]]
_TEXT, _NAME = {"type": ["string", "null"]}, {"type": ["string", "integer", "null"]}
_DOCUMENT = {
    "type": ["string", "object", "null"],
    "properties": {"id": _NAME, "title": _TEXT, "text": _TEXT, "time": _TEXT, "author": _NAME},
}
_EXAMPLE = [
    {
        "id": "a",
        "title": "国产芯片量产",
        "text": "新一代国产芯片今天量产，将用于手机和服务器。",
        "time": "2026-03-03 10:20",
    },
    "The city marathon drew 30,000 runners.",
]


def _entries(meaning: str) -> Any:
    return Field(default_factory=list, max_length=MOST_ENTRIES, description=meaning)


class Job(BaseModel):
    # Unknown names are refused, so nothing can pass for a path or an address.
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    documents: list[Annotated[Any, WithJsonSchema(_DOCUMENT)]] = Field(
        description="Texts, or objects with the fields of a document.", examples=[_EXAMPLE]
    )

    @abstractmethod
    def records(self, pipeline: Pipeline) -> Records:
        """What the command of the same name writes."""

    @property
    def is_light(self) -> bool:
        """Whether the job, given a small body, takes less time than handing it to a thread."""
        plain = self.model_fields_set <= {"documents", "k", "method", "threshold"}
        return plain and len(self.documents) <= LIGHT_DOCUMENTS

    def _read(self, explain: bool = False) -> Iterator[Document]:
        most, kind = (MOST_EXPLAINED, " with explain") if explain else (MOST_DOCUMENTS, "")
        if len(self.documents) > most:
            raise LimitError(
                f"there are {len(self.documents):,} documents and the limit{kind} is {most:,}; "
                "send them in parts"
            )
        return as_documents(self.documents)


class _Explainable(Job):
    explain: bool = Field(default=False, description="Add the evidence behind each score.")


class KeywordsJob(_Explainable):
    k: Annotated[int, Field(ge=1, le=MOST_KEYWORDS)] | Literal["auto"] = Field(
        default=10, description="How many keywords each document gets."
    )
    method: Annotated[str, WithJsonSchema({"enum": list(METHODS)})] = Field(
        default="auto", description="How keywords are scored."
    )
    words: list[str] = _entries("Words to keep whole, besides the server's.")
    stop: list[str] = _entries("Words never to return, besides the server's.")
    synonyms: list[str | list[str]] = _entries("Groups of names, the preferred one first.")
    tags: list[str | list[str]] = _entries("Return only these tags, or the server's.")
    title_weight: float | None = Field(default=None, gt=0, lt=1, description="ltwpr: α.")
    window: int | None = Field(default=None, ge=2, le=20, description="ltwpr, textrank.")
    damping: float | None = Field(default=None, gt=0, lt=1, description="ltwpr, textrank.")
    idf: Literal["built-in", "collection"] | None = Field(
        default=None, description="tfidf: whose IDF."
    )

    def records(self, pipeline: Pipeline) -> Records:
        lists = {"words": self.words, "stop": self.stop}
        groups = {"synonyms": self.synonyms, "tags": self.tags}
        extractor = copy.copy(_extended(pipeline, **lists, **groups).extractor)
        extractor.workers = pipeline.workers
        options = {
            name: getattr(self, name) for name in ("title_weight", "window", "damping", "idf")
        }
        # `auto` stays as it is, since it may be the user's own model.
        if self.method != "auto" or any(options.values()):
            extractor.method = make_method(self.method, **options)
        found = extractor.annotate(self._read(self.explain), self.k, explain=self.explain)
        for document, keywords in found:
            yield {"id": document.id, "keywords": [keyword.to_record() for keyword in keywords]}


class TechJob(_Explainable):
    threshold: float = Field(default=0.5, ge=0, le=1, description="The least score that counts.")
    words: list[str] = _entries("More technology terms.")

    def records(self, pipeline: Pipeline) -> Records:
        detector = copy.copy(_extended(pipeline, tech_words=self.words).detector)
        detector.threshold = self.threshold
        found = detector.predict_many(
            self._read(self.explain), pipeline.workers, explain=self.explain
        )
        return (verdict.to_record() for verdict in found)


class ClassifyJob(_Explainable):
    taxonomy: list[str] = _entries("Classes to use instead, as `parent/name: term, term`.")

    def records(self, pipeline: Pipeline) -> Records:
        model = Classifier.from_taxonomy(self.taxonomy) if self.taxonomy else pipeline.classifier
        found = model.predict_many(self._read(self.explain), pipeline.workers, explain=self.explain)
        return (prediction.to_record() for prediction in found)


class EventsJob(Job):
    method: Literal["auto", "paper"] = Field(default="auto", description="How posts are grouped.")
    granularity: float = Field(
        default=1.0, ge=0.1, le=10, description="Above 1 for smaller events."
    )
    by: str | None = Field(default=None, description="Keep posts apart by a field, such as author.")
    sort: Order = Field(default="time", description="Oldest first, or most important first.")
    min_posts: int = Field(default=1, ge=1, description="List only events with this many posts.")

    @property
    def is_light(self) -> bool:
        return False

    def records(self, pipeline: Pipeline) -> Records:
        events = find_events(
            name_unread_times(self._read()),
            method=self.method,
            granularity=self.granularity,
            by=self.by,
            sort=self.sort,
            extractor=pipeline.extractor,
            workers=pipeline.workers,
        )
        return (event.to_record() for event in events if len(event.posts) >= self.min_posts)


def _extended(pipeline: Pipeline, **lists: Any) -> Pipeline:
    """The pipeline with a request's word lists added to the server's, for that request alone."""
    if not any(lists.values()):
        return pipeline
    own = pipeline.settings
    added = Settings.load(**{name: entries for name, entries in lists.items() if entries}).given()
    joined: dict[str, Any] = {name: [*(getattr(own, name) or ()), *added[name]] for name in added}
    # A copy keeps the models that are loaded, and the corrections that they have learned.
    extended = copy.copy(pipeline)
    extended.settings = replace(own, **joined)
    for built_from_lists in "extractor", "detector":
        vars(extended).pop(built_from_lists, None)
    return extended
