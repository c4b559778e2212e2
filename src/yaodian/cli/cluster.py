"""The options that say where a job runs: in this process, or on a Dask cluster."""

import logging
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from yaodian import formats
from yaodian.cli.inputs import Inputs, warn_of_odd_cell
from yaodian.cli.outputs import Output
from yaodian.cluster import Job, PartsFolder, Run, connect, describe_options, find_results
from yaodian.errors import InputError, OptionError
from yaodian.formats import Reader, Source
from yaodian.reading import open_source

if TYPE_CHECKING:
    from yaodian.cluster.events import Find
    from yaodian.events import Event

log = logging.getLogger("yaodian")

# Every other option counts as a change, so a new one can never let a stale partition through.
_NO_EFFECT_ON_PARTS = {"sources", "output", "scheduler", "parts", "workers", "sort", "min_posts"}


def _option(meaning: str, metavar: str, default: str | bool = False) -> Any:
    return typer.Option(
        help=meaning, metavar=metavar, show_default=default, rich_help_panel="Cluster"
    )


@dataclass
class Cluster:
    scheduler: Annotated[
        str | None, _option("Run on this Dask scheduler's workers.", "ADDRESS")
    ] = None
    parts: Annotated[
        Path | None,
        _option(
            "Where workers keep finished partitions. Without -o, the results stay there.",
            "FOLDER",
            "the output's name + .parts",
        ),
    ] = None

    def __post_init__(self) -> None:
        if self.scheduler is not None and not self.scheduler.strip():
            raise OptionError("--scheduler is empty; give an address like tcp://HOST:8786")
        if self.parts and not self.scheduler:
            raise OptionError("--parts is for a run on a cluster; add --scheduler")

    def threads(self, workers: int | None) -> int | None:
        """On a cluster it is Dask that fills the cores, with one partition on each."""
        return workers or 1 if self.scheduler else workers

    def shows_documents(self, output: Output) -> bool:
        """Whether each result will stand beside its document, in a table or on a terminal."""
        return shows_documents(output) and not (self.parts and not output.output)

    def write(
        self,
        job: Job,
        inputs: Inputs,
        output: Output,
        need_times: bool = False,
        whole: bool = False,
        per_document: bool = True,
    ) -> None:
        """Run a job and write its results. A `whole` job has to see all the documents at once."""

        def write(results: Iterable[Any]) -> None:
            if per_document:
                output.write_results(results, inputs)
            else:
                output.write_records((record for _, record in results), inputs)

        if not self.scheduler:
            write(job(inputs.documents(need_times)))
            return
        with self._run(inputs, output, need_times) as run:
            results = find_results(run, job, self.shows_documents(output), whole)
            if self.parts and not output.output:
                log.info("the results are in %s", run.folder.results)
            else:
                write(results)

    @contextmanager
    def events(
        self, find: "Find", by: str | None, inputs: Inputs, output: Output, per_post: bool
    ) -> Iterator[Iterable["Event"]]:
        """What `find(posts, by=by)` gives for the input. Use the events inside the block."""
        if not self.scheduler:
            yield find(inputs.documents(name_odd_cells=True), by=by)
            return
        if not by:
            raise OptionError("a cluster shares out groups of posts; add --by, as in --by author")
        from yaodian.cluster.events import find_grouped_events

        with self._run(inputs, output, name_odd_cells=True) as run:
            yield find_grouped_events(run, find, by, per_post)

    @contextmanager
    def _run(
        self, inputs: Inputs, output: Output, need_times: bool = False, name_odd_cells: bool = False
    ) -> Iterator[Run]:
        reader = replace(inputs.reader(need_times), on_error=_name_error)
        reader.on_unread = warn_of_odd_cell if need_times or name_odd_cells else None
        files, missing = _files(inputs, reader)
        # The names that led to no file have been reported, and need not be again.
        inputs.sources = [file.name for file in files]
        given = output.context.params
        options = {name: given[name] for name in given.keys() - _NO_EFFECT_ON_PARTS}
        needed = [Path(file.name) for file in files]
        needed += [path for path in (output.output, *options.values()) if isinstance(path, Path)]
        if output.output:
            inputs.check_not_input(output.output)
        with ExitStack() as stack:
            folder = PartsFolder(self._folder(output, stack))
            folder.check(needed)
            described = output.context.info_name, describe_options(options)
            connection = stack.enter_context(connect(self.scheduler or ""))
            folder.begin()
            yield Run(
                connection, folder, files, reader.documents, described, _with_progress, missing
            )

    def _folder(self, output: Output, stack: ExitStack) -> Path:
        if self.parts:
            return self.parts
        if output.output:
            return output.output.with_name(f"{output.output.name}.parts")
        # Here, because the system's temporary folder is one that other machines cannot see.
        scratch = tempfile.TemporaryDirectory("", ".yaodian-", ".", ignore_cleanup_errors=True)
        return Path(stack.enter_context(scratch))


def shows_documents(output: Output) -> bool:
    if output.output:
        return "json" not in formats.output_format(output.output)
    return sys.stdout.isatty()


def _files(inputs: Inputs, reader: Reader) -> tuple[list[Source], int]:
    """The input's files, and how many names led to none."""
    missing: list[InputError] = []
    found = replace(reader, on_error=missing.append).find(*inputs.sources or ())
    files = [file for file in found if isinstance(file, Source)]
    is_piped = any(not file.in_folder and not file.can_reopen for file in files)
    if is_piped or inputs.text is not None or inputs.title is not None or not inputs.sources:
        raise OptionError("workers read files, not --text or a pipe; give a file or a folder")
    for file in files:
        filters = {"category": inputs.category, "tech": inputs.tech, "site": inputs.site}
        if open_source(file, **filters) is not file:
            raise OptionError(
                f"{file.name} is a library, which only one machine may open; "
                "save its documents with `yaodian convert`, and give that file"
            )
    if not files:
        raise missing[0]
    for error in missing:
        _name_error(error)
    return files, len(missing)


def _name_error(error: InputError) -> None:
    log.error("%s", error)


def _with_progress(items: Iterator[Any], total: int) -> Iterable[Any]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.progress import track

    return track(items, "partitions", total, console=Console(stderr=True), transient=True)
