"""Finding many stretches of the bank's words at once, each exactly as it is."""

from collections.abc import Iterator

import numpy as np

from heldout.evalbank.arrays import Hashes, Indices, ranges
from heldout.evalbank.leaking.lookup import Lookup
from heldout.evalbank.leaking.words import Words

_SEED_WORDS = 4


class Phrases:
    """Seed and verify: look up each phrase's rarest four words, then compare the whole of it.

    A phrase that is shorter than that is seeded by its rarest word.
    """

    def __init__(self, bank: Words, starts: Indices, stops: Indices) -> None:
        self.lengths = stops - starts
        self.hashes = bank.stretches(starts, stops)
        is_long = self.lengths >= _SEED_WORDS
        self.seeds = []
        for words, chosen in (_SEED_WORDS, is_long), (1, ~is_long & (self.lengths > 0)):
            if len(phrases := np.flatnonzero(chosen)):
                runs = bank.runs(words)
                seeds = _rarest(runs, starts[phrases], self.lengths[phrases] - words + 1)
                self.seeds.append((words, Lookup(runs[seeds]), phrases, seeds - starts[phrases]))

    def find(self, text: Words) -> Iterator[tuple[int, int, int]]:
        """Where each copy starts and stops, and the number of its phrase."""
        for words, lookup, phrases, offsets in self.seeds:
            positions, hits = lookup.find(text.runs(words))
            numbers, starts = phrases[hits], positions - offsets[hits]
            stops = starts + self.lengths[numbers]
            if len(fits := np.flatnonzero((starts >= 0) & (stops <= len(text.hashes)))):
                same = fits[text.stretches(starts[fits], stops[fits]) == self.hashes[numbers[fits]]]
                yield from zip(
                    *(each[same].tolist() for each in (starts, stops, numbers)), strict=True
                )


def _rarest(runs: Hashes, starts: Indices, counts: Indices) -> Indices:
    """In each stretch of the runs, the position of one that is rare among them all."""
    slots = (runs >> np.uint64(64 - len(runs).bit_length() - 1)).view(np.int64)
    positions = ranges(starts, counts)
    ranked = np.bincount(slots)[slots[positions]] << 32 | positions
    rarest: Indices = np.minimum.reduceat(ranked, counts.cumsum() - counts) & (2**32 - 1)
    return rarest
