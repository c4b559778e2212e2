"""What the search knows of each post: its words and its names, from one reading of the text."""

from collections.abc import Iterable
from typing import NamedTuple

from yaodian.batching import map_batches
from yaodian.document import Document
from yaodian.events.names import Mentions, mentions_in, names_of
from yaodian.events.vectors import Features, Rows, features_in, vectors_of
from yaodian.kernels import Ints, Keys
from yaodian.text import Analyzer


class Contents(NamedTuple):
    words: Rows
    names: Rows

    def subset(self, posts: Ints | Keys) -> "Contents":
        return Contents(self.words.subset(posts), self.names.subset(posts))


def contents_of(documents: Iterable[Document], analyzer: Analyzer, workers: int | None) -> Contents:
    """There must be a document. One with no words gets empty rows."""

    def read(batch: list[Document]) -> tuple[Features, Mentions]:
        found = analyzer.analyze(batch)
        return features_in(found), mentions_in(found)

    features, mentions = zip(*map_batches(read, documents, workers), strict=True)
    return Contents(vectors_of(features), names_of(mentions))
