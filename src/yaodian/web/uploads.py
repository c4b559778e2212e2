"""The routes of uploads. A file waits in an unnamed temporary file, gone once it has been read."""

import asyncio
import secrets
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from yaodian.pipeline import Pipeline
from yaodian.report import report_page
from yaodian.web.bodies import MEGABYTE, read_into
from yaodian.web.lanes import Lane
from yaodian.web.replies import documented, json_reply
from yaodian.web.upload import Status, Upload

MOST_UPLOAD_BYTES = 200 * MEGABYTE
UPLOAD_PLACES = 4
MOST_KEPT = 16
KEPT_MINUTES = 30
XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_BYTES = {"schema": {"type": "string", "format": "binary"}}


class UploadOptions(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(min_length=1, max_length=255, description="The file's name, as a label.")
    column: list[Annotated[str, Field(pattern="=")]] = Field(
        default=[], description="FIELD=NAME: the column that holds a field. Repeatable."
    )
    sheet: str | None = Field(default=None, description="Read only this sheet, by name or number.")
    encoding: str | None = Field(default=None, description="Such as gb18030; found by default.")
    format: str | None = Field(
        default=None, description="csv, tsv, json, jsonl, html, md, txt or lines."
    )
    day_first: bool | None = Field(default=None, description="How to read 01/02/2024.")
    now: str | None = Field(
        default=None, description="When the file was made, for times like 3分钟前."
    )
    keep_labels: bool = Field(default=False, description="Use the file's own labels as categories.")

    def reading(self) -> dict[str, Any]:
        columns = dict(choice.split("=", 1) for choice in self.column)
        return {"columns": columns, **self.model_dump(exclude={"name", "column", "keep_labels"})}


class Uploads:
    def __init__(self, pipeline: Callable[[], Pipeline]) -> None:
        self._pipeline = pipeline
        self._lane = Lane("uploads", threads=1, places=UPLOAD_PLACES)
        self._kept: dict[str, Upload] = {}

    def add_routes(self, router: APIRouter) -> None:
        router.post(
            "/api/uploads",
            summary="Send a file, and start its analysis",
            status_code=202,
            response_model=Status,
            responses=documented(408, 413, 422, 429),
            openapi_extra={"requestBody": {"content": {"application/octet-stream": _BYTES}}},
        )(self.start_upload)
        one, absent = "/api/uploads/{id}", documented(404, 422)
        router.get(one, summary="See its progress", response_model=Status, responses=absent)(
            self.upload_status
        )
        router.delete(one, summary="Stop it, and forget it", status_code=204, responses=absent)(
            self.delete_upload
        )
        for name, summary, kind, endpoint in (
            ("report.json", "Get its report's data", "application/json", self.report_data),
            ("report.html", "Download its report", "text/html", self.report_file),
            ("results.xlsx", "Download its rows with their results", XLSX, self.results_file),
        ):
            responses = {200: {"content": {kind: {}}}, **documented(404, 409, 422)}
            router.get(
                f"{one}/{name}", summary=summary, response_class=Response, responses=responses
            )(endpoint)

    async def start_upload(
        self, request: Request, options: Annotated[UploadOptions, Query()]
    ) -> Response:
        upload = Upload(secrets.token_urlsafe(16), options.name, **options.reading())
        with ExitStack() as held:
            held.enter_context(self._lane.place())
            file = held.enter_context(tempfile.TemporaryFile())
            await read_into(file.write, request, MOST_UPLOAD_BYTES)
            running = self._lane.start(
                lambda: upload.run(file, self._pipeline(), options.keep_labels)
            )
            release = held.pop_all().close
        running.add_done_callback(lambda _: self._finish(upload.status.id, release))
        self._keep(upload)
        return json_reply(upload.status.model_dump(), 202)

    async def upload_status(self, id: str) -> Response:
        return json_reply(self._find(id).status.model_dump())

    async def delete_upload(self, id: str) -> None:
        self._find(id).is_cancelled = True
        del self._kept[id]

    def report_data(self, id: str) -> Response:
        return json_reply(self._ready(id, "report"))

    def report_file(self, id: str) -> Response:
        return _download(report_page(self._ready(id, "report")), "report.html", "text/html")

    def results_file(self, id: str) -> Response:
        return _download(self._ready(id, "workbook"), "results.xlsx", XLSX)

    def cancel_all(self) -> None:
        for upload in self._kept.values():
            upload.is_cancelled = True

    def _keep(self, upload: Upload) -> None:
        self._kept[upload.status.id] = upload
        ended = [id for id, kept in self._kept.items() if kept.status.stage in ("done", "failed")]
        for id in ended[:-MOST_KEPT]:
            del self._kept[id]

    def _finish(self, id: str, release: Callable[[], None]) -> None:
        release()
        asyncio.get_running_loop().call_later(60 * KEPT_MINUTES, self._kept.pop, id, None)

    def _find(self, id: str) -> Upload:
        if upload := self._kept.get(id):
            return upload
        raise HTTPException(
            404,
            f"there is no such upload; only the last {MOST_KEPT} are kept, for {KEPT_MINUTES} "
            "minutes, so send the file again",
        )

    def _ready(self, id: str, part: str) -> Any:
        upload = self._find(id)
        if (result := getattr(upload, part)) is None:
            reason = upload.status.error or f"the {part} is not ready; wait for the stage `done`"
            raise HTTPException(409, reason)
        return result


def _download(content: bytes, name: str, kind: str) -> Response:
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, kind)
