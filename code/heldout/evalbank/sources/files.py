"""Reading one source file, of any format, as rows with named columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from heldout.evalbank import errors
from heldout.evalbank.config import Source
from heldout.evalbank.errors import BadInput, Place, Quoting
from heldout.evalbank.sources import advice, promptfoo
from heldout.evalbank.sources.cells import unpacked
from heldout.evalbank.sources.columns import ROLES, standard
from heldout.evalbank.sources.dotted import lifted
from heldout.evalbank.sources.json_files import JSON_SUFFIXES, json_documents, read_json
from heldout.evalbank.sources.nested import as_object, rows_in_lists
from heldout.evalbank.sources.packed import format_suffix, unpacked_bytes
from heldout.evalbank.sources.reading import Reading
from heldout.evalbank.sources.tables import read_csv
from heldout.evalbank.sources.values import Record
from heldout.evalbank.text import WESTERN, decode

_TABLES = (".csv", ".tsv", ".txt", ".xlsx")
_YAML = (".yaml", ".yml")
_PARQUET = (".parquet", ".pq")
SUFFIXES = (*_TABLES, *JSON_SUFFIXES, *_YAML, *_PARQUET)


@dataclass
class Table:
    path: Path
    rows: list[tuple[Place, dict[str, Any]]] = field(default_factory=list)
    columns: dict[str, Any] = field(default_factory=dict)  # only the keys, in order, matter
    warnings: list[str] = field(default_factory=list)


def read_table(path: Path, source: Source, room: int, also: Sequence[str] = ()) -> Table:
    """The file's rows that are not empty, of which there may be ``room`` at most.

    Each dotted name in the source's columns, or in ``also``, becomes a column.
    """
    table, name = Table(path), str(path)
    reading = Reading(name, source, table.warnings)
    dotted, kept = _dotted_names(reading, also)
    parents = {name.partition(".")[0] for name in dotted}
    promptfoo_table, has_tests = None, False
    spells_out_objects = is_a_table(path)
    header: dict[str, Any] = {}
    for line, row in _records(reading, also):
        place = Place(name, line)
        if not isinstance(row, dict):
            row = as_object(row, reading, place)
        if promptfoo_table is None:
            promptfoo_table, header = promptfoo.is_table(row), dict.fromkeys(row)
        if promptfoo_table:
            row = promptfoo.from_table(header | row, place)
        if "vars" in row:
            promptfoo.require_vars_written_out(row, place)
        if isinstance(row.get("vars"), dict):
            has_tests = True  # which are exported whole, so nothing is taken out of them
            row = lifted(promptfoo.flattened(row, place), dotted, kept=dotted)
        elif dotted:
            if spells_out_objects:
                row |= {key: unpacked(row[key]) for key in parents & row.keys()}
            row = lifted(row, dotted, kept)
        table.columns.update(row)
        if any(row.values()) or any(value not in (None, "") for value in row.values()):
            table.rows.append((place, row))
        if len(table.rows) > room:
            raise errors.too_large(place, "this row passes")
        if len(table.columns) > errors.MAX_COLUMNS:
            raise errors.too_wide(place)
    if not table.rows:
        table.warnings.append(f"{path} has no questions.")
    elif not has_tests and not is_a_table(path):
        _point_to_nested_questions(table, reading)
    return table


def is_a_table(path: Path) -> bool:
    return format_suffix(path) in _TABLES


def _dotted_names(reading: Reading, also: Sequence[str]) -> tuple[list[str], list[str]]:
    """The names to lift, and those that also stay, since their parent is itself a column in use."""
    named = [standard(name) for name in reading.named_columns]
    dotted = [name for name in dict.fromkeys([*named, *map(standard, also)]) if "." in name]
    # Grouping by context.title must not change what the model sees.
    unstated = [role for name, role in ROLES.items() if getattr(reading.source, name) is None]
    usual = [name for role in unstated for name in role.usual_names]
    kept = []
    for name in dotted:
        parents = named if name in named else [*named, *usual]
        if any(name.startswith(f"{parent}.") for parent in parents):
            kept.append(name)
    return dotted, kept


def _records(reading: Reading, also: Sequence[str]) -> Iterator[Record]:
    # openpyxl, PyYAML and pyarrow are slow to import, so only banks that need them pay.
    path = Path(reading.path)
    suffix = format_suffix(path)
    if suffix not in SUFFIXES:
        raise BadInput(
            f"evalbank reads {', '.join(SUFFIXES)}, each of which may be followed by .gz or .zst. "
            "Save it as one of them.",
            reading.place(),
        )
    if suffix == ".xlsx":
        from heldout.evalbank.sources.workbooks import read_workbook

        return read_workbook(unpacked_bytes(path), reading)
    if suffix in _TABLES:
        return read_csv(_text(reading), reading, usual="," if suffix == ".csv" else "\t")
    if reading.source.rows:
        return rows_in_lists(_documents(reading), reading, also)
    if suffix in _PARQUET:
        return _documents(reading)
    if suffix in _YAML:
        from heldout.evalbank.sources.yaml_files import read_yaml

        return read_yaml(_text(reading), reading)
    return read_json(_text(reading), reading)


def _documents(reading: Reading) -> Iterator[Record]:
    """The outermost values of a file whose values can nest."""
    path = Path(reading.path)
    if format_suffix(path) in _PARQUET:
        with errors.needs_extra(f"Reading {path}", "parquet"):
            from heldout.evalbank.sources.parquet_files import read_parquet

        return read_parquet(unpacked_bytes(path), reading.path)
    if format_suffix(path) in _YAML:
        from heldout.evalbank.sources.yaml_files import yaml_documents

        return iter(yaml_documents(_text(reading), reading.path))
    return json_documents(_text(reading), reading)


def _text(reading: Reading) -> str:
    stated = reading.source.encoding
    text, encoding = decode(unpacked_bytes(Path(reading.path)), reading.place(), stated)
    if encoding == WESTERN and not stated:
        reading.warnings.append(
            f"{reading.path} is not UTF-8, so it was read as Windows-1252. If its letters come out "
            "wrongly, save it as UTF-8 or give --encoding."
        )
    return text


def _point_to_nested_questions(table: Table, reading: Reading) -> None:
    """Where the rows that were read hold the real ones, say how to reach those."""
    columns = list(dict.fromkeys(map(standard, table.columns)))
    first, stated = table.rows[0][1], reading.source.question
    if reading.question_names.intersection(columns):
        names = advice.lists_of_questions(first) if len(table.rows) == 1 else []
        if names and not reading.source.rows:
            warning = f"{table.path} was read as one question. To read the list in it, give --rows "
            table.warnings.append(Quoting(warning + advice.pasted(names), names))
        return
    if stated and standard(stated) not in ROLES["question"].usual_names:
        return  # a column that has gone, or is misspelt
    _, document = next(_documents(Reading(reading.path, reading.source)))
    if found := advice.nested_question(document, first):
        option, names = found
        problem = (
            f"no column looks like the question. Its columns are: {', '.join(columns)}. Name one "
            f"with --question or, for the questions that are nested in them, give {option}"
        )
        raise BadInput(Quoting(problem, [*columns, *names]), reading.place())
