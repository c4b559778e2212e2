"""The options that say where a command's results go."""

import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from yaodian import formats
from yaodian.cli.inputs import Inputs
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.formats.records import original_name

Record = Mapping[str, Any]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Threads to use.", show_default="one for each core")
]


@dataclass
class Output:
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write to a .jsonl, .json, .csv, .tsv, .xlsx or .parquet file.",
            show_default=False,
        ),
    ] = None
    context: typer.Context = None  # type: ignore[assignment]  # Typer fills it in.

    def __post_init__(self) -> None:
        """A name that cannot be written is refused before the work, not after it."""
        if self.output == Path("-"):
            self.output = None
        if self.output:
            self.output = self.output.expanduser()
            formats.output_format(self.output)
            if self.output.is_dir():
                raise OptionError(f"{self.output} is a folder; give -o the name of a file")
            if not self.output.parent.is_dir():
                raise OptionError(f"there is no folder {self.output.parent}; create it first")
            self._check_other_options(self.output)

    def _check_other_options(self, output: Path) -> None:
        """A word list or a taxonomy is an input too."""
        for name, value in (self.context.params if self.context else {}).items():
            if name == "output" or not isinstance(value, Path):
                continue
            if value.exists() and output.exists() and value.samefile(output):
                raise OptionError(f"{output} is also an input; write to another file")
            if value.resolve() == output.resolve():
                raise OptionError(f"{output} is given for two purposes; write to another file")

    def check_not_among(self, inputs: Inputs | None) -> None:
        if self.output and inputs:
            inputs.check_not_input(self.output)

    def write_results(self, pairs: Iterable[tuple[Document, Record]], inputs: Inputs) -> None:
        """Write one result for each document. A table keeps the user's columns beside it."""
        self.check_not_among(inputs)
        if self.output:
            formats.write_results(self.output, pairs)
        elif sys.stdout.isatty():
            _print(_with_opening(document, record) for document, record in pairs)
        else:
            _print(record for _, record in pairs)

    def write_records(self, records: Iterable[Record], inputs: Inputs | None = None) -> None:
        self.check_not_among(inputs)
        if self.output:
            formats.write_records(self.output, records)
        else:
            _print(records)


def check_model_destination(model: Path, kind: str, inputs: Inputs) -> None:
    """Before the training, not after it."""
    from yaodian.modelfile import is_model_file

    inputs.check_not_input(model)
    if model.is_dir() or not model.parent.is_dir():
        raise OptionError(
            f"a model cannot be saved as {model}; name a file in a folder that exists"
        )
    if model.exists() and model.stat().st_size and not is_model_file(model, kind):
        raise OptionError(f"{model} exists and is not a {kind} model; give --model another name")


def with_document(document: Document, record: Record) -> Record:
    """A result that can be read again as a document. A table has the document's columns anyway."""
    whole = formats.to_record(document)
    for name, value in record.items():
        if whole.get(name, value) != value:
            whole[original_name(name, whole)] = whole[name]
    return {**whole, **record}


def _with_opening(document: Document, record: Record) -> Record:
    """On a terminal, an id alone does not say which document a result is about."""
    if "title" in record or "text" in record:
        return record
    return {"id": document.id, "document": document.title or document.text, **record}


def _print(records: Iterable[Record]) -> None:
    if sys.stdout.isatty():
        from yaodian.cli.terminal import print_table

        print_table(records)
        return
    try:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(map(formats.json_line, records))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # The reader has all that it wants, as `head` does. Python would flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit from None
