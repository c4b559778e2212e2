"""The library's public face."""

import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

from yaodian.document import Document
from yaodian.errors import InputError, OptionError
from yaodian.formats import Reader, as_documents
from yaodian.library import upkeep
from yaodian.library.database import Database, is_file_of
from yaodian.library.entries import Entry, Filters, encodable, select_entries
from yaodian.library.intake import Collected, Intake
from yaodian.library.models import Models, store_correction, store_settings, stored_settings
from yaodian.library.query import QueryParser
from yaodian.library.search import Hit, Search
from yaodian.library.urls import is_url
from yaodian.pipeline import Pipeline, Settings

if TYPE_CHECKING:
    from yaodian.library.crawl import PageKind
    from yaodian.library.fetching import Fetcher

MAX_PAGES = 500
MOST_HITS = 1_000_000


class Library:
    """Documents with their keywords and categories, in one SQLite file.

    Threads may share one, and processes may open the same file. Wherever `**filters` stands, it
    takes `since`, `until`, `category`, `tech` and `site`.
    """

    def __init__(
        self, path: str | os.PathLike[str], *, create: bool = False, workers: int | None = 1
    ) -> None:
        self._database = Database(path, create)
        self._models = Models(self._database, workers)
        self._parser: tuple[int, QueryParser] | None = None
        upkeep.ensure_index(self._database)

    @property
    def path(self) -> Path:
        return self._database.path

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __len__(self) -> int:
        return self._database.rows("SELECT count(*) FROM documents")[0][0]

    def __bool__(self) -> bool:
        return True

    def __iter__(self) -> Iterator[Document]:
        return self.documents()

    def __repr__(self) -> str:
        return f"Library({str(self.path)!r})"

    def configure(self, settings: Settings, *, reset: bool = False) -> None:
        """Remember these models and lists, and apply them to the documents already here.

        What is not given stays as it was; with `reset`, it goes back to the built-in.
        """
        if settings.given() or reset:
            with self._database.writing() as connection:
                if not reset:
                    settings = settings.over(stored_settings(connection))
                Pipeline(settings).loaded()
                store_settings(connection, settings)
        self.refile()

    def pipeline(self) -> Pipeline:
        """The library's own models, with its corrections learned."""
        return self._models.current()[1]

    def add(self, documents: Iterable[Any], *, tech_only: bool = False) -> Collected:
        """Analyse and store the documents that are new. Strings, mappings and frames work too."""
        return self.collect(as_documents(documents), tech_only=tech_only)

    def collect(
        self,
        *sources: Any,
        tech_only: bool = False,
        again: bool = False,
        fetcher: "Fetcher | None" = None,
        max_pages: int = MAX_PAGES,
        page: "PageKind" = "auto",
        on_error: Callable[[InputError], None] | None = None,
        **options: Any,
    ) -> Collected:
        """Store what is new in files, folders, streams of documents, and URLs.

        A URL is an article, a feed, a sitemap or a list page, each of which may add `max_pages`
        in one run. `again` gives removed documents and dead links another chance. What cannot be
        read goes to `on_error`, or else to the log, and the rest goes on. The other options are
        those of `yaodian.read`, such as `since`.
        """
        intake = Intake(self._database, self._models, tech_only, again, on_error)
        reader = Reader(on_error=intake.fail, **options)
        found = reader.find(*(source for source in sources if not is_url(source)))
        intake.add(reader.documents(s for s in found if not is_file_of(self.path, s)))
        if urls := [source for source in sources if is_url(source)]:
            from yaodian.library.crawl import Crawl
            from yaodian.library.fetching import Fetcher

            with ExitStack() as stack:
                fetcher = fetcher or stack.enter_context(Fetcher())
                Crawl(intake, fetcher, reader, max_pages, page).run(urls)
        self.refile()
        return intake.result()

    def search(
        self,
        query: str,
        k: int = 20,
        *,
        related: bool | None = None,
        group_reprints: bool = True,
        **filters: Any,
    ) -> list[Hit]:
        """The best `k` documents. Related words fill up a short list; `related=True` lets them
        count from the start, and `related=False` turns them and synonyms off."""
        with self._database.reading() as connection:
            search = Search(
                connection, self._parser_for(connection), query, related, Filters(**filters)
            )
            return search.hits(_checked(k), group_reprints)

    def related(self, query: str) -> list[str]:
        """The words that would widen this query, the most telling first."""
        with self._database.reading() as connection:
            search = Search(connection, self._parser_for(connection), query, True, Filters())
            return [word.text for word, _ in search.related()]

    def _parser_for(self, connection: sqlite3.Connection) -> QueryParser:
        [(tagging,)] = connection.execute("SELECT tagging FROM state")
        if self._parser is None or self._parser[0] != tagging:
            lists = stored_settings(connection)
            groups = [*(lists.tags or ()), *(lists.synonyms or ())]
            self._parser = tagging, QueryParser(lists.words or (), groups)
        return self._parser[1]

    def get(self, id: str) -> Entry:
        with self._database.reading() as connection:
            return self._find(connection, [id])[0][1]

    def entries(self, **filters: Any) -> Iterator[Entry]:
        """Lazily, in the order in which they were added, as the library was at the start."""
        chosen = Filters(**filters)

        def stream() -> Iterator[Entry]:
            with self._database.reading() as connection:
                where, values = chosen.where(connection)
                # Choosing numbers first keeps SQLite from sorting whole documents.
                numbers = f"SELECT number FROM documents WHERE {where}"
                clauses = f"WHERE number IN ({numbers}) ORDER BY number"
                yield from (entry for _, entry in select_entries(connection, clauses, values))

        return stream()

    def documents(self, **filters: Any) -> Iterator[Document]:
        """The entries as input for any other job."""
        return map(Entry.as_document, self.entries(**filters))

    def latest(self, k: int = 20, offset: int = 0, **filters: Any) -> list[Entry]:
        """The newest first, and those without a time last."""
        with self._database.reading() as connection:
            where, values = Filters(**filters).where(connection)
            order = "ORDER BY time DESC, number DESC"
            numbers = f"SELECT number FROM documents WHERE {where} {order} LIMIT ? OFFSET ?"
            clauses = f"WHERE number IN ({numbers}) {order}"
            rows = select_entries(connection, clauses, (*values, _checked(k), offset))
            return [entry for _, entry in rows]

    def counts(self, field: Literal["category", "site"], **filters: Any) -> dict[str, int]:
        """How many documents each category or site has, the largest first."""
        if field not in ("category", "site"):
            raise OptionError(f"documents are counted by category or site, not by {field!r}")
        with self._database.reading() as connection:
            where, values = Filters(**filters).where(connection)
            query = f"""SELECT {field}, count(*) FROM documents WHERE {field} IS NOT NULL
                AND {where} GROUP BY 1 ORDER BY 2 DESC, 1"""
            return dict(connection.execute(query, values))

    def label(self, id: str, label: str | None, *, refile: bool = True) -> int:
        """Record a document's true category, or with None take the correction back.

        The classifier learns from it. Returns how many documents then changed category, this one
        aside; with `refile=False` that work waits for `refile` or the next `collect`.
        """
        pipeline = self.pipeline()
        with self._database.writing() as connection:
            [(number, entry)] = self._find(connection, [id])
            store_correction(connection, number, entry, label, pipeline)
        return self.refile() if refile else 0

    def refile(self) -> int:
        """Apply the latest models and corrections. Returns how many documents changed category."""
        return upkeep.refile(self._database, self._models)

    def remove(self, *ids: str) -> None:
        """Remove all of these documents, or none if one is unknown. `collect` leaves them out."""
        with self._database.writing() as connection:
            upkeep.remove(connection, self._find(connection, ids))
        self.refile()

    def _find(self, connection: sqlite3.Connection, ids: Sequence[str]) -> list[tuple[int, Entry]]:
        found: dict[int, Entry] = {}
        for id in map(str, ids):
            rows = dict(select_entries(connection, "WHERE id = ?", [encodable(id)]))
            if not rows:
                raise InputError(f"{self.path} has no document {id!r:.200}; search shows the ids")
            found |= rows
        return sorted(found.items())


def _checked(k: int) -> int:
    if not (isinstance(k, Integral) and k >= 1):
        raise OptionError(f"k must be a whole number from 1 up, not {k!r}")
    return min(int(k), MOST_HITS)
