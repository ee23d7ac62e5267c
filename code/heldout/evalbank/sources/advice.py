"""Looking through a document for its rows, so that a refusal can give the option to paste."""

import shlex
from collections.abc import Iterator
from typing import Any

from heldout.evalbank.errors import BadInput, Place, Quoting
from heldout.evalbank.sources.chats import is_a_message
from heldout.evalbank.sources.columns import ROLES, standard
from heldout.evalbank.sources.headers import likely_columns
from heldout.evalbank.sources.reading import Reading
from heldout.evalbank.sources.steering import names_a_half

LIST_COLUMN = "list"  # which of several lists a row is from

_LOOKED_AT = 20  # items of each list
_DEEPEST = 8


def is_chat(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(is_a_message, value))


def several_lists(document: dict[str, Any], keys: list[str], place: Place) -> BadInput:
    names = lists_of_questions(document) or [key for key in keys if document[key]] or keys
    option = f"--rows {pasted(names)}"
    if {"columns", "data"} <= {*keys}:  # as pandas writes with orient="split"
        header = [*map(str, document["columns"])]
        problem = (
            f"this is a table. Read it as in --rows data --columns {shlex.quote(','.join(header))}"
        )
        return BadInput(Quoting(problem, header), place)
    rows = [row for name in names for row in document.get(name, [])[:_LOOKED_AT]]
    if rows and all(isinstance(row, list) and row and not is_chat(row) for row in rows):
        option += f" --columns {likely_columns([[*map(str, row)] for row in rows])}"
    problem = f"this holds several lists ({', '.join(keys)}). Name those to read, as in {option}"
    if len(names) > 1 and all(map(names_a_half, names)):
        problem += f" and, to keep their split, --split {LIST_COLUMN}"
    return BadInput(Quoting(problem, [*keys, *names]), place)


def no_such_list(name: str, document: Any, reading: Reading) -> BadInput:
    lists = [path for path, _, in_list in _objects(document) if in_list]
    if isinstance(document, dict):
        lists += [key for key, value in document.items() if isinstance(value, list)]
    names = lists_of_questions(document) or list(dict.fromkeys(lists))
    problem = f"there is no list {name!r}, for --rows. Try --rows {pasted(names)}"
    return BadInput(Quoting(problem, names), reading.place())


def nested_question(document: Any, row: dict[str, Any]) -> tuple[str, list[str]] | None:
    """The option that reaches the questions that lie below a row, and the names that it quotes."""
    if len(row) > 1 and all(map(_has_a_question, row.values())):  # rows, keyed by their ids
        return "--rows '*'", []
    fields = [
        (_rank(key), f"{path}.{key}")
        for path, fields, _ in _objects(row, through_lists=False)
        for key in fields
        if path and standard(key) in ROLES["question"].usual_names
    ]
    names, ranks = lists_of_questions(document), _ranked_lists(document)
    if fields and not (names and ranks[names[0]] <= min(fields)[0]):
        _, name = min(fields)
        return f"--question {pasted([name])}", [name]
    return (f"--rows {pasted(names)}", names) if names else None


def _has_a_question(value: Any) -> bool:
    return isinstance(value, dict) and any(
        standard(k) in ROLES["question"].usual_names for k in value
    )


def lists_of_questions(document: Any) -> list[str]:
    """The outermost of the lists whose items have the likeliest name for a question."""
    ranks = _ranked_lists(document)
    lowest = min(ranks.values(), default=0)
    best = [path for path, rank in ranks.items() if rank == lowest][:_LOOKED_AT]
    return [path for path in best if not any(path.startswith(f"{outer}.") for outer in best)]


def _ranked_lists(document: Any) -> dict[str, int]:
    ranks: dict[str, int] = {}
    for path, fields, in_list in _objects(document):
        for key in fields:
            if in_list and standard(key) in ROLES["question"].usual_names:
                ranks[path] = min(_rank(key), ranks.get(path, _rank(key)))
    # Answers, choices and passages have a text too.
    others = {name for role in ("answer", "choices", "context") for name in ROLES[role].usual_names}
    others |= {f"{name}s" for name in others}
    return {path: rank for path, rank in ranks.items() if path.split(".")[-1] not in others}


def _rank(key: str) -> int:
    return ROLES["question"].usual_names.index(standard(key))


def _objects(
    value: Any, path: str = "", through_lists: bool = True, depth: int = 0
) -> Iterator[tuple[str, dict[str, Any], bool]]:
    """Some of the objects in it: each one's dotted name, and whether that names a list."""
    listed = isinstance(value, list)
    if depth > _DEEPEST or is_chat(value) or (listed and not through_lists):
        return
    for entry in value[:_LOOKED_AT] if listed else [value]:
        if isinstance(entry, dict):
            yield path, entry, listed and bool(path)
            for key, inner in entry.items():
                yield from _objects(
                    inner, f"{path}.{key}" if path else key, through_lists, depth + 1
                )


def pasted(names: list[str]) -> str:
    return shlex.quote(",".join(names[:_LOOKED_AT]))
