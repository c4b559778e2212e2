"""Turn tagged documents into examples for the ranker.

What a model remembers about a phrase would give the answer away in the document that it was
learned from. So each document is described by tables made from other documents only.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from yaodian.batching import batches
from yaodian.document import Document
from yaodian.kernels import Bools, Floats, Ints, Keys
from yaodian.keywords.phrases import span_keys
from yaodian.keywords.ranker.candidates import Candidates, find_candidates
from yaodian.keywords.ranker.model import LanguageModel
from yaodian.keywords.ranker.tables import count_table
from yaodian.text import Analyzer
from yaodian.text.tags import USER_STOP

FOLDS = 5


class Tagged(NamedTuple):
    document: Document
    tags: dict[int, str]  # by key


class View(NamedTuple):
    """Some documents, and those that may be remembered while they are described."""

    shown: Bools
    remembered: Bools


class Examples(NamedTuple):
    """One row for each shortlisted phrase."""

    features: Floats
    role_keys: Keys
    is_tag: Bools
    document: Ints


def with_tags(documents: Sequence[Document], analyzer: Analyzer) -> list[Tagged]:
    names = sorted({name for document in documents for name in document.keywords})
    key_of: dict[str, int] = dict(zip(names, keys_of(names, analyzer), strict=True))
    return [
        Tagged(document, {key_of[name]: name for name in document.keywords if key_of[name]})
        for document in documents
    ]


def keys_of(names: Sequence[str], analyzer: Analyzer) -> Iterator[int]:
    """The key that each name would have as a phrase in a text."""
    for batch in batches(Document(title=name.strip('《》“”"#')) for name in names):
        analysis = analyzer.analyze(batch)
        # The last two tokens are the ends of the title and of the empty text.
        first, last = analysis.doc_token[:-1], analysis.doc_token[1:] - 3
        yield from span_keys(analysis.key, analysis.scale, first, last).tolist()


def hold_stop_words(names: Sequence[str], analyzer: Analyzer) -> Iterator[bool]:
    """For each name, whether one of the user's stop words is in it."""
    for batch in batches(Document(title=name) for name in names):
        analysis = analyzer.analyze(batch)
        is_stop = analysis.flags & USER_STOP != 0
        yield from np.logical_or.reduceat(is_stop, analysis.doc_token[:-1]).tolist()


def folds(fold_of: Ints) -> list[View]:
    return [View(fold_of == fold, fold_of != fold) for fold in range(FOLDS)]


def knowing(model: LanguageModel, tagged: Sequence[Tagged], remembered: Bools) -> LanguageModel:
    """The model, with these documents' tags added to its counts."""
    new = np.array([key for own in compress(tagged, remembered) for key in own.tags], np.int64)
    counts = np.concatenate([model.tagged.values.ravel(), np.ones(len(new), np.float32)])
    return replace(model, tagged=count_table(np.concatenate([model.tagged.keys, new]), counts))


def labelled_candidates(
    tagged: Sequence[Tagged], shown: Bools, analyzer: Analyzer
) -> Iterator[tuple[Candidates, Bools, Ints]]:
    """Batch by batch: candidates, which of their phrases are tags, and the documents' places."""
    places = shown.nonzero()[0].astype(np.int32)
    for batch in batches(own.document for own in compress(tagged, shown)):
        own, places = places[: len(batch)], places[len(batch) :]
        candidates = find_candidates(analyzer.analyze(batch))
        keys, bounds = candidates.phrases.key, pairwise(candidates.phrases.doc_phrase)
        is_tag = [
            np.isin(keys[start:end], list(tagged[at].tags))
            for at, (start, end) in zip(own, bounds, strict=True)
        ]
        yield candidates, np.concatenate(is_tag), own


def gather_examples(
    model: LanguageModel, tagged: Sequence[Tagged], views: Sequence[View], analyzer: Analyzer
) -> Examples:
    parts = []
    for shown, remembered in views:
        informed = knowing(model, tagged, remembered)
        for candidates, is_tag, places in labelled_candidates(tagged, shown, analyzer):
            shortlist = informed.shortlist(candidates, np.ones(len(places), np.bool_))
            features, role_keys, _, _ = informed.describe(candidates, shortlist)
            document = places.repeat(np.diff(shortlist.doc_listed))
            parts.append((features, role_keys, is_tag[shortlist.listed], document))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))
