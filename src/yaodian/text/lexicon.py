"""The built-in dictionary and the small models that go with it. `training.lexicon` writes them."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yaodian.kernels import Bools, Bytes, Floats
from yaodian.modelfile import BUILT_IN, load_model
from yaodian.text.trie import Trie, atoms_of_lines, trie_of_atoms

LEXICON_FILE = BUILT_IN / "lexicon.safetensors"
# Costs and IDFs are stored in one byte each, in steps of this size.
STEP = np.float32(0.08)
# The character models cover the common Han block.
FIRST_HAN, HAN_COUNT = 0x4E00, 0x5200


# A word's row: its cost, which is -ln(probability), its tag, its IDF and whether it is a stop word.
COST, TAG, IDF, IS_STOP = range(4)


class Words(NamedTuple):
    trie: Trie
    # One for each word, and a last one, which NO_ENTRY reaches, for unknown words. The table
    # outgrows the cache, so all that is known of a word is kept side by side.
    rows: Bytes


class CharacterModel(NamedTuple):
    """How each Han character behaves in words that the dictionary lacks."""

    emission: Floats  # by character: ln P for Begin, Middle, End and Single
    transition: Floats
    initial: Floats
    foreign: Bools
    surname: Bools


class Lexicon(NamedTuple):
    words: Words
    characters: CharacterModel


@cache
def built_in_lexicon() -> Lexicon:
    return unpack_lexicon(load_model(LEXICON_FILE, "lexicon", 1).arrays)


def unpack_lexicon(stored: dict[str, NDArray[Any]]) -> Lexicon:
    trie, _ = trie_of_atoms(atoms_of_lines(stored["words"].tobytes().decode("utf-16-le")))
    rows = np.column_stack([stored[name] for name in ("cost", "tag", "idf", "stop")])
    return Lexicon(
        Words(trie, rows),
        CharacterModel(*[stored[name] for name in CharacterModel._fields]),
    )
