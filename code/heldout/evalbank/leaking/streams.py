"""A file's text as a stream of UTF-8, in pieces that can be read side by side."""

import codecs
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from heldout.evalbank.errors import how_to_install
from heldout.evalbank.leaking import parquet
from heldout.evalbank.leaking.unpacking import unpacker_for

PIECE_BYTES = 32_000_000
CHUNK_BYTES = 600_000  # small enough for the arrays made from it to stay in the processor's cache

_MOST_LAYERS = 3  # of compression, as when a server compresses a compressed file
_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_NOT_TEXT = {
    b"version https://git-lfs": "this is a Git LFS pointer, not the file. Run git lfs pull",
    b"{\\rtf": "this is Rich Text. Save it as plain text",
    b"%PDF-": "this is a PDF. Save its text",
    b"PK\x03\x04": "this is a zip archive or an Office file. Unpack it, or save it as text",
}


class Unreadable(Exception):
    """A file that has not been searched, or not to its end."""


@dataclass(frozen=True)
class Piece:
    """A whole file, or some of its bytes or, in Parquet, of its row groups."""

    path: Path
    size: int  # roughly, in bytes
    part: range | None = None
    text: bytes | None = None  # to search in place of the file's own


class Block(NamedTuple):
    """A chunk of text between two margins, so that a question that crosses its edge is found."""

    before: bytes
    middle: bytes
    after: bytes


def is_table(path: Path) -> bool:
    return any(suffix.lower() in (".csv", ".tsv") for suffix in path.suffixes)


def cut_into_pieces(whole: Piece) -> list[Piece]:
    path = whole.path
    with _as_unreadable():
        size = path.stat().st_size
        if size <= PIECE_BYTES or whole.text is not None:
            return [replace(whole, size=size)]
        if parquet.is_parquet(path):
            count = parquet.row_groups(path)
            return [Piece(path, size // count, range(at, at + 1)) for at in range(count)]
        with path.open("rb") as file:
            head = file.read(4096)
    # What is packed, or is not UTF-8, can only be read from its start.
    if unpacker_for(head) or head.startswith(_WIDE) or _why_not_text(head):
        return [Piece(path, size)]
    parts = (range(at, min(at + PIECE_BYTES, size)) for at in range(0, size, PIECE_BYTES))
    return [Piece(path, len(part), part) for part in parts]


def blocks(piece: Piece, margin: int) -> Iterator[Block]:
    before = beyond = b""
    if piece.part is not None and not parquet.is_parquet(piece.path):
        with _as_unreadable(), piece.path.open("rb") as file:
            start = file.seek(max(piece.part.start - margin, 0))
            before = file.read(piece.part.start - start)
            file.seek(piece.part.stop)
            beyond = file.read(margin)
    waiting = b""
    for chunk in chunks(piece):
        waiting += chunk
        while len(waiting) >= CHUNK_BYTES + margin:
            middle, waiting = waiting[:CHUNK_BYTES], waiting[CHUNK_BYTES:]
            yield Block(before, middle, waiting[:margin])
            before = (before + middle)[-margin:]
    yield Block(before, waiting, beyond)


def chunks(piece: Piece) -> Iterator[bytes]:
    """A file that is only partly text is searched to its end, and then reported."""
    problem = None
    for chunk in _unchecked_chunks(piece):
        problem = problem or _what_else_is_in(chunk)
        yield chunk
    if problem:
        raise Unreadable(problem)


def _unchecked_chunks(piece: Piece) -> Iterator[bytes]:
    with _as_unreadable(), ExitStack() as stack:
        if piece.text is not None:
            yield piece.text
            return
        if parquet.is_parquet(piece.path):
            yield from parquet.lines(piece.path, piece.part)
            return
        file: Any = stack.enter_context(piece.path.open("rb"))
        if piece.part is not None:
            file.seek(piece.part.start)
            for at in piece.part[::CHUNK_BYTES]:
                yield file.read(min(CHUNK_BYTES, piece.part.stop - at))
            return
        for _ in range(_MOST_LAYERS):
            if unpack := unpacker_for(file.peek(8)):
                file = stack.enter_context(unpack(file))
        if (start := file.peek(8)).startswith(_WIDE):
            is_utf_32 = start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE))
            file = codecs.EncodedFile(file, "utf-8", "utf-32" if is_utf_32 else "utf-16")
        head = file.read(CHUNK_BYTES)
        if problem := _why_not_text(head):
            raise Unreadable(problem)
        if not head and not piece.path.is_file():
            raise Unreadable("nothing came through this pipe")
        yield head
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def _why_not_text(head: bytes) -> str | None:
    known = (problem for mark, problem in _NOT_TEXT.items() if head.startswith(mark))
    return next(known, "this is not text" if b"\0" in head[:4096] else None)


def _what_else_is_in(chunk: bytes) -> str | None:
    """Text may have a stray zero, and Windows-1252 has the odd byte that is not UTF-8."""
    if b"\0" in chunk and chunk.count(b"\0") >= 4:
        return "part of this is not text, or is in UTF-16"
    characters = np.frombuffer(chunk, np.uint8)
    beyond_ascii = characters[np.flatnonzero(characters > 127)].tobytes()  # far quicker to decode
    try:
        codecs.utf_8_decode(
            re.sub(rb"\A[\x80-\xbf]{1,3}", b"", beyond_ascii)
        )  # its ends may be cut
    except UnicodeDecodeError:
        if re.search("[\udc80-\udcff]{4}", chunk.decode(errors="surrogateescape")):
            return "this is not all in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8"
    return None


@contextmanager
def _as_unreadable() -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise Unreadable(f"Parquet needs pyarrow. {how_to_install('parquet')}") from None
    except Unreadable:
        raise
    except Exception as error:  # each library has its own, and one file must not stop the rest
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise Unreadable(cause.strip().partition("\n")[0]) from None
