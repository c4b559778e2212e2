"""The list of commands, and how a run ends."""

import gc
import io
import logging
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperCommand

from yaodian import __version__
from yaodian.cli.groups import flatten_groups
from yaodian.cli.interrupts import ending_on_signals
from yaodian.errors import YaodianError

# A command's words, and its function as module.name under yaodian.cli.
COMMANDS = {
    "keywords": "keywords.keywords",
    "tech": "categories.tech",
    "classify": "categories.classify",
    "topics": "categories.topics",
    "events": "events.events",
    "update": "categories.update",
    "convert": "convert.convert",
    "collect": "library.collect",
    "search": "library.search",
    "label": "library.label",
    "remove": "library.remove",
    "report": "report.report",
    "serve": "serve.serve",
    "train keywords": "keywords.train",
    "train classifier": "categories.train",
    "evaluate keywords": "keywords.evaluate",
    "evaluate classify": "categories.evaluate_classify",
    "evaluate tech": "categories.evaluate_tech",
    "evaluate events": "events.evaluate",
}
FAMILIES = {
    "train": "Train a model on your own labelled documents.",
    "evaluate": "Score a job against labelled documents.",
}


class Messages(logging.StreamHandler):  # type: ignore[type-arg]
    """Writes the `yaodian` log to standard error. An error there means that input was skipped."""

    skipped_input = False

    def emit(self, record: logging.LogRecord) -> None:
        self.skipped_input |= record.levelno >= logging.ERROR
        # Looked up each time, because a progress bar stands in for standard error while it shows.
        self.stream = sys.stderr
        super().emit(record)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        """Typer shows a switch as `--only <bool>`, as if it took a value."""
        parameters = super().get_params(ctx)
        for parameter in parameters:
            if getattr(parameter, "is_flag", False):
                parameter.metavar = ""
        return parameters


def main(arguments: list[str] | None = None) -> NoReturn:
    """Exit with 0 when done, 1 when done but some input was unreadable, 2 when nothing was done."""
    if arguments is not None:
        _run(arguments)
    _stand_in_for_closed_streams()
    with ending_on_signals():
        try:
            _run(sys.argv[1:])
        finally:
            _drop_unwritable_output()


def _run(arguments: list[str]) -> NoReturn:
    # Loading Numba makes many objects and no garbage; looking for it takes a sixth of start-up.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A GBK console cannot show every character; an escape is better than a crash.
        sys.stdout.reconfigure(errors="backslashreplace")
    log, messages = logging.getLogger("yaodian"), Messages()
    messages.setFormatter(logging.Formatter("yaodian: %(message)s"))
    log.addHandler(messages)
    log.setLevel(logging.INFO)
    try:
        _build_app(arguments)(arguments, prog_name="yaodian")
    except SystemExit as ending:
        if ending.code:
            raise
    except (YaodianError, OSError, MemoryError) as error:
        log.critical(_describe(error))
        sys.exit(2)
    finally:
        log.removeHandler(messages)
    sys.exit(1 if messages.skipped_input else 0)


def _stand_in_for_closed_streams() -> None:
    """A service or a scheduled task may be started without them."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115


def _drop_unwritable_output() -> None:
    """After a full disk or a closed pipe, Python would try again at exit and print a traceback."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _describe(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "out of memory; split the input or use fewer --workers"
    if isinstance(error, OSError) and error.strerror:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        return f"{place}{error.strerror}; check the path, its permissions and the free disk space"
    return str(error)


def _build_app(arguments: list[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_root)
    families = {name: typer.Typer(no_args_is_help=True) for name in FAMILIES}
    # Importing only the command that was asked for keeps start-up short.
    asked = [name for name in COMMANDS if name.split() == arguments[: len(name.split())]]
    for name in asked or COMMANDS:
        module, function = COMMANDS[name].split(".")
        family, _, word = name.rpartition(" ")
        command = getattr(import_module(f"yaodian.cli.{module}"), function)
        families.get(family, app).command(word, cls=_Command)(flatten_groups(command))
    for name, members in families.items():
        app.add_typer(members, name=name, help=FAMILIES[name])
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"yaodian {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
) -> None:
    """Keywords, categories and events for Chinese and English news and posts."""
