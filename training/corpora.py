"""The training text, by language. Only train splits appear here."""

from collections.abc import Iterable

from benchmarks.harness import load
from yaodian.document import Document

CHINESE = (
    "classify/thuc", "classify/sogou", "classify/csl", "classify/iflytek", "keywords/sohu2019",
    "keywords/sinaportal", "keywords/sinasports", "keywords/hkcnews",
)  # fmt: skip
ENGLISH = (
    "classify/bbc", "classify/agnews", "keywords/kpcrowd", "keywords/inspec",
    "keywords/semeval2017", "keywords/stackexchange",
)  # fmt: skip


def train_splits(names: Iterable[str]) -> list[Document]:
    return [document for name in names for document in load(f"{name}.train")]
