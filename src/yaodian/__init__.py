"""Keywords, categories and events for Chinese and English news and posts."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, so that `import yaodian` costs nothing.
_HOMES = {
    "Classifier": "categories",
    "Document": "document",
    "Event": "events",
    "InputError": "errors",
    "Keyword": "keywords",
    "KeywordExtractor": "keywords",
    "Library": "library",
    "LimitError": "errors",
    "ModelError": "errors",
    "OptionError": "errors",
    "Report": "report",
    "TechDetector": "categories",
    "YaodianError": "errors",
    "extract_keywords": "keywords",
    "find_events": "events",
    "find_topics": "categories",
    "read": "reading",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'yaodian' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"yaodian.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
