"""The stretches of a file that might each be one question: strings, cells, lines and paragraphs."""

import csv
import io
import json
import re
from collections.abc import Iterator

from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.leaking import parquet
from heldout.evalbank.leaking.streams import Piece, Unreadable, chunks, is_table
from heldout.evalbank.sources import JSON_SUFFIXES, guess_separator
from heldout.evalbank.text import decode

MAX_BYTES = 100_000_000  # a day's work for the model, on a small machine
Field = tuple[int, str]  # a line, and text that starts on it

_STRING = re.compile(r'"(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"')
_LABEL = re.compile(r"^[-*>#/\s]*(\d+[.)] )?(\w+( \w+)?\**:\**(\s+|$))?")
_NEW_ITEM = re.compile(r"\s*([-*] |\d+[.)] |\w+( \w+)?:)")  # a bullet, a number or a label


def fields(file: Piece) -> Iterator[Field]:
    path = file.path
    text, suffixes = _read(file), {suffix.lower() for suffix in path.suffixes}
    lines = list(enumerate(text.split("\n"), 1))
    if suffixes & {*JSON_SUFFIXES, ".ipynb"}:
        cells = _strings(lines)
    elif parquet.is_parquet(path):
        cells = ((n, cell.replace("\v", "\n")) for n, line in lines for cell in line.split("\t"))
    elif is_table(path):
        cells = _cells(text, guess_separator(text, usual="," if ".csv" in suffixes else "\t"))
    else:
        yield from _prose(lines)
        cells = _strings(lines)
    for number, cell in cells:
        yield number, cell
        if "\n" in cell:  # a whole prompt, perhaps
            yield from _prose([(number, line) for line in cell.split("\n")])


def _read(file: Piece) -> str:
    raw = bytearray()
    for chunk in chunks(file):
        raw += chunk
        if len(raw) > MAX_BYTES:
            raise Unreadable("this is over 100 MB, the limit for --paraphrases")
    try:
        return decode(bytes(raw), Place(str(file.path)))[0]
    except BadInput:
        raise Unreadable("this is not text in UTF-8, UTF-16 or Windows-1252") from None


def _strings(lines: list[Field]) -> Iterator[Field]:
    for number, line in lines:
        yield from ((number, json.loads(each, strict=False)) for each in _STRING.findall(line))


def _cells(text: str, separator: str) -> Iterator[Field]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_BYTES))
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    number = 1
    for row in reader:
        yield from ((number, cell) for cell in row)
        number = reader.line_num + 1


def _prose(lines: list[Field]) -> Iterator[Field]:
    """Each line, and each paragraph, which may be one wrapped question."""
    for paragraph in _paragraphs(lines):
        bare = [(n, text) for n, line in paragraph if (text := _LABEL.sub("", line).strip())]
        yield from bare
        if len(bare) > 1:
            yield bare[0][0], " ".join(text for _, text in bare)


def _paragraphs(lines: list[Field]) -> Iterator[list[Field]]:
    paragraph: list[Field] = []
    for number, line in lines:
        if not line.strip() or _NEW_ITEM.match(line):
            yield paragraph
            paragraph = []
        paragraph.append((number, line))
    yield paragraph
