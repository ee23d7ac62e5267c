"""Text as an array of numbers, one for each word, so that NumPy can do the searching."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from heldout.evalbank.arrays import Hashes, Indices
from heldout.evalbank.text import hash_words

Length = TypeVar("Length", int, Indices)

RUN_WORDS = 5
BASE = np.uint64(0x9E3779B97F4A7C15)  # of polynomial hashes. Odd, so multiplying loses nothing.

# Symbols count as words, because they are all that tells some questions apart.
_SYMBOLS = b"$%&()+-/<=>@[]^{}~"


def _code(byte: int) -> int:
    """Space and punctuation are 0, symbols come next, and letters and digits are above them."""
    if byte > 127 or chr(byte).isalnum():
        return ord(bytes([byte]).lower())
    if byte in _SYMBOLS:
        return 1 + _SYMBOLS.index(byte)
    return 0


_CODES = bytes(_code(byte) for byte in range(256))


class Match(NamedTuple):
    """Where a target is, in words."""

    start: int
    stop: int
    target: int


@dataclass
class Words:
    starts: Indices  # in bytes
    ends: Indices
    hashes: Hashes
    _runs: dict[int, Hashes] = field(default_factory=dict)

    @classmethod
    def of(cls, text: bytes) -> "Words":
        coded = b"".join([b"\0", text.translate(_CODES), bytes(8)])
        codes = np.frombuffer(coded, np.uint8, len(text) + 2)
        in_word, is_letter = codes > 0, codes > len(_SYMBOLS)
        boundary = ~(is_letter[1:] & is_letter[:-1])
        starts = np.flatnonzero(in_word[1:] & boundary)
        ends = np.flatnonzero(in_word[:-1] & boundary)
        return cls(starts, ends, hash_words(coded, starts + 1, ends - starts))

    def runs(self, length: int) -> Hashes:
        """A hash of each run of so many words. Runs are also called shingles, or n-grams."""
        if length == 1:
            return self.hashes
        if length not in self._runs:
            self._runs[length] = self.runs(length - 1)[:-1] * BASE + self.hashes[length - 1 :]
        return self._runs[length]

    def stretches(self, starts: Indices, stops: Indices) -> Hashes:
        """A hash of each stretch, in one step however long it is (Karp and Rabin, 1987)."""
        inverses = _powers(pow(int(BASE), -1, 2**64), len(self.hashes).bit_length())
        return (self._running_sums[stops] - self._running_sums[starts]) * inverses[starts]

    def are_near(self, texts: Sequence[bytes], position: int, length: int) -> list[bytes]:
        """Those texts, given as the bytes of their hashes, that a question here could reach."""
        nearby = self.hashes[max(position - reach(length), 0) : position + reach(length)].tobytes()
        return [text for text in texts if text in nearby]

    @cached_property
    def _running_sums(self) -> Hashes:
        count = len(self.hashes)
        sums = np.zeros(count + 1, np.uint64)
        np.cumsum(self.hashes * _powers(int(BASE), count.bit_length())[:count], out=sums[1:])
        return sums


def reach(length: Length) -> Length:
    """How far a question may stretch, with labels on its choices and a few words put in."""
    return length + length // 4 + 24


@cache
def _powers(base: int, bits: int) -> Hashes:
    factors = np.full(2**bits, base, np.uint64)
    factors[0] = 1
    return np.cumprod(factors, dtype=np.uint64)
