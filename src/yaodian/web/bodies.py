"""Read a request's body within limits of size and time."""

import asyncio
import codecs
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import HTTPException, Request
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from yaodian.errors import InputError, LimitError
from yaodian.formats.jsonfiles import parse_line

Shape = TypeVar("Shape", bound=BaseModel)
MEGABYTE = 2**20
# A body has this long to arrive, so that a stalled client cannot keep its place in a queue.
SECONDS_FOR_ANY_BODY = 30
SECONDS_PER_MEGABYTE = 4


def announced_size(request: Request, limit: int) -> int:
    """The most that the body can hold. One that announces too much is refused unread."""
    size = int(request.headers.get("content-length", limit))
    _check_size(size, limit)
    return size


async def read_into(write: Callable[[bytes], object], request: Request, limit: int) -> None:
    seconds = (
        SECONDS_FOR_ANY_BODY + SECONDS_PER_MEGABYTE * announced_size(request, limit) / MEGABYTE
    )
    size = 0
    try:
        async with asyncio.timeout(seconds):
            async for chunk in request.stream():
                size += len(chunk)
                _check_size(size, limit)
                write(chunk)
    except (TimeoutError, ClientDisconnect):
        reason = f"the body did not arrive within {seconds:.0f} seconds; send it again"
        raise HTTPException(408, reason, {"Connection": "close"}) from None


async def read_body(request: Request, limit: int) -> bytes:
    chunks: list[bytes] = []
    await read_into(chunks.append, request, limit)
    return b"".join(chunks)


def parse_body(body: bytes, shape: type[Shape]) -> Shape:
    try:
        value = parse_line(body.removeprefix(codecs.BOM_UTF8))
    except InputError as error:
        if isinstance(error.__context__, UnicodeError):
            raise InputError("the body is not UTF-8; encode it so, or escape it as ASCII") from None
        raise
    if not isinstance(value, dict):
        needed = [name for name, field in shape.model_fields.items() if field.is_required()]
        raise InputError(f"the body must be a JSON object with {' and '.join(needed)}; see /docs")
    return shape.model_validate(value)


def takes(shape: type[BaseModel]) -> dict[str, Any]:
    """For OpenAPI. FastAPI is not left to parse bodies, since it would do so on the event loop."""
    content = {"application/json": {"schema": shape.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise LimitError(
            f"the body is over the limit of {limit // MEGABYTE} MB; "
            "send it in parts, or use the command line"
        )
