"""The options that say what a command reads."""

import logging
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from yaodian.cli.progress import with_progress
from yaodian.document import Document
from yaodian.errors import InputError, OptionError, YaodianError
from yaodian.formats import Columns, Reader, Source
from yaodian.reading import open_source

log = logging.getLogger("yaodian")

# After this many, the bad rows are only counted.
MAX_NAMED_ERRORS = 1000


def _option(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(
        *names, help=help, metavar=metavar, rich_help_panel="Input", show_default=False
    )


@dataclass
class Inputs:
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="INPUT",
            help="Files, folders, globs or libraries; - is standard input.",
            show_default=False,
        ),
    ] = None
    text: Annotated[str | None, _option("One document, given here instead of in a file.")] = None
    title: Annotated[str | None, _option("The title of that document.")] = None
    since: Annotated[str | None, _option("Only documents from this time on.", metavar="TIME")] = (
        None
    )
    until: Annotated[
        str | None, _option("Only documents up to this time, or through this day.", metavar="TIME")
    ] = None
    category: Annotated[str | None, _option("Of a library: only this category.")] = None
    tech: Annotated[
        bool | None, _option("Of a library: only technology news.", "--tech/--no-tech")
    ] = None
    site: Annotated[str | None, _option("Of a library: only this site or domain.")] = None
    column: Annotated[
        list[str] | None,
        _option(
            "The column that holds a field, as in text=稿件. Repeatable.", metavar="FIELD=NAME"
        ),
    ] = None
    sheet: Annotated[str | None, _option("Read only this sheet, by name or number.")] = None
    encoding: Annotated[str | None, _option("Such as gb18030 or big5; found by default.")] = None
    input_format: Annotated[
        str | None,
        _option("csv, tsv, json, jsonl, html, md, txt, or lines for one document a line."),
    ] = None
    timezone: Annotated[
        str | None, _option("The zone of times that have none; Beijing time by default.")
    ] = None
    now: Annotated[
        str | None, _option("When the file was made, for 3分钟前 or 5月31日.", metavar="TIME")
    ] = None
    day_first: Annotated[
        bool | None, _option("How to read 01/02/2024.", "--day-first/--month-first")
    ] = None
    _found: list[Source | Iterable[Any]] | None = field(default=None, init=False)
    _errors: "_Errors" = field(default_factory=lambda: _Errors(), init=False)

    def documents(
        self,
        need_times: bool = False,
        name_odd_cells: bool = False,
        without: Path | None = None,
        truth: str | None = None,
    ) -> Iterator[Document]:
        """Stream the documents. Bad rows and files are named, and the rest goes on.

        With `need_times` an unreadable time is an error. With it or `name_odd_cells`, a column's
        first cell that fits no field gets a warning. `without` is a library that is being written,
        and may lie in a folder that is read. `truth` is the field to learn from or score against.
        """
        reader = self.reader(need_times)
        if need_times or name_odd_cells:
            reader.on_unread = warn_of_odd_cell
        if truth and truth not in reader.columns:
            reader.on_columns = partial(_tell_of_rivals, truth)
        found = [source for source in self._find() if not _belongs_to(without, source)]
        files = [source for source in found if isinstance(source, Source)]
        return self._errors.around(with_progress(reader.documents(map(self._open, found)), files))

    def reader(self, need_times: bool = False) -> Reader:
        """A reader with these options."""
        return Reader(
            columns=dict(map(_column_choice, self.column or ())),
            sheet=self.sheet,
            encoding=self.encoding,
            format=self.input_format,
            timezone=self.timezone,
            now=self.now,
            day_first=self.day_first,
            since=self.since,
            until=self.until,
            need_times=need_times,
            on_error=self._errors.add,
        )

    def _open(self, source: Source | Iterable[Any]) -> Source | Iterable[Any]:
        return open_source(source, category=self.category, tech=self.tech, site=self.site)

    @property
    def skipped(self) -> int:
        """How many rows and files could not be read so far."""
        return len(self._errors)

    def only_library(self) -> Path | None:
        """The library that is the whole input, whether it is named or a glob finds it."""
        source, *others = self._find() or [()]
        is_library = not others and open_source(source) is not source
        return source.path if is_library and isinstance(source, Source) else None

    def _find(self) -> list[Source | Iterable[Any]]:
        if self._found is None:
            names = self.sources or []
            typed = []
            if self.text is not None or self.title is not None:
                typed = [[Document(id="text", title=self.title or "", text=self.text or "")]]
            elif not names and _stdin_is_redirected():
                names = ["-"]
            elif not names:
                raise OptionError("there is nothing to read; give a file, a folder or --text")
            self._found = self.reader().find(*typed, *names)
        return self._found

    def check_not_input(self, output: Path) -> None:
        """Refuse an output that is one of the inputs, under whatever name."""
        if not output.exists():
            return
        target = output.stat()
        for source in self._find():
            if isinstance(source, Source) and source.is_file(target):
                raise OptionError(f"{output} is also an input; write to another file or folder")


class _Errors:
    """Logs what is skipped. The first error waits, since it may turn out to be the whole story."""

    def __init__(self) -> None:
        self._count = 0
        self._waiting: InputError | None = None
        self._has_read = False

    def __len__(self) -> int:
        return self._count

    def add(self, error: InputError) -> None:
        self._count += 1
        self._release()
        if self._count == 1 and not self._has_read:
            self._waiting = error
        elif self._count <= MAX_NAMED_ERRORS:
            log.error("%s", error)

    def _release(self) -> None:
        if self._waiting:
            log.error("%s", self._waiting)
        self._waiting = None

    def around(self, documents: Iterator[Document]) -> Iterator[Document]:
        first = next(documents, None)
        if first is not None:
            self._has_read = True
            self._release()
            yield from chain([first], documents)
        if self._count > MAX_NAMED_ERRORS:
            log.error("%d more rows or files were skipped", self._count - MAX_NAMED_ERRORS)
        if self._count and not self._has_read:
            raise self._waiting or InputError("nothing could be read, for the reasons above")


def _belongs_to(library: Path | None, source: object) -> bool:
    if library is None:
        return False
    from yaodian.library.database import is_file_of

    return is_file_of(library, source)


def _column_choice(choice: str) -> tuple[str, str]:
    name, equals, column = choice.partition("=")
    if not equals:
        raise OptionError(f"--column takes FIELD=NAME, as in --column text={choice}")
    return name.strip().lower(), column.strip()


def _tell_of_rivals(field: str, table: str, columns: Columns) -> None:
    """In a table with results, the column that is read may hold a model's own guesses."""
    for rival in columns.rivals(field)[:1]:
        log.warning(
            "%s: the column %r is taken as the truth; if that is in %r, give --column %s=%s",
            *(table, columns.fields[field], rival, field, rival),
        )


def warn_of_odd_cell(error: YaodianError) -> None:
    log.warning("%s. Such cells are kept as text", error)


def _stdin_is_redirected() -> bool:
    try:
        mode = os.fstat(sys.stdin.fileno()).st_mode
    except (AttributeError, OSError, ValueError):
        return False
    return stat.S_ISFIFO(mode) or stat.S_ISREG(mode)
