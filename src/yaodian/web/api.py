"""The routes of the four jobs."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response

from yaodian.pipeline import Pipeline
from yaodian.web import shapes
from yaodian.web.bodies import MEGABYTE, announced_size, parse_body, read_body, takes
from yaodian.web.jobs import ClassifyJob, EventsJob, Job, KeywordsJob, TechJob
from yaodian.web.lanes import Lane
from yaodian.web.replies import documented, results_reply
from yaodian.web.shapes import Results

MOST_BODY_BYTES = 64 * MEGABYTE
SHORT_BODY_BYTES = MEGABYTE
TINY_BODY_BYTES = 32_000
SHORT_PLACES, LONG_PLACES = 256, 8

JOBS: list[tuple[str, type[Job], Any, str]] = [
    ("keywords", KeywordsJob, Results[shapes.Keywords], "Find each document's keywords"),
    ("tech", TechJob, Results[shapes.Tech], "Pick out technology news"),
    ("classify", ClassifyJob, Results[shapes.Category], "File each document under a class"),
    ("events", EventsJob, Results[shapes.Event], "Group documents into events"),
]


class JobRunner:
    def __init__(self, pipeline: Callable[[], Pipeline], may_wait: bool) -> None:
        """If getting the pipeline `may_wait`, even a light job keeps off the event loop."""
        self._pipeline, self._may_wait = pipeline, may_wait
        self._tiny = Lane("jobs under 32 KB", threads=2, places=SHORT_PLACES)
        self._short = Lane("jobs under 1 MB", threads=2, places=SHORT_PLACES)
        self._long = Lane("jobs over 1 MB", threads=2, places=LONG_PLACES)

    def add_routes(self, router: APIRouter) -> None:
        for name, kind, results, summary in JOBS:
            router.post(
                f"/api/{name}",
                operation_id=name,
                summary=summary,
                response_model=results,
                responses=documented(408, 413, 422, 429),
                openapi_extra=takes(kind),
            )(self.endpoint(kind))

    def endpoint(self, kind: type[Job]) -> Callable[[Request], Any]:
        async def answer(request: Request) -> Response:
            is_long = announced_size(request, MOST_BODY_BYTES) > SHORT_BODY_BYTES
            lane = self._long if is_long else self._short
            with lane.place():
                body = await read_body(request, MOST_BODY_BYTES)
                if len(body) > TINY_BODY_BYTES:
                    return await lane.start(lambda: self._reply(parse_body(body, kind)))
                job = parse_body(body, kind)
                if job.is_light and not self._may_wait:
                    return self._reply(job)
                return await self._tiny.run(lambda: self._reply(job))

        return answer

    def _reply(self, job: Job) -> Response:
        return results_reply(job.records(self._pipeline()))
