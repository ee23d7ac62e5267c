"""Finds the held-out questions in one block of plain text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from heldout.evalbank.leaking.index import Entry, Index
from heldout.evalbank.leaking.short_questions import fills_line_cell_or_string
from heldout.evalbank.leaking.targets import What
from heldout.evalbank.leaking.words import Match, Words, reach


@dataclass
class Copy:
    """One appearance of a question, which may take in several of its parts."""

    offset: int  # in bytes, as is the end
    end: int
    id: str
    what: What
    start: int  # in words
    stops: dict[int, int]  # of each target


def search(text: bytes, index: Index, is_table: bool, *, is_a_guess: bool = False) -> list[Copy]:
    """In order. Where the text is only a guess at what was meant, no word may differ."""
    words = Words.of(text)
    matches = list(index.shingles.find(words))  # by runs that no tuning question has
    wholes = list(_wholes(text, words, index, is_table))
    near_copies = [] if is_a_guess else list(index.near_copies.find(words))
    if wholes or near_copies:
        tuning = _TuningCopies(words, index)
        matches += [match for match in near_copies if not tuning.cover(match)]
        matches += [
            match
            for match in wholes
            if index.entries[match.target].rivals or not tuning.hold(match)
        ]
    return _copies(matches, words, index)


def _wholes(text: bytes, words: Words, index: Index, is_table: bool) -> Iterator[Match]:
    for start, stop, phrase in index.wholes.find(words):
        target = int(index.whole_targets[phrase])
        entry = index.entries[target]
        if entry.companions and not _is_combined(entry, start, words, index):
            continue
        first, last = words.starts[start], words.ends[stop - 1]
        if not entry.must_fill_a_line or fills_line_cell_or_string(
            text, first, last, is_table=is_table
        ):
            yield Match(start, stop, target)


def _is_combined(entry: Entry, position: int, words: Words, index: Index) -> bool:
    """Whether all of its texts are here, and not all of some tuning question's."""

    def are_here(texts: Sequence[bytes], row: int) -> bool:
        return len(words.are_near(texts, position, int(index.row_lengths[row]))) == len(texts)

    return are_here(entry.companions, entry.rows[0]) and not any(
        are_here(index.rivals[row], row) for row in entry.rivals
    )


class _TuningCopies:
    """Where tuning questions stand word for word. They are fair, whatever they resemble."""

    def __init__(self, words: Words, index: Index) -> None:
        count = len(words.hashes)
        self.furthest_stop = np.zeros(count, np.intp)  # of those that start at or before each word
        for start, stop, _ in index.tuning.find(words):
            self.furthest_stop[start] = max(self.furthest_stop[start], stop)
        np.maximum.accumulate(self.furthest_stop, out=self.furthest_stop)

    def cover(self, match: Match) -> bool:
        """Whether each of its words is in one of them."""
        here = np.arange(match.start, match.stop)
        return bool((self.furthest_stop[here] > here).all())

    def hold(self, match: Match) -> bool:
        """The same, but a question that is made of whole ones is still itself."""
        begun_before = match.start > 0 and self.furthest_stop[match.start - 1] > match.start
        goes_on = self.furthest_stop[match.stop - 1] > match.stop
        is_inside_one = self.furthest_stop[match.start] >= match.stop
        return bool(is_inside_one or begun_before or goes_on) and self.cover(match)


def _copies(matches: list[Match], words: Words, index: Index) -> list[Copy]:
    copies: list[Copy] = []
    latest: dict[int, Copy] = {}
    for start, stop, target in sorted(matches):
        entry = index.entries[target]
        for row in entry.rows:
            copy = latest.get(row)
            is_far = copy is None or start - copy.start > reach(int(index.row_lengths[row]))
            if copy is None or is_far or start >= copy.stops.get(target, stop):
                copy = latest[row] = Copy(
                    int(words.starts[start]), 0, index.ids[row], entry.what, start, {}
                )
                copies.append(copy)
            copy.stops[target] = max(copy.stops.get(target, 0), stop)
            copy.end = max(copy.end, int(words.ends[min(stop, len(words.ends)) - 1]))
            if entry.what == "question":
                copy.what = entry.what
    return copies
