"""Searching one piece of a file, a block at a time, and counting its lines."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from heldout.evalbank.arrays import keep_freed_memory
from heldout.evalbank.leaking.index import Index
from heldout.evalbank.leaking.plain_text import to_plain_text
from heldout.evalbank.leaking.report import MOST_COPIES
from heldout.evalbank.leaking.search import Copy, search
from heldout.evalbank.leaking.streams import Block, Piece, Unreadable, blocks, is_table
from heldout.evalbank.leaking.targets import What
from heldout.evalbank.leaking.wrapping import with_words_mended

_SLACK = 32  # a character that is cut in two can shift an offset by a few bytes


@dataclass
class PieceResult:
    copies: list[tuple[int, str, What]]  # how many newlines come before it, its id, and its part
    newlines: int
    bytes: int
    problem: str | None  # why it was not read to its end


def search_piece(piece: Piece, index: Index) -> PieceResult:
    keep_freed_memory()
    margin = 2000 + 24 * index.longest  # even escaped, a word is seldom 24 bytes
    copies: dict[tuple[int, str], What] = {}
    counts = Counter[str]()
    newlines, size, problem = 0, 0, None
    try:
        for block in blocks(piece, margin):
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
    plain = to_plain_text(b"".join([before, block.middle, after]))
    mended = with_words_mended(plain)
    for text in [plain] if mended == plain else [plain, mended]:
        copies = search(text, index, is_table=is_table, is_a_guess=text is not plain)
        if not copies:
            continue
        # A copy that begins in a margin is the neighbouring block's to report.
        first = _shortest_length(before) - _SLACK
        last = len(text) - _shortest_length(after) + _SLACK
        newlines, counted_to = -before.count(b"\n"), 0
        for copy in copies:
            newlines += text.count(b"\n", counted_to, copy.offset)
            counted_to = copy.offset
            if first <= copy.offset <= last:
                yield newlines, copy


def _shortest_length(margin: bytes) -> int:
    return len(with_words_mended(to_plain_text(margin)))
