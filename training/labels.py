"""Sets by name, with the model-made labels in keyphrases/ and sections/ put on their texts."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import load
from yaodian.document import Document

MODEL_LABELLED = "model-labelled "
_FOLDERS = {
    "bbc": "classify",
    "thuc": "classify",
    "kpcrowd": "keywords",
    "weibo_timeline": "events",
}


def keyword_set(name: str) -> list[Document]:
    """For example `sohu2019.dev`, or `model-labelled bbc.train`."""
    if not name.startswith(MODEL_LABELLED):
        return load(f"keywords/{name}")
    name = name.removeprefix(MODEL_LABELLED)
    by_id = {d.id: d for d in load(f"{_FOLDERS[name.split('.')[0]]}/{name}")}
    documents = []
    for line in (Path(__file__).parent / "keyphrases" / f"{name}.jsonl").read_text().splitlines():
        labels = json.loads(line)
        document = by_id[labels["id"]]
        whole = f"{document.title}\n{document.text}"
        keywords = tuple(whole[start:end] for start, end in labels["spans"])
        documents.append(replace(document, keywords=keywords))
    return documents


def with_sections(name: str, documents: Iterable[Document]) -> list[Document]:
    """Those of a set's documents that have a model-labelled section, without their keywords."""
    lines = (Path(__file__).parent / "sections" / f"{name}.tsv").read_text("utf-8").splitlines()
    section = dict(line.split("\t") for line in lines)
    return [replace(d, label=section[d.id], keywords=()) for d in documents if d.id in section]
