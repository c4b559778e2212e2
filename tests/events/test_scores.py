import pytest

from yaodian import read
from yaodian.evaluation.events import evaluate_events, score_events


def test_scores_worked_out_by_hand():
    scores = score_events("aaabb", [1, 1, 2, 2, 2])
    assert (scores.precision, scores.recall) == pytest.approx((11 / 15, 11 / 15))
    assert scores.ari == pytest.approx(1 / 6)
    assert scores.event_recall == 1
    assert score_events("aaabb", [1] * 5).event_recall == 0.5


@pytest.mark.accuracy
@pytest.mark.parametrize(
    ("name", "auto", "paper"),
    [
        ("weibo_hot", 0.68, 0.27),
        ("crisis", 0.60, 0.20),
        ("trec_tweets", 0.89, 0.70),
        ("gnews", 0.88, 0.64),
        ("weibo_media", 0.90, 0.33),
    ],
)
def test_floors(shared, name, auto, paper):
    posts = list(read(shared / "data" / "events" / f"{name}.dev.jsonl.gz"))
    assert evaluate_events(posts).f1 >= auto
    assert evaluate_events(posts, method="paper").f1 >= paper
