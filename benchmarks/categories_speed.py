"""Speed and scale on one core: `python -m benchmarks.categories_speed [PART...]`.

The parts are predict, train and scale. Run scale alone: it reports the process's peak memory.
"""

import resource
import sys
import tempfile
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness import SHARED, best_seconds, load, print_table, raced
from yaodian import Classifier, Document, TechDetector
from yaodian.text.characters import to_string

CLASSES, WORDS, WORDS_EACH = 4000, 60_000, 100


def predict() -> None:
    import rjieba

    dev = load("classify/thuc.dev")
    texts = [f"{document.title}\n{document.text}" for document in dev]
    models = {
        "trained on thuc": Classifier.train(load("classify/thuc.train")),
        "built-in sections": Classifier.sections(),
        "built-in tech": TechDetector(),
    }
    works = {"`rjieba.cut` alone": lambda: deque(map(rjieba.cut, texts), 0)}
    for name, model in models.items():
        works[name] = lambda model=model: deque(model.predict_many(dev), 0)
    times = dict(zip(works, raced(list(works.values())), strict=True))
    peer = times["`rjieba.cut` alone"]
    rows = ([name, f"{1e6 * t / len(dev):.0f}", f"{peer / t:.1f}"] for name, t in times.items())
    print_table(("thuc.dev", "µs an article", "speed"), rows)


def train() -> None:
    import fasttext
    import jieba

    documents = load("classify/sogou.train")

    def peer() -> None:
        with tempfile.TemporaryDirectory() as folder:
            words = (" ".join(jieba.cut(" ".join(d.text.split()))) for d in documents)
            lines = (f"__label__{d.label} {w}\n" for d, w in zip(documents, words, strict=True))
            path = Path(folder, "train.txt")
            path.write_text("".join(lines), encoding="utf-8")
            fasttext.train_supervised(str(path), epoch=25, lr=0.5, thread=1, verbose=0)

    ours, theirs = best_seconds(lambda: Classifier.train(documents), 2), best_seconds(peer, 1)
    row = [f"{ours:.1f}", f"{theirs:.1f}", f"{theirs / ours:.1f}"]
    print_table(("Yaodian, s", "jieba + fastText, s", "speed"), [row])


def generated(count: int, seed: int) -> Iterator[Document]:
    """Two-character words with Zipf's frequencies. A tenth come from the class's own thirty."""
    chance = np.random.default_rng(0)
    words = 0x4E00 + (3500 ** chance.random((WORDS, 2))).astype(np.uint32)
    own = chance.integers(2000, WORDS, (CLASSES, 30))
    chance = np.random.default_rng(seed)
    for number in range(count):
        drawn = (WORDS ** chance.random(WORDS_EACH)).astype(int) - 1
        drawn[::10] = own[number % CLASSES, chance.integers(0, 30, WORDS_EACH // 10)]
        yield Document(text=to_string(words[drawn].ravel()), label=str(number % CLASSES))


def scale() -> None:
    def row(count: int) -> list[str]:
        documents, models = list(generated(count, 1)), []
        seconds = best_seconds(lambda: models.append(Classifier.train(documents)), 1)
        guesses = zip(models[0].predict_many(generated(1000, 2)), generated(1000, 2), strict=True)
        right = np.mean([guess.label == document.label for guess, document in guesses])
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        return [f"{count:,}", f"{seconds:.1f}", f"{peak:.1f}", f"{100 * right:.1f}"]

    path, dev, made = (
        SHARED / "data/classify/taxonomy_clc.jsonl.gz",
        load("classify/csl.dev")[:200],
        [],
    )
    Classifier.train(generated(100, 1))
    print_table(("documents", "seconds", "peak GB", "accuracy"), map(row, (20_000, 200_000)))
    loading = best_seconds(lambda: made.append(Classifier.from_taxonomy(path)), 1)
    each = best_seconds(lambda: deque(made[0].predict_many(dev), 0), 1) / len(dev)
    cells = [f"{len(made[0].labels):,}", f"{loading:.1f}", f"{1e3 * each:.1f}"]
    print_table(("classes", "seconds to load", "ms a document"), [cells])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (predict, train, scale)}
    for asked in sys.argv[1:] or parts:
        parts[asked]()
