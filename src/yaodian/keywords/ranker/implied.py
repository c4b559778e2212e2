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
        implying: dict[int, set[int]] = defaultdict(set)
        holding: dict[int, set[int]] = defaultdict(set)
        led_by: dict[int, set[int]] = defaultdict(set)
        for number, (leading, present, tags) in enumerate(sightings):
            for tag in tags.keys() - present:
                names.setdefault(tag, tags[tag])
                implying[tag].add(number)
            for tag in present:
                holding[tag].add(number)
            for phrase in leading:
                led_by[phrase].add(number)
        rules = []
        for tag, wanted in sorted(implying.items()):
            support = Counter(phrase for number in wanted for phrase in sightings[number].leading)
            # For each phrase, the documents that it leads and that lack the tag's own words.
            trials = {p: led_by[p] - holding[tag] for p, n in support.items() if n >= LEAST_SUPPORT}
            rules += [Rule(p, tag, names[tag], chance) for p, chance in _cover(wanted, trials)]
        return cls(rules)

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


def _cover(wanted: set[int], trials: dict[int, set[int]]) -> Iterator[tuple[int, float]]:
    """The surest phrase first, then the surest for the documents left, and so on. So a common word
    gets no credit for standing beside the name that does the work."""
    covered: set[int] = set()

    def chance(phrase: int) -> float:
        left = trials[phrase] - covered
        hits = len(left & wanted)
        return hits / (len(left) + DOUBT) if hits >= LEAST_SUPPORT else 0.0

    for phrase in sorted(trials, key=lambda phrase: (-chance(phrase), phrase)):
        if (sureness := chance(phrase)) >= LEAST_CHANCE:
            yield phrase, sureness
            covered |= trials[phrase]
