"""Files to `Document`s, and results to files."""

from yaodian.formats.cells import readable_cells
from yaodian.formats.columns import Columns, MissingColumnError
from yaodian.formats.decoding import decode
from yaodian.formats.jsonfiles import json_line, parse_line
from yaodian.formats.lists import read_entries
from yaodian.formats.objects import as_documents, as_rows
from yaodian.formats.pages import read_page
from yaodian.formats.reading import Reader, read
from yaodian.formats.records import field_text, to_record
from yaodian.formats.sources import Source
from yaodian.formats.times import parse_time
from yaodian.formats.writing import output_format, write_records, write_results

__all__ = [
    "Columns",
    "MissingColumnError",
    "Reader",
    "Source",
    "as_documents",
    "as_rows",
    "decode",
    "field_text",
    "json_line",
    "output_format",
    "parse_line",
    "parse_time",
    "read",
    "read_entries",
    "read_page",
    "readable_cells",
    "to_record",
    "write_records",
    "write_results",
]
