"""Reading a compressed file to its very end."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable
from typing import IO, Any

from heldout.evalbank.sources import ZSTANDARD_MARKS
from heldout.evalbank.zstandard import ZstdFile


class _EveryStream(io.RawIOBase):
    """Python's own readers stop, without an error, at padding or damage after the first stream."""

    def __init__(self, file: IO[bytes], new_decompressor: Callable[[], Any]) -> None:
        self.file, self.new_decompressor = file, new_decompressor
        self.decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while (packed := self._next_input()) is not None:
            if unpacked := self.decompressor.decompress(packed, len(buffer)):
                buffer[: len(unpacked)] = unpacked
                return len(unpacked)
        return 0

    def _next_input(self) -> bytes | None:
        if self.decompressor.eof:
            packed: bytes = self.decompressor.unused_data
            while not packed.lstrip(b"\0"):  # xz allows zeros between its streams
                if not (packed := self.file.read(2**16)):
                    return None
            self.decompressor = self.new_decompressor()
            return packed.lstrip(b"\0")
        if not self.decompressor.needs_input:
            return b""
        if packed := self.file.read(2**16):
            return packed
        raise EOFError("this compressed file is cut short")


def _every_stream(new_decompressor: Callable[[], Any]) -> Callable[[IO[bytes]], Any]:
    return lambda file: io.BufferedReader(_EveryStream(file, new_decompressor))


_UNPACKERS: dict[tuple[bytes, ...], Callable[[IO[bytes]], Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d%b" % (n, mark) for n in range(1, 10) for mark in (b"1AY", b"\x17rE")): (
        _every_stream(bz2.BZ2Decompressor)
    ),
    (b"\xfd7zXZ",): _every_stream(lzma.LZMADecompressor),
    ZSTANDARD_MARKS: ZstdFile,
}


def unpacker_for(head: bytes) -> Callable[[IO[bytes]], Any] | None:
    return next((unpack for marks, unpack in _UNPACKERS.items() if head.startswith(marks)), None)
