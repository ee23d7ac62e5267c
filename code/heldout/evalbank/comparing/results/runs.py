"""A run's scores, whichever tool wrote them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from heldout.evalbank.errors import BadInput, Place, Quoting
from heldout.evalbank.sources import is_a_message, read_chat, said, standard, unpacked
from heldout.evalbank.text import as_text

MAX_BYTES = 1_000_000_000

_WORDS = {
    **dict.fromkeys(["true", "yes", "y", "pass", "passed", "correct", "c"], 1.0),
    **dict.fromkeys(["false", "no", "fail", "failed", "incorrect", "i", "n"], 0.0),
    **dict.fromkeys(["", "nan", "na", "n/a", "#n/a", "none", "null", "error"]),
}
_LARGEST = 1e100  # so that its square is still a number


class Columns(NamedTuple):
    """What the user has said of a file's columns."""

    id: str | None = None
    score: str | None = None
    runs_by: str | None = None


class Attempt(Struct, gc=False):
    """One attempt at one question. One that ended in an error has no scores."""

    id: str  # or, where there is none, the question's text
    place: Place
    scores: dict[str, Any]
    cells: dict[str, Any]  # whatever else is known of the question
    asked: Sequence[str] = ()  # the texts by which a bank may know it, if it has no id
    fingerprint: str = ""  # of the question, if its id is only a position


@dataclass
class Run:
    """One run of an eval: one model and prompt, on many questions."""

    name: str
    attempts: list[Attempt] = field(default_factory=list)
    usual_score: str | None = None
    prompt: str = ""  # how it begins, if the name includes that
    costs: set[str] = field(
        default_factory=set
    )  # the scores for which its tool says less is better
    not_scores: set[str] = field(default_factory=set)  # columns that are chosen only by name
    warnings: list[str] = field(default_factory=list)

    def score_names(self) -> list[str]:
        return list(dict.fromkeys(name for attempt in self.attempts for name in attempt.scores))

    def possible_scores(self) -> list[str]:
        """A table may also hold the replies, and so on."""
        names = self.score_names()
        return [n for n in names if n not in self.not_scores and self._holds_scores(n)] or names

    def choose_score(self, wanted: str | None) -> str:
        names, place = self.score_names(), Place(self.attempts[0].place.path)
        if not names:
            raise BadInput("no row has a score. Did every one fail, or is a column missing?", place)
        if wanted is None and self.usual_score in names:
            return str(self.usual_score)
        if wanted is None:
            fitting = self.possible_scores()
        else:  # lm-eval's scores are called "metric,filter", and the metric alone will often do
            fitting = [
                n for n in names if wanted.lower() in (n.lower(), n.lower().partition(",")[0])
            ]
        if len(fitting) != 1:
            problem = "there are several scores" if fitting else f"no score is called {wanted!r}"
            listed = (fitting or names)[:30]
            problem += f". Choose one of these with --score: {' | '.join(listed)}"
            raise BadInput(Quoting(problem, listed), place)
        return fitting[0]

    def _holds_scores(self, name: str) -> bool:
        """Whether its first few cells could be scores. A slip in one must not hide the column."""
        readable = 0
        for attempt in islice((each for each in self.attempts if name in each.scores), 9):
            try:
                readable += as_number(attempt.scores[name], attempt.place) is not None
            except BadInput:
                readable -= 1
        return readable >= 0


def as_number(value: Any, place: Place) -> float | None:
    """A score as a number, or None if there is none."""
    if value is None:
        return None
    if isinstance(value, list | dict):
        raise BadInput(
            "this is not a score, but a list. A measure of a whole set, such as lm-eval's f1 or "
            "bleu, cannot be paired by question. Choose another with --score.",
            place,
        )
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return _spelt_out(str(value).strip().lower(), place)
    if abs(number) > _LARGEST:
        raise BadInput("this score is too large to average. Correct it.", place)
    return number if isfinite(number) else None


def as_id(question: Any, place: Place) -> tuple[str, list[str]]:
    """A question's text, to stand for its id, and the texts by which a bank may know it."""
    value = unpacked(question)
    if isinstance(value, list) and value and all(map(is_a_message, value)):
        # The replies in a conversation differ from run to run.
        turns = [said(each) for each in read_chat(value, place) if each["role"] == "user"]
    else:
        turns = [as_text(question)]
    return " ".join(" / ".join(turns).split()), turns


def _spelt_out(text: str, place: Place) -> float | None:
    if text in _WORDS:
        return _WORDS[text]
    # A comma is a decimal point, unless it could be marking thousands.
    found = re.fullmatch(r"(-?\d{1,20}(?:[.,]\d+)?)\s*(%?)", text)
    if found and not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", found[1]):
        return float(found[1].replace(",", ".")) / (100 if found[2] else 1)
    shown = repr(text) if len(text) <= 20 else "this text"  # which may be a model's whole answer
    raise BadInput(
        f"{shown} is not a score. Give a plain number, true or false, or pass or fail.", place
    )


def stated_id(cells: dict[str, Any], column: str, place: Place) -> str:
    """The value of the field that --id names."""
    found = [value for name, value in cells.items() if standard(name) == standard(column)]
    if not found or found[0] is None:
        problem = f"a result has no {column!r}, for --id. It has: {', '.join(cells)}."
        raise BadInput(Quoting(problem, cells), place)
    return as_text(found[0]).strip()


def too_large(path: Path) -> BadInput:
    problem = "this is over the limit of 1 GB, or 10 GB unpacked. Give a table of id and score."
    return BadInput(problem, Place(str(path)))
