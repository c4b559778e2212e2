"""The app: its page, its routes and its guard, put together."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response

from yaodian import __version__
from yaodian.keywords import METHODS
from yaodian.library import Library
from yaodian.pipeline import Pipeline
from yaodian.report.pages import render_page
from yaodian.web.api import JobRunner
from yaodian.web.bodies import MEGABYTE
from yaodian.web.guard import OPEN_PATHS, Guard
from yaodian.web.library import LibraryRoutes
from yaodian.web.replies import documented, explain_refusals, json_reply
from yaodian.web.uploads import MOST_UPLOAD_BYTES, Uploads
from yaodian.web.warming import warm_up

ASSETS = Path(__file__).parent / "assets"
DESCRIPTION = (
    'Each job takes {"documents": [...], ...options} and returns {"results": [...]}, with the '
    "records that the command of the same name writes. A server that has a token wants it as "
    '"Authorization: Bearer TOKEN".'
)


def create_app(models: Pipeline | Library, token: str | None = None) -> FastAPI:
    """The ASGI app, with its kernels warm. A library brings its own models."""
    library = models if isinstance(models, Library) else None

    def pipeline() -> Pipeline:
        return models.pipeline() if isinstance(models, Library) else models

    warm_up(pipeline(), library)
    uploads = Uploads(pipeline)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        uploads.cancel_all()

    # FastAPI's own documentation pages would load their scripts from the network.
    app = FastAPI(
        title="Yaodian",
        version=__version__,
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        responses=documented(401, 403) if token else documented(403),
    )
    # A library's models are read from its file, and may have corrections to learn first.
    JobRunner(pipeline, may_wait=library is not None).add_routes(app.router)
    LibraryRoutes(library).add_routes(app.router)
    uploads.add_routes(app.router)
    _add_page(app, has_library=library is not None, needs_token=bool(token))
    app.get("/health", summary="Answers once the kernels are warm")(health)
    app.get("/api/access", summary="Check the token", status_code=204)(access)
    explain_refusals(app)
    app.add_middleware(Guard, token=token)
    if token:
        _document_token(app.openapi)
    return app


async def health() -> Response:
    return json_reply({"status": "ok", "version": __version__})


async def access() -> None:
    """The guard has refused anyone without the token before this runs."""


def _add_page(app: FastAPI, **facts: bool) -> None:
    data = {"methods": list(METHODS), "upload_megabytes": MOST_UPLOAD_BYTES // MEGABYTE, **facts}
    data["chinese"] = json.loads((ASSETS / "chinese.json").read_bytes())
    html, policy = render_page("page.html", ASSETS / "app.js", data, calls_its_server=True)
    headers = {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}

    async def page() -> Response:
        return Response(html, 200, headers, "text/html")

    for path in "/", "/docs":
        app.get(path, include_in_schema=False)(page)


def _document_token(description: Callable[[], dict[str, Any]]) -> None:
    """FastAPI keeps the description that it has once made, and so serves it as changed here."""
    made = description()
    made["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    for path in made["paths"].keys() - OPEN_PATHS:
        for operation in made["paths"][path].values():
            operation["security"] = [{"token": []}]
