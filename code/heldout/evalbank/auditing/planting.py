"""Making the cases: every edit that fits, on every good answer."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

from heldout.evalbank.auditing.answers import Borrowed, GoodAnswer, Pool, first_answer, read_rows
from heldout.evalbank.auditing.controls import CONTROLS, UNTOUCHED
from heldout.evalbank.auditing.defects import DEFECTS
from heldout.evalbank.auditing.report import Case
from heldout.evalbank.config import Options
from heldout.evalbank.errors import BadInput
from heldout.evalbank.sources import standard
from heldout.evalbank.text import as_text, digest, normalise

# The user's own defects or controls: named functions that edit an answer, or a file of answers.
OwnEdits = Mapping[str, Callable[[str], str | None]] | str | Path
_DEFECT, _CONTROL = "own", "rewritten"  # their kinds, unless they have others


@dataclass
class Planted:
    kind: str
    original: GoodAnswer
    case: Case
    harmless: bool
    lender: GoodAnswer | None  # the other answer that it borrows from


def plant(
    answers: list[GoodAnswer],
    defects: OwnEdits | None,
    limit: int | None,
    controls: OwnEdits | None = None,
) -> list[Planted]:
    """The same answers always give the same cases, in an order that tells a grader nothing."""
    spoilt = [*_own_edits(answers, limit, defects or {}, _DEFECT)]
    rewritten = [*_own_edits(answers, limit, controls or {}, _CONTROL)]
    harmless = {UNTOUCHED, *CONTROLS, *(kind for kind, _, _ in rewritten)}
    if both := harmless & {*DEFECTS, *(kind for kind, _, _ in spoilt)}:
        raise BadInput(f"{min(both)!r} names both a defect and a control. Rename yours.")
    planted = {}
    for kind, good, edited in [*_built_in(answers[:limit], Pool(answers)), *spoilt, *rewritten]:
        answer, lender = edited if isinstance(edited, Borrowed) else (edited, None)
        id = digest(ascii([good.row.key, good.text, kind, answer]))
        case = Case(id, good.question, good.text, answer)
        planted[id] = Planted(kind, good, case, kind in harmless, lender)
    return [planted[id] for id in sorted(planted)]


def _built_in(
    answers: list[GoodAnswer], pool: Pool
) -> Iterator[tuple[str, GoodAnswer, str | Borrowed]]:
    for good in answers:
        yield UNTOUCHED, good, good.text
        rng = Random(good.row.key)
        for kind, edit in (DEFECTS | CONTROLS).items():
            if (answer := edit(good, pool, rng)) is not None and answer != good.text:
                yield kind, good, answer


def _own_edits(
    answers: list[GoodAnswer], limit: int | None, own: OwnEdits, usual_kind: str
) -> Iterator[tuple[str, GoodAnswer, str]]:
    if isinstance(own, Mapping):
        edits = [(kind, g, edit(g.text)) for kind, edit in own.items() for g in answers[:limit]]
    else:
        edits = [*_from_file(answers, own, usual_kind)]
    chosen = {*answers[:limit]}
    for kind, good, answer in edits:
        is_unchanged = answer is None or normalise(answer) == normalise(good.text)
        # In a file of right answers, one may be the very words of the reference.
        if (
            answer is not None
            and good in chosen
            and not (is_unchanged and isinstance(own, Mapping))
        ):
            yield kind, good, answer


def _from_file(
    answers: list[GoodAnswer], path: str | Path, usual_kind: str
) -> Iterator[tuple[str, GoodAnswer, str]]:
    """Rows of a question, another answer to it and, optionally, its kind."""
    by_question = {normalise(good.row.text): good for good in answers}
    by_question |= {good.row.key: good for good in answers}
    gathered = read_rows(path, Options(id=""))
    for row in gathered.questions:
        good = by_question.get(row.key) or by_question.get(normalise(row.text))
        if good is None:
            raise BadInput("no good answer has this question. Copy its wording exactly.", row.place)
        answer = normalise(first_answer(row))
        if not answer or (usual_kind == _DEFECT and answer == normalise(good.text)):
            raise BadInput(
                "this row needs an answer and, if wrong, one that differs from the good one.",
                row.place,
            )
        metadata = {standard(key): value for key, value in row.sample.metadata.items()}
        yield as_text(metadata.get("kind") or usual_kind), good, first_answer(row)
