"""A list of words or phrases that text can be matched against, one token at a time."""

from collections.abc import Iterable, Sequence

import numpy as np

from yaodian.kernels import Bytes, Ints, Keys, inner, kernel, prefetch
from yaodian.text.characters import character_tables, code_points
from yaodian.text.cleaning import fold_chars
from yaodian.text.hashing import BASE, empty_slots, scatter
from yaodian.text.tags import LINE_END
from yaodian.text.tokens import Tokens, find_atoms, merged

NO_ENTRY = -1
# How many tokens ahead of a look-up its slot is fetched. The built-in table outgrows the cache.
FETCH_AHEAD = 8

# A hash table of every prefix of every entry. So that one read of memory answers a look-up, a slot
# holds 40 bits of the key's hash, then the entry's number plus one, then whether more can follow.
Trie = Keys
_VALUE_BITS = (1 << 24) - 1


@inner
def _find(trie: Trie, key: int) -> tuple[int, int]:
    """The key's slot, or the empty one where it would go; and the hash that marks it."""
    mark = key * BASE & ~_VALUE_BITS
    slot = scatter(key) & (len(trie) - 1)
    while trie[slot] & ~_VALUE_BITS != mark and trie[slot] != 0:
        slot = (slot + 1) & (len(trie) - 1)
    return slot, mark


@inner
def look_up(trie: Trie, key: int) -> tuple[int, bool]:
    """The entry with this key or NO_ENTRY, and whether a longer entry starts with it."""
    value = trie[_find(trie, key)[0]] & _VALUE_BITS
    return (value >> 1) - 1, value & 1 == 1


@inner
def expect(trie: Trie, key: int) -> None:
    prefetch(trie, scatter(key) & (len(trie) - 1))


def build_trie(entries: Sequence[str]) -> tuple[Trie, Tokens]:
    """Also gives each entry as one token. Of entries with one key, the first is found."""
    return trie_of_atoms(atoms_of(entries))


def atoms_of(entries: Iterable[str]) -> Tokens:
    """With a line end after each entry."""
    return atoms_of_lines("".join([" ".join(entry.split()) + "\n" for entry in entries]))


def atoms_of_lines(lines: str) -> Tokens:
    return find_atoms(*fold_chars(code_points(lines), *character_tables()))


def trie_of_atoms(atoms: Tokens) -> tuple[Trie, Tokens]:
    line_ends = atoms.tag == LINE_END
    trie = _filled(atoms.key, atoms.scale, atoms.tag)
    # A line end joins its entry, and must change nothing in it.
    atoms.key[line_ends], atoms.scale[line_ends] = 0, 1
    atoms.flags[line_ends] = np.roll(atoms.flags, 1)[line_ends]
    continues = np.zeros_like(line_ends)
    continues[1:] = ~line_ends[:-1]
    return trie, merged(atoms, continues)


def index_keys(keys: Keys) -> Trie:
    """A table in which each key is the entry at its own position."""
    entry_then_end = np.tile(np.array([0, LINE_END], np.uint8), len(keys))
    return _filled(keys.repeat(2), np.zeros(2 * len(keys), np.int64), entry_then_end)


@kernel
def find_entries(trie: Trie, keys: Keys) -> Ints:
    entries = np.empty(len(keys), np.int32)
    for at in range(len(keys)):
        expect(trie, keys[min(at + FETCH_AHEAD, len(keys) - 1)])
        entries[at] = look_up(trie, keys[at])[0]
    return entries


def _filled(keys: Keys, scales: Keys, tags: Bytes) -> Trie:
    # Most prefixes are entries themselves, so this is usually room enough.
    trie = empty_slots(3 * int(np.count_nonzero(tags == LINE_END)) // 2)
    while not _insert(trie, keys, scales, tags):
        trie = empty_slots(len(trie))
    return trie


@kernel
def _insert(trie: Trie, keys: Keys, scales: Keys, tags: Bytes) -> bool:
    """Returns False if the table grew too full."""
    room = 2 * len(trie) // 3
    entry = key = 0
    for at in range(len(keys)):
        if tags[at] == LINE_END:
            entry, key = entry + 1, 0
            continue
        key = key * scales[at] + keys[at]
        slot, mark = _find(trie, key)
        room -= trie[slot] == 0
        if room < 0:
            return False
        if tags[at + 1] != LINE_END:
            trie[slot] |= mark | 1
        elif trie[slot] & _VALUE_BITS < 2:
            trie[slot] |= mark | (entry + 1) << 1
    return True
