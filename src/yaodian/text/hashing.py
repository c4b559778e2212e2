"""Words as 64-bit keys.

A key is a polynomial in the folded characters, and its scale is the base raised to their number.
So a phrase's key follows from its words' keys, and is the same however the phrase was segmented.
"""

import numpy as np

from yaodian.kernels import Keys, inner

BASE = 0x2545F4914F6CDD1D
_SCATTER = -0x61C8864680B583EB  # 2**64 divided by the golden ratio, as a signed number


@inner
def scatter(key: int) -> int:
    """32 well-mixed bits of a key."""
    return (((key ^ (key >> 29)) * _SCATTER) >> 32) & 0xFFFFFFFF


@inner
def slot_count(entries: int) -> int:
    """A power of two that leaves at least a third of a table empty."""
    size = 2
    while 2 * size < 3 * entries + 1:
        size *= 2
    return size


def empty_slots(entries: int) -> Keys:
    return np.zeros(slot_count(entries), np.int64)
