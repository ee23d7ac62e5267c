"""All that a search needs to know of the bank. It holds hashes of words, and no text."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from heldout.evalbank.arrays import Indices
from heldout.evalbank.leaking.bank_words import MOST_WORDS, BankWords
from heldout.evalbank.leaking.near_copies import NearCopies
from heldout.evalbank.leaking.phrases import Phrases
from heldout.evalbank.leaking.shingles import Shingles
from heldout.evalbank.leaking.targets import (
    FEWEST_ANYWHERE,
    FEWEST_TO_DIFFER,
    Sought,
    Target,
    Texts,
    What,
)


class Entry(Struct, gc=False):
    """What it means to have found one target, or the rarest text of a combination."""

    rows: list[int]
    what: What
    must_fill_a_line: bool
    companions: Sequence[bytes] = ()  # all the texts of a combination, as the bytes of their hashes
    rivals: Sequence[int] = ()


class Index:
    def __init__(self, sought: Sought) -> None:
        bank, targets = BankWords(sought), sought.targets
        self.ids = sought.ids
        self.entries = [Entry(t.rows, t.what, t.words < FEWEST_ANYWHERE) for t in targets]
        self.entries += [
            Entry(
                [each.row], "question", len(each.texts) == 1, _hashed(bank, each.texts), each.rivals
            )
            for each in sought.combinations
        ]

        # A long text is found by its runs. Any other is found whole, or with one word changed.
        may_differ = np.array([_may_differ(target, bank) for target in targets], bool)
        self.shingles = Shingles(bank, targets, may_differ)
        numbers = np.flatnonzero(~self.shingles.survives_a_change).tolist()
        plain = np.array([n for n in numbers if len(targets[n].texts) == 1], np.intp)
        texts = bank.numbers(targets[n].texts[0] for n in plain.tolist())
        near = may_differ[plain] & (bank.lengths[texts] > 0) & (bank.lengths[texts] <= MOST_WORDS)
        self.near_copies = NearCopies(bank, plain[near], texts[near])
        texts = np.append(texts, bank.numbers(each.rarest for each in sought.combinations))
        self.wholes = _phrases(bank, texts)
        self.whole_targets = np.append(plain, np.arange(len(targets), len(self.entries)))
        self.tuning = _phrases(bank, np.flatnonzero(bank.is_tuned))

        rivals = {row for each in sought.combinations for row in each.rivals}
        self.rivals = {row: _hashed(bank, sought.rows[row]) for row in rivals}
        self.row_lengths = _row_lengths(bank, sought)
        self.margin = _margin(sought)


def _may_differ(target: Target, bank: BankWords) -> bool:
    """A line that follows a pattern, with a word or two changed, is some other question's line."""
    if target.is_a_line and (is_template := bank.is_template[bank.span(target.texts[0])]).any():
        return target.words >= 2 * FEWEST_TO_DIFFER and bool(is_template.mean() < 0.5)
    return target.words >= FEWEST_TO_DIFFER


def _hashed(bank: BankWords, texts: Texts) -> list[bytes]:
    return [bank.words.hashes[bank.span(text)].tobytes() for text in texts]


def _phrases(bank: BankWords, texts: Indices) -> Phrases:
    starts = bank.starts[texts]
    return Phrases(bank.words, starts, np.minimum(bank.stops[texts], starts + MOST_WORDS))


def _margin(sought: Sought) -> int:
    """In bytes: twice the longest question, even if all but ASCII is written as escapes."""
    rows = map("".join, sought.rows)
    longest = max(len(row.encode("ascii", "xmlcharrefreplace")) for row in rows)
    return 2000 + min(2 * longest, 24 * MOST_WORDS)


def _row_lengths(bank: BankWords, sought: Sought) -> Indices:
    rows = np.repeat(np.arange(len(sought.rows)), [len(texts) for texts in sought.rows])
    lengths = bank.lengths[bank.numbers(text for texts in sought.rows for text in texts)]
    return np.bincount(rows, lengths, len(sought.rows)).astype(np.intp)
