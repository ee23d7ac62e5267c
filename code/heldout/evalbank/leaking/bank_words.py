"""The words of every different text in the bank, end to end, and how widely each run is shared."""

from collections.abc import Iterable

import numpy as np

from heldout.evalbank.arrays import Indices, Mask, run_starts
from heldout.evalbank.leaking.plain_text import to_plain_text
from heldout.evalbank.leaking.targets import Sought
from heldout.evalbank.leaking.words import RUN_WORDS, Words

MOST_SHARING = 5  # questions, for a run to be distinctive
MOST_WORDS = 4000  # of one text, so that blocks of a file need overlap only a little

_OWNER_BITS = np.uint64(2**21 - 1)  # enough to number the most rows that a bank may have


class BankWords:
    """Each mask has an entry for each word. That of a run is at its first word."""

    def __init__(self, sought: Sought) -> None:
        uses = [(row, text) for row, texts in enumerate(sought.rows) for text in texts]
        uses += sought.trimmed
        # The last row of each text is kept, and those of the tuning half come last.
        owners = {text: row for row, text in sorted(uses, key=lambda use: use[0])}
        self._numbers = {text: number for number, text in enumerate(owners)}
        rows = np.fromiter(owners.values(), np.intp)
        self.is_tuned: Mask = rows >= len(sought.ids)  # for each text

        # Splitting one long text is far quicker. Its newlines survive, and show where each ends.
        plain = to_plain_text("".join(f"\n{text}\n!\n" for text in owners).encode())
        self.words = Words.of(plain)
        characters = np.frombuffer(plain, np.uint8)
        last_newlines = np.cumsum([text.count("\n") + 3 for text in owners]) - 1
        ends = np.flatnonzero(characters == ord("\n"))[last_newlines]
        self.stops: Indices = np.searchsorted(self.words.starts, ends)
        self.starts: Indices = np.append(0, self.stops[:-1])
        self.lengths: Indices = self.stops - self.starts

        gaps = np.append(0, self.words.starts)  # each runs from one word's start to the next's
        self.follows_a_space: Mask = np.logical_or.reduceat(characters <= ord(" "), gaps)[:-1]
        self.is_distinctive, self.is_template = self._judge_runs(rows, len(sought.ids))

    def numbers(self, texts: Iterable[str]) -> Indices:
        return np.fromiter(map(self._numbers.__getitem__, texts), np.intp)

    def span(self, text: str) -> slice:
        start, stop = self.starts[self._numbers[text]], self.stops[self._numbers[text]]
        return slice(start, min(stop, start + MOST_WORDS))

    def _judge_runs(self, rows: Indices, heldout_rows: int) -> tuple[Mask, Mask]:
        """The runs that few questions have, and none in tuning; and the words of common runs."""
        count = len(self.words.hashes)
        starts = np.flatnonzero(np.arange(count) + RUN_WORDS <= np.repeat(self.stops, self.lengths))
        hashes, owners = self.words.runs(RUN_WORDS)[starts], np.repeat(rows, self.lengths)[starts]
        # With its owner in its low bits, one sort brings equal runs together, and by owner.
        packed = hashes & ~_OWNER_BITS | owners.view(np.uint64)
        order = np.argsort(packed)
        packed, starts = packed[order], starts[order]
        labels = np.cumsum(run_starts(packed | _OWNER_BITS)) - 1
        is_common = (np.bincount(labels, run_starts(packed)) > MOST_SHARING)[labels]
        is_tuned = (np.bincount(labels, owners[order] >= heldout_rows) > 0)[labels]

        is_distinctive, is_template = np.zeros(count, bool), np.zeros(count, bool)
        is_distinctive[starts] = ~(is_common | is_tuned)
        for offset in range(RUN_WORDS):
            is_template[starts[is_common] + offset] = True
        return is_distinctive, is_template
