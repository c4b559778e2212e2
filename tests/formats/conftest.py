import io

import pytest
import xlsxwriter

from yaodian.formats import read


def named(name, data):
    stream = io.BytesIO(data.encode() if isinstance(data, str) else data)
    stream.name = name
    return stream


@pytest.fixture(scope="session")
def load():
    """The documents of a file with this name and content."""
    return lambda name, data, **options: list(read(named(name, data), **options))


@pytest.fixture(scope="session")
def load_leniently():
    """The documents, and the messages about what was skipped."""

    def run(name, data, **options):
        errors = []
        documents = list(read(named(name, data), on_error=errors.append, **options))
        return documents, list(map(str, errors))

    return run


@pytest.fixture(scope="session")
def workbook():
    """The bytes of an xlsx file with these sheets. `finish` may change it further."""

    def make(sheets, finish=None):
        file = io.BytesIO()
        options = {"default_date_format": "yyyy-mm-dd hh:mm", "strings_to_formulas": False}
        with xlsxwriter.Workbook(file, options | {"in_memory": True}) as book:
            for title, rows in sheets.items():
                sheet = book.add_worksheet(title)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
            if finish:
                finish(book)
        return file.getvalue()

    return make
