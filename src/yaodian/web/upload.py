"""One uploaded file, from its bytes to a report and a workbook."""

import logging
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal

from pydantic import BaseModel

from yaodian.document import Document
from yaodian.errors import InputError, LimitError, YaodianError
from yaodian.formats import Columns, Reader, Source, write_results
from yaodian.formats.columns import MissingColumnError
from yaodian.pipeline import Pipeline
from yaodian.report import Report
from yaodian.web.replies import OUT_OF_MEMORY

log = logging.getLogger("yaodian")

MOST_DOCUMENTS = 200_000
MOST_CHARACTERS = 200_000_000
MOST_NOTES = 20

Stage = Literal["waiting", "reading", "analysing", "events", "workbook", "done", "failed"]


class Table(BaseModel):
    """How a table's columns were understood."""

    name: str
    fields: dict[str, str]
    others: list[str]
    export: str | None = None


class Status(BaseModel):
    id: str
    name: str
    stage: Stage = "waiting"
    documents: int = 0
    analysed: int = 0
    skipped: int = 0
    tables: list[Table] = []
    notes: list[str] = []
    error: str | None = None
    has_report: bool = False


class _CancelledError(Exception):
    pass


class Upload:
    """`run` works in a thread, while the event loop reads `status` and may set `is_cancelled`."""

    def __init__(self, id: str, name: str, **reading: Any) -> None:
        self.status = Status(id=id, name=name)
        self.report: dict[str, Any] | None = None
        self.workbook: bytes | None = None
        self.is_cancelled = False
        self._first_error: InputError | None = None
        self._reader = Reader(
            **reading, on_error=self._skip, on_unread=self._note, on_columns=self._add_table
        )

    def run(self, file: IO[bytes], pipeline: Pipeline, keep_labels: bool) -> None:
        try:
            with file, self._noting_the_log():
                documents = self._read(file)
            self._analyse(documents, pipeline, keep_labels)
        except _CancelledError:
            return
        except YaodianError as error:
            self._fail(str(error))
        except MemoryError:
            self._fail(OUT_OF_MEMORY)
        except Exception as error:
            # Nobody awaits this thread, so the page would otherwise show progress for ever.
            log.warning("an upload failed", exc_info=True)
            self._fail(f"the server met a {type(error).__name__}; its log has the details")

    def _read(self, file: IO[bytes]) -> list[Document]:
        self._enter("reading")
        name = self.status.name
        documents, characters = [], 0
        file.seek(0)
        for document in self._reader.documents([Source(name, name, stream=file)]):
            documents.append(document)
            characters += len(document.title) + len(document.text)
            self.status.documents = len(documents)
            self._enter("reading")
            if len(documents) > MOST_DOCUMENTS or characters > MOST_CHARACTERS:
                raise LimitError(
                    f"an upload may hold {MOST_DOCUMENTS:,} documents and {MOST_CHARACTERS:,} "
                    "characters; split the file, or use `yaodian report`"
                )
        if not characters:
            raise self._first_error or InputError(f"{name} holds no text; choose another file")
        return documents

    def _analyse(self, documents: list[Document], pipeline: Pipeline, keep_labels: bool) -> None:
        def advance(analysed: int) -> None:
            self.status.analysed = analysed
            self._enter("analysing" if analysed < len(documents) else "events")

        advance(0)
        report = Report(
            documents,
            pipeline,
            sources=self.status.name,
            keep_labels=keep_labels,
            on_progress=advance,
        )
        self.report, self.status.has_report = report.data, True
        self._enter("workbook")
        with tempfile.TemporaryDirectory(prefix="yaodian-") as folder, self._noting_the_log():
            path = Path(folder, "results.xlsx")
            write_results(path, report.results())
            self.workbook = path.read_bytes()
        self._enter("done")

    def _enter(self, stage: Stage) -> None:
        if self.is_cancelled:
            raise _CancelledError
        self.status.stage = stage

    def _fail(self, reason: str) -> None:
        self.status.notes = [note for note in self.status.notes if note != reason]
        self.status.error, self.status.stage = reason, "failed"

    def _add_table(self, name: str, columns: Columns) -> None:
        fields, others = dict(columns.fields), list(columns.others)
        table = Table.model_construct(
            name=name, fields=fields, others=others, export=columns.export
        )
        self.status.tables.append(table)

    def _skip(self, error: InputError) -> None:
        self._enter("reading")
        self._first_error = self._first_error or error
        self.status.skipped += 1
        self._note(error)
        if isinstance(error, MissingColumnError):
            self._add_table(self.status.name, Columns({}, error.columns))

    def _note(self, message: object) -> None:
        if len(self.status.notes) < MOST_NOTES:
            self.status.notes.append(str(message))

    @contextmanager
    def _noting_the_log(self) -> Iterator[None]:
        """What reading and writing would say on a terminal goes to the person who sent the file."""
        thread = threading.get_ident()

        def divert(record: logging.LogRecord) -> bool:
            if record.thread == thread:
                self._note(record.getMessage())
            return record.thread != thread

        log.addFilter(divert)
        try:
            yield
        finally:
            log.removeFilter(divert)
