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
    by_runs = list(index.shingles.find(words))
    # No tuning question has those runs, but a few may start in one and end in its answer.
    matches = [each for each in by_runs if index.shingles.survives_a_change[each.target]]
    alike = [each for each in by_runs if not index.shingles.survives_a_change[each.target]]
    alike += [] if is_a_guess else index.near_copies.find(words)
    wholes = list(_wholes(text, words, index, is_table))
    if alike or wholes:
        tuning = _TuningCopies(words, index)
        matches += [each for each in alike if not tuning.explain_a_likeness(each)]
        matches += [
            each
            for each in wholes
            if index.entries[each.target].rivals or not tuning.explain_an_exact_copy(each)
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
        # For each word: the last stop of those that start by it, and the first start of those
        # that stop after it.
        count = len(words.hashes)
        stops, starts = np.zeros(count + 1, np.intp), np.full(count + 1, count)
        for start, stop, _ in index.tuning.find(words):
            stops[start], starts[stop - 1] = max(stops[start], stop), min(starts[stop - 1], start)
        self.last_stop = np.maximum.accumulate(stops)
        self.first_start = np.minimum.accumulate(starts[::-1])[::-1]

    def explain_a_likeness(self, match: Match) -> bool:
        """Whether they make up half of it. The rest may be an answer that follows one."""
        here = np.arange(match.start, min(match.stop, len(self.last_stop)))
        return bool((self.last_stop[here] > here).mean() >= 0.5)

    def explain_an_exact_copy(self, match: Match) -> bool:
        """The same, not counting those within it: a question made of others is still itself."""
        start, stop, _ = match
        from_before = max(self.last_stop[start - 1] - start, 0) if start else 0
        from_after = max(stop - self.first_start[stop], 0)
        return bool(self.last_stop[start] >= stop or 2 * (from_before + from_after) >= stop - start)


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
