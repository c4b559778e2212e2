"""Scores for a grouping of posts, against the events that they are labelled with."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy import sparse

from yaodian.errors import InputError
from yaodian.evaluation.intervals import RESAMPLES
from yaodian.events import event_labels
from yaodian.formats import as_documents
from yaodian.kernels import Doubles, Keys


@dataclass(frozen=True, slots=True, kw_only=True)
class EventScores:
    posts: int
    gold_events: int
    found_events: int
    precision: float  # B-cubed, as are recall and f1
    recall: float
    f1: float
    f1_low: float  # a 95% interval, from resampling the gold events
    f1_high: float
    nmi: float
    ari: float
    event_recall: float

    def to_record(self) -> dict[str, Any]:
        return {name: round(value, 4) for name, value in asdict(self).items()}


def evaluate_events(documents: Iterable[Any], **options: Any) -> EventScores:
    """Group all the posts, with the options of `event_labels`, and score those with an `event`."""
    posts = list(as_documents(documents))
    labelled = [at for at, post in enumerate(posts) if post.event]
    if not labelled:
        raise InputError("no post has an `event` field; add one that names each post's true event")
    found = event_labels(posts, **options)
    return score_events([posts[at].event for at in labelled], [found[at] for at in labelled])


def score_events(gold: Sequence[Hashable], found: Sequence[Hashable]) -> EventScores:
    """A gold event is recalled when it and a found event each hold over half of the other."""
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    if len(gold) != len(found) or not len(gold):
        raise InputError(
            f"{len(gold)} gold and {len(found)} found labels; give both for every post"
        )
    true, given = _numbered(gold), _numbered(found)
    true_size, given_size = np.bincount(true), np.bincount(given)
    table = sparse.csr_matrix((np.ones(len(true)), (true, given))).tocoo()
    purity, coverage = table.data / given_size[table.col], table.data / true_size[table.row]
    sums = np.column_stack(
        [*(np.bincount(table.row, table.data * share) for share in (purity, coverage)), true_size]
    )
    precision, recall, f1 = _b_cubed(sums)
    generator = np.random.default_rng(0)
    resampled = [_b_cubed(generator.choice(sums, len(sums)))[2] for _ in range(RESAMPLES)]
    low, high = np.percentile(resampled, [2.5, 97.5])
    return EventScores(
        posts=len(true),
        gold_events=len(true_size),
        found_events=len(given_size),
        precision=precision,
        recall=recall,
        f1=f1,
        f1_low=float(low),
        f1_high=float(high),
        nmi=float(normalized_mutual_info_score(true, given)),
        ari=float(adjusted_rand_score(true, given)),
        event_recall=float(np.sum((purity > 0.5) & (coverage > 0.5)) / len(true_size)),
    )


def _numbered(labels: Sequence[Hashable]) -> Keys:
    number: dict[Hashable, int] = {}
    return np.array([number.setdefault(label, len(number)) for label in labels])


def _b_cubed(sums: Doubles) -> tuple[float, float, float]:
    """A row for each gold event: its posts' summed precision, their summed recall, their number."""
    precision, recall, posts = sums.sum(axis=0).tolist()
    return precision / posts, recall / posts, 2 * precision * recall / (precision + recall) / posts
