"""Other keyword tools, each as a function from a document and k to ranked keywords."""

import re
from collections.abc import Callable
from functools import cache

import jieba
import jieba.analyse
import opencc
import opencc_jieba_pyo3
import rake_nltk
import rapid_textrank
import yake

from benchmarks.harness import SHARED
from yaodian.document import Document

Peer = Callable[[Document, int], list[str]]
NOUNS_AND_NAMES = ("n", "nr", "ns", "nt", "nz", "nrt", "vn", "eng", "j", "l")
jieba.setLogLevel("ERROR")
simplified = opencc.OpenCC("t2s").convert
_rust = opencc_jieba_pyo3.OpenCC()
_rake = rake_nltk.Rake(
    stopwords=set((SHARED / "cases/rake-stop.txt").read_text().split()),
    # NLTK's own sentence splitter needs a download, and is slower than this.
    sentence_tokenizer=re.compile(r"(?<=[.!?])\s").split,
)


def _whole(document: Document) -> str:
    return f"{document.title}.\n{document.text}"


def jieba_tfidf(document: Document, k: int) -> list[str]:
    return jieba.analyse.extract_tags(_whole(document), k)


def jieba_tfidf_tuned(document: Document, k: int) -> list[str]:
    text = f"{document.title}\n" * 5 + document.text
    return jieba.analyse.extract_tags(text, k, allowPOS=NOUNS_AND_NAMES)


def rust_textrank(document: Document, k: int) -> list[str]:
    return _rust.jieba_keyword_extract_textrank(_whole(document), k)


def nltk_rake(document: Document, k: int) -> list[str]:
    _rake.extract_keywords_from_text(_whole(document))
    return _rake.get_ranked_phrases()[:k]


@cache
def _rapid(k: int) -> rapid_textrank.BaseTextRank:
    return rapid_textrank.BaseTextRank(top_n=k, language="en")


def rapid(document: Document, k: int) -> list[str]:
    return [phrase.text for phrase in _rapid(k).extract_keywords(_whole(document)).phrases]


@cache
def _yake(k: int) -> yake.KeywordExtractor:
    return yake.KeywordExtractor(lan="en", top=k)


def yake_english(document: Document, k: int) -> list[str]:
    return [phrase for phrase, _ in _yake(k).extract_keywords(_whole(document))]


CHINESE: dict[str, Peer] = {
    "jieba TF-IDF": jieba_tfidf,
    "jieba TF-IDF, nouns and names, title ×5": jieba_tfidf_tuned,
    "opencc-jieba-pyo3 TextRank": rust_textrank,
}
ENGLISH: dict[str, Peer] = {"rake-nltk": nltk_rake, "rapid-textrank": rapid, "YAKE": yake_english}
