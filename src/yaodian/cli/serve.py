"""yaodian serve"""

from pathlib import Path
from typing import Annotated

import typer

from yaodian.cli.models import Models
from yaodian.cli.outputs import Workers
from yaodian.library import Library
from yaodian.pipeline import Pipeline


def serve(
    models: Models,
    library: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A library to search and correct.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="Any address but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    token: Annotated[
        str | None, typer.Option(envvar="YAODIAN_TOKEN", help="The secret that callers must send.")
    ] = None,
    workers: Workers = None,
) -> None:
    """Start the web app and the JSON API."""
    from yaodian import web

    if library is None:
        web.serve(Pipeline(models.settings(), workers), host, port, token)
        return
    with Library(library, workers=workers) as opened:
        opened.configure(models.settings())
        web.serve(opened, host, port, token)
