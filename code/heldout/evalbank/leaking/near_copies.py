"""Finding a text in which one word has been changed, dropped or added.

One edit leaves either the front half or the back half as it was (the pigeonhole principle). So
look for the halves, and read on from each that is found.
"""

from collections.abc import Iterator

import numpy as np

from heldout.evalbank.arrays import Indices
from heldout.evalbank.leaking.bank_words import BankWords
from heldout.evalbank.leaking.phrases import Phrases
from heldout.evalbank.leaking.words import Match, Words

_MOST_PUT_IN = 3  # since we read "top-up" as three words
_MOST_WITH_A_HALF = 30  # targets, or else the half is a template
FEWEST_OWN = 2  # words that are neither changed nor part of a template


class NearCopies:
    def __init__(self, bank: BankWords, targets: Indices, texts: Indices) -> None:
        self.hashes, self.is_template = bank.words.hashes, bank.is_template
        self.follows_a_space = bank.follows_a_space
        starts, stops = bank.starts[texts], bank.stops[texts]
        spaced = np.flatnonzero(bank.follows_a_space)
        middles = spaced[(np.searchsorted(spaced, starts) + np.searchsorted(spaced, stops)) // 2]

        firsts, lasts = np.append(starts, middles), np.append(middles, stops)
        _, which, counts = np.unique(
            bank.words.stretches(firsts, lasts), return_inverse=True, return_counts=True
        )
        halves = np.flatnonzero(counts[which] <= _MOST_WITH_A_HALF)
        self.halves = Phrases(bank.words, firsts[halves], lasts[halves])
        self.is_back = halves >= len(texts)
        self.targets, self.starts, self.stops = (
            np.tile(each, 2)[halves] for each in (targets, starts, stops)
        )

    def find(self, text: Words) -> Iterator[Match]:
        for start, stop, half in self.halves.find(text):
            own = slice(self.starts[half], self.stops[half])
            wanted, is_template = self.hashes[own].tolist(), self.is_template[own].tolist()
            is_boundary = [*self.follows_a_space[own].tolist(), True]
            room = len(wanted) + _MOST_PUT_IN
            if self.is_back[half]:  # read backwards
                found = text.hashes[max(stop - room, 0) : stop].tolist()
                length = _read_on(wanted[::-1], found[::-1], is_boundary[::-1], is_template[::-1])
                start = stop - length
            else:
                found = text.hashes[start : start + room].tolist()
                length = _read_on(wanted, found, is_boundary, is_template)
                stop = start + length
            if length:
                yield Match(start, stop, int(self.targets[half]))


def _read_on(
    wanted: list[int], found: list[int], is_boundary: list[bool], is_template: list[bool]
) -> int:
    """How many of the found words make a near copy, or 0. A boundary is where a space was."""
    pairs = enumerate(zip(wanted, found, strict=False))
    same = next((at for at, (a, b) in pairs if a != b), min(len(wanted), len(found)))
    if same == len(wanted):  # an exact copy, which is found as a whole
        return 0
    edit = next(at for at in range(same, -1, -1) if is_boundary[at])
    for resume in edit, is_boundary.index(True, edit + 1):  # a word was added, or was replaced
        rest = wanted[resume:]
        if (is_template[:edit] + is_template[resume:]).count(False) >= FEWEST_OWN:
            for at in range(edit, edit + _MOST_PUT_IN + 1):
                if found[at : at + len(rest)] == rest:
                    return at + len(rest)
    return 0
