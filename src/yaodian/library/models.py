"""The models and lists that a library remembers, and the corrections that it has learned."""

import json
import sqlite3
import threading
from dataclasses import replace
from typing import Any, NamedTuple

from yaodian.categories import Prediction, TechVerdict
from yaodian.categories.labels import tidy
from yaodian.errors import OptionError
from yaodian.library.database import Database
from yaodian.library.entries import Entry, encodable, select_entries
from yaodian.pipeline import Pipeline, Settings

LONGEST_LABEL = 200
_FOR_FILING = ("classifier", "tech_model", "tech_words")


class Revision(NamedTuple):
    """`filing` moves with every change. `tagging` moves only with those that touch keywords."""

    tagging: int
    filing: int


class Filing(NamedTuple):
    tech: bool | None
    tech_score: float
    category: str | None
    category_score: float


def revision(connection: sqlite3.Connection) -> Revision:
    return Revision(*connection.execute("SELECT tagging, filing FROM state").fetchone())


def stored_settings(connection: sqlite3.Connection) -> Settings:
    rows = connection.execute("SELECT name, value FROM settings")
    values: dict[str, Any] = {n: v if isinstance(v, bytes) else json.loads(v) for n, v in rows}
    return Settings(**values)


def store_settings(connection: sqlite3.Connection, settings: Settings) -> None:
    old, new = _cells(stored_settings(connection)), _cells(settings)
    changed = {name for name in old | new if old.get(name) != new.get(name)}
    if not changed:
        return
    connection.execute("DELETE FROM settings")
    connection.executemany("INSERT INTO settings VALUES (?, ?)", new.items())
    touches_keywords = not changed.issubset(_FOR_FILING)
    connection.execute(
        "UPDATE state SET tagging = tagging + ?, filing = filing + 1", [touches_keywords]
    )
    if changed & {"tech_model", "tech_words"}:
        connection.execute("DELETE FROM passed WHERE NOT removed")


def _cells(settings: Settings) -> dict[str, bytes | str]:
    given = settings.given().items()
    return {name: value if isinstance(value, bytes) else json.dumps(value) for name, value in given}


class Models:
    """The library's pipeline, made again whenever any process has changed what it is made of.

    The classifier always learns all corrections from the model that the user gave. So it does not
    depend on their order, and a correction that is changed or taken back leaves no trace.
    """

    def __init__(self, database: Database, workers: int | None) -> None:
        self._database, self._workers = database, workers
        self._current: tuple[Revision, Pipeline] | None = None
        self._lock = threading.Lock()

    def current(self) -> tuple[Revision, Pipeline]:
        with self._lock, self._database.reading() as connection:
            latest = revision(connection)
            if self._current is None or self._current[0] != latest:
                rows = select_entries(connection, "WHERE correction IS NOT NULL ORDER BY number")
                lessons = [replace(entry.document, label=entry.category) for _, entry in rows]
                self._current = (
                    latest,
                    Pipeline(stored_settings(connection), self._workers, lessons),
                )
            return self._current


def filing(verdict: TechVerdict, prediction: Prediction) -> Filing:
    return Filing(verdict.tech, verdict.score, prediction.label, prediction.score)


def store_correction(
    connection: sqlite3.Connection, number: int, entry: Entry, label: str | None, pipeline: Pipeline
) -> None:
    new = Filing(entry.tech, entry.tech_score, entry.category, entry.category_score)
    if label is not None:
        label = pipeline.class_named(_checked(label))
        new = new._replace(category=label, category_score=1.0)
        if (is_tech := pipeline.tech_of(label)) is not None:
            new = new._replace(tech=is_tech, tech_score=float(is_tech))
    connection.execute("UPDATE state SET filing = filing + 1")
    connection.execute(
        "UPDATE documents SET tech = ?, tech_score = ?, category = ?, category_score = ?, "
        "correction = ? WHERE number = ?",
        (*new, label, number),
    )


def _checked(label: str) -> str:
    label = tidy(encodable(label))
    if not 0 < len(label) <= LONGEST_LABEL:
        raise OptionError(f"a label needs 1 to {LONGEST_LABEL} characters; give a class's name")
    return label
