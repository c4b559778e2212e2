"""Fold case, width and script one code point at a time, so that offsets never move."""

from functools import cache

import numpy as np

from yaodian.kernels import Bytes, Chars
from yaodian.modelfile import BUILT_IN, load_model

TABLE_FILE = BUILT_IN / "characters.safetensors"


@cache
def character_tables() -> tuple[Chars, Bytes]:
    """Each code point's folded form, and its kind (see `tags`)."""
    stored = load_model(TABLE_FILE, "character table", 1).arrays
    folded = np.arange(0x110000, dtype=np.uint32)
    folded[stored["changed"]] = stored["folded"]
    return folded, np.repeat(stored["run_kind"], stored["run_length"])


def code_points(text: str) -> Chars:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def to_string(chars: Chars) -> str:
    return str(chars.data, "utf-32-le", "surrogatepass")


def fold(text: str) -> str:
    """Lower case, half width, Simplified script. For comparing, not for showing: 著 becomes 着."""
    return to_string(character_tables()[0][code_points(text)])
