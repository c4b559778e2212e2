"""What the linear method sees of a document: Han characters, their pairs, words and punctuation.

A feature is a 32-bit hash. Chinese needs no segmenting this way, which is most of the speed.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yaodian.document import MAX_DOCUMENT_CHARS, Document
from yaodian.kernels import Bools, Bytes, Chars, Ints, Keys, inner, kernel
from yaodian.text import Text, clean
from yaodian.text.hashing import BASE, scatter
from yaodian.text.latin import word_key
from yaodian.text.tags import DIGIT, HAN, INVISIBLE, LINE_END, LOWER, SPACE

Hashes = NDArray[np.uint32]

# How many times one occurrence counts in each field.
TITLE_WEIGHT = 2
KEYWORD_WEIGHT = 2
BODY_WEIGHT = 1
# Past this many characters of a field, a Han character counts only in its pairs. By then single
# characters add nothing but time.
OPENING_CHARS = 300
# A feature's value for each count.
DAMPED = (1 + np.log(np.arange(256).clip(1))).astype(np.float32)

_FIELD_BREAK = "\f"  # what `clean` leaves in the place of noise
_FUNCTION_WORDS = (
    "的 了 是 在 和 与 也 就 都 而 及 着 或 这 那 有 我 你 他 她 它 们 啊 吧 呢 吗 呀 哈 哦 嗯 "
    "a an and are as at be but by for from he i in is it of on or she that the they this to "
    "was we were with you"
)


class Grams(NamedTuple):
    """Every occurrence of a feature, in reading order."""

    field_start: Ints  # title, keywords and body for each document, and one more for the end
    key: Hashes  # odd for punctuation and numbers
    place: Ints  # of the last character


class Counts(NamedTuple):
    """Each document's distinct features, in the order of their first occurrence."""

    doc_start: Keys
    key: Hashes
    tally: Bytes

    @property
    def documents(self) -> int:
        return len(self.doc_start) - 1


def with_keywords_in_title(documents: Sequence[Document]) -> list[Document]:
    return [_with_keywords(document) if document.keywords else document for document in documents]


def _with_keywords(document: Document) -> Document:
    """Keywords are left out where they would take the document past the limit of size."""
    room = MAX_DOCUMENT_CHARS - len(document.text)
    return replace(document, title=_FIELD_BREAK.join([document.title, *document.keywords])[:room])


def cleaned(documents: Sequence[Document], keep_noise: bool = False) -> Text:
    return clean(with_keywords_in_title(documents), keep_noise=keep_noise)


def read_grams(documents: Sequence[Document], text: Text) -> Grams:
    fields = np.empty(3 * len(documents) + 1, np.int32)
    fields[0::3], fields[2::3] = text.doc_start, text.body_start
    fields[1::3] = text.doc_start[:-1] + [len(document.title) for document in documents]
    return Grams(*_find_grams(text.chars, text.kinds, fields))


def count_grams(grams: Grams) -> Counts:
    return Counts(*_count(grams.field_start, grams.key))


def count_features(documents: Sequence[Document], keep_noise: bool = False) -> Counts:
    return count_grams(read_grams(documents, cleaned(documents, keep_noise)))


def count_phrases(phrases: Sequence[str]) -> Counts:
    return count_features([Document(text=phrase) for phrase in phrases])


def joined(parts: Sequence[Counts]) -> Counts:
    sizes = np.concatenate([[0], *[np.diff(part.doc_start) for part in parts]])
    keys = np.concatenate([part.key for part in parts])
    return Counts(sizes.cumsum(), keys, np.concatenate([part.tally for part in parts]))


def selected(counts: Counts, docs: Keys, most: int | None = None) -> Counts:
    """Some of the documents, with at most the first `most` features of each."""
    sizes = np.diff(counts.doc_start)[docs].clip(0, most)
    doc_start = np.concatenate([[0], sizes.cumsum()])
    at = np.repeat(counts.doc_start[docs] - doc_start[:-1], sizes) + np.arange(doc_start[-1])
    return Counts(doc_start, counts.key[at], counts.tally[at])


def fingerprints(doc_start: Keys, keys: Hashes) -> Hashes:
    """One hash for each document; copies of a document share it."""
    sums = np.zeros(len(doc_start) - 1, np.uint32)
    filled = np.flatnonzero(np.diff(doc_start))
    sums[filled] = np.add.reduceat(keys, doc_start[filled], dtype=np.uint32)
    return sums


