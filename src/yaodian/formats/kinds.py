"""What kind of file this is. Its first bytes count for more than its name."""

import re
from collections.abc import Mapping

from yaodian.errors import InputError
from yaodian.formats.delimited import best_header
from yaodian.formats.feeds import FEED_ROOTS, xml_root
from yaodian.formats.sources import Source

# What --format takes. `lines` is text with one document on each line.
TEXT_KINDS = ("csv", "tsv", "json", "jsonl", "html", "md", "txt", "lines")
_BY_SUFFIX = {
    **{kind: kind for kind in ("csv", "tsv", "json", "jsonl", "html", "md")},
    **dict.fromkeys(("htm", "shtml", "xhtml"), "html"),
    **dict.fromkeys(("ndjson", "jl"), "jsonl"),
    "tab": "tsv",
    "markdown": "md",
    **dict.fromkeys(("mht", "mhtml"), "mhtml"),
}
_BY_MAGIC = {b"PK\x03\x04": "office", b"\xd0\xcf\x11\xe0": "office", b"PAR1": "parquet"}
_FOREIGN = {
    b"%PDF": "a PDF file; save its text as .txt or .docx",
    b"{\\rtf": "an RTF file; save it as .docx",
    b"SQLite format 3": "a SQLite database; export its table as CSV, or if it is a library, "
    "give it by name to a command or to yaodian.read",
}
_JSON = re.compile(r'\{\s*["}]|\[\s*[{"\]]')
_HTML = re.compile(r"(?:<[?!][^>]*>\s*)*<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_LINES_ABOVE_HEADER = 3


def binary_kind(source: Source) -> str | None:
    """`office` or `parquet`; None for what may be text."""
    for magic, description in _FOREIGN.items():
        if source.head.startswith(magic):
            raise InputError(f"this is {description}")
    if source.head[257:262] == b"ustar" and b"\0" in source.head[:257]:
        raise InputError("this is a tar archive; unpack it and give the folder")
    return _BY_MAGIC.get(source.head[:4])


def text_kind(source: Source, encoding: str, chosen: Mapping[str, str]) -> str:
    if kind := _BY_SUFFIX.get(source.suffix):
        return kind
    sample = source.head.decode(encoding, "ignore").lstrip("\ufeff \t\r\n")
    if source.suffix in ("xls", "xlsx") and sample:
        # Many sites' "Excel" downloads are text.
        return "html table" if sample.startswith("<") else "tsv"
    if source.suffix in ("xls", "xlsx", "doc", "docx", "parquet"):
        raise InputError(f"this is not a real .{source.suffix} file; open it and save it again")
    if sample.startswith("<") and xml_root(sample)[1] in FEED_ROOTS:
        return "feed"
    if source.in_folder and not re.fullmatch(r"|txt|text|\d+", source.suffix):
        raise InputError(f".{source.suffix} files in a folder are not read; give it by name to try")
    if _JSON.match(sample):
        return "jsonl" if "\n{" in sample else "json"
    if _HTML.match(sample):
        return "html"
    if sample.startswith(("<?xml", "<doc>")) or source.suffix == "xml":  # Sogou's corpus: <doc>
        raise InputError(
            "this is XML, but no feed; convert it to CSV or JSON, or give --input-format txt"
        )
    score, separator = best_header(sample, chosen, ",", _LINES_ABOVE_HEADER + 1)
    is_table = score > 1 or (score and separator == "\t") or (chosen and not source.in_folder)
    return "csv" if is_table and separator != "，" else "txt"
