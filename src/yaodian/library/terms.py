"""Text as the index holds it.

Chinese is indexed as overlapping pairs of characters, so a search finds any word, whether or not a
dictionary knows it, and no change of dictionary or word list touches the index. The last character
before punctuation is a term of its own: every character then starts a term, and no phrase runs
across a comma. Other scripts are indexed as Snowball stems, without accents, and cut between
letters and digits so that iPhone15 and iPhone 15 meet.
"""

import re
import threading
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

import numpy as np
import Stemmer

from yaodian.kernels import Bools, Chars
from yaodian.text import code_points, tags
from yaodian.text.characters import character_tables, to_string

# Raise this with any change to the terms that a text gives. Libraries then index themselves anew.
TERMS_VERSION = 1
# Stands for Chinese between two other words, so that they do not count as a phrase.
GAP = "_"
WORD = re.compile(r"\d+|(?:c\+\+|[cf]#)(?![^\W\d])|(?:[^\W\d_][\u0300-\u036f]*)+|_")
_ACCENT = re.compile("[\u0300-\u036f]")
_UNSPACED_SCRIPTS = ((0x3041, 0x3097), (0x30A1, 0x30FB), (0x30FC, 0x3100), (0xAC00, 0xD7A4))
_local = threading.local()


@cache
def index_format() -> str:
    """Names everything that the terms depend on."""
    folded, kinds = character_tables()
    tables = zlib.crc32(folded.data, zlib.crc32(kinds.data))
    return f"{TERMS_VERSION} {tables:08x} {Stemmer.version()}"


@cache
def _is_paired() -> Bools:
    """Han, kana and Hangul."""
    paired: Bools = character_tables()[1] == tags.HAN
    for first, end in _UNSPACED_SCRIPTS:
        paired[first:end] = True
    return paired


def stems(words: list[str]) -> list[str]:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    return _local.stemmer.stemWords(words)  # type: ignore[no-any-return]


def unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFD", text))


def spaced_script(text: str) -> str:
    """The folded text with GAP for each paired character, at the same offsets."""
    chars = code_points(text)
    return to_string(_without_pairs(character_tables()[0][chars], _is_paired()[chars]))


def _without_pairs(folded: Chars, paired: Bools) -> Chars:
    return np.where(paired, ord(GAP), np.where(folded == ord(GAP), ord(" "), folded))


def split_terms(texts: Sequence[str]) -> list[tuple[str, list[str]]]:
    """For each text, its pairs joined by spaces, and its stems."""
    folded_of, kind_of = character_tables()
    chars = code_points("\n".join([*texts, "\n"]))
    bounds = np.array(list(accumulate((len(text) + 1 for text in texts), initial=0)))
    kinds = kind_of[chars]
    if (kinds == tags.INVISIBLE).any():
        visible = np.flatnonzero(kinds != tags.INVISIBLE)
        chars, kinds, bounds = chars[visible], kinds[visible], visible.searchsorted(bounds)
    folded, paired = folded_of[chars], _is_paired()[chars]
    in_word = (kinds >= tags.HAN) | paired

    # A letter beside a Chinese character pairs with it, as in A股.
    firsts = np.flatnonzero(paired[:-1] | (in_word[:-1] & paired[1:]))
    triples = np.full((len(firsts), 3), ord(" "), np.uint32)
    triples[:, 0] = folded[firsts]
    triples[:, 1] = np.where(in_word, folded, ord(" "))[firsts + 1]
    pairs = _cut(to_string(triples.ravel()), 3 * firsts.searchsorted(bounds))

    # Of a run of Chinese, only its first character is needed, and only after another word.
    spaced = in_word & ~paired
    kept = np.flatnonzero(
        spaced | np.roll(spaced, 1) | np.roll(spaced, 2) | (kinds == tags.LINE_END)
    )
    rest = _cut(to_string(_without_pairs(folded[kept], paired[kept])), kept.searchsorted(bounds))
    words = (stems(WORD.findall(unaccented(text))) for text in rest)
    return list(zip(pairs, words, strict=True))


def _cut(text: str, bounds: np.ndarray) -> list[str]:
    return [text[start:end] for start, end in pairwise(bounds.tolist())]


def index_rows(rows: Sequence[tuple[str, Sequence[str], str]]) -> list[tuple[str, ...]]:
    """The index's three columns for each title, keywords and text."""
    texts = [part for title, words, text in rows for part in (title, "\n".join(words), text)]
    cells = [pairs + " ".join(words) for pairs, words in split_terms(texts)]
    return [tuple(cells[at : at + 3]) for at in range(0, len(cells), 3)]
