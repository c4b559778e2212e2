"""The keyword job's public face."""

import copy
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from numbers import Integral
from operator import add
from typing import Any, Literal, Self, TypeVar

import numpy as np

from yaodian.batching import Replay, map_batches, map_documents, worker_count
from yaodian.document import Document
from yaodian.errors import OptionError
from yaodian.formats import as_documents
from yaodian.kernels import Ints, Keys
from yaodian.keywords.keyword import KeyPhrase, Keyword
from yaodian.keywords.method import LearnsFromCollection, Method
from yaodian.keywords.rake import RakeMean
from yaodian.keywords.ranker.ranking import Model, Ranker
from yaodian.keywords.registry import find_method
from yaodian.keywords.selection import best_first, make_keywords
from yaodian.keywords.tally import Tally
from yaodian.text import Analysis, Analyzer, Groups, WordList
from yaodian.text.tags import STANDS_ALONE
from yaodian.text.vocabulary import name_groups, under_house_names

Count = int | Literal["auto"]
Group = TypeVar("Group", bound=Hashable)
Item = TypeVar("Item")
USUAL_K = 10
EVERY_PHRASE = 1 << 31
# How many of each document's keywords count towards the collection's.
VOTES_PER_DOCUMENT = 30


class KeywordExtractor:
    """Finds keywords with one method and one set of word lists.

    `method` is a name, or a method with its options such as `Ltwpr(title_weight=0.8)`. Word lists
    are lists of strings or paths. A group of `synonyms` or `tags` is a comma-separated line or a
    sequence, the preferred name first. With `tags`, only those are returned.
    """

    def __init__(
        self,
        method: str | Method = "auto",
        *,
        model: Model | None = None,
        words: WordList = (),
        stop: WordList = (),
        default_stop: bool = True,
        synonyms: Groups = (),
        tags: Groups | None = None,
        workers: int | None = 1,
    ) -> None:
        self.method = find_method(method, model)
        self.workers = worker_count(workers)
        tag_groups = [] if tags is None else name_groups(tags, "tags")
        if tags is not None and not tag_groups:
            raise OptionError("the tag list is empty; put one tag on each line")
        groups = [*tag_groups, *under_house_names(name_groups(synonyms, "synonyms"), tag_groups)]
        self.analyzer = Analyzer(words=words, stop=stop, default_stop=default_stop, synonyms=groups)
        if isinstance(self.method, Ranker):
            self.method = self.method.following(self.analyzer)
        self._names = self.analyzer.preferred_names
        house_names = {group[0] for group in tag_groups}
        self._tag_keys = np.array(
            [key for key, name in self._names.items() if name in house_names], np.int64
        )

    def extract(
        self, text: str | Document, *, title: str = "", k: Count = 10, explain: bool = False
    ) -> list[Keyword]:
        """The best `k` keywords, best first. `k="auto"` gives as many as the text deserves."""
        document = text if isinstance(text, Document) else Document(title=title, text=text)
        extractor = self.fit([document]) if self._needs_collection else self
        return extractor._extract_batch([document], _checked(k), explain)[0]

    def extract_many(
        self, documents: Iterable[Any], k: Count = 10, *, explain: bool = False
    ) -> Iterator[list[Keyword]]:
        """Each document's keywords, lazily and in order."""
        return (keywords for _, keywords in self.annotate(documents, k, explain=explain))

    def annotate(
        self, documents: Iterable[Any], k: Count = 10, *, explain: bool = False
    ) -> Iterator[tuple[Document, list[Keyword]]]:
        """Like `extract_many`, with each document beside its keywords."""
        k = _checked(k)
        if self._needs_collection:
            collection = Replay(as_documents(documents))
            return self.fit(collection).annotate(collection, k, explain=explain)

        def work(batch: list[Document]) -> list[tuple[Document, list[Keyword]]]:
            return list(zip(batch, self._extract_batch(batch, k, explain), strict=True))

        return map_documents(work, as_documents(documents), self.workers)

    def fit(self, collection: Iterable[Any]) -> Self:
        """A copy that takes its word statistics from this collection (`rake-mean`, `tfidf`)."""
        if not isinstance(self.method, LearnsFromCollection):
            raise OptionError("only rake-mean and tfidf learn from a collection")
        fitted = copy.copy(self)
        analyses = map_batches(self._analyze, as_documents(collection), self.workers)
        fitted.method = self.method.fitted(analyses)
        return fitted

    def overall(self, documents: Iterable[Any], k: Count = 10) -> list[KeyPhrase]:
        """A whole collection's key phrases, by the sum of their scores in its documents."""
        return self._overall(as_documents(documents), lambda _: None, k).get(None, [])

    def overall_by(
        self, documents: Iterable[Any], group_of: Callable[[Document], Group], k: Count = 10
    ) -> dict[Group, list[KeyPhrase]]:
        """The key phrases of each group of documents, such as a month's or an author's."""
        if not (isinstance(self.method, RakeMean) and self._needs_collection):
            return self._overall(as_documents(documents), group_of, k)
        # Its score is a sum over the collection, so each group must be a collection of its own.
        members = defaultdict(list)
        for document in as_documents(documents):
            members[group_of(document)].append(document)
        return {group: self.overall(listed, k) for group, listed in members.items()}

    def _overall(
        self, documents: Iterable[Document], group_of: Callable[[Document], Group], k: Count
    ) -> dict[Group, list[KeyPhrase]]:
        k = _checked(k)
        if self._needs_collection:
            collection = Replay(documents)
            return self.fit(collection)._overall(collection, group_of, k)
        already_summed = isinstance(self.method, RakeMean)
        votes = EVERY_PHRASE if already_summed else VOTES_PER_DOCUMENT
        tallies: dict[Group, Tally] = defaultdict(lambda: Tally(max if already_summed else add))

        def work(batch: list[Document]) -> list[tuple[Document, list[tuple[int, Keyword]]]]:
            keywords, keys, bounds = self._choose(batch, votes, explain=False)
            keyed = list(zip(keys.tolist(), keywords, strict=True))
            return list(zip(batch, _split(keyed, bounds), strict=True))

        for document, keyed in map_documents(work, documents, self.workers):
            tallies[group_of(document)].add(keyed)
        return {
            group: tally.best(USUAL_K if k == "auto" else k) for group, tally in tallies.items()
        }

    @property
    def _needs_collection(self) -> bool:
        return isinstance(self.method, LearnsFromCollection) and self.method.needs_collection

    def _analyze(self, batch: list[Document]) -> Analysis:
        analysis = self.analyzer.analyze(batch, english_tags=self.method.reads_english_tags)
        if len(self._tag_keys):
            analysis.flags[np.isin(analysis.key, self._tag_keys)] |= STANDS_ALONE
        return analysis

    def _extract_batch(self, batch: list[Document], k: Count, explain: bool) -> list[list[Keyword]]:
        keywords, _, bounds = self._choose(batch, k, explain)
        return _split(keywords, bounds)

    def _choose(
        self, batch: list[Document], k: Count, explain: bool
    ) -> tuple[list[Keyword], Keys, Ints]:
        """The batch's keywords in one list, their keys, and where each document's share starts."""
        analysis = self._analyze(batch)
        ranking = self.method.rank(analysis)
        score = ranking.score
        if len(self._tag_keys):
            score = np.where(np.isin(ranking.key, self._tag_keys), score, 0)
        if k == "auto":
            limits = self.method.deserved(score, ranking.doc_entry)
        else:
            limits = np.full(len(batch), min(k, EVERY_PHRASE), np.int64)
        chosen, bounds = best_first(score, ranking.doc_entry, limits)
        keywords = make_keywords(analysis, ranking, chosen, self._names, explain)
        return keywords, ranking.key[chosen], bounds


def extract_keywords(
    text: str | Document, *, title: str = "", k: Count = 10, method: str = "auto"
) -> list[Keyword]:
    """One document's keywords, best first. `KeywordExtractor` has more options."""
    return _plain_extractor(method).extract(text, title=title, k=k)


@cache
def _plain_extractor(method: str) -> KeywordExtractor:
    return KeywordExtractor(method)


def _split(items: list[Item], bounds: Ints) -> list[list[Item]]:
    return [items[start:end] for start, end in pairwise(bounds.tolist())]


def _checked(k: Count) -> Count:
    if k != "auto" and not (isinstance(k, Integral) and k >= 1):
        raise OptionError(f"k must be a whole number from 1 up, or auto, not {k!r}")
    return k
