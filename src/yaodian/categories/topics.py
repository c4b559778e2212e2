"""Find classes in unlabelled documents with K-means++, and name each by its key phrases.

Documents are clustered by their direction in a reduced TF-IDF space, beside their built-in
vectors. Without a given k, the clustering with the best silhouette wins.
"""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from yaodian.batching import map_batches
from yaodian.categories.classifier import Item
from yaodian.categories.features import count_features, joined
from yaodian.categories.labels import SEPARATOR
from yaodian.document import Document
from yaodian.errors import InputError, OptionError
from yaodian.formats import as_documents
from yaodian.kernels import Keys
from yaodian.text import fold

MOST_TOPICS = 1000
KEYWORDS = 10
_NAME_PHRASES = 3
# A topic is named from the documents nearest its centre.
_NAMING_DOCUMENTS = 200


@dataclass(frozen=True, slots=True)
class Topic:
    """`members` are positions in the input and `ids` are their ids, the most typical first."""

    name: str
    keywords: tuple[str, ...]
    members: tuple[int, ...]
    ids: tuple[str, ...]

    def to_record(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "size": len(self.members),
            "keywords": list(self.keywords),
            "ids": list(self.ids),
        }


def find_topics(
    documents: Iterable[Item], k: int | None = None, workers: int | None = 1
) -> list[Topic]:
    """The topics, largest first. A document without words belongs to none."""
    from yaodian.categories.clustering import cluster

    if k is not None and not 1 <= k <= MOST_TOPICS:
        raise OptionError(f"k must be from 1 to {MOST_TOPICS}, not {k}")
    listed = list(as_documents(documents))
    if not listed:
        raise InputError("there are no documents; give some to find topics in")
    groups = cluster(joined(list(map_batches(count_features, listed, workers))), k)
    if k is not None and len(groups) < k:
        logging.getLogger("yaodian").warning("the documents make only %d topics", len(groups))
    phrases = _key_phrases(listed, groups, workers)
    return [
        Topic(name, keywords, tuple(group.tolist()), tuple(listed[at].id for at in group))
        for name, keywords, group in zip(_names(phrases), phrases, groups, strict=True)
    ]


def _key_phrases(
    documents: Sequence[Document], groups: Sequence[Keys], workers: int | None
) -> list[tuple[str, ...]]:
    """The keywords that most of a topic's documents have and few others do."""
    from yaodian.keywords import KeywordExtractor

    extractor = KeywordExtractor(workers=workers)
    spelled: dict[str, str] = {}
    uses = []
    for group in groups:
        typical = [documents[at] for at in group[:_NAMING_DOCUMENTS]]
        counter = Counter[str]()
        for keywords in extractor.extract_many(typical, k=KEYWORDS):
            for rank, keyword in enumerate(keywords):
                counter[spelled.setdefault(fold(keyword.text), keyword.text)] += 2 * KEYWORDS - rank
        uses.append(counter)
    overall = Counter[str]()
    for counter in uses:
        overall.update(counter)
    return [
        tuple(sorted(own, key=lambda text: -(own[text] ** 2) / overall[text])[:KEYWORDS])
        for own in uses
    ]


def _names(phrases: Sequence[Sequence[str]]) -> list[str]:
    """Names that can serve as labels: distinct, and without the slash that marks a parent."""
    names: dict[str, str] = {}
    for number, keywords in enumerate(phrases, 1):
        parts: list[str] = []
        for phrase in keywords:
            if not any(fold(phrase) in fold(part) or fold(part) in fold(phrase) for part in parts):
                parts.append(phrase.replace(SEPARATOR, "／"))
        parts = parts[:_NAME_PHRASES]
        name = (", " if "".join(parts).isascii() else "、").join(parts)
        if not name or fold(name) in names:
            name = f"{name or 'topic'} {number}"
        names[fold(name)] = name
    return list(names.values())
