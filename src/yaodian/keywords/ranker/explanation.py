"""Why a phrase scored as it did."""

from typing import Any

import numpy as np

from yaodian.kernels import Floats
from yaodian.keywords.ranker.features import FEATURE_GROUPS, FEATURES, PARTS_OF_SPEECH
from yaodian.keywords.ranker.model import LanguageModel
from yaodian.text.tags import TAG_NAMES

MOST_REASONS = 6
_IN_GROUP = np.array([np.isin(FEATURES, names.split()) for names in FEATURE_GROUPS.values()])
# Nothing replaced, then each group of features, then each feature alone.
_REPLACED = np.vstack([np.zeros(len(FEATURES), bool), _IN_GROUP, np.eye(len(FEATURES), dtype=bool)])


def explain(model: LanguageModel, features: Floats, rivals: Floats) -> dict[str, Any]:
    """A group's effect is the log-odds that the phrase would lose if, in those features, it were
    like the median phrase of its document. Each group names its weightiest feature."""
    typical = np.sort(rivals, 0)[len(rivals) // 2]
    odds = model.odds(np.where(_REPLACED, typical, features))
    of_group, of_feature = np.split(odds[0] - odds[1:], [len(FEATURE_GROUPS)])
    reasons = []
    for group in np.argsort(-np.abs(of_group), kind="stable")[:MOST_REASONS]:
        if effect := round(float(of_group[group]), 3):
            column = int(np.where(_IN_GROUP[group], of_feature * effect, -np.inf).argmax())
            value = float(features[column])
            reasons.append(
                {
                    "name": list(FEATURE_GROUPS)[group],
                    "effect": effect,
                    "feature": FEATURES[column],
                    "value": TAG_NAMES[int(value)]
                    if column in PARTS_OF_SPEECH
                    else round(value, 3),
                }
            )
    return {"features": reasons}
