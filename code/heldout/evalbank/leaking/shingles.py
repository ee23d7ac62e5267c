"""Finding most of a text, by its distinctive runs of five words (Broder's containment, 1997).

The slow, obvious way is to slide a window over the file for each target, and count the target's
runs inside it. Here an inverted index gives the few places where that is worth doing.
"""

from collections import Counter
from collections.abc import Iterator
from statistics import median_low

import numpy as np

from heldout.evalbank.arrays import Hashes, Indices, Mask, ranges, run_starts
from heldout.evalbank.leaking.bank_words import MOST_WORDS, BankWords
from heldout.evalbank.leaking.lookup import Lookup
from heldout.evalbank.leaking.targets import Target
from heldout.evalbank.leaking.words import RUN_WORDS, Match, Words, reach

FEWEST_RUNS = 4
MOST_RUNS = 1000  # of one target
SHARE_NEEDED = 0.6

_ENOUGH_RUNS = 14
_HASH_BYTES = 8
_ROUNDING = 1e-9  # a share of a whole number may come out a little too high


class Shingles:
    def __init__(self, bank: BankWords, targets: list[Target], may_differ: Mask) -> None:
        texts = bank.numbers(text for target in targets for text in target.texts)
        of_text = np.repeat(np.arange(len(targets)), [len(target.texts) for target in targets])
        sizes = np.bincount(of_text, bank.lengths[texts], len(targets)).astype(np.intp)
        self.lengths = np.minimum(sizes, MOST_WORDS)

        owners, offsets, hashes = _distinctive_runs(bank, texts, sizes)
        counts = np.bincount(owners, minlength=len(targets))
        is_sought = may_differ & (counts >= np.where(sizes > MOST_WORDS, 1, FEWEST_RUNS))

        # A choice that is too brief to have a run counts by its words.
        self.brief: dict[int, list[bytes]] = {}
        for text in np.flatnonzero((bank.lengths[texts] < RUN_WORDS) & is_sought[of_text]).tolist():
            words = bank.words.hashes[bank.starts[texts[text]] : bank.stops[texts[text]]]
            self.brief.setdefault(int(of_text[text]), []).append(words.tobytes())
        self.brief_words = np.zeros(len(targets), np.intp)
        self.brief_words[list(self.brief)] = [_count(each) for each in self.brief.values()]

        # Runs overlap, so of a long text's every second, third or fourth covers all its words.
        steps = np.clip(counts // _ENOUGH_RUNS, 1, RUN_WORDS - 1)
        steps[list(self.brief)] = 1
        ranks = np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
        kept = np.flatnonzero(
            is_sought[owners] & (ranks % steps[owners] == 0) & (ranks < MOST_RUNS)
        )
        # A run that a target repeats counts once.
        kept = kept[np.unique(hashes[kept] + owners[kept].view(np.uint64), return_index=True)[1]]
        self.lookup, self.owners, self.offsets = Lookup(hashes[kept]), owners[kept], offsets[kept]
        counts = np.bincount(self.owners, minlength=len(targets))

        self.needed = SHARE_NEEDED * (counts + self.brief_words) - _ROUNDING
        # One changed word breaks five runs, and one that is split by a hyphen breaks seven.
        self.survives_a_change = is_sought & (counts - np.ceil(7 / steps) >= self.needed)

    def find(self, text: Words) -> Iterator[Match]:
        positions, hits = self.lookup.find(text.runs(RUN_WORDS))
        order = np.argsort(self.owners[hits] * len(text.hashes) + positions)
        positions, owners, offsets = (
            positions[order],
            self.owners[hits[order]],
            self.offsets[hits[order]],
        )
        for cluster in self._large_clusters(positions, owners):
            target = int(owners[cluster.start])
            yield from self._verify(
                target, positions[cluster].tolist(), offsets[cluster].tolist(), text
            )

    def _large_clusters(self, positions: Indices, owners: Indices) -> list[slice]:
        """Each stretch of one target's hits that lie close together, and could be enough."""
        is_first = run_starts(owners)
        is_first[1:] |= np.diff(positions) > reach(self.lengths[owners[1:]])
        starts = np.flatnonzero(is_first)
        stops, targets = np.append(starts[1:], len(positions)), owners[starts]
        large = np.flatnonzero(stops - starts + self.brief_words[targets] >= self.needed[targets])
        return [slice(starts[each], stops[each]) for each in large]

    def _verify(
        self, target: int, positions: list[int], offsets: list[int], text: Words
    ) -> Iterator[Match]:
        """Slide a window along one cluster, with two pointers."""
        needed, length = float(self.needed[target]), int(self.lengths[target])
        fewest_runs, brief = needed - int(self.brief_words[target]), self.brief.get(target, [])
        if len(set(offsets)) < fewest_runs:  # one run, many times over
            return
        left, end_of_copy, window = 0, -1, reach(length)
        in_window: Counter[int] = Counter()  # hits, by their offset in the target
        for right, position in enumerate(positions):
            if position <= end_of_copy:
                left = right + 1
                continue
            # Take in this hit, and drop those that are now too far behind.
            in_window[offsets[right]] += 1
            while position - positions[left] > window:
                in_window[offsets[left]] -= 1
                if not in_window[offsets[left]]:
                    del in_window[offsets[left]]
                left += 1
            # Looking for the brief choices is slow, so first see whether they could be enough.
            if len(in_window) < fewest_runs:
                continue
            if len(in_window) + _count(text.are_near(brief, positions[left], length)) >= needed:
                origin, start = _align(positions[left : right + 1], offsets[left : right + 1])
                left, end_of_copy = right + 1, max(origin + length - RUN_WORDS, position)
                yield Match(start, max(end_of_copy + 1, position + RUN_WORDS), target)
                in_window.clear()


def _distinctive_runs(
    bank: BankWords, texts: Indices, sizes: Indices
) -> tuple[Indices, Indices, Hashes]:
    """For each, its target, its offset in that, and its hash. The texts are in order of target."""
    positions = ranges(bank.starts[texts], bank.lengths[texts])
    kept = np.flatnonzero(bank.is_distinctive[positions])
    owners = np.repeat(np.arange(len(sizes)), sizes)[kept]
    offsets = kept - (sizes.cumsum() - sizes)[owners]
    return owners, offsets, bank.words.runs(RUN_WORDS)[positions[kept]]


def _align(positions: list[int], offsets: list[int]) -> tuple[int, int]:
    """Where most hits say that the target would begin, and the first hit that agrees."""
    origins = [position - offset for position, offset in zip(positions, offsets, strict=True)]
    origin = median_low(origins)
    first = next(hit for hit, each in enumerate(origins) if abs(each - origin) < RUN_WORDS)
    return origin, positions[first]


def _count(texts: list[bytes]) -> int:
    return sum(map(len, texts)) // _HASH_BYTES
