"""When a keyword counts as the one that an editor gave."""

import logging
import re
import threading
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import Stemmer

from yaodian.document import Document
from yaodian.errors import InputError

_HAN = re.compile("[\u3400-\u9fff]")
# A stemmer may not be shared between threads.
_local = threading.local()


class Agreement(NamedTuple):
    precision: float
    recall: float
    f1: float


def comparable(keyword: str) -> str:
    """NFKC and case folded; without spaces if Chinese, and in Porter stems if not."""
    words = unicodedata.normalize("NFKC", keyword).casefold().split()
    if _HAN.search(keyword):
        return "".join(words)
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("porter")
    # The stemmer cannot take a lone surrogate.
    return " ".join(_local.stemmer.stemWord(word) if word.isascii() else word for word in words)


def distinct(keywords: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(comparable, keywords))))


def agreement(found: list[str], gold: list[str]) -> Agreement:
    """Both lists come from `distinct`. Gold keywords that the text lacks count against recall."""
    hits = len(set(found).intersection(gold))
    if not hits:
        return Agreement(0.0, 0.0, 0.0)
    return Agreement(hits / len(found), hits / len(gold), 2 * hits / (len(found) + len(gold)))


def tagged_only(documents: Iterable[Document]) -> list[Document]:
    """The documents that have keywords of their own. It says how many do not."""
    everything = list(documents)
    tagged = [document for document in everything if distinct(document.keywords)]
    if not tagged:
        raise InputError(
            "no document has keywords of its own; add a column named keywords or 关键词"
        )
    if untagged := len(everything) - len(tagged):
        logging.getLogger("yaodian").warning(
            f"documents left out for having no keywords: {untagged:,}"
        )
    return tagged
