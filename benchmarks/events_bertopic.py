"""Yaodian beside BERTopic with its defaults, embedding included, in CPU seconds on one thread.

Needs `pip install bertopic`, and downloads two MiniLM models.
"""

import time
from collections.abc import Iterator

from benchmarks.harness import best_seconds, load, print_table
from yaodian.evaluation.events import score_events
from yaodian.events import event_labels, find_events

ENGLISH, MULTILINGUAL = "all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"
MODELS = {"weibo_hot": MULTILINGUAL, "crisis": ENGLISH, "trec_tweets": ENGLISH, "gnews": ENGLISH}


def rows() -> Iterator[list[str]]:
    import torch
    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    models = {
        name: SentenceTransformer(f"sentence-transformers/{name}") for name in MODELS.values()
    }
    # UMAP compiles its kernels on first use, which is no more counted than Yaodian's compiling.
    warm_up = [post.text for post in load("events/gnews.dev")[:300]]
    BERTopic(embedding_model=models[ENGLISH]).fit(warm_up)
    for name, model in MODELS.items():
        posts = load(f"events/{name}.dev")
        gold = [post.event for post in posts]
        began = time.process_time()
        topics, _ = BERTopic(embedding_model=models[model]).fit_transform([p.text for p in posts])
        theirs = time.process_time() - began
        ours = best_seconds(lambda posts=posts: find_events(posts))
        # Each outlier stands alone, as a post that fits no event does in Yaodian.
        topics = [topic if topic >= 0 else -1 - at for at, topic in enumerate(topics)]
        scores = [f"{score_events(gold, found).f1:.3f}" for found in (topics, event_labels(posts))]
        yield [name, *scores, f"{theirs:.1f}", f"{ours:.2f}", f"{theirs / ours:.0f}×"]


if __name__ == "__main__":
    print_table(["set", "BERTopic F1", "Yaodian F1", "BERTopic s", "Yaodian s", "ratio"], rows())
