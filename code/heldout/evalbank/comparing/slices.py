"""The comparison within each kind of question, allowing for how many kinds there are."""

from collections import Counter
from typing import Any

import numpy as np

from heldout import stats
from heldout.evalbank.bank import Bank
from heldout.evalbank.comparing.evidence import Evidence
from heldout.evalbank.comparing.report import Slice
from heldout.evalbank.comparing.results import Run
from heldout.evalbank.comparing.verdicts import verdict_on
from heldout.evalbank.errors import BadInput, Quoting
from heldout.evalbank.progress import quietly
from heldout.evalbank.sources import find_files, gather, standard
from heldout.evalbank.text import as_text, normalise

MOST_SLICES = 200
_FEWEST_HELD_OUT = 5
_NONE, _SMALL = "(none)", "(small slices)"


def slice_names(column: str, runs: list[Run], bank: Bank | None) -> dict[str, str]:
    """Each question's value, by id: from the bank, or else from the results."""
    name = standard(column)
    in_bank = {id: bank.cells(question) for id, question in bank.questions.items()} if bank else {}
    in_results = {
        attempt.id: {standard(key): value for key, value in attempt.cells.items()}
        for run in runs[::-1]
        for attempt in run.attempts
    }
    values = _column(in_bank, name)
    if not values and bank and name in ("source", "file"):
        values = _files(bank)
    if not (values := values or _column(in_results, name)):
        columns = sorted(
            {key for rows in (in_bank, in_results) for row in rows.values() for key in row}
        )
        problem = (
            f"no question has a column {column!r}, for --by. There are: {', '.join(columns[:30])}."
        )
        raise BadInput(Quoting(problem, columns[:30]))
    # Values that differ only in case or spacing are one slice.
    spellings = {
        normalise(value): " ".join(value.split()) for value in sorted(set(values.values()))
    }
    if len(spellings) > MOST_SLICES:
        raise BadInput(
            f"--by {column} makes over {MOST_SLICES} slices, the limit. Choose a coarser column."
        )
    return {id: spellings[normalise(value)] for id, value in values.items()}


def _column(rows: dict[str, dict[str, Any]], name: str) -> dict[str, str]:
    return {id: as_text(row[name]) for id, row in rows.items() if row.get(name) not in (None, "")}


def _files(bank: Bank) -> dict[str, str]:
    """The halves do not say where a question came from, so the sources are read again."""
    files = find_files(bank.config.sources, bank.config_path.parent, ())
    rows = gather(bank.config, files, {}, quietly).questions
    by_line = {row.line: row.place.path for row in reversed(rows)}
    by_key = {row.key: row.place.path for row in reversed(rows)}
    return {id: by_line.get(q.line) or by_key.get(q.key, _NONE) for id, q in bank.questions.items()}


def slices_of(half: str, evidence: Evidence, names: dict[str, str]) -> list[Slice]:
    """With the worst first."""
    labels = np.array([names.get(id, _NONE) for id in evidence.ids], object)
    if half == "heldout":  # a slice of one would give away that question's value, and its scores
        sizes = Counter(labels)
        labels[[sizes[label] < _FEWEST_HELD_OUT for label in labels]] = _SMALL
    parts = {name: evidence.of_questions(labels == name) for name in sorted(set(labels))}
    if len(evidence.scores) == 1:
        level = 1 - 0.05 / len(parts)
        scores = {name: part.score(0, level) for name, part in parts.items()}
        slices = [
            Slice(half=half, name=name, n=s.n, a=s.value, low=s.low, high=s.high)
            for name, s in scores.items()
        ]
        return sorted(slices, key=lambda each: evidence.upwards * each.a)

    plain = np.array([part.p(0, 1) for part in parts.values()])
    adjusted = stats.holm(plain)
    # Each interval is as strict as Holm's test of its slice, so that the two agree.
    steps = np.minimum(plain.argsort(kind="stable").argsort(), (adjusted < 0.05).sum())
    slices = []
    for (name, part), p, step in zip(parts.items(), adjusted.tolist(), steps.tolist(), strict=True):
        gain = part.gain(0, 1, level=1 - 0.05 / (len(parts) - step)).estimate
        a, b = part.scores.mean(axis=1).tolist()
        slices.append(
            Slice(
                half=half,
                name=name,
                n=gain.n,
                a=a,
                b=b,
                difference=gain.value,
                low=gain.low,
                high=gain.high,
                p=p,
                verdict=verdict_on(gain, part),
            )
        )
    return sorted(
        slices,
        key=lambda each: (each.verdict != "worse", evidence.upwards * (each.difference or 0)),
    )
