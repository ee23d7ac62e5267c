"""Multiple choice: the choices, and which of them an answer points at."""

import re
import shlex
from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Any

from msgspec import Struct

from heldout.evalbank.config import AnswerIs
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.sources.cells import unpacked
from heldout.evalbank.sources.values import text
from heldout.evalbank.text import normalise

_LETTER = re.compile(r"\(?([a-z])(?:[).:]\s*(.*))?", re.IGNORECASE | re.DOTALL)
_LABEL = re.compile(r"(option|choice)?[ _-]?([a-z]|\d{1,2})", re.IGNORECASE)
_MARKS = ("correct", "is_correct", "score")


class Choices(Struct, gc=False):
    texts: list[str]
    labels: Sequence[str] = ()  # the source's own name for each
    best: Sequence[int] = ()  # the positions of the right ones, if the choices come with scores


def read_choices(cells: list[Any], columns: list[str], place: Place) -> Choices | None:
    """From a column for each choice, or from one that holds them all."""
    if len(cells) > 1:
        choices = Choices(cells, columns)
    elif type(cells[0]) is list and cells[0] and type(cells[0][0]) is str:  # as most are
        choices = Choices(cells[0])
    else:
        values, labels, scores = _in_one_cell(unpacked(cells[0]), columns[0], place)
        best = [at for at, score in enumerate(scores) if 0 < score == max(scores)]
        choices = Choices(values, labels, best)
    texts = [each if type(each) is str else _choice(each, place) for each in choices.texts]
    while texts and not texts[-1].strip():
        texts.pop()
    if not all(map(str.strip, texts)):
        problem = "an empty choice comes before a filled one, which Inspect refuses. Fill it in."
        raise BadInput(problem, place)
    choices.texts = texts
    return choices if texts else None


def _in_one_cell(cell: Any, column: str, place: Place) -> tuple[list[Any], list[str], list[float]]:
    """The choices, their labels and their scores."""
    match cell:
        case None | "":
            return [], [], []
        case [*items] if all(isinstance(each, dict) and "text" in each for each in items):
            labels = [text(each.get("label"), place) for each in items]
            marks = [next((each[key] for key in _MARKS if key in each), 0) for each in items]
            return [each["text"] for each in items], labels, _scores(marks)
        case [*items]:
            return items, [], []
        case {"text": [*items], "label": [*labels]}:
            return items, [text(label, place) for label in labels], []
        case {"text": [*items]}:
            return items, [], []
        case {"choices": [*items], "labels": [*marks]}:
            return items, [], _scores(marks)
        case dict():
            return _keyed({key: each for key, each in cell.items() if each is not None}, column)
    raise BadInput(
        'choices in one cell must be a list, such as ["red", "green"], with none left out. Or give '
        "each a column, and name them with --choices A,B,C,D. If they are none, give --choices '' "
        f"and, if the model should see the cell as it is, --context {shlex.quote(column)}.",
        place,
    )


def _keyed(cell: dict[str, Any], column: str) -> tuple[list[Any], list[str], list[float]]:
    """Choices keyed by their labels, or scores keyed by their choices."""
    scores, is_labelled = _scores(list(cell.values())), all(map(_LABEL.fullmatch, cell))
    if scores and ("score" in column.lower() or (not is_labelled and {*scores} == {0, 1})):
        return list(cell), [], scores
    labels = sorted(cell, key=lambda key: (len(key), key)) if is_labelled else list(cell)
    return [cell[label] for label in labels], labels, []


def _scores(values: Any) -> list[float]:
    try:
        return [float(each == "true" if each in ("true", "false") else each) for each in values]
    except (TypeError, ValueError, OverflowError):
        return []


def _choice(value: Any, place: Place) -> str:
    if isinstance(value, list | dict):
        raise BadInput(
            "a choice is not text. If it is an object, name its text as --choices COLUMN.FIELD. If "
            "these are not choices, give --choices ''.",
            place,
        )
    return text(value, place)


def _by_letter(answer: str, choices: Choices) -> int | None:
    """A label of the source's own counts first. "B. Jupiter" must be right about both."""
    for at, label in enumerate(choices.labels[: len(choices.texts)]):
        if label.lower() == answer.lower():
            return at
    if found := _LETTER.fullmatch(answer):
        at = ord(found[1].upper()) - ord("A")
        if at < len(choices.texts) and (not found[2] or _by_text(found[2], choices) == at):
            return at
    return None


def _by_text(answer: str, choices: Choices) -> int | None:
    if answer in choices.texts:
        return choices.texts.index(answer)
    spellings = [normalise(each) for each in choices.texts]
    return spellings.index(normalise(answer)) if normalise(answer) in spellings else None


def _by_index(first: int) -> Callable[[str, Choices], int | None]:
    def position(answer: str, choices: Choices) -> int | None:
        digits = answer.removesuffix(".0")  # pandas may have made it a float
        at = int(digits) - first if digits.isdecimal() and len(digits) < 5 else -1
        return at if 0 <= at < len(choices.texts) else None

    return position


_WAYS: dict[AnswerIs, Callable[[str, Choices], int | None]] = {
    "letter": _by_letter,
    "text": _by_text,
    "from-0": _by_index(0),
    "from-1": _by_index(1),
}


def way_of_pointing(answers: list[tuple[str, Choices]], place: Place) -> AnswerIs | None:
    """The way that fits most answers, if any does. It asks where two fit, and disagree."""
    positions = {way: [find(*each) for each in answers] for way, find in _WAYS.items()}
    fits = {way: len(answers) - found.count(None) for way, found in positions.items()}
    if (most := max(fits.values())) <= len(answers) / 2:
        return None
    best, *rivals = [way for way in _WAYS if fits[way] == most]
    if best == "letter" and any(choices.labels for _, choices in answers) and rivals != ["text"]:
        return best
    if rivals := [way for way in rivals if positions[way] != positions[best]]:
        options = " or ".join(f"--answer-is {way}" for way in (best, *rivals))
        problem = f"the answers could point at their choices in more than one way. Give {options}."
        raise BadInput(problem, place)
    return best


def letter_of(answer: str, choices: Choices, way: AnswerIs, place: Place) -> str:
    """Letters and texts may be mixed in one source. Numbers may not: 2 could be either."""
    at = _WAYS[way](answer, choices)
    if at is None and way in ("letter", "text"):
        at = (_by_text if way == "letter" else _by_letter)(answer, choices)
    if at is not None:
        return choice_name(at)
    several = [_by_letter(each.strip(), choices) for each in answer.split(",")]
    if way == "letter" and None not in several:
        return ",".join(choice_name(at or 0) for at in several)
    raise BadInput(
        f"read as --answer-is {way}, this answer points at none of its choices."
        " Correct it or, to keep every answer as it is, give --answer-is as-written.",
        place,
    )


def choice_name(at: int) -> str:
    """As Inspect names them: after Z come 1, 2 and so on."""
    return ascii_uppercase[at] if at < len(ascii_uppercase) else str(at - len(ascii_uppercase) + 1)
