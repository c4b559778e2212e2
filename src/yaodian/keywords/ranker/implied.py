"""Tags that a newsroom gives although the text does not spell them: 林郑 stands for 林郑月娥, and
a story about 曼联 is tagged 英超."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

# Only a document's likeliest phrases stand for a tag.
LEADING_PHRASES = 5
LEAST_SUPPORT = 2
LEAST_CHANCE = 0.2
# Added to a phrase's sightings, so that two out of two does not pass for certainty.
DOUBT = 2


class Rule(NamedTuple):
    phrase_key: int
    tag_key: int
    tag: str
    chance: float  # of the tag, where the phrase leads and the text lacks the tag


class Sighting(NamedTuple):
    """One tagged document."""

    leading: Sequence[int]
    present: set[int]  # the keys of its phrases that are a tag of any document
    tags: dict[int, str]


class ImpliedTags:
    def __init__(self, rules: Iterable[Sequence[object]] = ()) -> None:
        self.rules = [Rule(int(p), int(t), str(n), float(c)) for p, t, n, c in rules]  # type: ignore
        self.names = {rule.tag_key: rule.tag for rule in self.rules}
        self._by_phrase = defaultdict(list)
        for rule in self.rules:
            self._by_phrase[rule.phrase_key].append(rule)

    @classmethod
    def learn(cls, sightings: Sequence[Sighting]) -> Self:
        names: dict[int, str] = {}
        support: Counter[tuple[int, int]] = Counter()
        led: dict[int, list[Sighting]] = defaultdict(list)
        for sighting in sightings:
            for tag in sighting.tags.keys() - sighting.present:
                names.setdefault(tag, sighting.tags[tag])
                support.update((phrase, tag) for phrase in sighting.leading)
            for phrase in sighting.leading:
                led[phrase].append(sighting)
        rules = []
        for (phrase, tag), hits in sorted(support.items()):
            if hits >= LEAST_SUPPORT:
                chance = hits / (sum(tag not in seen.present for seen in led[phrase]) + DOUBT)
                rules.append(Rule(phrase, tag, names[tag], chance))
        return cls(rule for rule in rules if rule.chance >= LEAST_CHANCE)

    def suggest(self, leading: Sequence[int], present: set[int]) -> Iterator[tuple[int, Rule]]:
        """The best rule for each tag that the text lacks, with the place of its phrase."""
        fired = [
            (place, rule)
            for place, phrase in enumerate(leading)
            for rule in self._by_phrase.get(phrase, ())
        ]
        seen = set(present)
        for place, rule in sorted(fired, key=lambda pair: -pair[1].chance):
            if rule.tag_key not in seen:
                seen.add(rule.tag_key)
                yield place, rule
