"""Finding each result's question in the bank, and so its half."""

from collections import defaultdict
from dataclasses import replace
from typing import Literal

from heldout.evalbank.bank import Bank
from heldout.evalbank.comparing.results import Attempt, Run
from heldout.evalbank.errors import BadInput
from heldout.evalbank.families import parts_of
from heldout.evalbank.lines import some_ids
from heldout.evalbank.questions import HALVES, Question
from heldout.evalbank.text import normalise

Which = Literal["tuning", "heldout", "both"]


def name_by_the_bank(runs: list[Run], bank: Bank) -> None:
    """Give the bank's id to each result that has only its question's text."""
    unknown = {
        id for id in {each.id for run in runs for each in run.attempts} if not bank.half_of(id)
    }
    if not unknown:
        return
    by_text = defaultdict(list)
    for question in bank.questions.values():
        by_text[normalise(question.text)].append(question)
    for run in runs:
        for attempt in run.attempts:
            if attempt.id in unknown:
                attempt.id = _id_by_text(attempt, by_text) or attempt.id
        if lost := [each for each in run.attempts if each.id in unknown]:
            raise BadInput(
                f"the bank does not know {some_ids([each.id for each in lost])}. Use the ids in "
                "its halves or, if these results have nothing to do with it, give --no-bank.",
                lost[0].place,
            )


def _id_by_text(attempt: Attempt, by_text: dict[str, list[Question]]) -> str | None:
    texts = {normalise(text) for text in attempt.asked or [attempt.id]}
    fitting = [question for text in texts for question in by_text.get(text, ())]
    if len(fitting) > 1:  # then the rest of each must be there too
        known = texts | {normalise(cell) for cell in attempt.cells.values()}
        whole = [
            q
            for q in fitting
            if all(
                normalise(part.text) in known
                for part in parts_of(q.sample)
                if part.kind in ("wording", "context")
            )
        ]
        if len(whole) != 1:
            problem = (
                f"{len(fitting)} of the bank's questions have this text. Give each result its id."
            )
            raise BadInput(problem, attempt.place)
        fitting = whole
    return fitting[0].id if fitting else None


def by_half(
    runs: list[Run], bank: Bank | None, which: Which | None
) -> tuple[dict[str, list[Run]], list[str]]:
    """The part of each run that lies in each half to be reported, and any warnings."""
    if bank is None:
        if which:
            raise BadInput("--half needs a bank. Run this beside evalbank.toml, or give --config.")
        return {"all": runs}, []
    half_of = {id: bank.half_of(id) for id in {each.id for run in runs for each in run.attempts}}
    halves: dict[str, list[Run]] = {}
    warnings = []
    for half in HALVES:
        if which not in (None, "both", half):
            continue
        parts = [
            replace(run, attempts=[a for a in run.attempts if half_of[a.id] == half])
            for run in runs
        ]
        lacking = [part.name for part in parts if not part.attempts]
        if not lacking:
            halves[half] = parts
        elif which:
            advice = (
                "Runs are ranked on that half"
                if len(runs) > 2
                else "Run that half, or change --half"
            )
            raise BadInput(f"{lacking[0]} has no {half} question. {advice}.")
        elif len(lacking) < len(runs):
            warnings.append(f"{lacking[0]} has no {half} question, so that half is left out.")
    if not halves:
        raise BadInput("the runs cover different halves. Run them on the same questions.")
    return halves, warnings


def gaps_in(halves: dict[str, list[Run]], bank: Bank, *, must_cover: bool) -> list[str]:
    """A gate on a few of a half's questions would pass nearly anything."""
    warnings = []
    for half in HALVES:
        attempted = {attempt.id for run in halves.get(half, ()) for attempt in run.attempts}
        left = (
            sum(question.id not in attempted for question in bank.halves[half]) if attempted else 0
        )
        if left and must_cover:
            raise BadInput(
                f"{left:,} of the {half} half's {len(bank.halves[half]):,} questions were not "
                "run, and a gate needs them all. Run the rest or, to judge by these alone, give "
                "--allow-partial."
            )
        if left:
            warnings.append(f"{left:,} of the {half} half's questions were not run.")
    return warnings
