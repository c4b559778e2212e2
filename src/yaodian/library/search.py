"""Multi-level search, after Zhu et al. (2015): each level runs only if those before it fall short.

1. `title`: every word is in the title or the keywords.
2. `text`: every word is somewhere in the document.
3. `partial`: some word is. The paper has no such level; long queries need it.
4. `related`: a word that the library relates to the query's is.

Within a level, documents are ranked by FTS5's BM25 (k1 = 1.2, b = 0.75). On the first two, the
best matches also gain from being like each other.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, Literal, NamedTuple

from yaodian.library.entries import Entry, Filters, select_entries
from yaodian.library.openings import read_openings
from yaodian.library.query import QueryParser, Word, any_of
from yaodian.library.related import FEEDBACK_DOCUMENTS, related_words
from yaodian.library.snippets import Finder, snippet

Level = Literal["title", "text", "partial", "related"]

MOST_REPRINTS_LISTED = 100
# The plus keeps SQLite from starting the outer search afresh for each of these rows.
_IN_HEAD = "+rowid IN (SELECT rowid FROM terms WHERE terms MATCH ?)"
_PASSES = "EXISTS (SELECT 1 FROM documents WHERE number = terms.rowid AND {})"
_LATER_VERSIONS = """
    SELECT later.number FROM documents AS own JOIN documents AS later USING (address, story)
    WHERE own.number = ?1 AND later.number > ?1 ORDER BY 1 DESC
