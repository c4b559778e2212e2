"""What a document, or a whole collection, is about."""

from yaodian.keywords.extractor import KeywordExtractor, extract_keywords
from yaodian.keywords.keyword import KeyPhrase, Keyword, Span
from yaodian.keywords.ltwpr import Ltwpr
from yaodian.keywords.method import Method
from yaodian.keywords.rake import Rake, RakeMean
from yaodian.keywords.ranker.adaptation import train_ranker
from yaodian.keywords.ranker.ranking import Ranker
from yaodian.keywords.registry import METHODS, make_method
from yaodian.keywords.textrank import TextRank
from yaodian.keywords.tfidf import TfIdf

__all__ = [
    "METHODS",
    "KeyPhrase",
    "Keyword",
    "KeywordExtractor",
    "Ltwpr",
    "Method",
    "Rake",
    "RakeMean",
    "Ranker",
    "Span",
    "TextRank",
    "TfIdf",
    "extract_keywords",
    "make_method",
    "train_ranker",
]
