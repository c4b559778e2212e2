"""The ranker as a keyword method, and its model files."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import compress, pairwise
from typing import Any

import numpy as np

from yaodian.atomic import replacing
from yaodian.errors import ModelError
from yaodian.kernels import Bools, Doubles, Ints, Keys
from yaodian.keywords.method import Method
from yaodian.keywords.phrases import Ranking
from yaodian.keywords.ranker.candidates import Candidates, find_candidates
from yaodian.keywords.ranker.examples import hold_stop_words, keys_of
from yaodian.keywords.ranker.explanation import explain
from yaodian.keywords.ranker.implied import LEADING_PHRASES, ImpliedTags
from yaodian.keywords.ranker.model import LanguageModel
from yaodian.keywords.ranker.nesting import Listed, without_repeats
from yaodian.keywords.ranker.trees import logistic
from yaodian.keywords.selection import best_first
from yaodian.modelfile import BUILT_IN, pack_model, read_model_bytes, unpack_model
from yaodian.text import Analysis, Analyzer

LANGUAGES = ("zh", "en")
KIND, VERSION = "keyword", 1
Model = str | os.PathLike[str] | bytes | Mapping[str, LanguageModel]


class Ranker(Method):
    """Scores are probabilities. `model` is a file from `train_ranker`, or its bytes; a language
    that it lacks is left to the built-in model."""

    def __init__(self, model: Model | None = None) -> None:
        if model is None or isinstance(model, Mapping):
            self._models = dict(model or {})
        elif isinstance(model, bytes):
            self._models = _unpack(model, "the keyword model")
        else:
            self._models = _unpack(read_model_bytes(model), os.fspath(model))

    def of_language(self, language: str) -> LanguageModel:
        return self._models.get(language) or _built_in(language)

    def to_bytes(self) -> bytes:
        arrays: dict[str, Any] = {}
        settings = {}
        for language, model in self._models.items():
            own_arrays, settings[language] = model.pack()
            arrays |= {f"{language}.{name}": array for name, array in own_arrays.items()}
        return pack_model(KIND, VERSION, arrays, settings)

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as scratch:
            scratch.write_bytes(self.to_bytes())

    def following(self, analyzer: Analyzer) -> "Ranker":
        """A ranker whose learned tags obey the analyzer's stop words, synonyms and tag list."""
        if not any(model.implied.rules for model in self._models.values()):
            return self
        return Ranker(
            {
                language: replace(model, implied=_following(model.implied, analyzer))
                for language, model in self._models.items()
            }
        )

    def rank(self, analysis: Analysis) -> Ranking:
        candidates = find_candidates(analysis)
        parts = [
            _rank(self.of_language(language), candidates, wanted)
            for language, wanted in by_language(analysis)
        ]
        return parts[0] if len(parts) == 1 else _merged(*parts)

    def deserved(self, score: Doubles, doc_entry: Ints) -> Keys:
        """The number of keywords that gives the greatest expected F1."""
        limits = np.ones(len(doc_entry) - 1, np.int64)
        for doc, (start, end) in enumerate(pairwise(doc_entry.tolist())):
            if end > start:
                hits = np.sort(score[start:end])[::-1].cumsum()
                limits[doc] += (hits / (np.arange(1, len(hits) + 1) + hits[-1])).argmax()
        return limits


def by_language(analysis: Analysis) -> Iterator[tuple[str, Bools]]:
    """Each language of a batch, and which documents are in it."""
    is_chinese = analysis.is_chinese
    for language, wanted in zip(LANGUAGES, (is_chinese, ~is_chinese), strict=True):
        if wanted.any():
            yield language, wanted


def _rank(model: LanguageModel, candidates: Candidates, wanted: Bools) -> Ranking:
    phrases = candidates.phrases
    shortlist = model.shortlist(candidates, wanted)
    listed, doc_listed, _ = shortlist
    features, _, inners, outers = model.describe(candidates, shortlist)
    probability = logistic(model.odds(features))
    order, _ = best_first(probability, doc_listed, np.diff(doc_listed).astype(np.int64))
    forms = Listed.of(candidates, listed)
    score = without_repeats(probability, order, doc_listed, forms, inners, outers)

    def evidence(entry: int) -> dict[str, Any]:
        doc = doc_listed.searchsorted(entry, "right")
        return explain(model, features[entry], features[doc_listed[doc - 1] : doc_listed[doc]])

    ranking = Ranking(phrases, listed, phrases.key[listed], score, evidence, doc_listed, {})
    return _merged(ranking, _implied(model, ranking, order)) if model.implied.rules else ranking


def _implied(model: LanguageModel, ranking: Ranking, order: Ints) -> Ranking:
    phrases = ranking.phrases
    entries, rules, doc_entry = [], [], [0]
    for doc, (start, end) in enumerate(pairwise(ranking.doc_entry.tolist())):
        leading = order[start:end][:LEADING_PHRASES]
        present = set(phrases.key[phrases.doc_phrase[doc] : phrases.doc_phrase[doc + 1]].tolist())
        for place, rule in model.implied.suggest(ranking.key[leading].tolist(), present):
            entries.append(leading[place])
            rules.append(rule)
        doc_entry.append(len(rules))
    return Ranking(
        phrases,
        ranking.phrase[np.array(entries, np.int32)],
        np.array([rule.tag_key for rule in rules], np.int64),
        np.array([rule.chance for rule in rules], np.float64),
        lambda entry: {"features": [], "stands_for": rules[entry].tag},
        np.array(doc_entry, np.int32),
        model.implied.names,
    )


def _following(implied: ImpliedTags, analyzer: Analyzer) -> ImpliedTags:
    names = sorted({rule.tag for rule in implied.rules})
    key_of = dict(zip(names, keys_of(names, analyzer), strict=True))
    stopped = set(compress(names, hold_stop_words(names, analyzer)))
    # Any other tag keeps its key, which may come from the lists that it was trained with.
    listed = {name: key for name, key in key_of.items() if key in analyzer.preferred_names}
    return ImpliedTags(
        rule._replace(tag_key=listed.get(rule.tag, rule.tag_key))
        for rule in implied.rules
        if rule.tag not in stopped
    )


def _merged(one: Ranking, other: Ranking) -> Ranking:
    """Both rankings' entries, document by document."""
    docs = np.arange(len(one.doc_entry) - 1)
    doc_of = np.concatenate([docs.repeat(np.diff(part.doc_entry)) for part in (one, other)])
    order, size = doc_of.argsort(kind="stable"), len(one.score)

    def evidence(entry: int) -> dict[str, Any]:
        at = int(order[entry])
        return one.evidence(at) if at < size else other.evidence(at - size)

    return Ranking(
        one.phrases,
        np.concatenate([one.phrase, other.phrase])[order],
        np.concatenate([one.key, other.key])[order],
        np.concatenate([one.score, other.score])[order],
        evidence,
        one.doc_entry + other.doc_entry,
        {**one.names, **other.names},
    )


def built_in_file(language: str) -> os.PathLike[str]:
    return BUILT_IN / f"keywords-{language}.safetensors"


@cache
def _built_in(language: str) -> LanguageModel:
    return Ranker(built_in_file(language)).of_language(language)


def _unpack(data: bytes, name: str) -> dict[str, LanguageModel]:
    arrays, settings, _ = unpack_model(data, KIND, VERSION, name)
    models = {}
    try:
        for language, own_settings in settings.items():
            own = {key[3:]: array for key, array in arrays.items() if key[:3] == f"{language}."}
            models[language] = LanguageModel.unpack(own, own_settings)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{name} is damaged; restore it or train it again") from error
    return models
