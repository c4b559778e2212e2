"""Text to flat arrays with offsets: fold, blank out noise, segment, tag."""

from yaodian.text import tags
from yaodian.text.analyzer import Analysis, Analyzer
from yaodian.text.characters import code_points, fold
from yaodian.text.cleaning import Text, clean, source_of
from yaodian.text.vocabulary import Groups, WordList

__all__ = [
    "Analysis",
    "Analyzer",
    "Groups",
    "Text",
    "WordList",
    "clean",
    "code_points",
    "fold",
    "source_of",
    "tags",
]
