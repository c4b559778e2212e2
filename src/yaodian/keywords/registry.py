"""The keyword methods, by name."""

from collections.abc import Sequence
from inspect import signature
from typing import Any

from yaodian.errors import OptionError
from yaodian.keywords.ltwpr import Ltwpr
from yaodian.keywords.method import Method
from yaodian.keywords.rake import Rake, RakeMean
from yaodian.keywords.ranker.ranking import Model, Ranker
from yaodian.keywords.textrank import TextRank
from yaodian.keywords.tfidf import TfIdf

METHODS: dict[str, Any] = {
    "auto": Ranker,
    "ltwpr": Ltwpr,
    "textrank": TextRank,
    "rake": Rake,
    "rake-mean": RakeMean,
    "tfidf": TfIdf,
}


def make_method(name: str, **options: Any) -> Method:
    """A method by name. Options that are None keep their defaults."""
    return make_methods([name], **options)[name]


def make_methods(names: Sequence[str], **options: Any) -> dict[str, Method]:
    """Each method gets the options that it takes. An option that none of them takes is an error."""
    for name in names:
        if name not in METHODS:
            raise OptionError(
                f"there is no keyword method {name!r}; choose from {', '.join(METHODS)}"
            )
    given: dict[str, dict[str, Any]] = {name: {} for name in names}
    for option, value in options.items():
        if value is None:
            continue
        takers = [
            name for name, method in METHODS.items() if option in signature(method).parameters
        ]
        if given.keys().isdisjoint(takers):
            remedy = f", or use method {' or '.join(takers)}" if takers else ""
            raise OptionError(f"{', '.join(names)} has no option {option}; drop it{remedy}")
        for name in given.keys() & takers:
            given[name][option] = value
    return {name: METHODS[name](**chosen) for name, chosen in given.items()}


def find_method(method: str | Method, model: Model | None) -> Method:
    if not isinstance(method, Method):
        return make_method(method, model=model)
    if model is not None:
        raise OptionError("give the model to the method itself, as Ranker(model)")
    return method
