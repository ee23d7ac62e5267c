"""Lining runs up, question by question, and refusing to lose a row in silence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, nan
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from heldout.evalbank.comparing.results import Attempt, Run, as_number
from heldout.evalbank.errors import BadInput
from heldout.evalbank.lines import some_ids

Missing = Literal["refuse", "skip", "fail"]
Scores = NDArray[np.float64]  # a row for each run, and a column for each question

_FEWEST_LEFT = 0.9  # of the questions, for a gate
_CHOICE = (
    "Run those again, or give --missing skip to leave them out, or --missing fail to give them the "
    "worst score."
)


@dataclass
class Paired:
    ids: list[str]
    scores: Scores  # each question's mean over its repeats
    given: Scores  # the same, before any gap was filled
    rows: int
    warnings: list[str]


def pair(
    runs: Sequence[Run],
    names: Sequence[str],
    missing: Missing,
    lower_is_better: bool,
    *,
    must_cover: bool,
) -> Paired:
    """``names`` holds the score to use from each run."""
    _require_the_same_questions(runs)
    repeats, errors = zip(*map(scores_by_id, runs, names), strict=True)
    if not all(repeats):
        run = runs[[*map(bool, repeats)].index(False)]
        raise BadInput(f"no row of {run.name} has a score. Did every one fail?")
    ids = sorted({attempt.id for run in runs for attempt in run.attempts})
    given = means(repeats, ids)
    worst = _worst(given, lower_is_better)

    problems = [
        f"{errored[0].place}: an error left no score for {some_ids([each.id for each in errored])}"
        for errored in errors
        if errored
    ]
    for run, scored, errored in zip(runs, repeats, errors, strict=True):
        if len(scored) < len(ids) and (absent := {*ids} - {*scored, *(e.id for e in errored)}):
            problems.append(f"{run.name} lacks {some_ids(sorted(absent))}, which another run has")
    if problems and missing == "refuse":
        raise BadInput(f"{problems[0]}. {_CHOICE}")
    outcome = "left out" if missing == "skip" else f"scored {worst:g}"

    scores = given
    if problems and missing == "skip":
        whole = np.flatnonzero(~np.isnan(given).any(axis=0))
        if must_cover and len(whole) < _FEWEST_LEFT * len(ids):
            raise BadInput(
                f"--missing skip leaves {len(whole):,} of {len(ids):,} questions, too few for a "
                "gate. Run the rest again or, to judge by these alone, give --allow-partial."
            )
        ids = [ids[at] for at in whole.tolist()]
        scores = given = given[:, whole]
    elif problems:
        for scored, errored in zip(repeats, errors, strict=True):
            for attempt in errored:
                scored[attempt.id].append(worst)
        scores = np.nan_to_num(means(repeats, ids), nan=worst)
    if not ids:
        raise BadInput("no question has a score in every run. Check that their ids match.")
    rows = max(sum(len(scored.get(id, ())) for id in ids) for scored in repeats)
    return Paired(
        ids, scores, given, max(rows, len(ids)), [f"{each}: {outcome}." for each in problems]
    )


def scores_by_id(run: Run, name: str) -> tuple[dict[str, list[float]], list[Attempt]]:
    """Each question's scores, and the attempts that have none."""
    repeats, errored = defaultdict(list), []
    for attempt in run.attempts:
        value = as_number(attempt.scores.get(name), attempt.place)
        if value is None:
            errored.append(attempt)
        else:
            repeats[attempt.id].append(value)
    return repeats, errored


def means(repeats: Sequence[dict[str, list[float]]], ids: list[str]) -> Scores:
    """NaN where there is no score."""
    return np.array([[_mean(each[id]) if id in each else nan for id in ids] for each in repeats])


def _mean(values: list[float]) -> float:
    """Rounding errors must not count as wins and losses."""
    if len(values) == 1 and values[0].is_integer():
        return values[0]
    return float(f"{fsum(values) / len(values):.13g}")


def _worst(given: Scores, lower_is_better: bool) -> float:
    """Zero is the best of negative scores, and of costs."""
    if not lower_is_better:
        return min(float(np.nanmin(given)), 0.0)
    return max(float(np.nanmax(given)), 1.0)


def _require_the_same_questions(runs: Sequence[Run]) -> None:
    seen: dict[str, Attempt] = {}
    for run in runs:
        for attempt in run.attempts if run.attempts[0].fingerprint else ():
            first = seen.setdefault(attempt.id, attempt)
            if first.fingerprint != attempt.fingerprint or _ask_other_things(first, attempt):
                raise BadInput(
                    f"the id {attempt.id!r} is only a position, and is another question's at "
                    f"{first.place}: their doc_hash, input or target differs. Run both on one data "
                    "set, "
                    "or name a field that identifies each question with --id.",
                    attempt.place,
                )


def _ask_other_things(one: Attempt, other: Attempt) -> bool:
    """One question may be wrapped in two prompts, but then most of the shorter is in the longer."""
    if one.cells.get("input") == other.cells.get("input"):
        return False
    words = [set(re.findall(r"\w+", str(each.cells.get("input")))) for each in (one, other)]
    return len(words[0] & words[1]) < min(map(len, words)) / 2
