"""Replies. Every refusal is `{"detail": one sentence with the cause and the remedy}`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException

from yaodian.errors import LimitError, YaodianError
from yaodian.formats import json_line

_MEANINGS = {
    401: "The token is missing or wrong.",
    403: "The request is for another host, or comes from another site's page.",
    404: "There is no such thing.",
    408: "The body arrived too slowly.",
    409: "The result is not ready.",
    413: "The request is past a limit of size.",
    422: "The request cannot be used.",
    429: "Too many jobs are waiting; try again after Retry-After seconds.",
}
_FAULTS_NAMED = 3
OUT_OF_MEMORY = "the server ran out of memory; send the documents in parts"


class Refusal(BaseModel):
    detail: str


def documented(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Refusal, "description": _MEANINGS[status]} for status in statuses}


def json_reply(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json_line(value), status, headers, "application/json")


def results_reply(records: Iterable[Mapping[str, Any]]) -> Response:
    """Each record becomes bytes at once, so that a large batch never piles up as objects."""
    body = b'{"results":[%b]}' % b",".join(map(json_line, records))
    return Response(body, media_type="application/json")


def explain_refusals(app: FastAPI) -> None:
    for kind in HTTPException, YaodianError, MemoryError, ValidationError, RequestValidationError:
        app.add_exception_handler(kind, _refuse)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_reply({"detail": error.detail}, error.status_code, error.headers)
    if isinstance(error, MemoryError):
        return json_reply({"detail": OUT_OF_MEMORY}, 413)
    if isinstance(error, ValidationError | RequestValidationError):
        return json_reply({"detail": _faults(error.errors())}, 422)
    return json_reply({"detail": str(error)}, 413 if isinstance(error, LimitError) else 422)


def _faults(errors: Sequence[Any]) -> str:
    places = (".".join(map(str, error["loc"]))[:100] for error in errors[:_FAULTS_NAMED])
    named = (f"{place}: {error['msg']}" for place, error in zip(places, errors, strict=False))
    return f"{'; '.join(named)}; see /docs"
