"""The event methods on the labelled sets, beside plain K-means, and on parts of those sets."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks.harness import load, print_table
from yaodian.document import Document
from yaodian.evaluation.events import EventScores, score_events
from yaodian.events import Paper, event_labels

MAIN_SETS = ["weibo_hot", "crisis", "trec_tweets", "gnews"]
SETS = {name: load(f"events/{name}.dev") for name in [*MAIN_SETS, "weibo_media"]}
# Other seeds chose the constants.
SEEDS = range(100, 105)
Method = Callable[[list[Document]], Sequence[int]]


def true_k(posts: list[Document]) -> int:
    return len({post.event for post in posts})


def k_means(posts: list[Document]) -> list[int]:
    """The paper's baseline: plain TF-IDF on the same words."""
    words = [list(weights) for weights in Paper().weights(posts)]
    vectors = TfidfVectorizer(analyzer=list).fit_transform(words)
    return KMeans(true_k(posts), n_init=3, random_state=0).fit_predict(vectors).tolist()


METHODS: dict[str, Method] = {
    "K-means, told the true k": k_means,
    "paper, told the true k": lambda posts: event_labels(posts, method=Paper(k=true_k(posts))),
    "paper": lambda posts: event_labels(posts, method="paper"),
    "auto": event_labels,
}


def score(method: Method, posts: list[Document]) -> EventScores:
    return score_events([post.event for post in posts], method(posts))


def part(posts: list[Document], seed: int, events: float, share: float) -> list[Document]:
    """A share of the posts of some events: a number of them, or below 1 a share."""
    generator = np.random.default_rng(seed)
    names = sorted({post.event for post in posts})
    kept = set(generator.permutation(names)[: int(events if events >= 1 else events * len(names))])
    return [post for post in posts if post.event in kept and generator.random() < share]


def largest_event(posts: list[Document]) -> list[Document]:
    name = Counter(post.event for post in posts).most_common(1)[0][0]
    return [post for post in posts if post.event == name]


def robustness() -> Iterator[list[str]]:
    parts = {
        "half of the events": (0.5, 1.0),
        "half of the posts": (1000, 0.5),
        "a fifth of the posts": (1000, 0.2),
        "three events": (3, 1.0),
    }
    for name, sizes in parts.items():
        scores = [
            [score(event_labels, part(SETS[s], seed, *sizes)).f1 for seed in SEEDS]
            for s in MAIN_SETS
        ]
        yield [name, *(f"{np.mean(f1):.2f} ({min(f1):.2f}–{max(f1):.2f})" for f1 in scores)]
    alone = (score(event_labels, largest_event(SETS[name])) for name in MAIN_SETS)
    yield ["the largest event alone", *(f"{scores.f1:.2f}" for scores in alone)]


def main() -> None:
    results = {
        name: [score(run, posts) for posts in SETS.values()] for name, run in METHODS.items()
    }
    for measure in ("f1", "event_recall"):
        rows = {name: [getattr(s, measure) for s in scores] for name, scores in results.items()}
        print_table(
            [measure, *MAIN_SETS, "mean", "weibo_media"],
            (
                [name, *(f"{v:.3f}" for v in (*row[:4], np.mean(row[:4]), row[4]))]
                for name, row in rows.items()
            ),
        )
    print_table(
        ["auto", "posts", "true events", "found", "P", "R", "F1, 95% interval", "NMI", "ARI"],
        (
            [name, s.posts, s.gold_events, s.found_events, f"{s.precision:.2f}", f"{s.recall:.2f}",
             f"{s.f1_low:.2f}–{s.f1_high:.2f}", f"{s.nmi:.2f}", f"{s.ari:.2f}"]
            for name, s in zip(SETS, results["auto"], strict=True)
        ),
    )  # fmt: skip
    print_table(["auto on", *MAIN_SETS], robustness())


if __name__ == "__main__":
    main()
