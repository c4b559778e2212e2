"""Rebuild the built-in sections model: `python -m training.categories`.

With `--vectors`, the feature vectors are rebuilt first. That downloads an encoder, takes some
minutes, and makes every linear model trained on the old vectors unreadable.
"""

import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.harness import load
from training.labels import with_sections
from yaodian.categories import Classifier
from yaodian.categories.classifier import SECTIONS_FILE
from yaodian.categories.features import Counts
from yaodian.categories.labels import SECTIONS, spellings
from yaodian.categories.learning import Lessons
from yaodian.categories.linear import LinearModel
from yaodian.categories.linear_training import stored_weights, train_linear
from yaodian.categories.margins import strongest
from yaodian.categories.tech import technology_terms
from yaodian.document import Document

SOURCES = (
    "classify/thuc", "classify/sogou", "classify/thuc_titles", "classify/tnews", "classify/bbc",
    "classify/agnews", "keywords/sinaportal", "keywords/kpcrowd", "keywords/sohu2019",
    "keywords/hkcnews",
)  # fmt: skip
SECTION_OF = spellings(list(SECTIONS), "sections") | {
    "股票": "财经",
    "国际": "时政",
    "招聘": "职场",
    "edu": "教育",
    "collection": "文化",
    "politics_us": "时政",
    "politics_world": "时政",
}
# Later news than the sources have. Some of it is model-labelled. The rest lends whole articles to
# the sections that have only headlines, once a first model has labelled them by their openings.
RECENT = ("sohu2019", "sinaportal", "hkcnews")
HEADLINE_SECTIONS = ("时政", "汽车", "房产", "农业", "家居")
STITCHED = 120
SURE_ENOUGH, MOST_BORROWED = 0.5, 400
ITEMS_FILE = Path(__file__).with_name("categories_items.txt")
ITEM_REPEATS = 2
OPENING_CHARS = 120
FEATURES, WEIGHTS, REPLAY_ENTRIES = 180_000, 1_300_000, 380_000


def main() -> None:
    if "--vectors" in sys.argv[1:]:
        from training import categories_vectors

        categories_vectors.main()
    build(SOURCES).save(SECTIONS_FILE)


def build(sources: Sequence[str]) -> Classifier:
    written = read_items(ITEMS_FILE) * ITEM_REPEATS
    terms = [Document(text="，".join(group), label="科技") for group in term_groups()]
    names = [f"{name}.train" for name in RECENT if f"keywords/{name}" in sources]
    articles = {name: load(f"keywords/{name}") for name in names}
    recent = [d for name in names for d in with_sections(name, articles[name])]
    documents = [*labelled(sources), *recent, *map(opening, recent), *written, *terms]
    known = {document.id for document in documents}
    rest = [d for own in articles.values() for d in own if d.label in (None, "news")]
    rest = [document for document in rest if document.id not in known]
    documents += [*borrowed(Classifier(fit(documents)), rest), *stitched(documents)]
    return Classifier(compact(fit(documents)))


def fit(documents: Iterable[Document]) -> LinearModel:
    """Without by-lines, credits and links, which mark a source and not a subject."""
    lessons = Lessons(documents)
    doc_start, keys, tallies = lessons.counts(1, keep_noise=False)
    # Punctuation does too: one source's technology desk opens its articles with 【】, as posts do.
    kept = np.flatnonzero(keys & 1 == 0)
    counts = Counts(kept.searchsorted(doc_start), keys[kept], tallies[kept])
    model = train_linear(counts, *lessons.classes(), FEATURES)[0]
    return replace(model, origin="sections")


def labelled(sources: Sequence[str]) -> Iterator[Document]:
    for source in sources:
        for document in load(f"{source}.train"):
            if document.label in SECTION_OF:
                yield replace(document, label=SECTION_OF[document.label])


def opening(article: Document) -> Document:
    return replace(article, text=article.text[:OPENING_CHARS], keywords=())


def borrowed(first: Classifier, articles: Sequence[Document]) -> Iterator[Document]:
    taken = Counter[str | None]()
    for article, guess in zip(articles, first.predict_many(map(opening, articles)), strict=True):
        if guess.label in HEADLINE_SECTIONS and guess.score >= SURE_ENOUGH:
            taken[guess.label] += 1
            if taken[guess.label] <= MOST_BORROWED:
                yield replace(article, label=guess.label, keywords=())


def stitched(documents: Sequence[Document]) -> Iterator[Document]:
    """Mock articles: a section's headlines among sentences from anywhere. Without them, the
    ordinary words of running text would all speak against a section that has only headlines."""
    chance = random.Random(0)
    chinese = [d for d in documents if not (d.title + d.text).isascii()]
    picked = (chance.choice(d.text.split("。")) for d in chinese if len(d.text) > 300)
    filler = [sentence for sentence in picked if 10 < len(sentence) < 90]
    for section in HEADLINE_SECTIONS:
        lines = [d.title or d.text for d in chinese if d.label == section and len(d.text) < 100]
        for _ in range(STITCHED):
            parts = chance.sample(lines, min(8, len(lines) // 3)) + chance.sample(filler, 8)
            yield Document(text="。".join(chance.sample(parts, len(parts))), label=section)


def term_groups() -> Iterator[Sequence[str]]:
    """The vocabulary, a few terms to a document, so that `classify` knows it too."""
    terms = technology_terms()
    for first in range(0, len(terms), 4):
        yield terms[first : first + 4]


def read_items(path: Path) -> list[Document]:
    """One item a line, under a line that has its section in brackets."""
    items, section = [], None
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            items.append(Document(text=line, label=section))
    return items


def compact(model: LinearModel) -> LinearModel:
    """Small enough to ship: the weights that move scores most, and a smaller replay sample."""
    weights = model.weights.dense(len(model.labels))
    # The softmax ignores what all of a feature's weights share, so that need not be stored.
    weights -= np.median(weights, axis=1, keepdims=True)
    kept = np.zeros(weights.size, np.bool_)
    kept[strongest(np.abs(weights).ravel(), WEIGHTS)] = True
    return replace(
        model,
        weights=stored_weights(sparse.csr_array(weights * kept.reshape(weights.shape))),
        replay=model.replay.limited(REPLAY_ENTRIES),
    )


if __name__ == "__main__":
    main()
