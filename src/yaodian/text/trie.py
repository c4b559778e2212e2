"""A list of words or phrases that text can be matched against, one token at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yaodian.kernels import Bytes, Chars, Ints, Keys, inner, kernel
from yaodian.text.characters import character_tables, code_points
from yaodian.text.cleaning import fold_chars
from yaodian.text.hashing import empty_slots, find_slot
from yaodian.text.tags import LINE_END
from yaodian.text.tokens import Tokens, find_atoms, merged

NO_ENTRY = -1


class Trie(NamedTuple):
    """A hash table of the key of every prefix of every entry."""

    slots: Keys
    # (entry + 1) * 2, plus 1 if a longer entry starts this way: one read answers both questions.
    values: Ints


@inner
def look_up(trie: Trie, key: int) -> tuple[int, bool]:
    """The entry with this key or NO_ENTRY, and whether a longer entry starts with it."""
    slot = find_slot(trie.slots, key)
    value = np.int64(trie.values[slot]) if trie.slots[slot] else 0
    return (value >> 1) - 1, value & 1 == 1


def build_trie(entries: Sequence[str]) -> tuple[Trie, Tokens]:
    """Also gives each entry as one token. Of entries with one key, the first is found."""
    lines = "".join([" ".join(entry.split()) + "\n" for entry in entries])
    return trie_of_lines(code_points(lines))


def trie_of_lines(lines: Chars) -> tuple[Trie, Tokens]:
    atoms = find_atoms(*fold_chars(lines, *character_tables()))
    line_ends = atoms.tag == LINE_END
    # Entries share prefixes, so large lists need about one slot for each two atoms.
    trie = _empty_trie(max(len(line_ends) // 2, 1))
    while not _insert(trie, atoms.key, atoms.scale, atoms.tag):
        trie = _empty_trie(len(trie.slots))
    atoms.key[line_ends], atoms.scale[line_ends] = 0, 1
    continues = np.zeros_like(line_ends)
    continues[1:] = ~line_ends[:-1]
    return trie, merged(atoms, continues)


def _empty_trie(prefixes: int) -> Trie:
    slots = empty_slots(prefixes)
    return Trie(slots, np.zeros(len(slots), np.int32))


@kernel
def _insert(trie: Trie, keys: Keys, scales: Keys, tags: Bytes) -> bool:
    """Returns False if the table grew too full."""
    room = 2 * len(trie.slots) // 3
    entry = key = 0
    for at in range(len(keys)):
        if tags[at] == LINE_END:
            entry, key = entry + 1, 0
            continue
        key = key * scales[at] + keys[at]
        slot = find_slot(trie.slots, key)
        room -= trie.slots[slot] == 0
        if room < 0:
            return False
        trie.slots[slot] = key
        if tags[at + 1] != LINE_END:
            trie.values[slot] |= 1
        elif trie.values[slot] < 2:
            trie.values[slot] |= (entry + 1) << 1
    return True


@kernel
def find_entries(trie: Trie, keys: Keys) -> Ints:
    entries = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        entries[at] = look_up(trie, keys[at])[0]
    return entries
