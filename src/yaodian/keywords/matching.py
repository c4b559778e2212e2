"""When a keyword counts as the one that an editor gave."""

import re
import threading
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import Stemmer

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
