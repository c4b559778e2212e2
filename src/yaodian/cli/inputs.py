"""The options that say what a command reads."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import typer

from yaodian.document import Document
from yaodian.formats import read


@dataclass
class Inputs:
    sources: Annotated[list[str] | None, typer.Argument(metavar="INPUT...")] = None
    text: Annotated[str | None, typer.Option(help="One document's text.")] = None
    title: Annotated[str | None, typer.Option(help="That document's title.")] = None
    since: Annotated[str | None, typer.Option(help="Keep documents from this time on.")] = None
    until: Annotated[str | None, typer.Option(help="Keep documents up to this time.")] = None

    def documents(self, need_times: bool = False) -> Iterator[Document]:
        if self.text is not None or self.title is not None:
            yield Document(id="text", title=self.title or "", text=self.text or "")
        yield from read(
            *self.sources or (),
            since=self.since,
            until=self.until,
            need_times=need_times,
            on_error=logging.getLogger("yaodian").error,
        )
