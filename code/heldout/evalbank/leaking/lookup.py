"""Finding which of many hashes are among some keys, of which nearly none is."""

import numpy as np
from numpy.typing import NDArray

from heldout.evalbank.arrays import Hashes, Pairs, ranges
from heldout.evalbank.leaking.words import BASE


class Lookup:
    """Sorted keys behind a Bloom filter, in whose table each key marks two slots.

    The filter never misses a key, and lets through about one in a hundred of the rest.
    """

    def __init__(self, keys: Hashes) -> None:
        self.order = np.argsort(keys)
        self.keys = keys[self.order]
        self.bits = min(max((16 * len(keys)).bit_length(), 16), 28)
        self.marks = np.zeros(2**self.bits, bool)
        self.marks[self._slots(keys)] = True
        self.marks[self._slots(keys * BASE)] = True

    def find(self, hashes: Hashes) -> Pairs:
        """For each hash that is equal to a key, the position of each."""
        if not len(self.keys):
            return self.order, self.order
        maybe = np.flatnonzero(self.marks.take(self._slots(hashes)))
        maybe = maybe[self.marks.take(self._slots(hashes[maybe] * BASE))]
        maybe = maybe[np.argsort(hashes[maybe])]  # in order, they are far quicker to look up
        first = np.searchsorted(self.keys, hashes[maybe], "left")
        counts = np.searchsorted(self.keys, hashes[maybe], "right") - first
        return np.repeat(maybe, counts), self.order[ranges(first, counts)]

    def _slots(self, hashes: Hashes) -> NDArray[np.int64]:
        return (hashes >> np.uint64(64 - self.bits)).view(np.int64)
