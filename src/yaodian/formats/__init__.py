"""Files to `Document`s, and results to files."""

from yaodian.formats.columns import Columns
from yaodian.formats.decoding import decode, read_entries
from yaodian.formats.pages import read_page
from yaodian.formats.reading import Reader, as_documents, read
from yaodian.formats.records import to_record
from yaodian.formats.times import parse_time
from yaodian.formats.writing import write_records, write_results

__all__ = [
    "Columns",
    "Reader",
    "as_documents",
    "decode",
    "parse_time",
    "read",
    "read_entries",
    "read_page",
    "to_record",
    "write_records",
    "write_results",
]
