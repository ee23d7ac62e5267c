"""From the tables of one source to its questions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from heldout.evalbank import errors
from heldout.evalbank.config import AnswerIs, Source
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.questions import Question, Sample, make_question
from heldout.evalbank.sources.cells import looks_nested, unpacked
from heldout.evalbank.sources.chats import is_a_message
from heldout.evalbank.sources.choices import Choices, letter_of, way_of_pointing
from heldout.evalbank.sources.columns import context_columns, standard
from heldout.evalbank.sources.files import Table, is_a_table
from heldout.evalbank.sources.samples import Layout


@dataclass
class Draft:
    """One file's samples, before their answers are pointed at their choices."""

    table: Table
    columns: Source
    samples: list[Sample]
    choices: list[Choices | None]

    @classmethod
    def of(cls, table: Table, columns: Source) -> "Draft":
        _unpack_cells(table, columns)
        draft = cls(table, columns, [], [])
        layouts: dict[tuple[str, ...], Layout] = {}
        for place, row in table.rows:
            if (keys := tuple(row)) not in layouts:
                layouts[keys] = Layout(columns, keys)
            sample, choices = layouts[keys].sample(row, place)
            draft.samples.append(sample)
            draft.choices.append(choices)
        return draft

    def multiple_choice(self) -> Iterator[tuple[Place, Sample, Choices]]:
        """The rows that have an answer to point at a choice."""
        if self.columns.choices:
            rows = zip(self.table.rows, self.samples, self.choices, strict=True)
            for (place, _), sample, choices in rows:
                if choices and sample.target and not choices.best:
                    yield place, sample, choices

    def point_answers(self, way: AnswerIs) -> None:
        for place, sample, choices in self.multiple_choice():
            if isinstance(sample.target, str):
                sample.target = letter_of(sample.target.strip(), choices, way, place)
                continue
            letters = [letter_of(each, choices, way, place) for each in _answers(sample)]
            sample.target = letters[0] if len(set(letters)) == 1 else letters

    def questions(self, case_sensitive: bool) -> list[Question]:
        questions = []
        for (place, _), sample in zip(self.table.rows, self.samples, strict=True):
            try:
                questions.append(make_question(sample, place, case_sensitive))
            except UnicodeEncodeError:
                problem = "this row holds half of a character, such as a cut emoji (\\ud83d)."
                raise BadInput(f"{problem} Remove it.", place) from None
            if len(questions[-1].line) > errors.MAX_ROW_CHARACTERS:
                raise errors.too_long(place)
        return questions


def examples(table: Table) -> dict[str, Any]:
    """The first cell of each column that is not empty, or None.

    promptfoo's variables come most varied and wordy first, as the question is likely to be.
    """
    found: dict[str, Any] = dict.fromkeys(map(standard, table.columns))
    for key in table.columns:
        filled = (row[key] for _, row in table.rows if row.get(key) not in (None, "", [], {}))
        if found[standard(key)] is None:
            found[standard(key)] = next(filled, None)
    if isinstance(found.get("metadata"), dict) and "vars" in found["metadata"]:
        values = {standard(k): {str(row.get(k)) for _, row in table.rows} for k in table.columns}
        merit = {name: (len(texts), " ".join(texts).count(" ")) for name, texts in values.items()}
        return {name: found[name] for name in sorted(found, key=merit.__getitem__, reverse=True)}
    return found


def how_answers_point(drafts: list[Draft], place: Place) -> AnswerIs | None:
    answers = [
        (answer, choices)
        for draft in drafts
        for _, sample, choices in draft.multiple_choice()
        for answer in _answers(sample)
    ]
    return way_of_pointing(answers, place) if answers else None


def _answers(sample: Sample) -> list[str]:
    listed = [sample.target] if isinstance(sample.target, str) else sample.target
    return [each.strip() for each in listed]


def _unpack_cells(table: Table, columns: Source) -> None:
    """A table can hold a list only as text, and so may a file that was made from one. But "[1, 2]"
    may be just an answer, so a column is unpacked only if most of its cells plainly need it."""
    spelling = {standard(key): key for key in table.columns}
    tests = {columns.question: _is_a_nested_question}
    if is_a_table(table.path):
        tests = dict.fromkeys([columns.answer, *context_columns(columns, spelling)], _holds_texts)
        asks_in_turns = standard(columns.question or "") == "turns"
        tests[columns.question] = _holds_texts if asks_in_turns else _is_a_nested_question
    elif (columns.answer or "").endswith("s"):
        tests[columns.answer] = _holds_texts
    for name, needs_unpacking in tests.items():
        key = spelling.get(standard(name or ""), "")
        if not key or not all(looks_nested(row[key]) for _, row in table.rows if key in row):
            continue
        rows = [(place, row) for place, row in table.rows if key in row]
        values = [unpacked(row[key]) for _, row in rows]
        needy = sum(needs_unpacking(v, row[key]) for v, (_, row) in zip(values, rows, strict=True))
        if needy <= sum(value != [] for value in values) / 2:
            continue
        for (place, row), value in zip(rows, values, strict=True):
            if isinstance(value, str):
                raise BadInput(f"the list in the column {key!r} is not whole. Mend it.", place)
            row[key] = value


def _is_a_nested_question(value: Any, cell: str) -> bool:
    if isinstance(value, dict):
        return "stem" in value or "choices" in value
    is_a_list = isinstance(value, list)
    return is_a_list and any(map(is_a_message, value))


def _holds_texts(value: Any, cell: str) -> bool:
    """An object in JSON's spelling is more likely what a model should read, or reply with."""
    if isinstance(value, dict):
        return cell.startswith("{'") or "aliases" in value or isinstance(value.get("text"), list)
    if isinstance(value, list):
        return any(
            isinstance(each, str | dict | list) and each for each in value if not _is_numeric(each)
        )
    return bool(re.match(r"\[['\"].*\s\.\.\.\s", cell, re.DOTALL))  # NumPy has cut it short


def _is_numeric(value: Any) -> bool:
    return not any(character.isalpha() for character in str(value)) and not isinstance(value, str)
