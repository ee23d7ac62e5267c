"""Printing, so that no question can drive a terminal or command GitHub Actions."""

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import msgspec

from heldout.evalbank.lines import Line
from heldout.evalbank.progress import Progress

# Control characters, line separators, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    text = _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
    # The runner obeys "::" at the start of a line, and "##[" anywhere in one.
    return re.sub(r"^(\s*)::", r"\1\\::", text).replace("##[", "##\\[")


def say(lines: list[Line], stream: TextIO, annotations: TextIO | None = None) -> None:
    _print((inert(line.text) for line in lines), stream)
    annotate(lines, annotations or stream)


def say_json(value: object) -> None:
    text = json.dumps(msgspec.to_builtins(value), indent=2)  # in ASCII, with controls escaped
    _print([text.replace("##[", "#\\u0023[")], sys.stdout)


def annotate(lines: list[Line], stream: TextIO) -> None:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        _print((_annotation(line) for line in lines if line.level), stream)


def _annotation(line: Line) -> str:
    def escaped(text: str, special: str = "%") -> str:
        return re.sub(f"[{special}]", lambda found: f"%{ord(found[0]):02X}", inert(text))

    properties = "title=evalbank"
    if place := line.place:
        # GitHub wants a path from the top of the repository, wherever the step runs.
        path = os.path.relpath(place.path, os.environ.get("GITHUB_WORKSPACE", "."))
        properties += f",file={escaped(path, '%:,')}" + (
            f",line={place.line}" if place.line else ""
        )
    return f"::{line.level} {properties}::{escaped(line.text.strip())}"


def _print(lines: Iterable[str], stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    text = "".join(f"{line}\n" for line in lines)
    stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
    stream.flush()


@contextmanager
def progress() -> Iterator[Progress]:
    """One line on a terminal that names the step in hand, and is gone at the end."""

    def show(step: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{inert(step)[:70]}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        show("")
