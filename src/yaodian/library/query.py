"""A query as words, and each word as an FTS5 expression. No character of a query is syntax."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from yaodian.document import Document
from yaodian.errors import LimitError
from yaodian.library.terms import GAP, split_terms
from yaodian.text import Analyzer, tags

LONGEST_QUERY = 1000
MOST_WORDS = 64
# A stretch this short with a lone character in it is a word that the dictionary lacks.
_SHORT_STRETCH = 3
_CLITIC = re.compile(r"(?<=\w)['’](?:s|ll|ve|re|d|m)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    pairs: tuple[str, ...]
    stems: tuple[str, ...]

    @property
    def key(self) -> tuple[str, ...]:
        return self.pairs + self.stems

    @property
    def expression(self) -> str:
        """Terms hold only letters, digits, + and #, so quoting them is enough."""
        phrases = [f'"{" ".join(terms)}"' for terms in (self.pairs, self.stems) if terms]
        if len(self.pairs) == len("".join(self.pairs)) == 1:
            phrases[0] += "*"
        return f"({' AND '.join(phrases)})"


def as_words(texts: Sequence[str]) -> list[Word]:
    """One for each text. A text with no letter in it gives a word with an empty key."""
    words = []
    for text, (joined, stems) in zip(texts, split_terms(texts), strict=True):
        pairs = joined.split()
        # In a document, the last character may pair with whatever follows.
        if len(pairs) > 1 and pairs[-2][1:] == pairs[-1]:
            pairs.pop()
        words.append(Word(text, tuple(pairs), tuple(" ".join(stems).strip(f"{GAP} ").split())))
    return words


def any_of(words: Sequence[Word]) -> str:
    return f"({' OR '.join(word.expression for word in words)})"


class _Token(NamedTuple):
    start: int
    end: int
    is_stop: bool
    is_lone: bool


class QueryParser:
    def __init__(self, words: Sequence[str], synonyms: Sequence[Sequence[str]]) -> None:
        self.analyzer = Analyzer(words=words, synonyms=synonyms)
        self._groups = {word.key: group for group in map(as_words, synonyms) for word in group}

    def parse(self, query: str) -> list[Word]:
        """The query's words, without stop words unless it has no others."""
        if len(query) > LONGEST_QUERY:
            raise LimitError(f"a query may have {LONGEST_QUERY:,} characters at most; shorten it")
        query = _CLITIC.sub(" ", query)
        tokens = [token for run in self._stretches(query) for token in _mended(run)]
        texts = [query[t.start : t.end] for t in tokens if not t.is_stop]
        # What the analyser takes for noise, such as a link or an @name, is searched as typed.
        covered = {at for token in tokens for at in range(token.start, token.end)}
        rest = "".join(" " if at in covered else char for at, char in enumerate(query))
        texts += re.findall(r"\w+(?:[./-]\w+)*", rest)
        words = [word for word in as_words(texts) if word.key] or as_words(query.split())
        return list({word.key: word for word in words if word.key}.values())[:MOST_WORDS]

    def spellings(self, word: Word) -> list[Word]:
        """The word, and the user's synonyms for it."""
        others = self._groups.get(word.key, ())
        return [word, *(other for other in others if other.key and other.key != word.key)]

    def _stretches(self, query: str) -> list[list[_Token]]:
        """The runs of words that no space or punctuation divides."""
        found = self.analyzer.analyze([Document(text=query)])
        runs: list[list[_Token]] = []
        columns = (found.start - 1, found.end - 1, found.tag, found.flags)
        for start, end, tag, flags in zip(*(column.tolist() for column in columns), strict=True):
            if tag < tags.UNIT:
                if not runs or runs[-1][-1].end != start:
                    runs.append([])
                runs[-1].append(_Token(start, end, bool(flags & tags.STOP), end - start == 1))
        return runs


def _mended(run: list[_Token]) -> list[_Token]:
    """Lone characters side by side are mostly a name, and would match anything one by one."""
    start, end = run[0].start, run[-1].end
    # In 的芯片 the stop word is no part of a word, but in 的士 it may be.
    is_one_word = end - start == 2 or not any(token.is_stop for token in run)
    if len(run) > 1 and end - start <= _SHORT_STRETCH and is_one_word:
        return [_Token(start, end, False, False)]
    mended = []
    for are_lone, group in groupby(run, lambda token: token.is_lone and not token.is_stop):
        tokens = list(group)
        mended += [_Token(tokens[0].start, tokens[-1].end, False, False)] if are_lone else tokens
    return mended
