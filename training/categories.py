"""Rebuild the built-in sections model: `python -m training.categories`.

With `--vectors`, the feature vectors are rebuilt first. That downloads an encoder, takes some
minutes, and makes every linear model trained on the old vectors unreadable.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from benchmarks.harness import load
from yaodian.categories import Classifier
from yaodian.categories.classifier import SECTIONS_FILE
from yaodian.categories.linear import LinearModel
from yaodian.categories.linear_training import stored_weights
from yaodian.categories.margins import strongest
from yaodian.document import Document

SOURCES = (
    "classify/thuc", "classify/sogou", "classify/thuc_titles", "classify/tnews", "classify/bbc",
    "classify/agnews", "keywords/sinaportal", "keywords/kpcrowd",
)  # fmt: skip
# Each section, and the labels that the sources give it.
SECTIONS = {
    "科技": "tech science",
    "财经": "股票 business finance",
    "时政": "国际 politics world politics_us politics_world",
    "社会": "crime",
    "体育": "sport sports",
    "娱乐": "entertainment",
    "军事": "",
    "教育": "edu",
    "健康": "health",
    "文化": "collection",
    "旅游": "",
    "汽车": "",
    "房产": "",
    "游戏": "",
    "时尚": "fashion",
    "农业": "",
    "职场": "招聘",
}
SECTION_OF = {label: name for name, labels in SECTIONS.items() for label in [name, *labels.split()]}
WEIGHTS, REPLAY_ENTRIES = 1_200_000, 240_000


def main() -> None:
    if "--vectors" in sys.argv[1:]:
        from training import categories_vectors

        categories_vectors.main()
    build(SOURCES).save(SECTIONS_FILE)


def build(sources: Sequence[str]) -> Classifier:
    model = Classifier.train(training_documents(sources)).model
    assert isinstance(model, LinearModel)
    return Classifier(replace(compact(model), origin="sections"))


def training_documents(sources: Sequence[str]) -> Iterator[Document]:
    for source in sources:
        for document in load(f"{source}.train"):
            if document.label in SECTION_OF:
                yield replace(document, label=SECTION_OF[document.label])


def compact(model: LinearModel) -> LinearModel:
    """Small enough to ship: the weights that move scores most, and a smaller replay sample."""
    weights = model.weights.matrix(len(model.labels)).toarray()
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
