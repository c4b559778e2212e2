"""The commands of the library."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from yaodian.cli.inputs import Inputs
from yaodian.cli.models import Models
from yaodian.cli.outputs import Output, Workers
from yaodian.document import Document
from yaodian.errors import InputError, OptionError
from yaodian.library import Library
from yaodian.library.library import MAX_PAGES
from yaodian.library.urls import is_url
from yaodian.pipeline import Pipeline

if TYPE_CHECKING:
    from yaodian.library.fetching import Fetcher

log = logging.getLogger("yaodian")

LibraryFile = Annotated[
    Path, typer.Option(metavar="FILE", help="The library's file.", show_default=False)
]


def _web_option(meaning: str, **more: Any) -> Any:
    return typer.Option(help=meaning, rich_help_panel="Fetching", **more)


def _filter_option(meaning: str, *names: str) -> Any:
    return typer.Option(*names, help=meaning, rich_help_panel="Filters", show_default=False)


@dataclass
class Fetching:
    delay: Annotated[float, _web_option("Seconds between requests to one host.")] = 1.0
    timeout: Annotated[float, _web_option("Seconds to wait for a silent server.")] = 15.0
    allow_host: Annotated[
        list[str] | None,
        _web_option("A private host that links may lead to. Repeatable.", metavar="HOST[:PORT]"),
    ] = None
    max_pages: Annotated[int, _web_option("New pages from each URL in one run.", min=1)] = MAX_PAGES
    page: Annotated[
        Literal["auto", "article", "list"], _web_option("What the HTML pages that you name are.")
    ] = "auto"


@dataclass
class Filters:
    since: Annotated[str | None, _filter_option("From this time on.")] = None
    until: Annotated[str | None, _filter_option("Up to this time, or through this day.")] = None
    category: Annotated[str | None, _filter_option("This class and those below it.")] = None
    tech: Annotated[bool | None, _filter_option("Technology news.", "--tech/--no-tech")] = None
    site: Annotated[str | None, _filter_option("A site's name or domain.")] = None


def collect(
    inputs: Inputs,
    library: LibraryFile,
    models: Models,
    fetching: Fetching,
    tech_only: Annotated[
        bool, typer.Option("--tech-only", help="Keep only technology news.")
    ] = False,
    again: Annotated[
        bool, typer.Option("--again", help="Take back removed documents, and retry dead links.")
    ] = False,
    reset_models: Annotated[
        bool, typer.Option("--reset-models", help="Forget the models and lists given before.")
    ] = False,
    workers: Workers = None,
) -> None:
    """Add what is new in files, folders, article URLs, feeds, sitemaps and list pages."""
    settings = models.settings()
    urls = list(filter(is_url, inputs.sources or ()))
    if urls and (inputs.category or inputs.site or inputs.tech is not None):
        raise OptionError(
            "--category, --tech and --site filter a library; for URLs use --tech-only"
        )
    inputs.sources = [source for source in inputs.sources or () if not is_url(source)]
    files = _files(inputs, library, is_optional=bool(urls or settings.given() or reset_models))
    if settings.given() and not library.exists():
        Pipeline(settings).loaded()  # A wrong model must leave no empty library.
    with ExitStack() as stack:
        fetcher = stack.enter_context(_fetcher(fetching)) if urls else None
        opened = stack.enter_context(Library(library, create=True, workers=workers))
        opened.configure(settings, reset=reset_models)
        result = opened.collect(
            files,
            *urls,
            tech_only=tech_only,
            again=again,
            fetcher=fetcher,
            max_pages=fetching.max_pages,
            page=fetching.page,
            since=inputs.since,
            until=inputs.until,
            timezone=inputs.timezone,
            encoding=inputs.encoding,
        )
        result = replace(result, failed=result.failed + inputs.skipped)
        if result.failed and not (result.added or result.known or result.not_tech):
            raise InputError("nothing could be collected, for the reasons above")
        Output().write_records([{**result.to_record(), "total": len(opened)}])


def _files(inputs: Inputs, library: Path, is_optional: bool) -> Iterator[Document]:
    """The first document is read at once, so that a mistyped path leaves no empty library."""
    if is_optional and not inputs.sources and inputs.text is None and inputs.title is None:
        return iter(())
    documents = inputs.documents(name_odd_cells=True, without=library)
    try:
        return chain(list(islice(documents, 1)), documents)
    except InputError as error:
        if not is_optional:
            raise
        log.error("%s", error)
        return iter(())


def _fetcher(options: Fetching) -> "Fetcher":
    from yaodian.library.fetching import Fetcher

    hosts = options.allow_host or ()
    return Fetcher(delay=options.delay, timeout=options.timeout, allow_hosts=hosts)


def search(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", show_default=False)],
    library: LibraryFile,
    filters: Filters,
    output: Output,
    k: Annotated[int, typer.Option("-k", min=1, help="How many documents to return.")] = 20,
    related: Annotated[
        bool | None,
        typer.Option(
            "--related/--no-related",
            help="Widen the query with related words.",
            show_default="only to fill up a short list",
        ),
    ] = None,
    reprints: Annotated[
        bool, typer.Option("--reprints", help="Give each reprint a hit of its own.")
    ] = False,
) -> None:
    """Search a library, in Chinese or English."""
    text = " ".join(query)
    if not text.strip():
        raise OptionError("the query is empty; give some words, or list a library with `convert`")
    output.check_not_among(Inputs(sources=[str(library)]))
    with Library(library) as opened:
        hits = opened.search(
            text, k, related=related, group_reprints=not reprints, **asdict(filters)
        )
        if not hits:
            log.info("nothing matches%s", _why_nothing(opened, filters))
    output.write_records(hit.to_record() for hit in hits)


def _why_nothing(library: Library, filters: Filters) -> str:
    """A mistyped filter looks just like a query without hits."""
    for name, value in asdict(filters).items():
        if value is not None and not library.latest(1, **{name: value}):
            known = list(library.counts(name))[:12] if name in ("category", "site") else []  # type: ignore[arg-type]
            return f": no document fits --{name}" + f"; try {', '.join(known)}" * bool(known)
    return ""


def label(
    id: Annotated[str, typer.Argument(metavar="ID", show_default=False)],
    library: LibraryFile,
    name: Annotated[str | None, typer.Argument(metavar="LABEL", show_default=False)] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Take the correction back.")] = False,
    refile: Annotated[
        bool, typer.Option(help="Refile the rest now, and not at the next collect.")
    ] = True,
    workers: Workers = None,
) -> None:
    """Correct a document's category. The library learns from it and refiles the rest."""
    if clear == (name is not None):
        raise OptionError("give either a LABEL or --clear")
    with Library(library, workers=workers) as opened:
        moved = opened.label(id, name, refile=refile)
        Output().write_records([{"id": id, "label": opened.get(id).category, "refiled": moved}])


def remove(
    ids: Annotated[list[str], typer.Argument(metavar="ID", show_default=False)],
    library: LibraryFile,
    workers: Workers = None,
) -> None:
    """Remove documents from a library. Later runs of `collect` leave them out."""
    with Library(library, workers=workers) as opened:
        opened.remove(*ids)
        Output().write_records([{"removed": len(set(ids)), "total": len(opened)}])
