"""The one analysis that every job starts from: Chinese, English or both, into flat arrays."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yaodian.document import Document
from yaodian.kernels import Bools, Bytes, Chars, Flags, Floats, Ints, Keys, inner, kernel
from yaodian.text.cleaning import Text, clean
from yaodian.text.lexicon import IDF, IS_STOP, STEP, Lexicon, Words, built_in_lexicon
from yaodian.text.names import join_foreign_names, join_new_words
from yaodian.text.segment import segment
from yaodian.text.tagger import tag_english, tagger_weights
from yaodian.text.tags import (
    ALL_CAPITALS,
    IN_TITLE,
    LATIN,
    LINE_END,
    NAME,
    NUMBER,
    PLURAL,
    PRONOUN,
    STOP,
    UNIT,
    USER_STOP,
    USER_WORD,
    WORK,
)
from yaodian.text.tokens import Tokens, find_atoms, merged
from yaodian.text.trie import FETCH_AHEAD, NO_ENTRY, Trie, expect, look_up
from yaodian.text.vocabulary import (
    Groups,
    Vocabulary,
    WordList,
    build_vocabulary,
    name_groups,
    word_list,
)

# Of those that spell a stop word.
LONGEST_ACRONYM = 3


class Analysis(NamedTuple):
    """A batch of documents. Punctuation makes tokens too, and each title and each text ends in a
    LINE_END token, so a word always has a neighbour on both sides."""

    text: Text
    doc_token: Ints  # each document's first token, and one more for the end
    start: Ints  # offsets into text.source and text.chars
    end: Ints
    key: Keys  # the same for a word's plural, its other script and its synonyms
    scale: Keys  # the key of two tokens together is left.key * right.scale + right.key
    tag: Bytes
    flags: Flags
    idf: Floats

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.start, self.end, self.key, self.scale, self.tag, self.flags)

    @property
    def is_chinese(self) -> Bools:
        """For each document, whether it is mainly Chinese."""
        return _mainly_chinese(self.tag, self.flags, self.doc_token)

    @property
    def chars(self) -> Chars:
        return self.text.chars

    @property
    def doc_start(self) -> Ints:
        return self.text.doc_start

    @property
    def body_start(self) -> Ints:
        return self.text.body_start


class Analyzer:
    """Holds one user's word lists. It never changes, so threads can share it."""

    def __init__(
        self,
        *,
        words: WordList = (),
        stop: WordList = (),
        default_stop: bool = True,
        synonyms: Groups = (),
    ) -> None:
        self._default_stop = default_stop
        self._vocabulary, self.preferred_names = build_vocabulary(
            word_list(words, "words"), word_list(stop, "stop"), name_groups(synonyms, "synonyms")
        )

    @property
    def has_user_stop_words(self) -> bool:
        return len(self._vocabulary.stop_is_plural) > 0

    def analyze(self, documents: Sequence[Document], *, english_tags: bool = True) -> Analysis:
        """Without `english_tags`, which take a fifth of the time, English words pass as names."""
        text = clean(documents)
        lexicon = built_in_lexicon()
        tokens = find_words(text.chars, text.kinds, lexicon, self._vocabulary.words)
        if english_tags:
            tag_english(text.chars, tokens, tagger_weights())
        doc_token = tokens.start.searchsorted(text.doc_start).astype(np.int32)
        idf = _describe(tokens, doc_token, text.body_start, lexicon.words, self._default_stop)
        if len(self._vocabulary.key) or self.has_user_stop_words:
            _apply_vocabulary(tokens, self._vocabulary, lexicon.words, self._default_stop)
        return Analysis(text, doc_token, *tokens, idf)


@kernel
def find_words(chars: Chars, kinds: Bytes, lexicon: Lexicon, user_words: Trie) -> Tokens:
    atoms = find_atoms(chars, kinds)
    continues, loose = segment(atoms, lexicon.words, user_words)
    join_new_words(atoms, loose, continues, lexicon.characters)
    tokens = merged(atoms, continues)
    return merged(tokens, join_foreign_names(chars, tokens, lexicon.characters.foreign))


