"""The built-in dictionary and the small models that go with it. `training.lexicon` writes them."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from yaodian.kernels import Bools, Bytes, Floats
from yaodian.modelfile import BUILT_IN, load_model
from yaodian.text.characters import code_points
from yaodian.text.trie import Trie, trie_of_lines

LEXICON_FILE = BUILT_IN / "lexicon.safetensors"
# Costs and IDFs are stored in one byte each, in steps of this size.
STEP = 0.08
# The character models cover the common Han block.
FIRST_HAN, HAN_COUNT = 0x4E00, 0x5200


class Words(NamedTuple):
    """One row for each word, and a last row, which NO_ENTRY reaches, for unknown ones."""

    trie: Trie
    cost: Floats  # -ln(probability)
    tag: Bytes
    idf: Floats
    stop: Bools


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
    trie, _ = trie_of_lines(code_points(stored["words"].tobytes().decode("utf-16-le")))
    cost, idf = (stored[name] * np.float32(STEP) for name in ("cost", "idf"))
    return Lexicon(
        Words(trie, cost, stored["tag"], idf, stored["stop"]),
        CharacterModel(*[stored[name] for name in CharacterModel._fields]),
    )