def carries_meaning(keys: Hashes) -> Bools:
    """Punctuation, numbers and function words help to tell classes apart, but are no evidence."""
    meaningful: Bools = (keys & 1 == 0) & ~np.isin(keys, _function_keys())
    return meaningful


@cache
def _function_keys() -> Hashes:
    return count_phrases(_FUNCTION_WORDS.split()).key


@inner
def _feature(key: int, is_mark: bool) -> int:
    return scatter(key) & ~1 | is_mark


@kernel
def _find_grams(chars: Chars, kinds: Bytes, fields: Ints) -> tuple[Ints, Hashes, Ints]:
    field_start = np.zeros(len(fields), np.int32)
    keys = np.empty(2 * len(chars), np.uint32)
    places = np.empty(2 * len(chars), np.int32)
    found = np.uint64(0)
    for field in range(len(fields) - 1):
        at, end, before = fields[field], fields[field + 1], 0
        opening_end = at + OPENING_CHARS
        while at < end:
            kind = kinds[np.uint64(at)]
            char: Any = np.int64(chars[np.uint64(at)])
            if kind == HAN:
                keys[found], places[found] = _feature(char, False), at
                found += np.uint64(at < opening_end)
                keys[found], places[found] = _feature(before * BASE + char, False), at
                found += np.uint64(before != 0)
                before = char
            elif kind >= DIGIT:
                key, at = _read_word(chars, kinds, at)
                keys[found], places[found] = key, at
                found, before = found + np.uint64(1), 0
            elif char == ord(_FIELD_BREAK):
                before = 0
            # A pair reaches over white space, so wrapped or segmented Chinese reads the same.
            elif kind in (SPACE, INVISIBLE, LINE_END):
                opening_end += 1
            else:
                keys[found], places[found] = _feature(char, True), at
                found, before = found + np.uint64(1), 0
            at += 1
        field_start[field + 1] = found
    return field_start, keys[:found], places[:found]


@inner
def _read_word(chars: Chars, kinds: Bytes, start: int) -> tuple[int, int]:
    """The feature and last place of a run of letters and digits. A number is only its length,
    because its value mostly marks a year."""
    end, has_letters = start, False
    while kinds[end] >= DIGIT:
        has_letters |= kinds[end] >= LOWER
        end += 1
    if has_letters:
        return _feature(word_key(chars, kinds, start, end)[0], False), end - 1
    return _feature(start - end, True), end - 1


@kernel
def _count(field_start: Ints, grams: Hashes) -> tuple[Keys, Hashes, Bytes]:
    doc_start = np.zeros(len(field_start) // 3 + 1, np.int64)
    keys = np.zeros(len(grams) + 1, np.uint32)
    tallies = np.zeros(len(grams) + 1, np.uint8)
    size = 1 << 12
    for doc in range(len(doc_start) - 1):
        while size < 2 * (field_start[3 * doc + 3] - field_start[3 * doc]):
            size *= 2
    # A slot holds a feature's index. Those of earlier documents count as empty, so the table is
    # never cleared. Index 0 is not used.
    slots = np.zeros(size, np.uint32)
    mask, found = np.uint64(size - 1), np.uint64(1)
    for field in range(len(field_start) - 1):
        weight = (TITLE_WEIGHT, KEYWORD_WEIGHT, BODY_WEIGHT)[field % 3]
        first = np.uint64(doc_start[field // 3] + 1)
        for key in grams[field_start[field] : field_start[field + 1]]:
            slot = np.uint64(key >> 1) & mask
            while (slots[slot] >= first) & (keys[slots[slot]] != key):
                slot = (slot + np.uint64(1)) & mask
            is_new = slots[slot] < first
            # Arithmetic in place of a branch, which the processor would mispredict half the time.
            index = slots[slot] + (found - slots[slot]) * np.uint64(is_new)
            slots[slot], keys[index] = index, key
            tallies[index] = min(tallies[index] + weight, 255)
            found += np.uint64(is_new)
        doc_start[field // 3 + 1] = found - np.uint64(1)
    return doc_start, keys[1:found], tallies[1:found]
