"""Finding the rows in a JSON or YAML document, where the source does not say."""

from pathlib import Path
from typing import Any

from heldout.evalbank.errors import Place
from heldout.evalbank.sources import advice, promptfoo
from heldout.evalbank.sources.columns import standard
from heldout.evalbank.sources.dotted import first_step
from heldout.evalbank.sources.packed import format_suffix
from heldout.evalbank.sources.reading import Reading


def rows_key(document: Any, reading: Reading, place: Place) -> str | None:
    """The key of the one list that holds the rows, or None if the document is itself a row."""
    if not isinstance(document, dict) or "vars" in document:
        return None
    promptfoo.check_config(document, place)
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if "tests" in lists:  # a promptfoo config also lists prompts and providers
        return "tests"
    if isinstance(tests := document.get("tests"), str):
        raise promptfoo.elsewhere(tests, place)
    tables = [key for key, rows in lists.items() if rows and isinstance(rows[0], dict)]
    if question := reading.source.question:  # which counts before any usual name
        step = first_step(document, question)
        if step and not (step[1] and step[0] in tables):
            return None
        if len(tables) == 1 and first_step(lists[tables[0]][0], question):
            return str(tables[0])
    if any(standard(key) in reading.question_names for key in document):
        return None
    if not tables and not question and format_suffix(Path(reading.path)) in (".jsonl", ".ndjson"):
        return None  # a file of one line, whose list may be its choices
    tables = tables or [*lists]
    if len(tables) > 1:
        raise advice.several_lists(document, tables, place)
    return str(tables[0]) if tables else None


def rows_of_columns(document: Any, reading: Reading) -> list[dict[str, Any]] | None:
    """The rows of an object that has an entry for each column, as pandas and Ragas write."""
    if not isinstance(document, dict) or len(document) < 2:
        return None
    columns = {name: _cells(column) for name, column in document.items()}
    asked = [columns[name] for name in columns if standard(name) in reading.question_names]
    if not asked or not asked[0] or any(len(cells) != len(asked[0]) for cells in columns.values()):
        return None
    if "turns" in columns or advice.is_chat(asked[0]):  # then this is one conversation
        return None
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _cells(column: Any) -> list[Any]:
    if isinstance(column, dict) and all(map(str.isdigit, column)):
        return list(column.values())
    return column if isinstance(column, list) else []


def is_one_row(document: list[Any], reading: Reading) -> bool:
    """Whether a list is the cells of a row, and not a list of rows."""
    return bool(reading.source.columns) and not any(isinstance(x, list | dict) for x in document)
