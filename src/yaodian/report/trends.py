"""Which keywords the most documents have, and which have lately become more common.

A keyword is rising when its share of the recent documents is at least twice its share of the
earlier ones, and the log-likelihood ratio G² of the two counts is significant at 1%.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from yaodian.events import StandingTags, seconds_of
from yaodian.keywords import Keyword
from yaodian.pipeline import Annotation
from yaodian.report.periods import Periods
from yaodian.text import fold

MOST_TOP, MOST_RISING = 48, 24
LONGEST_NAME = 100
LEAST_RISING_DOCUMENTS = 3
LEAST_GROWTH = 2
SIGNIFICANT_G2 = 6.63


def without_habits(annotations: Sequence[Annotation]) -> list[Annotation]:
    """Drop the keywords that come only from a greeting, or from a recurring column's hashtag."""
    documents = [annotation.document for annotation in annotations]
    seconds = seconds_of(documents)
    order = seconds.argsort(kind="stable")
    standing = StandingTags([documents[at] for at in order], seconds[order])

    def trimmed(annotation: Annotation) -> Annotation:
        plain = standing.removed(annotation.document)
        if plain is annotation.document:
            return annotation
        kept = [k for k in annotation.keywords if k.text in plain.text or k.text in plain.title]
        return annotation._replace(keywords=kept)

    return list(map(trimmed, annotations))


class Trends:
    """Each keyword's documents. Spellings that differ in case, width or script count as one."""

    def __init__(self, keywords: Iterable[Sequence[Keyword]]) -> None:
        spelled = [[keyword.name[:LONGEST_NAME] for keyword in found] for found in keywords]
        usual: dict[str, str] = {}
        name_of = {
            spelling: usual.setdefault(fold(spelling), spelling)
            for spelling, _ in Counter(name for names in spelled for name in names).most_common()
        }
        self.names = [list(dict.fromkeys(map(name_of.__getitem__, names))) for names in spelled]
        holders = defaultdict(list)
        for position, names in enumerate(self.names):
            for name in names:
                holders[name].append(position)
        self._holders = {name: found for name, found in holders.items() if len(found) > 1}

    def top(self, periods: Periods | None) -> list[dict[str, Any]]:
        best = heapq.nlargest(MOST_TOP, self._holders.items(), key=lambda item: len(item[1]))
        return [
            {"name": name, "count": len(found), "series": periods and periods.series(found)}
            for name, found in best
        ]

    def rising(self, periods: Periods | None) -> list[dict[str, Any]]:
        if periods is None:
            return []
        recent, counts = periods.recent, periods.counts
        recent_share = sum(counts[recent:]) / sum(counts)
        scored = []
        for name, found in self._holders.items():
            if len(found) < LEAST_RISING_DOCUMENTS:
                continue
            series = periods.series(found)
            before, lately = sum(series[:recent]), sum(series[recent:])
            if (strength := _rise(before, lately, recent_share)) >= SIGNIFICANT_G2:
                record = {"name": name, "before": before, "lately": lately, "series": series}
                scored.append((strength, record))
        return [record for _, record in heapq.nlargest(MOST_RISING, scored, lambda pair: pair[0])]


def _rise(before: int, lately: int, recent_share: float) -> float:
    """G², or 0 for a keyword that has not grown enough."""
    has_grown = lately * (1 - recent_share) >= LEAST_GROWTH * before * recent_share
    if lately < LEAST_RISING_DOCUMENTS or not has_grown:
        return 0
    sides = (before, 1 - recent_share), (lately, recent_share)
    return 2 * sum(n * math.log(n / ((before + lately) * share)) for n, share in sides if n)
