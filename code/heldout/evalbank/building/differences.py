"""Rows that look like copies, but differ in a column that has no role."""

import re
import shlex
from collections import defaultdict
from typing import Any

from heldout.evalbank.config import Config
from heldout.evalbank.errors import BadInput, Quoting
from heldout.evalbank.questions import Question
from heldout.evalbank.sources import OTHER_NAMES, ROLES, standard
from heldout.evalbank.text import as_text, normalise

# Columns about a question, or about some answer to it. No model is shown these.
_NOTES = """note notes comment comments description reason reasoning rationale explanation solution
reply response output actual_output answer last_reply last_tool_calls source tag tags category topic
subject author date time timestamp created created_at updated_at url split list assert
channel difficulty level status priority annotator reviewer labeller labeler user customer agent
team model version batch file origin dataset type kind intent uuid serial"""
# What makes promptfoo run two tests differently, although their variables are the same.
_RUNNING = ("prompts", "providers", "provider", "providerOutput", "options", "defaultVars")
_SHOWN = {
    *(name for role in ("question", "context") for name in ROLES[role].usual_names),
    *(name for role in ("question", "context") for name in " ".join(OTHER_NAMES[role]).split()),
    "system",
}


def differing_columns(copies: list[Question], config: Config) -> dict[str, list[Any]]:
    """Each such column, and its values."""
    steering = config.group, config.stratify, config.split
    ignored = {*_NOTES.split(), *map(standard, [*config.notes, *steering])}
    values: dict[str, list[Any]] = {}
    for copy in copies:
        if "vars" not in copy.sample.metadata:  # a promptfoo test shows nothing but its variables
            for column, value in copy.sample.metadata.items():
                values.setdefault(column, []).append(value)
    return {
        column: found
        for column, found in values.items()
        if standard(column) not in ignored
        and not re.search(r"[ _](id|at|by)$", standard(column))
        and _differ(found)
    }


def require_the_same_settings(copies: list[Question]) -> None:
    tests = [copy for copy in copies if "vars" in copy.sample.metadata]
    for setting in _RUNNING:
        if len({as_text(test.sample.metadata.get(setting)) for test in tests}) > 1:
            raise BadInput(
                f"this test and {tests[1].place} have the same variables, but differ in their "
                f"{setting}. Make them one test, or add a variable that tells them apart.",
                tests[0].place,
            )


def plainly_shown(copies: list[Question], config: Config) -> list[str]:
    """Those differing columns that hold a sentence or a list, or are named like a passage."""
    return [
        column
        for column, values in differing_columns(copies, config).items()
        if standard(column) in _SHOWN or any(map(_is_wordy, values))
    ]


def told_apart(copies: list[Question], columns: list[str]) -> dict[str, list[Question]]:
    """The true copies among them, by what those columns hold."""
    kinds = defaultdict(list)
    for copy in copies:
        kinds[normalise([copy.sample.metadata.get(column) for column in columns])].append(copy)
    return kinds


def about_the_difference(copies: list[Question], columns: list[str], config: Config) -> str:
    listed = " and ".join(map(repr, columns))
    return Quoting(
        f"this row and {copies[1].place} ask the same, but differ in the column {listed}. If the "
        f"model sees that, add {_option_for(columns, copies[0], config)}. If not, put "
        f"notes = {as_text([*config.notes, *columns])} at the top of the config.",
        columns,
    )


def _differ(values: list[Any]) -> bool:
    """Figures alone, as in a week or a serial number, matter only inside a sentence or a list."""
    texts = {normalise(value) for value in values}
    if any(map(_is_wordy, values)):
        return len(texts) > 1
    return len({re.sub(r"[\W\d]", "", text) for text in texts}) > 1


def _option_for(columns: list[str], row: Question, config: Config) -> str:
    contexts = [source.context for source in config.sources if source.context]
    present = contexts[:1] if "context" in row.sample.metadata else []
    as_context = f"--context {shlex.quote(','.join([*present, *columns]))}"
    values = [row.sample.metadata.get(column) for column in columns]
    items = values[0] if len(values) == 1 and isinstance(values[0], list) else values
    if (
        not row.sample.choices
        and len(items) > 1
        and all(isinstance(v, str) and len(v) < 200 for v in items)
    ):
        return f"--choices {shlex.quote(','.join(columns))} or {as_context}"
    return as_context


def _is_wordy(value: Any) -> bool:
    if isinstance(value, str):
        letters = sum(character.isalpha() for character in value)
        return letters >= 6 and (len(value.split()) >= 3 or (not value.isascii() and letters >= 12))
    return isinstance(value, list | dict)
