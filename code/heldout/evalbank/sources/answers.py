"""A row's answer: one text, or several of which any will do."""

import difflib
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.questions import Question
from heldout.evalbank.sources.chats import read_chat, said
from heldout.evalbank.sources.values import text

_TEXTS = ("value", "text", "answer", "aliases")
_OFFSETS = ("answer_start", "answer_end", "start", "end")

_RARE, _COMMON = 2, 5  # rows with one label
_MOST_LABELS = 1000
_LABEL = re.compile(r"\D.{3,59}")


def read_answer(value: Any, column: str, place: Place) -> str | list[str]:
    if isinstance(value, dict):
        return list(dict.fromkeys(_spans(value, column, place))) or ""
    if not isinstance(value, list):
        return text(value, place)
    if any(isinstance(each, dict) and each.get("role") == "assistant" for each in value):
        return next(said(each) for each in read_chat(value, place) if each["role"] == "assistant")
    if any(isinstance(each, list | dict) for each in value):
        return list(dict.fromkeys(span for each in value for span in _spans(each, column, place)))
    return [answer for each in value if (answer := text(each, place))]


def _spans(value: Any, column: str, place: Place) -> Iterator[str]:
    """The texts of an answer that comes with its aliases, or with its place in a passage."""
    if isinstance(value, list):
        problem = "this answer is a list of lists. Give one list of texts, any of which will do."
        raise BadInput(problem, place)
    if not isinstance(value, dict):
        yield text(value, place)
        return
    fields = {key.lower(): each for key, each in value.items()}
    if "aliases" not in fields and not fields.keys() <= {*_TEXTS, *_OFFSETS}:
        options = " or ".join(f"--answer {f'{column}.{key}'!r}" for key in list(value)[:6])
        if "input" in fields:
            options = f"--rows {column!r} if each is a row, or else {options}"
        raise BadInput(
            f"this answer is an object. Name the field that holds it: {options}. If the model "
            "should reply with JSON, write that as a string.",
            place,
        )
    for key in _TEXTS:
        found = read_answer(fields.get(key), f"{column}.{key}", place)
        yield from filter(None, [found] if isinstance(found, str) else found)


def misspelt_labels(questions: list[Question]) -> Iterator[str]:
    """Where answers are labels, a rare one that is nearly a common one is likely a slip."""
    answers = (question.sample.target for question in questions)
    rows = Counter(each for each in answers if isinstance(each, str) and len(each) <= 60)
    common = [label for label, count in rows.items() if count >= _COMMON]
    rare = [label for label, count in rows.items() if count <= _RARE and _LABEL.fullmatch(label)]
    if len(common) > _MOST_LABELS or len(rare) > min(len(questions) / 4, _MOST_LABELS):
        return
    by_spelling = {label.lower(): label for label in common}
    for label in rare:
        for close in difflib.get_close_matches(label.lower(), by_spelling, n=1, cutoff=0.82):
            if re.findall(r"\d+", close) == re.findall(r"\d+", label):  # other figures are no slip
                place = next(q.place for q in questions if q.sample.target == label)
                usual = by_spelling[close]
                yield (
                    f"{place}: the answer {label!r} is rare, and resembles {usual!r}, which "
                    f"{rows[usual]:,} rows have. Is it a slip?"
                )
