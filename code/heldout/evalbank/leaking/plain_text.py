"""Undoing what files do to text: escapes, accents, fancy quotes and the marks that wrap lines.

Questions and files go through the same steps. No step adds or removes a newline, so lines can be
counted afterwards.
"""

import html
import re
from collections.abc import Iterator

import numpy as np

from heldout.evalbank.leaking.wrapping import BREAK, unwrapped
from heldout.evalbank.text import simplify

# Any number of backslashes, since JSON is often nested in JSON.
_CODES = re.compile(
    rb"\\\\*(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})(?:\\+u[0-9a-fA-F]{4})*"
)
_CONTINUED = re.compile(rb"\\\r?\n +(?=\\)(?:\\\r?\n +|[^\s\\]|\\\S)*+")  # YAML breaks words in two
_NEWLINE, _TAB = re.compile(rb"\\[nrNR]"), re.compile(rb"\\[tT]")
_ENTITY = re.compile(rb"&#?\w{2,8};")
_TAG = re.compile(rb"</?(?:br|p|b|i|em|strong|span|code) ?/?>")
_UNDERSCORE_IN_NAME = re.compile(rb"_(?<=[a-zA-Z]{2}_)(?=[a-zA-Z]{2})")


def to_plain_text(raw: bytes) -> bytes:
    """Each step is skipped if it has nothing to do, since a test for one byte is far quicker."""
    if b"\\" in raw:
        raw = _undo_backslashes(raw)
    if b"&" in raw:
        raw = _ENTITY.sub(_from_entity, raw)
    if not raw.isascii():
        raw = b"".join(_simplified_stretches(raw))
    if b"<" in raw:
        raw = _TAG.sub(BREAK, raw)
    if b"_" in raw:  # a name such as pending_transfer becomes one word, which is not a question
        raw = _UNDERSCORE_IN_NAME.sub(b"0", raw)
    return unwrapped(raw)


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
    return _encoded(halves.encode("utf-16", "surrogatepass").decode("utf-16", "ignore"))


def _from_entity(found: re.Match[bytes]) -> bytes:
    return _encoded(html.unescape(found[0].decode()))


def _encoded(text: str) -> bytes:
    return text.encode().replace(b"\n", BREAK)
