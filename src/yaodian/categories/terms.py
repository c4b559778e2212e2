"""Find a list's terms in documents, whole and without segmenting."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from yaodian.kernels import Bools, Doubles, Ints, Keys, kernel
from yaodian.text import Text
from yaodian.text.tags import LINE_END
from yaodian.text.tokens import find_atoms
from yaodian.text.trie import NO_ENTRY, Trie, atoms_of, build_trie, look_up

# A term in the title counts as this many in the body.
TITLE_WEIGHT = 2
# A longer text needs more terms to say as much: one passing mention in an article is little.
SHORT_TEXT_ATOMS = 60
_OPENINGS = 1 << 16


class Mentions(NamedTuple):
    doc: Keys
    start: Ints
    end: Ints
    # A term's second mention in a document adds a half, its third a third, and so on.
    weight: Doubles

    def totals(self, documents: int) -> Doubles:
        return np.bincount(self.doc, self.weight, documents).astype(np.float64)


class TermList:
    def __init__(self, terms: Sequence[str]) -> None:
        self._trie, self._size = build_trie(terms)[0], len(terms)
        # Many characters start some term, but few pairs do. This skips the other places.
        atoms = atoms_of(terms)
        first = np.flatnonzero(np.roll(atoms.tag == LINE_END, 1) & (atoms.tag != LINE_END))
        pair = atoms.key[first] * atoms.scale[first + 1] + atoms.key[first + 1]
        opening = np.where(atoms.tag[first + 1] == LINE_END, atoms.key[first], pair)
        self._may_open = np.zeros(_OPENINGS, np.bool_)
        self._may_open[opening & (_OPENINGS - 1)] = True

    def mentions(self, text: Text) -> Mentions:
        atoms = find_atoms(text.chars, text.kinds)
        doc_atom = atoms.start.searchsorted(text.doc_start)
        first, last, repeat = _match(
            self._trie, self._may_open, self._size, atoms.key, atoms.scale, doc_atom
        )
        doc, start = doc_atom.searchsorted(first, side="right") - 1, atoms.start[first]
        # Atoms, not characters: an English word says about as much as a Han character or two.
        length = np.sqrt(np.maximum(np.diff(doc_atom) / SHORT_TEXT_ATOMS, 1))
        weight = np.where(start < text.body_start[doc], TITLE_WEIGHT, 1) / repeat / length[doc]
        return Mentions(doc, start, atoms.end[last], weight)


@kernel
def _match(
    trie: Trie, may_open: Bools, terms: int, keys: Keys, scales: Keys, doc_atom: Keys
) -> tuple[Ints, Ints, Ints]:
    """The longest term at each place: its first and last atom, and its count so far."""
    found = np.empty((3, len(keys)), np.int32)
    last_doc, seen = np.zeros(terms, np.int32), np.zeros(terms, np.int32)
    count = 0
    for doc in range(1, len(doc_atom)):
        at = doc_atom[doc - 1]
        while at < doc_atom[doc] - 1:  # the last atom is a line end
            pair = keys[at] * scales[at + 1] + keys[at + 1]
            if not may_open[keys[at] & (_OPENINGS - 1)] | may_open[pair & (_OPENINGS - 1)]:
                at += 1
                continue
            key, longer, reach, term, last = 0, True, at, NO_ENTRY, at
            while longer and reach < doc_atom[doc]:
                key = key * scales[reach] + keys[reach]
                entry, longer = look_up(trie, key)
                if entry != NO_ENTRY:
                    term, last = entry, reach
                reach += 1
            if term != NO_ENTRY:
                seen[term] = seen[term] + 1 if last_doc[term] == doc else 1
                last_doc[term] = doc
                found[0, count], found[1, count], found[2, count] = at, last, seen[term]
                count += 1
            at = last + 1
    return found[0, :count], found[1, :count], found[2, :count]
