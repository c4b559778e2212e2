"""How well a library finds things: articles by their headlines, and classes by their names."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import load, print_table
from yaodian.document import Document
from yaodian.library import Library
from yaodian.library.query import QueryParser, any_of

SETS = ("csl.train", "thuc.train", "csl.dev", "thuc.dev", "sogou.dev", "bbc.train")


@contextmanager
def library_of(documents: Sequence[Document]) -> Iterator[Library]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Library(Path(folder, "news.db"), create=True) as library,
    ):
        library.add(documents)
        yield library


def headline_ranks(documents: Sequence[Document], every: int = 1) -> np.ndarray:
    """Where each headline puts its own article, stored without it; 11 if not in the top 10."""
    ranks = []
    with library_of([replace(document, title="") for document in documents]) as library:
        for document in documents[::every]:
            ids = [hit.id for hit in library.search(document.title, 10)]
            ranks.append(ids.index(document.id) + 1 if document.id in ids else 11)
    return np.array(ranks)


def plain_bm25(library: Library, query: str, k: int) -> list[str]:
    """One level, any of the words, and FTS5's own ranking."""
    words = QueryParser((), ()).parse(query)
    ranking = """SELECT id FROM terms JOIN documents ON number = terms.rowid
        WHERE terms MATCH ? ORDER BY rank LIMIT ?"""
    return [id for (id,) in library._database.rows(ranking, any_of(words), k)]


def class_scores(documents: Sequence[Document]) -> np.ndarray:
    """For each class: R-precision plain and widened, then precision@10 plain and by default."""
    rows = []
    with library_of([replace(document, label=None) for document in documents]) as library:
        for label in sorted({document.label for document in documents}):
            members = {document.id for document in documents if document.label == label}
            name, size = label.rpartition("/")[2], len(members)
            rankings = (
                (plain_bm25(library, name, size), size),
                ([hit.id for hit in library.search(name, size, related=True)], size),
                (plain_bm25(library, name, 10), 10),
                ([hit.id for hit in library.search(name, 10)], 10),
            )
            rows.append([len(members.intersection(ids)) / k for ids, k in rankings])
    return np.array(rows)


def class_row(name: str) -> list[object]:
    scores = class_scores(load(f"classify/{name}"))
    plain, widened, plain_top, default_top = scores.mean(axis=0)
    samples = scores[np.random.default_rng(0).integers(len(scores), size=(2000, len(scores)))]
    means = samples.mean(axis=1)
    low, high = np.percentile(means[:, 1] / np.maximum(means[:, 0], 1e-9) - 1, [2.5, 97.5])
    gain = f"{widened / plain - 1:+.0%} ({low:+.0%} to {high:+.0%})"
    shares = [f"{share:.3f}" for share in (plain, widened, plain_top, default_top)]
    return [name, len(scores), *shares[:2], gain, *shares[2:]]


def headline_row(name: str) -> list[object]:
    ranks = headline_ranks(load(f"classify/{name}"))
    found = np.mean(ranks <= 10)
    margin = 1.96 * np.sqrt(found * (1 - found) / len(ranks))
    return [name, len(ranks), f"{np.mean(ranks == 1):.1%}", f"{found:.1%} ± {100 * margin:.1f}"]


if __name__ == "__main__":
    header = ["set", "classes", "R-precision, BM25", "widened", "gain", "P@10, BM25", "default"]
    print_table(header, map(class_row, SETS))
    print_table(
        ["set", "headlines", "first", "in the top 10"],
        map(headline_row, ("thuc.train", "bbc.train")),
    )
