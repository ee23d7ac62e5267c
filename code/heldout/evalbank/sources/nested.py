"""Rows that are not simply objects: those in the lists that ``--rows`` names, and bare values."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.sources import advice, promptfoo
from heldout.evalbank.sources.columns import ROLES, standard
from heldout.evalbank.sources.dotted import first_step
from heldout.evalbank.sources.headers import column_names, likely_columns
from heldout.evalbank.sources.reading import Reading
from heldout.evalbank.sources.values import Record, numbered, text


def as_object(value: Any, reading: Reading, place: Place) -> dict[str, Any]:
    """A list of rows may hold bare questions or chats, lists of cells, and empty entries."""
    if isinstance(value, dict):
        return value
    if value is None or value == []:
        return {}
    if isinstance(value, list) and reading.source.columns:
        return _named(value, reading.source.columns, place)
    if advice.is_chat(value) or (isinstance(value, str) and not value.startswith("file://")):
        return {reading.source.question or "question": value}
    if isinstance(value, list):
        columns = likely_columns([[text(cell, place) for cell in value]])
        problem = f"this row is a list. Name its items in order, as in --columns {columns}"
        raise BadInput(problem, place)
    if isinstance(value, str):
        raise promptfoo.elsewhere(value, place)
    raise BadInput("a row must be an object with named fields, or a question.", place)


def _named(cells: list[Any], columns: list[str], place: Place) -> dict[str, Any]:
    names = column_names(columns, place)
    if len(cells) != len(names):
        problem = f"this row has {len(cells)} items, but --columns names {len(names)}. Name each."
        raise BadInput(problem, place)
    is_header = [standard(cell) for cell in cells if isinstance(cell, str)] == names
    return {} if is_header else dict(zip(names, cells, strict=True))


def rows_in_lists(
    documents: Iterable[Record], reading: Reading, also: Sequence[str]
) -> Iterator[Record]:
    """The rows in each list that the source names, with the fields that they inherit."""
    names = list(dict.fromkeys(map(standard, reading.source.rows or [])))
    walk, first = _Walk(reading, also), None
    for line, document in documents:
        first = document if first is None else first
        if isinstance(document, dict) and "tests" in names:
            promptfoo.check_config(document, reading.place(line))
        for name, label in zip(names, _labels(names), strict=True):
            for at, row in walk.rows(name, document, line):
                if name == "tests" and "vars" in row and isinstance(document, dict):
                    row = promptfoo.in_config(row, document, reading.place(at))
                if row and len(names) > 1:
                    row = _labelled(row, label, reading.place(at))
                yield at, row
    for name in names if first is not None else []:
        if name not in walk.found:
            raise advice.no_such_list(name, first, reading)
        if count := walk.lacking[name]:
            reading.warnings.append(
                f"{reading.path}: entries that have no {name!r}, and so gave no rows: {count:,}."
            )


def _labels(names: list[str]) -> list[str]:
    """What tells the lists apart: train and test, for data.train.rows and data.test.rows."""
    paths = [name.split(".") for name in names]
    for end in (0, -1):
        while min(map(len, paths)) > 1 and len({path[end] for path in paths}) == 1:
            for path in paths:
                del path[end]
    return [".".join(path) for path in paths]


def _labelled(row: dict[str, Any], label: str, place: Place) -> dict[str, Any]:
    if advice.LIST_COLUMN in map(standard, row):
        problem = (
            f"the column {advice.LIST_COLUMN!r} says which list a row is from, but this row has a "
            "field of that name. Rename the field."
        )
        raise BadInput(problem, place)
    return row | {advice.LIST_COLUMN: label}


class _Walk:
    """Follows a dotted name down to its rows, collecting the fields on the way."""

    def __init__(self, reading: Reading, also: Sequence[str]) -> None:
        self.reading = reading
        usual = [*ROLES["context"].usual_names, *ROLES["choices"].usual_names]
        self.wanted = [*reading.named_columns, *also, *usual]
        self.found: set[str] = set()
        self.lacking: Counter[str] = Counter()

    def rows(self, name: str, document: Any, line: int) -> Iterator[Record]:
        return self._below(name, document, line, rest=name, level="parent", above=[])

    def _below(
        self,
        name: str,
        value: Any,
        line: int,
        rest: str,
        level: str,
        above: list[tuple[str, dict[str, Any]]],
    ) -> Iterator[Record]:
        if not rest:
            self.found.add(name)
        for at, entry in numbered(value, line) if isinstance(value, list) else [(line, value)]:
            if not rest:
                yield at, _inheriting(as_object(entry, self.reading, self.reading.place(at)), above)
                continue
            if isinstance(entry, dict) and rest.partition(".")[0] == "*":
                for key, inner in entry.items():
                    keyed = [("parent", {"id": key}), *above]
                    yield from self._below(name, inner, at, rest[2:], "parent", keyed)
                continue
            step = first_step(entry, rest) if isinstance(entry, dict) else None
            if step and isinstance(entry[step[0]], list | dict):
                key, further = step
                passed = [(level, self._passed_down(entry, key)), *above]
                yield from self._below(name, entry[key], at, further, key, passed)
            else:
                self.lacking[name] += 1

    def _passed_down(self, fields: dict[str, Any], followed: str) -> dict[str, Any]:
        """Plain fields. A list or object may be other rows, so it must be asked for."""
        asked = {step[0] for name in self.wanted if (step := first_step(fields, name))}
        return {
            key: value
            for key, value in fields.items()
            if key != followed and (key in asked or not isinstance(value, list | dict))
        }


def _inheriting(row: dict[str, Any], above: list[tuple[str, dict[str, Any]]]) -> dict[str, Any]:
    """The nearest field of a name keeps it. One further up is named after its list."""
    if not row or "vars" in row:  # a promptfoo test inherits only as promptfoo says
        return row
    row = dict(row)
    for level, fields in above:
        taken = {*map(standard, row)}
        for key, value in fields.items():
            row[f"{level}.{key}" if standard(key) in taken else key] = value
    return row