"""
_BASE_SCORE: dict[Level, int] = {"title": 3, "text": 2, "partial": 1, "related": 0}
# The BM25 score that lies halfway up a level.
_HALFWAY = 10.0
# One related word alone is too often a coincidence.
_LEAST_RELATED = 2
# How many of a level's best matches are compared, on how much text, and what agreeing can add.
_POOL, _LEAST_POOL = 40, 5
_LEAD_CHARS = 300
_AGREEMENT_BOOST = 0.3


@dataclass(frozen=True, slots=True)
class Hit:
    """`matched` lists the query's words that were found, then the related ones. `marks` are their
    places in the snippet. `reprints` are the ids of the other copies of the article."""

    entry: Entry
    score: float
    level: Level
    snippet: str
    marks: tuple[tuple[int, int], ...]
    matched: tuple[str, ...]
    reprints: tuple[str, ...]

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def title(self) -> str:
        return self.entry.document.title

    def to_record(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "score": self.score,
            "snippet": self.snippet,
            "matched": list(self.matched),
            "level": self.level,
            **self.entry.to_record(),
            "reprints": list(self.reprints),
        }


class _Condition(NamedTuple):
    sql: str
    values: list[object]


class _Ranked(NamedTuple):
    number: int
    bm25: float
    level: Level


class Search:
    """One query, on one snapshot of the library."""

    def __init__(
        self,
        connection: sqlite3.Connection,
        parser: QueryParser,
        query: str,
        related: bool | None,
        filters: Filters,
    ) -> None:
        self._connection, self._parser, self._widen = connection, parser, related
        where, values = filters.where(connection)
        self._filters = [] if where == "1" else [_Condition(_PASSES.format(where), values)]
        words = parser.parse(query)
        groups = [[word] if related is False else parser.spellings(word) for word in words]
        self._is_several = len(groups) > 1
        self._words = [word for group in groups for word in group]
        self._every = f"({' AND '.join(map(any_of, groups))})"
        self._related: list[tuple[Word, float]] | None = None

    def hits(self, k: int, group_reprints: bool) -> list[Hit]:
        if not self._words:
            return []
        ranked = self._widened() if self._widen else self._by_level(k)
        best = list(islice(self._distinct(ranked, group_reprints), k))
        return list(map(self._hit, map(self._last_version, best) if group_reprints else best))

    def related(self) -> list[tuple[Word, float]]:
        """Learned from the whole library, whatever the filters."""
        if self._words and self._related is None:
            whole = self._matches(self._every, "text", FEEDBACK_DOCUMENTS, [])
            matches = chain(whole, self._partial(FEEDBACK_DOCUMENTS, []))
            best = islice(self._distinct(matches, group_reprints=True), FEEDBACK_DOCUMENTS)
            numbers = [ranked.number for ranked in best]
            analyzer = self._parser.analyzer
            self._related = related_words(self._connection, analyzer, numbers, self._words)
        return self._related or []

    def _by_level(self, k: int) -> Iterator[_Ranked]:
        in_head = _Condition(_IN_HEAD, [f"{{title keywords}}: {self._every}"])
        in_title = self._matches(self._every, "title", k, [in_head, *self._filters])
        yield from self._agreeing_first(in_title)
        yield from self._agreeing_first(self._matches(self._every, "text", k, self._filters))
        yield from self._partial(k, self._filters)
        if self._widen is None:
            yield from self._weighed(self.related(), min(len(self.related()), _LEAST_RELATED))

    def _agreeing_first(self, matches: Iterator[_Ranked]) -> Iterator[_Ranked]:
        """Among the best matches, a stray use of the words is the one unlike the others."""
        best = list(islice(matches, _POOL))
        if len(best) >= _LEAST_POOL:
            numbers = [ranked.number for ranked in best]
            openings = read_openings(self._connection, self._parser.analyzer, numbers, _LEAD_CHARS)
            boosts = (1 + _AGREEMENT_BOOST * openings.agreement()).tolist()
            best = [r._replace(bm25=r.bm25 * boost) for r, boost in zip(best, boosts, strict=True)]
        return chain(sorted(best, key=lambda ranked: -ranked.bm25), matches)

    def _partial(self, wanted: int, conditions: list[_Condition]) -> Iterator[_Ranked]:
        if self._is_several:
            yield from self._matches(any_of(self._words), "partial", wanted, conditions)

    def _widened(self) -> Iterator[_Ranked]:
        return self._weighed([*((word, 1.0) for word in self._words), *self.related()])

    def _weighed(self, words: Sequence[tuple[Word, float]], least: int = 1) -> Iterator[_Ranked]:
        """Documents with at least so many of the words. FTS5 has no weights, so each goes apart."""
        scores = defaultdict(list)
        for word, weight in words:
            for number, bm25 in self._best(word.expression, -1, self._filters):
                scores[number].append(weight * bm25)
        totals = {number: sum(parts) for number, parts in scores.items() if len(parts) >= least}
        for number, total in sorted(totals.items(), key=lambda item: (-item[1], item[0])):
            yield _Ranked(number, total, "related")

    def _matches(
        self, expression: str, level: Level, wanted: int, conditions: list[_Condition]
    ) -> Iterator[_Ranked]:
        """All matches, best first. Only a few are sorted, unless reprints use those up."""
        given, limit = 0, 5 * wanted + _POOL
        while True:
            rows = self._best(expression, limit, conditions)
            yield from (_Ranked(number, bm25, level) for number, bm25 in rows[given:])
            if len(rows) < limit:
                return
            given, limit = limit, 20 * limit

    def _best(
        self, expression: str, limit: int, conditions: list[_Condition]
    ) -> list[tuple[int, float]]:
        where = "".join(f" AND {condition.sql}" for condition in conditions)
        return self._connection.execute(
            f"SELECT rowid, -bm25(terms) AS score FROM terms WHERE terms MATCH ? {where} "
            "ORDER BY score DESC, rowid LIMIT ?",
            (expression, *(value for c in conditions for value in c.values), limit),
        ).fetchall()

    def _distinct(self, ranking: Iterable[_Ranked], group_reprints: bool) -> Iterator[_Ranked]:
        query = f"SELECT {'story' if group_reprints else 'number'} FROM documents WHERE number = ?"
        seen = set()
        for ranked in ranking:
            group = self._connection.execute(query, [ranked.number]).fetchone()
            if group not in seen:
                seen.add(group)
                yield ranked

    def _last_version(self, ranked: _Ranked) -> _Ranked:
        """An article that was edited at its address must not hide behind its earlier text."""
        for (number,) in self._connection.execute(_LATER_VERSIONS, [ranked.number]).fetchall():
            if self._best(self._every, 1, [_Condition("rowid = ?", [number]), *self._filters]):
                return ranked._replace(number=number)
        return ranked

    def _hit(self, ranked: _Ranked) -> Hit:
        [(_, entry)] = select_entries(self._connection, "WHERE number = ?", [ranked.number])
        title, keywords, text = entry.searchable
        related = self.related() if ranked.level == "related" else []
        words = [*self._words, *(word for word, _ in related)]
        places = Finder("\n".join([text or title, title, *keywords])).places(words)
        found = {place.word for place in places}
        shown = text or title
        reprints = self._connection.execute(
            "SELECT id FROM documents WHERE story = ? AND number != ? ORDER BY number LIMIT ?",
            (entry.story, ranked.number, MOST_REPRINTS_LISTED),
        )
        return Hit(
            entry,
            round(_BASE_SCORE[ranked.level] + ranked.bm25 / (ranked.bm25 + _HALFWAY), 4),
            ranked.level,
            *snippet(shown, [place for place in places if place.end <= len(shown)]),
            tuple(word.text for word in words if word.text in found),
            tuple(id for (id,) in reprints),
        )
