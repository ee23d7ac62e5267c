"""Undoing what files do to text: escapes, accents, fancy quotes and the marks that wrap lines.

Questions and files go through the same steps. No step adds or removes a newline, so lines can be
counted afterwards.
"""

import html
import re
from collections.abc import Iterator

import numpy as np

from heldout.evalbank.leaking.patterns import Pattern
from heldout.evalbank.leaking.wrapping import BREAK, unwrapped
from heldout.evalbank.text import simplify

# Any number of backslashes, since JSON is often nested in JSON.
_CODES = Pattern(
    b"\\",
    rb"(?<!\\\\)\\*+(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})(?:\\+u[0-9a-fA-F]{4})*",
)
# YAML breaks words in two.
_CONTINUED = Pattern(b"\\", rb"\r?\n +(?=\\)(?:\\\r?\n +|[^\s\\]|\\\S)*+")
_NEWLINE, _TAB = Pattern(b"\\", rb"[nrNR]"), Pattern(b"\\", rb"[tT]")
_ENTITY = Pattern(b"&", rb"(?:amp;)*(#?\w{2,8};)")
_TAG = Pattern(b"<", rb"/?(?:a|b|br|code|em|i|mark|p|span|strong|u)(?: \w+=[^<>\n]{0,200})? ?/?>")
_IS_LETTER = np.array([bytes([byte]).isalpha() for byte in range(256)])


def to_plain_text(raw: bytes) -> bytes:
    raw = _ENTITY.sub(_from_entity, _undo_backslashes(raw))
    if not raw.isascii():
        raw = b"".join(_simplified_stretches(raw))
    return unwrapped(_with_names_joined(_TAG.sub(BREAK, raw)))


def _with_names_joined(raw: bytes) -> bytes:
    """A name such as pending_transfer becomes one word, which is not a question."""
    if b"_" not in raw:
        return raw
    characters = np.frombuffer(raw, np.uint8).copy()
    places = np.flatnonzero(characters[2:-2] == ord("_")) + 2
    for distance in -2, -1, 1, 2:
        places = places[_IS_LETTER[characters[places + distance]]]
    characters[places] = ord("0")
    return characters.tobytes()


def _undo_backslashes(raw: bytes) -> bytes:
    raw = _CONTINUED.sub(_rejoined, raw)
    raw = _CODES.sub(_from_codes, raw)
    raw = _NEWLINE.sub(BREAK, raw)
    return _TAB.sub(b"\t", raw)


def _rejoined(found: re.Match[bytes]) -> bytes:
    return re.sub(rb"\\\r?\n +", b"", found[0]) + b"\n" * found[0].count(b"\n")


def _simplified_stretches(raw: bytes) -> Iterator[bytes]:
    """Looking characters up is slow, so long stretches of ASCII pass straight through."""
    non_ascii = np.flatnonzero(np.frombuffer(raw, np.uint8) > 127)
    gaps = np.flatnonzero(np.diff(non_ascii) > 30)
    starts, ends = non_ascii[np.append(0, gaps + 1)], non_ascii[np.append(gaps, -1)] + 1
    done = 0
    for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
        yield raw[done:start]
        yield simplify(raw[start:end].decode(errors="surrogateescape")).encode()
        done = end
    yield raw[done:]


def _from_codes(found: re.Match[bytes]) -> bytes:
    halves = re.sub(rb"\\+", rb"\\", found[0]).decode("unicode_escape")
    if found[0].lstrip(b"\\").startswith(b"x"):  # a byte: of UTF-8, or else of Windows-1252
        return halves[0].encode("latin-1").replace(b"\n", BREAK) + _encoded_halves(halves[1:])
    return _encoded_halves(halves)


def _encoded_halves(halves: str) -> bytes:
    """JSON writes an emoji as two halves."""
    return _encoded(halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _from_entity(found: re.Match[bytes]) -> bytes:
    return _encoded(html.unescape(f"&{found[1].decode()}"))


def _encoded(text: str) -> bytes:
    return text.encode().replace(b"\n", BREAK)
