"""Collect news from files and the web, keep it in one file, and search it."""

from typing import Any

from yaodian.library.entries import Entry
from yaodian.library.intake import Collected
from yaodian.library.library import Library
from yaodian.library.link_titles import fill_link_titles
from yaodian.library.search import Hit

__all__ = ["Collected", "Entry", "Fetcher", "Hit", "Library", "fill_link_titles"]


def __getattr__(name: str) -> Any:
    # The HTTP libraries load only for those who fetch.
    if name != "Fetcher":
        raise AttributeError(f"module 'yaodian.library' has no attribute {name!r}")
    from yaodian.library.fetching import Fetcher

    return Fetcher
