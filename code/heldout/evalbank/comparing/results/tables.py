"""A table of results: the user's own, or one that Ragas wrote."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from heldout.evalbank.comparing.results.runs import Attempt, Columns, Run, as_id
from heldout.evalbank.config import Source
from heldout.evalbank.errors import MAX_ROWS, BadInput, Place, Quoting
from heldout.evalbank.sources import read_table, standard, text

_IDS = ("id", "question_id", "example_id", "sample_id", "task_id", "qid")
_QUESTIONS = ("question", "user_input", "input", "query")
_NAMES_A_RUN = (
    "run",
    "run_name",
    "model",
    "model_name",
    "prompt",
    "provider",
    "system",
    "variant",
    "version",
)
_NOT_SCORES = re.compile(
    r"family|column 1|unnamed: 0|response|reference|answer|target|(actual|expected)_output"
)

_TOTAL = re.compile(r"((grand )?totals?|sum|average|avg|mean|overall|accuracy):?", re.IGNORECASE)
_NO_ERROR = re.compile(r"|0([.,]0*)?|-|\[\]|\{\}|f|false|no?|none|null|nan|ok|<?#?n/?a>?")
_LIKE_AN_ERROR = re.compile(
    r"(.*[ _])?(errors?|err|errored|exception|crash(ed)?|time[d_ ]*out)([ _].*)?"
)


def read_results_table(path: Path, columns: Columns) -> list[Run]:
    table = read_table(path, Source(str(path), question=columns.id or "id"), MAX_ROWS)
    if not table.rows:
        return [Run(str(path))]
    names = {column: standard(column) for column in table.columns}
    id_column = _id_column([*names.values()], columns, Place(str(path)))
    is_by_text, has_flags = id_column in _QUESTIONS, standard(columns.score or "") != "error"
    needs_renaming = any(column != name for column, name in names.items())

    attempts = []
    for place, row in table.rows:
        cells = {names[column]: value for column, value in row.items()} if needs_renaming else row
        id, asked = cells.pop(id_column, None), None
        id, asked = as_id(id, place) if is_by_text and id else (text(id, place).strip(), asked)
        if not id or (place is table.rows[-1][0] and _TOTAL.fullmatch(id)):
            problem = "this row has no id, or looks like a total. Give it an id, or delete it."
            raise BadInput(problem, place)
        errored = has_flags and "error" in cells and _is_set(cells.pop("error"))
        attempts.append(Attempt(id, place, {} if errored else cells, cells, asked or ()))

    naming = _columns_that_name_runs(attempts, [*names.values()], columns)
    runs = _by_name(attempts, naming, path)
    for run in runs:
        run.not_scores = {
            name for name in names.values() if name in naming or _NOT_SCORES.fullmatch(name)
        }
        run.warnings += _other_errors(
            run, [name for name in names.values() if name != standard(columns.score or "")]
        )
    return runs


def _id_column(names: list[str], columns: Columns, place: Place) -> str:
    for name in [standard(columns.id)] if columns.id else [*_IDS, *_QUESTIONS]:
        if name in names:
            return name
    problem = (
        f"there is no {columns.id or 'id'} column, only {', '.join(names)}. Name the one that "
        "identifies each question with --id."
    )
    raise BadInput(Quoting(problem, names), place)


def _is_set(flag: Any) -> bool:
    return not _NO_ERROR.fullmatch(str(flag).strip().lower())


def _columns_that_name_runs(
    attempts: list[Attempt], names: list[str], columns: Columns
) -> list[str]:
    if columns.runs_by is not None:
        stated = [standard(name) for name in columns.runs_by.split(",") if name.strip()]
        if missing := [name for name in stated if name not in names]:
            raise BadInput(f"there is no column {missing[0]!r}, for --runs-by.", attempts[0].place)
        return stated
    return [name for name in _NAMES_A_RUN if name in names and _names_runs(attempts, name)]


def _names_runs(attempts: list[Attempt], column: str) -> bool:
    pairs = {(each.id, str(each.cells[column])) for each in attempts if column in each.cells}
    ids, names = {id for id, _ in pairs}, {name for _, name in pairs}
    if column == "run" and all(map(str.isdigit, names)):  # these number the repeats
        return False
    # A prompt that differs for every question is the question's text, and names no run.
    return len(pairs) > len(ids) and len(pairs) > len(names)


def _by_name(attempts: list[Attempt], naming: list[str], path: Path) -> list[Run]:
    if not naming:
        return [Run(str(path), attempts, usual_score="score")]
    runs = defaultdict(list)
    for attempt in attempts:
        if not all(name in attempt.cells for name in naming):
            raise BadInput(f"this row has no {' or no '.join(naming)}. Fill it in.", attempt.place)
        runs[" ".join(str(attempt.cells[name]) for name in naming)].append(attempt)
    return [Run(name, rows, usual_score="score", prompt=name) for name, rows in runs.items()]


def _other_errors(run: Run, names: list[str]) -> list[str]:
    """Only a column called error takes a score away. Another may mean the same."""
    warnings: list[str] = []
    for name in filter(_LIKE_AN_ERROR.fullmatch, names):
        if rows := [each for each in run.attempts if _is_set(each.scores.get(name))]:
            warning = (
                f"{rows[0].place}: {name!r} is set on {len(rows):,} rows, which were scored like "
                "any other. If they were never graded, rename that column to error."
            )
            warnings.append(warning)
    return warnings
