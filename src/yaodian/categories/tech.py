"""Pick out technology news: a classifier's odds, moved by a vocabulary of technology terms."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from yaodian.batching import map_documents
from yaodian.categories.classifier import (
    Classifier,
    Item,
    deciding_levels,
    one_document,
    predictions,
    rounded,
)
from yaodian.categories.explaining import contrast, telling_words
from yaodian.categories.features import cleaned
from yaodian.categories.labels import is_tech_label
from yaodian.categories.results import Evidence, Prediction, Scores, TechVerdict
from yaodian.categories.terms import Mentions, TermList
from yaodian.document import Document
from yaodian.errors import ModelError, OptionError
from yaodian.formats import as_documents, read_entries
from yaodian.kernels import Doubles, Floats
from yaodian.modelfile import BUILT_IN
from yaodian.text import Analyzer, Text, WordList
from yaodian.text.vocabulary import word_list

TERMS_FILE = BUILT_IN / "technology-terms.txt"
# Science and the IT industry overlap these built-in sections, so in a whole article they count for
# less against technology, by this much in log odds. A post gives too little text for that risk.
NEIGHBOURS = ("社会", "健康", "文化", "军事", "旅游", "财经", "职场", "农业", "体育")
NEIGHBOUR_DISCOUNT = 1.4
_POST_CHARS, _ARTICLE_CHARS = 150, 450
# Technology is one of eighteen sections, and a miss costs more than a stray item.
HEAD_START = 0.35
# Log odds for one term in a short text. More terms add less and less.
BUILT_IN_TERM = 1.3
USER_TERM = 4.0


class _Vocabulary(NamedTuple):
    terms: TermList
    strength: float

    def weighed(self, text: Text) -> Mentions:
        """Mentions whose weights are their shares of the log odds that the list adds."""
        found = self.terms.mentions(text)
        total = found.totals(len(text.body_start))[found.doc]
        return found._replace(weight=found.weight / total * self.strength * np.log2(1 + total))


class TechDetector:
    """Says whether documents are technology news.

    With no `model` it uses the built-in sections and the built-in vocabulary. An updated copy of
    those keeps the vocabulary. A model of your own needs a class named 科技, tech or technology.
    Each of `words` speaks for technology.
    """

    def __init__(
        self, model: Classifier | None = None, words: WordList = (), threshold: float = 0.5
    ) -> None:
        if not 0 <= threshold <= 1:
            raise OptionError(f"the threshold must be from 0 to 1, not {threshold}")
        self.threshold = threshold
        self._model = (model or Classifier.sections()).model
        self._is_tech = np.array([is_tech_label(label) for label in self._model.labels])
        if self._is_tech.all() or not self._is_tech.any():
            raise ModelError(
                "the model needs a class named 科技, tech or technology, and one that is not; "
                f"it has {', '.join(self._model.labels[:8])}"
            )
        is_built_in = self._model.origin == "sections"
        self._head_start = HEAD_START * is_built_in
        self._is_neighbour = np.isin(self._model.labels, NEIGHBOURS) & is_built_in
        self._vocabularies = [_built_in_vocabulary()] if is_built_in else []
        self._words = word_list(words, "words")
        if self._words:
            self._vocabularies.append(_Vocabulary(TermList(self._words), USER_TERM))

    def predict(
        self,
        text: Item = "",
        *,
        title: str = "",
        keywords: Iterable[str] = (),
        explain: bool = False,
    ) -> TechVerdict:
        return self._judge([one_document(text, title, keywords)], explain)[0]

    def predict_many(
        self, documents: Iterable[Item], workers: int | None = 1, *, explain: bool = False
    ) -> Iterator[TechVerdict]:
        """One verdict for each document, lazily and in order."""
        return map_documents(
            lambda batch: self._judge(batch, explain), as_documents(documents), workers
        )

    def with_classes(
        self, documents: list[Document], classifier: Classifier
    ) -> list[tuple[TechVerdict, Prediction]]:
        """One batch's verdicts and classes. If they share a model, the batch is read once."""
        text = cleaned(documents, self._model.keeps_noise)
        scores, model = self._model.score(documents, text), classifier.model
        classes = predictions(
            model, documents, scores if model is self._model else model.score(documents)
        )
        return list(zip(self._verdicts(documents, text, scores, False), classes, strict=True))

    def _judge(self, documents: list[Document], explain: bool) -> list[TechVerdict]:
        text = cleaned(documents, self._model.keeps_noise)
        return self._verdicts(documents, text, self._model.score(documents, text), explain)

    def _verdicts(
        self, documents: list[Document], text: Text, scores: Scores, explain: bool
    ) -> list[TechVerdict]:
        added = np.zeros(len(documents))
        for vocabulary in self._vocabularies:
            added += vocabulary.weighed(text).totals(len(documents))
        odds = np.where(scores.has_evidence, self._odds(scores.values, text), 1) * np.exp(added)
        known = (scores.has_evidence | (added > 0)).tolist()
        columns = zip(documents, rounded(odds / (1 + odds)), deciding_levels(scores), strict=True)
        verdicts = []
        for at, (document, score, level) in enumerate(columns):
            if not known[at]:
                verdicts.append(TechVerdict(document.id, None, 0.0, None, () if explain else None))
                continue
            is_tech = score >= self.threshold
            words = self._evidence(document, scores.values[at], is_tech) if explain else None
            verdicts.append(TechVerdict(document.id, is_tech, score, level, words))
        return verdicts

    def _odds(self, scores: Floats, text: Text) -> Doubles:
        """Probabilities add up over classes. Of cosines the greatest stands for its side, so that
        a threshold of 0.5 is the paper's own rule."""
        weighed = scores * np.exp(-np.outer(_neighbour_discount(text), self._is_neighbour)) + 1e-30
        pool = np.sum if self._model.method == "linear" else np.max
        odds = pool(weighed[:, self._is_tech], 1) / pool(weighed[:, ~self._is_tech], 1)
        return odds * np.exp(self._head_start)

    def _evidence(self, document: Document, scores: Floats, is_tech: bool) -> tuple[Evidence, ...]:
        places, shares = self._model.evidence(document, contrast(scores, self._is_tech))
        text, terms = cleaned([document]), []
        for vocabulary in self._vocabularies:
            found = vocabulary.weighed(text)
            places = np.concatenate([places, found.start])
            shares = np.concatenate([shares, found.weight])
            terms += [
                text.source[start:end] for start, end in zip(found.start, found.end, strict=True)
            ]
        # Terms are shown whole, however the dictionary would cut them.
        analyzer = Analyzer(words=sorted(set(terms))) if terms else None
        return telling_words(document, places, shares if is_tech else -shares, analyzer)


def _neighbour_discount(text: Text) -> Doubles:
    sizes = np.diff(text.doc_start)
    return np.interp(sizes, (_POST_CHARS, _ARTICLE_CHARS), (0, NEIGHBOUR_DISCOUNT))


def most_added(text: Text) -> Doubles:
    """The most that the detector adds to the sections' log odds of technology, by document."""
    by_terms = _built_in_vocabulary().weighed(text).totals(len(text.body_start))
    return by_terms + _neighbour_discount(text) + HEAD_START


@cache
def _built_in_vocabulary() -> _Vocabulary:
    return _Vocabulary(TermList(technology_terms()), BUILT_IN_TERM)


def technology_terms() -> list[str]:
    return [line for line in read_entries(TERMS_FILE, "utf-8") if not line.startswith("#")]