@kernel
def _describe(
    tokens: Tokens, doc_token: Ints, body_start: Ints, words: Words, default_stop: bool
) -> Floats:
    """Flags title words and built-in stop words, and returns each token's IDF."""
    idf = np.zeros(len(tokens.key), np.float32)
    for doc in range(len(body_start)):
        for at in range(doc_token[doc], doc_token[doc + 1]):
            tokens.flags[at] |= IN_TITLE * (tokens.start[at] < body_start[doc])
            expect(words.trie, tokens.key[min(at + FETCH_AHEAD, len(idf) - 1)])
            if tokens.tag[at] >= UNIT:
                continue
            entry = look_up(words.trie, tokens.key[at])[0]
            if words.rows[entry, IS_STOP] and _is_acronym(tokens, at):
                entry = NO_ENTRY
                if tokens.tag[at] > WORK:
                    tokens.tag[at] = NAME
            idf[at] = words.rows[entry, IDF] * STEP
            is_stop = default_stop and words.rows[entry, IS_STOP] and tokens.tag[at] > WORK
            tokens.flags[at] |= STOP * is_stop
    return idf


@kernel
def _mainly_chinese(tag: Bytes, flags: Flags, doc_token: Ints) -> Bools:
    is_chinese = np.empty(len(doc_token) - 1, np.bool_)
    for doc in range(len(is_chinese)):
        lead = 0
        for at in range(doc_token[doc], doc_token[doc + 1]):
            # Latin words count for less, since Chinese text is full of Latin names.
            lead += (tag[at] < NUMBER) * (-1 if flags[at] & LATIN else 3)
        is_chinese[doc] = lead > 0
    return is_chinese


@inner
def _is_acronym(tokens: Tokens, at: int) -> bool:
    """US, IT and WHO are no stop words, unless the words round them are shouted too."""
    flags = tokens.flags
    is_short = tokens.end[at] - tokens.start[at] <= LONGEST_ACRONYM
    return is_short and flags[at] & ~flags[at - 1] & ~flags[at + 1] & ALL_CAPITALS != 0


@kernel
def _apply_vocabulary(
    tokens: Tokens, vocabulary: Vocabulary, words: Words, default_stop: bool
) -> None:
    """Flags the user's stop words and phrases, then gives synonyms one key."""
    for at in range(len(tokens.key)):
        key, longer, last = 0, True, at
        while longer and tokens.tag[last] != LINE_END:
            key = key * tokens.scale[last] + tokens.key[last]
            entry, longer = look_up(vocabulary.stop, key)
            is_plural = tokens.flags[last] & PLURAL
            last += 1
            if entry != NO_ENTRY and (is_plural or not vocabulary.stop_is_plural[entry]):
                for inside in range(at, last):
                    tokens.flags[inside] |= STOP | USER_STOP
        if tokens.tag[at] == USER_WORD:
            entry = look_up(vocabulary.words, tokens.key[at])[0]
            if entry == NO_ENTRY:
                continue
            if vocabulary.in_capitals[entry] and _is_small_word(tokens, at, words):
                tokens.tag[at] = PRONOUN
                tokens.flags[at] |= STOP * default_stop
            else:
                tokens.key[at], tokens.scale[at] = vocabulary.key[entry], vocabulary.scale[entry]


@inner
def _is_small_word(tokens: Tokens, at: int, words: Words) -> bool:
    """The us, it and who of an English sentence, which a listed US, IT or WHO does not mean."""
    flags = tokens.flags
    if tokens.end[at] - tokens.start[at] > LONGEST_ACRONYM or flags[at] & ALL_CAPITALS:
        return False
    is_stop = words.rows[look_up(words.trie, tokens.key[at])[0], IS_STOP] != 0
    return is_stop and (flags[at - 1] | flags[at + 1]) & LATIN != 0
