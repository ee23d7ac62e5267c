"""JSON and JSON Lines, with the line that each row starts on."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from heldout.evalbank.errors import BadInput, Place, too_deep
from heldout.evalbank.sources import promptfoo
from heldout.evalbank.sources.documents import is_one_row, rows_key, rows_of_columns
from heldout.evalbank.sources.dotted import first_step
from heldout.evalbank.sources.reading import Reading
from heldout.evalbank.sources.values import Bare, Listed, Record

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

_SPACE = re.compile(r"[\s\ufeff]*")  # files that were joined together keep their byte order marks
_PUNCTUATION = re.compile(r"[\s,:]*")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key {key!r} appears twice in one object")
    return mapping


# Python and pandas write a missing value as NaN.
_DECODER = json.JSONDecoder(
    object_pairs_hook=_unique_keys,
    parse_float=Bare,
    parse_constant=lambda word: None if word == "NaN" else Bare(word),
)


def read_json(text: str, reading: Reading) -> Iterator[Record]:
    return _numbered(text, _rows(text, reading))


def json_documents(text: str, reading: Reading) -> Iterator[Record]:
    """The outermost values. The lists that lead to the source's rows know their items' lines."""
    newlines = [found.start() for found in re.finditer("\n", text)]

    def with_lines(value: Any, offset: int, name: str) -> Any:
        if isinstance(value, dict) and (step := first_step(value, name)):
            key, rest = step
            at = _offset_of(key, value, text, offset, reading.path)
            return value | {key: with_lines(value[key], at, rest)}
        if not isinstance(value, list):
            return value
        offsets = [at for at, _ in _values(text, offset + 1, _PUNCTUATION, reading.path)]
        items = Listed(
            with_lines(item, at, name) if name and isinstance(item, dict) else item
            for item, at in zip(value, offsets, strict=True)
        )
        items.lines = [bisect_left(newlines, at) + 1 for at in offsets]
        return items

    for offset, document in _values(text, 0, _SPACE, reading.path):
        for name in reading.source.rows or []:
            document = with_lines(document, offset, name)
        yield bisect_left(newlines, offset) + 1, document


def read_documents(text: str, path: str) -> Iterator[Record]:
    """The values that a program wrote, with numbers as numbers."""
    return _numbered(text, _values(text, 0, _SPACE, path, json.JSONDecoder()))


def _numbered(text: str, rows: Iterator[tuple[int, Any]]) -> Iterator[Record]:
    line, counted = 1, 0
    for offset, row in rows:
        line += text.count("\n", counted, offset)
        counted = offset
        yield line, row


def _rows(text: str, reading: Reading) -> Iterator[tuple[int, Any]]:
    path = reading.path
    documents = _values(text, 0, _SPACE, path)
    first, second = next(documents, None), next(documents, None)
    if first is None:
        return
    offset, document = first
    if second:  # JSON Lines
        yield from (first, second)
        yield from documents
    elif isinstance(document, list) and not is_one_row(document, reading):
        yield from _values(text, offset + 1, _PUNCTUATION, path)
    elif rows := rows_of_columns(document, reading):
        yield from ((offset, row) for row in rows)
    elif key := rows_key(document, reading, Place(path)):
        offset = _offset_of(key, document, text, offset, path)
        for at, row in _values(text, offset + 1, _PUNCTUATION, path):
            yield at, promptfoo.in_config(row, document, Place(path)) if key == "tests" else row
    else:
        yield first


def _offset_of(key: str, fields: dict[str, Any], text: str, offset: int, path: str) -> int:
    """Where a key's value starts, in the object that starts at ``offset``."""
    keys_and_values = _values(text, offset + 1, _PUNCTUATION, path)
    return next(islice(keys_and_values, 2 * list(fields).index(key) + 1, None))[0]


def _values(
    text: str, offset: int, gap: re.Pattern[str], path: str, decoder: json.JSONDecoder = _DECODER
) -> Iterator[tuple[int, Any]]:
    """Each value and its offset, from here to the end of the file or of the enclosing brackets."""
    while (skipped := gap.match(text, offset)) and (offset := skipped.end()) < len(text):
        if gap is _PUNCTUATION and text[offset] in "]}":
            return
        try:
            value, end = decoder.raw_decode(text, offset)
        except (ValueError, RecursionError) as error:
            place = Place(path, text.count("\n", 0, getattr(error, "pos", offset)) + 1)
            if isinstance(error, RecursionError):
                raise too_deep(place) from None
            raise BadInput(f"this is not valid JSON: {error}. Correct it.", place) from None
        yield offset, value
        offset = end
