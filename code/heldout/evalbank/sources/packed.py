"""A source's bytes, unpacked if they are in gzip or Zstandard."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

from heldout.evalbank import errors
from heldout.evalbank.errors import BadInput, Place

PACKED_SUFFIXES = (".gz", ".gzip", ".zst", ".zstd")

_GZIP = b"\x1f\x8b"
# A file starts with a frame or, as pzstd writes it, with one of sixteen kinds that are skipped.
ZSTANDARD_MARKS = (b"\x28\xb5\x2f\xfd", *(b"%c\x2a\x4d\x18" % kind for kind in range(0x50, 0x60)))
_CHUNK_BYTES = 1_000_000


def format_suffix(path: Path) -> str:
    """``.csv`` for both q.csv and q.csv.gz."""
    unpacked = Path(path.stem) if path.suffix.lower() in PACKED_SUFFIXES else path
    return unpacked.suffix.lower()


def unpacked_size(path: Path) -> int:
    """Counted without keeping the bytes, since the size that a file declares may be wrong."""
    return sum(map(len, _chunks(path))) if _is_packed(path) else path.stat().st_size


def unpacked_bytes(path: Path) -> bytes:
    return b"".join(_chunks(path)) if _is_packed(path) else path.read_bytes()


def _is_packed(path: Path) -> bool:
    # Not by its name, which a browser keeps when it unpacks a download.
    return _start(path).startswith((_GZIP, *ZSTANDARD_MARKS))


def _start(path: Path) -> bytes:
    if not path.is_file():  # what is read from a pipe is gone
        return b""
    with path.open("rb") as file:
        return file.read(4)


def _chunks(path: Path) -> Iterator[bytes]:
    from heldout.evalbank.zstandard import ZstdError, ZstdFile

    size, place = 0, Place(str(path))
    try:
        with gzip.open(path) if _start(path).startswith(_GZIP) else ZstdFile(path) as file:
            while chunk := file.read(_CHUNK_BYTES):
                size += len(chunk)
                if size > errors.MAX_BANK_BYTES:
                    raise errors.too_large(place, "unpacked, this file is over")
                yield chunk
    except (EOFError, gzip.BadGzipFile, zlib.error, ZstdError) as error:
        problem = f"this cannot be unpacked ({error}). Fetch or compress it again."
        raise BadInput(problem, place) from None
