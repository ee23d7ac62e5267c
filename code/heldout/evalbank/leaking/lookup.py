"""Finding which of many hashes are among some keys, of which nearly none is."""

import numpy as np
from numpy.typing import NDArray

from heldout.evalbank.arrays import Hashes, Indices, Pairs, ranges
from heldout.evalbank.leaking.words import BASE


class Lookup:
    """Sorted keys behind a Bloom filter, in whose table each key sets two bits.

    The filter never misses a key, and lets through about one in a hundred of the rest.
    """

    def __init__(self, keys: Hashes) -> None:
        self.order = np.argsort(keys)
        self.keys = keys[self.order]
        self.size = min(max((16 * len(keys)).bit_length(), 19), 30)  # in bits, as a power of two
        marks = np.zeros(2**self.size, bool)
        marks[self._slots(keys)] = marks[self._slots(keys * BASE)] = True
        self.table = np.packbits(marks, bitorder="little")  # small enough for the processor's cache

    def find(self, hashes: Hashes) -> Pairs:
        """For each hash that is equal to a key, the position of each."""
        if not len(self.keys):
            return self.order, self.order
        maybe = self._marked(hashes)
        maybe = maybe[self._marked(hashes[maybe] * BASE)]
        maybe = maybe[np.argsort(hashes[maybe])]  # in order, they are far quicker to look up
        first = np.searchsorted(self.keys, hashes[maybe], "left")
        counts = np.searchsorted(self.keys, hashes[maybe], "right") - first
        return np.repeat(maybe, counts), self.order[ranges(first, counts)]

    def _marked(self, hashes: Hashes) -> Indices:
        slots = self._slots(hashes)
        bits = slots.astype(np.uint8) & 7
        slots >>= 3
        return np.flatnonzero((self.table.take(slots) >> bits & 1).view(bool))

    def _slots(self, hashes: Hashes) -> NDArray[np.int64]:
        return (hashes >> np.uint64(64 - self.size)).view(np.int64)
