"""A sample of past documents, as hashed features, that keeps an update from forgetting them.

It holds no text. Only a document's opening is kept, in the order of the hashes and with a third
of them gone, so the character pairs do not chain back into sentences.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from yaodian.categories.features import Counts, Hashes, fingerprints, joined, selected
from yaodian.kernels import Ints, Keys

MOST_ENTRIES = 800_000
_OPENING_FEATURES = 320


class Replay(NamedTuple):
    """Newest first."""

    counts: Counts
    label: Ints
    fingerprint: Hashes  # of the whole document, so that a correction replaces its old label

    @classmethod
    def sample(cls, counts: Counts, labels: Ints) -> "Replay":
        marks = fingerprints(counts.doc_start, counts.key)
        docs = np.unique(marks, return_index=True)[1]
        docs = docs[_fair_share(labels[docs], np.diff(counts.doc_start)[docs], 2 * MOST_ENTRIES)]
        lead = selected(counts, docs, _OPENING_FEATURES)
        doc = np.repeat(np.arange(len(docs)), np.diff(lead.doc_start))
        kept = np.flatnonzero((lead.key ^ marks[docs][doc]) % 3 != 0)
        kept = kept[np.argsort(doc[kept] << 32 | lead.key[kept])]
        doc_start = doc[kept].searchsorted(np.arange(len(docs) + 1))
        thinned = Counts(doc_start, lead.key[kept], lead.tally[kept])
        return cls(thinned, labels[docs], marks[docs]).limited(MOST_ENTRIES)

    def only(self, docs: Keys) -> "Replay":
        return Replay(selected(self.counts, docs), self.label[docs], self.fingerprint[docs])

    def without(self, marks: Hashes) -> "Replay":
        return self.only(np.flatnonzero(~np.isin(self.fingerprint, marks)))

    def limited(self, entries: int) -> "Replay":
        return self.only(_fair_share(self.label, np.diff(self.counts.doc_start), entries))

    def followed_by(self, older: "Replay") -> "Replay":
        labels = np.concatenate([self.label, older.label])
        marks = np.concatenate([self.fingerprint, older.fingerprint])
        return Replay(joined([self.counts, older.counts]), labels, marks).limited(MOST_ENTRIES)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            "replay.size": np.diff(self.counts.doc_start).astype(np.uint16),
            "replay.key": self.counts.key,
            "replay.tally": self.counts.tally,
            "replay.label": self.label,
            "replay.fingerprint": self.fingerprint,
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], classes: int) -> "Replay":
        sizes, labels = arrays["replay.size"].astype(np.uint16), arrays["replay.label"]
        keys, tallies, marks = (
            arrays[f"replay.{name}"] for name in ("key", "tally", "fingerprint")
        )
        doc_start = np.concatenate([[0], sizes.astype(np.int64).cumsum()])
        if not (
            keys.shape == tallies.shape == (doc_start[-1],)
            and labels.shape == marks.shape == sizes.shape
            and ((labels >= 0) & (labels < classes)).all()
        ):
            raise ValueError("the replay arrays do not agree")
        counts = Counts(doc_start, keys.astype(np.uint32), tallies.astype(np.uint8))
        return cls(counts, labels.astype(np.int32), marks.astype(np.uint32))


def rank_in_class(labels: Ints) -> Keys:
    """For each document, how many of its class come before it."""
    order = np.argsort(labels, kind="stable")
    ranks = np.empty(len(labels), np.int64)
    ranks[order] = np.arange(len(labels)) - labels[order].searchsorted(labels[order])
    return ranks


def _fair_share(labels: Ints, sizes: Keys, entries: int) -> Keys:
    """Take one document from each class in turn, until the entries are spent."""
    turns = np.argsort(rank_in_class(labels), kind="stable")
    return np.sort(turns[sizes[turns].clip(0, _OPENING_FEATURES).cumsum() <= entries])
