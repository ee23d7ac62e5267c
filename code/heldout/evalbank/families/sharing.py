"""Which rows share each part, and whether that ties them or makes the part a template."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import get_args

import numpy as np

from heldout.evalbank.arrays import Indices, Mask, Pairs, connect, keep_freed_memory
from heldout.evalbank.families.groups import LARGEST_FAMILY, Groups
from heldout.evalbank.families.limits import LONG, PASSAGE, SENTENCE, Limits
from heldout.evalbank.families.parts import Kind, parts_of
from heldout.evalbank.questions import Question, Sample
from heldout.evalbank.text import digest, simple_bytes, unpunctuated

_KINDS = {kind: number for number, kind in enumerate(get_args(Kind))}


class Sharing:
    """Each array has an entry for each *use*: one part of one row.

    A use that ``ties`` binds its rows for good, and the lock remembers it. One that only ``guides``
    places a new row beside its fellows, and moves no other. The rest are templates.
    """

    def __init__(
        self, samples: Sequence[Sample], template_above: int = 0, ranks: Indices | None = None
    ) -> None:
        """Wherever order matters, the rows are taken by their ``ranks``."""
        keep_freed_memory()
        self.rows = len(samples)
        self.ranks = np.arange(self.rows) if ranks is None else ranks
        self.limits = Limits.of(self.rows, template_above)
        by_row = [parts_of(sample) for sample in samples]
        self.uses = uses = [part for parts in by_row for part in parts]
        self.row: Indices = np.repeat(np.arange(self.rows), np.fromiter(map(len, by_row), np.intp))
        self._kinds = np.fromiter((_KINDS[use.kind] for use in uses), np.int8, len(uses))
        self.texts = [simple_bytes(use.text) for use in uses]
        self.digests, self._letters = _fingerprints(self.texts)

        # A part is numbered by its first use.
        numbers: dict[str, int] = {}
        self.part: Indices = np.fromiter(map(numbers.setdefault, self.digests, count()), np.intp)
        self._counts = self._first_in_its_row() & (self._letters > 0)
        self.holders: Indices = np.bincount(self.part[self._counts], minlength=len(uses))[self.part]

        self.long: Mask = self._letters >= LONG
        self.own = self._best_of_each_row(self.holders <= self.limits.question)
        firm, loose, guiding = self._by_strength()
        self.few: Mask = firm | loose | guiding
        # Where it is one row's own, a part binds every row in which it could have mattered at all.
        firm = self.few & self.of_a_part_in(firm)
        self.labels, self.ties = self._tie(firm, loose & ~firm)
        self.guides: Mask = self.few & ~self.ties

    @classmethod
    def of(cls, questions: Sequence[Question], template_above: int = 0) -> "Sharing":
        """Ranked by a digest, so that the order of the rows makes no difference."""
        digests = np.frombuffer(bytes.fromhex("".join([q.identity for q in questions])), ">u8")
        ranks = np.empty(len(questions), np.intp)
        ranks[np.argsort(digests)] = np.arange(len(questions))
        return cls([question.sample for question in questions], template_above, ranks)

    def is_a(self, kind: Kind) -> Mask:
        found: Mask = self._kinds == _KINDS[kind]
        return found

    @cached_property
    def main(self) -> Mask:
        """Each row's best wording, be it a template or not."""
        return self._best_of_each_row(self.is_a("wording"))

    @cached_property
    def templates(self) -> Mask:
        """Wordings and passages that would tie their rows, were those fewer."""
        weighty = self.main | self.is_a("line") | (self.long & self.is_a("context"))
        return weighty & self._counts & ~self.of_a_part_in(self.few)

    def names(self, uses: Mask) -> list[str]:
        """What the lock calls the part of each of these uses."""
        return [f"part {self.digests[at]}" for at in np.flatnonzero(uses).tolist()]

    def pairs(self, uses: Mask) -> Pairs:
        """Enough pairs of rows to connect all those in which one part has one of these uses."""
        row, part = self.row[uses], self.part[uses]
        a_holder = np.zeros(len(self.part), np.intp)
        a_holder[part] = row
        return row, a_holder[part]

    def _first_in_its_row(self) -> Mask:
        first: Mask = self.part == np.arange(len(self.part))
        later = np.flatnonzero(self.row[self.part] != self.row)
        _, once = np.unique(self.part[later] << 32 | self.row[later], return_index=True)
        first[later[once]] = True
        return first

    def _best_of_each_row(self, among: Mask) -> Mask:
        """A wording before any other part, a sentence before small talk, a rare one before a stock
        phrase, and then the longest."""
        merit = self._letters.copy()
        preferences = self.holders <= self.limits.short, self._letters >= SENTENCE
        for place, preferred in enumerate([*preferences, self.is_a("wording")], 32):
            merit += preferred.astype(np.intp) << place
        merit[~(among & self._counts) | self.is_a("chunk")] = -1
        best = np.zeros(self.rows, np.intp)
        np.maximum.at(best, self.row, merit)
        found: Mask = merit == best[self.row]
        return found

    def _by_strength(self) -> tuple[Mask, Mask, Mask]:
        """The uses that tie their rows, that tie them unless they chain, and that only guide."""
        limits, wording, chunk = self.limits, self.is_a("wording"), self.is_a("chunk")

        def at_most(rows: int) -> Mask:
            return self._counts & (self.holders <= rows)

        sentence, quoted = self._letters >= SENTENCE, self._letters >= PASSAGE
        passage = (self.long & self.is_a("context")) | (quoted & wording & ~self._is_alone())
        about_a_passage = wording & sentence & self._in_a_row_with(passage & wording)
        for use in np.flatnonzero(about_a_passage).tolist():
            about_a_passage[use] = self.texts[use].rstrip().endswith(b"?")
        firm = (
            (passage & at_most(limits.passage))
            | ((self.own | about_a_passage) & at_most(limits.question))
            | (self.long & self.is_a("choices") & at_most(limits.choices))
        )
        # Chunks come and go with a retriever's whim, unless they are all that a row has.
        passing = chunk & ~self._in_a_row_with(self.own & self.is_a("context"))
        loose = (self.is_a("line") & at_most(limits.line)) | (
            at_most(limits.short) & ~passing & ~self.is_a("message")
        )
        guiding = (
            (chunk & self.long & at_most(limits.passage))
            | (wording & sentence & at_most(limits.question))
            | (self.is_a("message") & at_most(limits.short))
            | (self.is_a("message") & quoted & at_most(limits.message))
        )
        return firm, loose, guiding

    def _is_alone(self) -> Mask:
        """Whether its row has no other wording."""
        wordings = np.bincount(self.row[self.is_a("wording")], minlength=self.rows)
        alone: Mask = wordings[self.row] == 1
        return alone

    def _in_a_row_with(self, uses: Mask) -> Mask:
        marked = np.zeros(self.rows, bool)
        marked[self.row[uses]] = True
        return marked[self.row]

    def of_a_part_in(self, uses: Mask) -> Mask:
        marked = np.zeros(len(self.part), bool)
        marked[self.part[uses]] = True
        return marked[self.part]

    def _tie(self, firm: Mask, loose: Mask) -> tuple[Indices, Mask]:
        """A label for each row, and the uses that tie.

        Loose parts are shared so freely that they could chain a whole bank together. They tie only
        where they do not.
        """
        groups = Groups(connect(np.arange(self.rows), self.pairs(firm)))
        groups.join(self.pairs(loose & self.is_a("line")), self.limits.passage)
        groups.join(self.pairs(loose), min(LARGEST_FAMILY, self.limits.passage))
        a, b = self.pairs(loose)
        parted = np.zeros_like(loose)
        parted[loose] = groups.labels[a] != groups.labels[b]
        return groups.labels, firm | (loose & ~self.of_a_part_in(parted))


def _fingerprints(texts: list[bytes]) -> tuple[list[str], Indices]:
    """Each text's digest and length, without its spacing and everyday punctuation."""
    digests, lengths = [], []
    for text in texts:
        letters = unpunctuated(text)
        digests.append(digest(letters))
        lengths.append(len(letters))
    return digests, np.array(lengths, np.intp)
