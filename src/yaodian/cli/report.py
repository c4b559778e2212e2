"""yaodian report"""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from yaodian.cli.inputs import Inputs
from yaodian.cli.models import Models
from yaodian.cli.outputs import Workers
from yaodian.errors import OptionError
from yaodian.library import Library
from yaodian.pipeline import Pipeline
from yaodian.report import Language, Report

log = logging.getLogger("yaodian")

SOURCES_NAMED = 3


def report(
    inputs: Inputs,
    models: Models,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The page to write.")
    ] = Path("report.html"),
    heading: Annotated[str, typer.Option(metavar="TEXT", help="The report's own title.")] = "",
    language: Annotated[
        Language | None, typer.Option(help="The language it opens in.", show_default="the reader's")
    ] = None,
    keep_labels: Annotated[
        bool, typer.Option("--keep-labels", help="Use the documents' own labels as categories.")
    ] = False,
    workers: Workers = None,
) -> None:
    """Draw keywords, categories and events as one page that can be mailed."""
    output = output.expanduser()
    _check_output(output)
    inputs.check_not_input(output)
    settings, documents = models.settings(), inputs.documents(name_odd_cells=True)
    pipeline = Pipeline(settings, workers)
    if library := inputs.only_library():
        with Library(library, workers=workers) as opened:
            own = opened.pipeline()
        # The corrections name the library's classes, which another classifier replaces.
        corrections = () if settings.classifier else own.corrections
        pipeline = Pipeline(settings.over(own.settings), workers, corrections)
        if not (keep_labels or settings.classifier):
            documents = (replace(found, label=found.extra.get("category")) for found in documents)
            keep_labels = True
    made = Report(
        documents,
        pipeline,
        title=heading,
        sources=_source_names(inputs.sources or []),
        language=language,
        keep_labels=keep_labels,
    )
    made.save(output)
    listed, total = len(made.data["documents"]), made.data["total"]
    part = f"; to stay small it lists {listed:,} of them" if listed < total else ""
    log.info("Wrote %s, on %s document%s%s", output, f"{total:,}", "s" * (total != 1), part)


def _check_output(output: Path) -> None:
    if output.suffix.lower() not in (".html", ".htm") or output.is_dir():
        raise OptionError(f"a report is a web page, and {output} is not; give -o a .html file")
    if not output.parent.is_dir():
        raise OptionError(f"there is no folder {output.parent}; create it first")


def _source_names(sources: list[str]) -> str:
    """Without their folders, which are no business of the report's readers."""
    names = [Path(source).absolute().name for source in sources if source != "-"]
    return ", ".join(names[:SOURCES_NAMED]) + " …" * (len(names) > SOURCES_NAMED)
