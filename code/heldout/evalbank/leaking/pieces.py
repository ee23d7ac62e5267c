"""Searching one piece of a file, a block at a time, and counting its lines."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from heldout.evalbank.arrays import keep_freed_memory
from heldout.evalbank.leaking.index import Index
from heldout.evalbank.leaking.plain_text import to_plain_text
from heldout.evalbank.leaking.report import MOST_COPIES
from heldout.evalbank.leaking.search import Copy, search
from heldout.evalbank.leaking.streams import Block, Piece, Unreadable, blocks, is_table
from heldout.evalbank.leaking.targets import What
from heldout.evalbank.leaking.wrapping import possible_cuts, with_cuts_mended

_NEAR = 400  # bytes
_SLACK = 32  # a character that is cut in two can shift an offset by a few bytes


@dataclass
class PieceResult:
    copies: list[tuple[int, str, What]]  # how many newlines come before it, its id, and its part
    newlines: int
    bytes: int
    problem: str | None  # why it was not read to its end


def search_piece(piece: Piece, index: Index) -> PieceResult:
    keep_freed_memory()
    copies: dict[tuple[int, str], What] = {}
    counts = Counter[str]()
    newlines, size, problem = 0, 0, None
    try:
        for block in blocks(piece, index.margin):
            for newlines_in_block, copy in _search_block(block, index, is_table(piece.path)):
                place = newlines + newlines_in_block, copy.id
                if counts[copy.id] < MOST_COPIES and place not in copies:
                    copies[place] = copy.what
                    counts[copy.id] += 1
            newlines += block.middle.count(b"\n")
            size += len(block.middle)
    except Unreadable as error:
        problem = str(error)
    return PieceResult(
        [(*place, copies[place]) for place in sorted(copies)], newlines, size, problem
    )


def _search_block(block: Block, index: Index, is_table: bool) -> Iterator[tuple[int, Copy]]:
    """Each copy, after the number of the middle's newlines that come before it."""
    before, after = block.before or b"\n", block.after or b"\n"
    text = to_plain_text(b"".join([before, block.middle, after]))
    copies = [*search(text, index, is_table), *_across_cut_words(text, index, is_table)]
    if not copies:
        return
    # A copy that begins in a margin is the neighbouring block's to report.
    first = len(to_plain_text(before)) - _SLACK
    last = len(text) - len(to_plain_text(after)) + _SLACK
    newlines, counted_to = -before.count(b"\n"), 0
    for copy in sorted(copies, key=lambda copy: copy.offset):
        newlines += text.count(b"\n", counted_to, copy.offset)
        counted_to = copy.offset
        if first <= copy.offset <= last:
            yield newlines, copy


def _across_cut_words(text: bytes, index: Index, is_table: bool) -> Iterator[Copy]:
    """A second reading of the text near each place where a word may have been cut in two."""
    if not (cuts := possible_cuts(text)):
        return
    is_near = np.zeros(len(text), bool)
    for cut in cuts:
        is_near[max(cut - _NEAR, 0) : cut + _NEAR] = True
    offsets = np.flatnonzero(is_near)
    mended = with_cuts_mended(np.frombuffer(text, np.uint8)[offsets].tobytes())
    for copy in search(mended, index, is_table, is_a_guess=True):
        copy.offset, copy.end = int(offsets[copy.offset]), int(offsets[copy.end - 1]) + 1
        if bisect_left(cuts, copy.offset) < bisect_left(cuts, copy.end):
            yield copy
