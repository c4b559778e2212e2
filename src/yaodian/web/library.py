"""The routes of a library: search it, and correct its categories."""

import logging
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from yaodian.errors import YaodianError
from yaodian.library import Entry, Library
from yaodian.web import shapes
from yaodian.web.bodies import MEGABYTE, parse_body, read_body, takes
from yaodian.web.lanes import Lane
from yaodian.web.replies import documented, json_reply, results_reply

log = logging.getLogger("yaodian")

MOST_HITS = 1_000
MOST_CHOICES = 500
OPENING_CHARACTERS = 160
LIBRARY_PLACES = 256


class SearchOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field(
        default="", max_length=1_000, description="The words; with none, the newest come first."
    )
    k: int = Field(default=20, ge=1, le=MOST_HITS, description="How many documents to return.")
    since: str | None = Field(default=None, description="From this time on.")
    until: str | None = Field(default=None, description="Up to this time, or through this day.")
    category: str | None = Field(default=None, description="This class and those below it.")
    tech: bool | None = Field(default=None, description="Only technology news, or only the rest.")
    site: str | None = Field(default=None, description="A site's name or domain.")
    related: bool | None = Field(default=None, description="Always, or never, add related words.")
    details: bool = Field(
        default=False, description="Add the snippet's `marks`, and `likely` classes."
    )

    def filters(self) -> dict[str, Any]:
        return self.model_dump(include={"since", "until", "category", "tech", "site"})


class Correction(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    id: str = Field(description="The document's id.")
    label: str | None = Field(description="Its true category; null takes a correction back.")


class LibraryRoutes:
    def __init__(self, library: Library | None) -> None:
        self._opened = library
        self._lane = Lane("library requests", threads=4, places=LIBRARY_PLACES)
        self._refiler = ThreadPoolExecutor(1, thread_name_prefix="yaodian-refile")
        self._last_refile: Future[None] | None = None

    def add_routes(self, router: APIRouter) -> None:
        router.get(
            "/api/search",
            summary="Search the library",
            response_model=shapes.Results[shapes.Hit],
            responses=documented(404, 413, 422, 429),
        )(self.search)
        router.get(
            "/api/library",
            summary="Count the library's documents, categories and sites",
            responses=documented(404, 429),
        )(self.library)
        router.post(
            "/api/label",
            summary="Correct a document's category",
            responses=documented(404, 408, 413, 422, 429),
            openapi_extra=takes(Correction),
        )(self.label)

    async def search(self, options: Annotated[SearchOptions, Query()]) -> Response:
        return await self._lane.run(lambda: results_reply(self._search(options)))

    async def library(self) -> Response:
        return json_reply(await self._lane.run(self._overview))

    async def label(self, request: Request) -> Response:
        with self._lane.place():
            correction = parse_body(await read_body(request, MEGABYTE), Correction)
            record = await self._lane.start(lambda: self._correct(correction))
        # One waiting run serves any number of corrections.
        if self._last_refile:
            self._last_refile.cancel()
        self._last_refile = self._refiler.submit(self._refile)
        return json_reply(record)

    @property
    def _library(self) -> Library:
        if self._opened is None:
            raise HTTPException(404, "this server has no library; start it with --library FILE")
        return self._opened

    def _search(self, options: SearchOptions) -> list[dict[str, Any]]:
        library, filters = self._library, options.filters()
        if options.q.strip():
            hits = library.search(options.q, options.k, related=options.related, **filters)
            found = [(hit.entry, hit.to_record(), hit.marks) for hit in hits]
        else:
            found = [
                (entry, _unsought(entry), ()) for entry in library.latest(options.k, **filters)
            ]
        if options.details:
            guesses = library.pipeline().classifier.predict_many(e.document for e, _, _ in found)
            for (_, record, marks), guess in zip(found, guesses, strict=True):
                likely = [guess.label, *(other.label for other in guess.alternatives)]
                record |= {"marks": marks, "likely": list(filter(None, likely))}
        return [record for _, record, _ in found]

    def _overview(self) -> dict[str, Any]:
        library = self._library
        categories, sites = library.counts("category"), library.counts("site")
        labels = dict.fromkeys([*categories, *library.pipeline().labels])
        return {
            "documents": len(library),
            "categories": list(categories.items())[:MOST_CHOICES],
            "sites": list(sites.items())[:MOST_CHOICES],
            "labels": list(labels)[:MOST_CHOICES],
        }

    def _correct(self, correction: Correction) -> dict[str, Any]:
        library = self._library
        # Only refiling can say where a document belongs once its correction is gone.
        library.label(correction.id, correction.label, refile=correction.label is None)
        return library.get(correction.id).to_record()

    def _refile(self) -> None:
        try:
            self._library.refile()
        except (YaodianError, OSError) as error:
            log.warning("the correction is kept, but the rest are not yet refiled: %s", error)


def _unsought(entry: Entry) -> dict[str, Any]:
    opening = entry.document.text[:OPENING_CHARACTERS]
    return {**entry.to_record(), "score": 0.0, "snippet": opening, "matched": []}
