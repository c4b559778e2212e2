"""The options that say where a command's results go."""

import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from yaodian import formats
from yaodian.cli.inputs import Inputs
from yaodian.document import Document
from yaodian.formats.jsonfiles import json_line

Workers = Annotated[
    int | None, typer.Option(min=1, help="Threads to use.", show_default="one for each core")
]


@dataclass
class Output:
    output: Annotated[Path | None, typer.Option("--output", "-o")] = None

    def write_results(
        self, pairs: Iterable[tuple[Document, Mapping[str, Any]]], inputs: Inputs
    ) -> None:
        self.write_records((record for _, record in pairs), inputs)

    def write_records(
        self, records: Iterable[Mapping[str, Any]], inputs: Inputs | None = None
    ) -> None:
        if self.output:
            formats.write_records(self.output, records)
        elif sys.stdout.isatty():
            from rich.console import Console
            from rich.table import Table
            from rich.text import Text

            rows = list(records)
            table = Table(*rows[0] if rows else ())
            for row in rows:
                table.add_row(*(Text(str(value)) for value in row.values()))
            Console().print(table)
        else:
            sys.stdout.buffer.writelines(map(json_line, records))
            sys.stdout.buffer.flush()
