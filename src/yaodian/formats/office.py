"""Excel workbooks and Word documents, most of which are zip archives of XML."""

import io
import logging
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from yaodian.document import Document
from yaodian.errors import InputError, LimitError
from yaodian.formats.columns import MissingColumnError
from yaodian.formats.sources import MAX_WHOLE_BYTES, check_expansion
from yaodian.formats.tables import Grid, Rows, named_rows

log = logging.getLogger("yaodian")

# A text too long for one cell goes on in the columns `text+2`, `text+3`...
CONTINUED = "{name}+{part}"
MAX_CELL_UNITS = 32_767
_WORD, _STYLES = "word/document.xml", "word/styles.xml"


def is_word(data: bytes) -> bool:
    """Whether this is a Word document and not a workbook. Other archives are refused."""
    if not data.startswith(b"PK"):
        return False
    with _opened(data) as archive:
        check_expansion(len(data), sum(member.file_size for member in archive.infolist()))
        names = archive.namelist()
    if not any(name.startswith("xl/") or name in (_WORD, "content.xml") for name in names):
        raise InputError("this is a zip archive; unpack it and give the folder")
    return _WORD in names


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except InputError:
        raise
    except (zipfile.BadZipFile, RuntimeError, SyntaxError, ValueError):
        raise _damaged() from None


def _damaged() -> InputError:
    return InputError(
        "the file is damaged, locked with a password, or of an old kind such as .doc; "
        "open it and save it again as .xlsx or .docx"
    )


def sheet_tables(
    data: bytes, name: str, wanted: str | int | None, chosen: Mapping[str, str]
) -> list[tuple[str, Rows]]:
    """The wanted sheet, or else every visible sheet that has a text column, with their names."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    tables, refusals = [], {}
    with _reading_a_workbook():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for title in visible if wanted is None else [_sheet_named(wanted, book.sheet_names)]:
            rows = named_rows(_grid(*_load(book, title)), chosen)
            try:
                if first := list(islice(rows, 1)):
                    tables.append((title, _rejoined(chain(first, rows))))
            except MissingColumnError as error:
                refusals[title] = error
    if refusals and not tables:
        message = "; ".join(f"sheet {title!r}: {why}" for title, why in refusals.items())
        names = (column for why in refusals.values() for column in why.columns)
        raise MissingColumnError(message, list(dict.fromkeys(names)))
    for title, why in refusals.items():
        log.warning("%s: sheet %r is passed over: %s", name, title, why)
    if len(tables) > 1:
        titles = ", ".join(repr(title) for title, _ in tables)
        log.info("%s: reading the sheets %s; --sheet picks one", name, titles)
    return tables


def first_sheet(data: bytes) -> list[list[Any]]:
    from python_calamine import CalamineWorkbook

    with _reading_a_workbook():
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()


@contextmanager
def _reading_a_workbook() -> Iterator[None]:
    from python_calamine import CalamineError

    try:
        yield
    except (CalamineError, OverflowError) as error:
        if "Cell limit" not in str(error):
            raise _damaged() from None
        raise LimitError(
            "a sheet's filled cells span more than 100,000,000 places; "
            "delete stray cells far from the table, or save it as CSV"
        ) from None
    except BaseException as error:
        # A panic in Rust is no Exception, and its class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise _damaged() from None


def _sheet_named(wanted: str | int, titles: list[str]) -> str:
    by_number = {str(number): title for number, title in enumerate(titles, 1)}
    by_name = {title.strip().casefold(): title for title in titles}
    if title := (by_number | by_name).get(str(wanted).strip().casefold()):
        return title
    raise InputError(f"there is no sheet {wanted!r}; the sheets are {', '.join(map(repr, titles))}")


def _load(book: Any, title: str) -> tuple[Any, list[Any]]:
    """The sheet and its merged ranges."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:  # ods and xlsb
        return book.get_sheet_by_name(title, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges or []


def _grid(sheet: Any, merged: list[Any]) -> Grid:
    rows = sheet.to_python(skip_empty_area=True)
    first_row, first_column = sheet.start or (0, 0)
    # A label or a date merged down a column belongs to each of its rows.
    for (top, left), (bottom, right) in merged:
        start, column = top - first_row, left - first_column
        if left == right and 0 <= start < len(rows) and 0 <= column < len(rows[start]):
            for row in rows[start + 1 : bottom - first_row + 1]:
                if any(row):
                    row[column] = rows[start][column]
    for number, row in enumerate(rows, first_row + 1):
        # Excel holds every number as a float. Past 15 digits it is not the number that was typed.
        yield (
            number,
            [
                int(cell) if type(cell) is float and cell.is_integer() and cell < 1e15 else cell
                for cell in row
            ],
        )


def _rejoined(rows: Rows) -> Rows:
    for number, row in rows:
        if isinstance(row, dict):
            for name in [name for name in row if CONTINUED.format(name=name, part=2) in row]:
                part = 2
                while (more := row.pop(CONTINUED.format(name=name, part=part), None)) is not None:
                    row[name] = f"{row[name]}{more}" if more else row[name]
                    part += 1
        yield number, row


def read_word(data: bytes) -> Document:
    """The paragraphs, those in tables too. An opening title or top heading is the title."""
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False)
    with _opened(data) as archive:
        if archive.getinfo(_WORD).file_size > MAX_WHOLE_BYTES:
            raise LimitError(f"the text is over {MAX_WHOLE_BYTES // 2**20} MB; split it")
        body = etree.fromstring(archive.read(_WORD), parser)
        styles = archive.read(_STYLES) if _STYLES in archive.namelist() else b"<styles/>"
        title_styles = _title_styles(etree.fromstring(styles, parser))
    # Word stores a text box twice, and keeps the old place of text that has been moved.
    etree.strip_elements(body, "{*}Fallback", "{*}moveFrom", "{*}tabs", "{*}rt")
    paragraphs = [(p, text) for p in body.iter("{*}p") if (text := "".join(_runs(p)).strip())]
    lines = [text for _, text in paragraphs]
    style = paragraphs[0][0].find("{*}pPr/{*}pStyle") if paragraphs else None
    if style is not None and title_styles.intersection(style.attrib.values()):
        return Document(title=lines[0], text="\n".join(lines[1:]))
    return Document(text="\n".join(lines))


def _title_styles(styles: Any) -> set[str]:
    """Chinese Word gives styles ids such as `a3`, so they are found by their built-in names."""
    found = styles.xpath(
        "*[*[local-name()='name']/@*[.='Title' or .='heading 1' or .='Heading 1']]"
        "/@*[local-name()='styleId']"
    )
    return {"Title", "Heading1", *found}


def _runs(paragraph: Any) -> Iterator[str]:
    marks = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
    for node in paragraph.iter("{*}t", *(f"{{*}}{name}" for name in marks)):
        if next(node.iterancestors("{*}p")) is paragraph:
            yield marks.get(node.tag.rpartition("}")[2]) or node.text or ""
