"""The titles of the pages that posts link to, for the event methods."""

import logging
import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from yaodian.batching import batches
from yaodian.document import Document
from yaodian.errors import InputError
from yaodian.formats import as_documents, read_page
from yaodian.library.database import explained

if TYPE_CHECKING:
    from yaodian.library.fetching import Fetcher

log = logging.getLogger("yaodian")

MOST_LINKS_PER_POST = 5
_DEAD_LINK_REST = 7 * 24 * 3600
_LINK = re.compile(r"https?://[\w\-.~:/?@!$&*+,;=%\[\]]*[\w/=]", re.IGNORECASE | re.ASCII)
_TABLE = "CREATE TABLE IF NOT EXISTS titles (url TEXT PRIMARY KEY, title TEXT, fetched REAL)"


def fill_link_titles(
    documents: Iterable[Any],
    *,
    cache: str | os.PathLike[str] | None = None,
    fetcher: "Fetcher | None" = None,
) -> Iterator[Document]:
    """The documents in order, each with the titles of its links unless it had some already.

    Titles are kept in `cache`, a file in the user's cache folder by default. A link that fails is
    named in a warning, and its post goes on without a title.
    """
    from yaodian.library.fetching import Fetcher, side_by_side

    path = Path(cache) if cache else _default_cache()
    with ExitStack() as stack:
        stack.enter_context(explained(path))
        fetch = partial(_title, fetcher or stack.enter_context(Fetcher()))
        store = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        stack.enter_context(closing(store)).execute(_TABLE)
        failed: set[str] = set()
        for batch in batches(as_documents(documents)):
            titles = {url: _cached(store, url) for post in batch for url in _links(post)}
            wanted = [url for url, title in titles.items() if title is None and url not in failed]
            if wanted:
                log.info("fetching the titles of %d links", len(wanted))
            for url, title in zip(wanted, side_by_side(fetch, wanted), strict=True):
                titles[url] = title
                if title is None:
                    failed.add(url)
                else:
                    store.execute("REPLACE INTO titles VALUES (?, ?, ?)", (url, title, time.time()))
            for post in batch:
                found = tuple(dict.fromkeys(filter(None, map(titles.get, _links(post)))))
                yield replace(post, link_titles=found) if found else post


def _default_cache() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("yaodian", ensure_exists=True) / "link-titles-1.db"


def _links(post: Document) -> list[str]:
    return [] if post.link_titles else _LINK.findall(post.text)[:MOST_LINKS_PER_POST]


def _cached(store: sqlite3.Connection, url: str) -> str | None:
    query = "SELECT title FROM titles WHERE url = ? AND (title != '' OR fetched > ?)"
    row = store.execute(query, (url, time.time() - _DEAD_LINK_REST)).fetchone()
    return row[0] if row else None


def _title(fetcher: "Fetcher", url: str) -> str | None:
    """Empty if the link has no title to give, and None if it may have one later."""
    try:
        reply = fetcher.get(url)
        return read_page(reply.body, reply.url).title
    except InputError as error:
        log.warning("no title for %s: %s", url[:300], error)
        return "" if getattr(error, "lasting", True) else None
