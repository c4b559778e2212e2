"""Accuracy on the dev splits: `python -m benchmarks.categories_accuracy [PART...]`.

The parts are classes, tech, sections, unseen, update, taxonomy and topics.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.harness import SHARED, load, print_table
from training import categories as training
from training.labels import with_sections
from yaodian import Classifier, Document, TechDetector, find_topics, read
from yaodian.categories import is_tech_label
from yaodian.evaluation.categories import (
    Evaluation,
    evaluate_classifier,
    evaluate_tech,
    score_pairs,
    tech_rates,
)

SETS = ("thuc", "sogou", "thuc_titles", "tnews", "csl", "iflytek", "bbc", "agnews")
TECH_SETS = ("thuc", "sogou", "cnews", "bbc", "thuc_titles", "tnews", "agnews")
TECH_HEADER = ("set", "technology", "the rest", "precision at 1 in 10")
POSTS_OF_2024 = ("weibo-crawler-2024_cctv-news", "weibo-crawler-2024_the-paper")
PRESENT_DAY = Path(__file__).with_name("categories_present_day.txt")


def split(name: str) -> list[Document]:
    return load(f"classify/{name}")


def recent_sets() -> dict[str, list[Document]]:
    posts = [with_sections(n, read(SHARED / f"data/exports/{n}.csv")) for n in POSTS_OF_2024]
    return {
        "sohu2019, model-labelled": with_sections("sohu2019.dev", load("keywords/sohu2019.dev")),
        "posts of 2024, model-labelled": [post for own in posts for post in own],
        "present-day, model-written": training.read_items(PRESENT_DAY),
    }


def percent(result: Evaluation) -> str:
    low, high = result.interval
    return f"{100 * result.accuracy:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def rates(detector: TechDetector, documents: Sequence[Document]) -> list[str]:
    return [f"{100 * rate:.1f}" for rate in tech_rates(evaluate_tech(detector, documents)).values()]


def calibration_error(model: Classifier, documents: Sequence[Document]) -> float:
    """The mean gap between score and accuracy, over ten bands of scores."""
    guesses = list(model.predict_many(documents))
    scores = np.array([guess.score for guess in guesses])
    right = np.array([g.label == d.label for g, d in zip(guesses, documents, strict=True)])
    return np.abs(np.bincount((scores * 9.999).astype(int), scores - right)).sum() / len(scores)


def classes() -> None:
    def row(name: str) -> list[str]:
        train, dev = split(f"{name}.train"), split(f"{name}.dev")
        linear, centroid = Classifier.train(train), Classifier.train(train, "centroid")
        figures = [percent(evaluate_classifier(model, dev)) for model in (linear, centroid)]
        return [name, *figures, f"{100 * calibration_error(linear, dev):.1f}"]

    print_table(("set", "linear", "centroid", "calibration error"), map(row, SETS))


def tech() -> None:
    detector = TechDetector()
    sets = {name: split(f"{name}.dev") for name in TECH_SETS} | recent_sets()
    rows = [[name, *rates(detector, documents)] for name, documents in sets.items()]
    two = [
        replace(d, label=d.label if is_tech_label(d.label) else "其他") for d in split("thuc.train")
    ]
    paper = TechDetector(Classifier.train(two, "centroid"))
    print_table(TECH_HEADER, [*rows, ["thuc, by `centroid`", *rates(paper, sets["thuc"])]])


def sections() -> None:
    model = Classifier.sections()
    rows = ([name, percent(evaluate_classifier(model, own))] for name, own in recent_sets().items())
    print_table(("set", "built-in sections"), rows)


def unseen() -> None:
    """Each publisher by a model built without any of its sets."""
    sina, sohu = ("thuc", "thuc_titles", "sinaportal"), ("sogou", "sohu2019")
    rows = []
    for left_out, tried in ((sina, ("thuc", "cnews")), (sohu, ("sogou",)), (("bbc",), ("bbc",))):
        model = training.build([s for s in training.SOURCES if s.split("/")[1] not in left_out])
        rows += [[name, *rates(TechDetector(model), split(f"{name}.dev"))] for name in tried]
    print_table(TECH_HEADER, rows)


def update() -> None:
    train, dev = split("sogou.train"), split("sogou.dev")
    half = Classifier.train(train[::2])
    lacking = Classifier.train([d for d in train if d.label != "军事"])
    models = {
        "all": Classifier.train(train),
        "half": half,
        "half, updated with the other half": half.copy().update(train[1::2]),
        "all but 军事, updated with 军事 alone": lacking.update(
            d for d in train if d.label == "军事"
        ),
    }
    rows = ([name, percent(evaluate_classifier(model, dev))] for name, model in models.items())
    print_table(("sogou", "accuracy"), rows)


def taxonomy() -> None:
    dev = split("csl.dev")
    names = sorted({document.label for document in split("csl.train")})
    pairs = {name: _pairs(name.rpartition("/")[2]) for name in names}
    matched = [(d.label, max(names, key=lambda n: _share(pairs[n], d.text))) for d in dev]
    results = {
        "name matching": score_pairs(matched),
        "`--taxonomy`": evaluate_classifier(Classifier.from_taxonomy(names), dev),
    }
    rows = ([n, f"{100 * r.level_accuracy[0]:.1f}", percent(r)] for n, r in results.items())
    print_table(("csl", "13 parents", "67 leaves"), rows)


def _pairs(name: str) -> list[str]:
    return [name[at : at + 2] for at in range(len(name) - 1)]


def _share(pairs: list[str], text: str) -> float:
    return sum(map(text.count, pairs)) / len(pairs)


def topics() -> None:
    import rjieba
    from sklearn.cluster import KMeans
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import normalized_mutual_info_score as nmi

    dev = split("thuc.dev")
    truth = [document.label for document in dev]
    texts = [" ".join(rjieba.cut(f"{d.title} {d.text}")) for d in dev]
    matrix = TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(texts)
    rows = []
    for k in (7, None):
        found = find_topics(dev, k)
        number = {at: n for n, topic in enumerate(found) for at in topic.members}
        ours = nmi(truth, [number.get(at, -1) for at in range(len(dev))])
        peer = nmi(truth, KMeans(len(found), n_init=10, random_state=0).fit_predict(matrix))
        rows.append([f"{len(found)}, {'given' if k else 'found'}", f"{ours:.3f}", f"{peer:.3f}"])
    print_table(("k", "`topics`", "K-means on TF-IDF"), rows)


if __name__ == "__main__":
    every = (classes, tech, sections, unseen, update, taxonomy, topics)
    parts = {part.__name__: part for part in every}
    for asked in sys.argv[1:] or parts:
        parts[asked]()
