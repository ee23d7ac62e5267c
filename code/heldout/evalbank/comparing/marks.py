"""People's marks for a sample of each run, and how the judge does against them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from heldout import stats
from heldout.evalbank.comparing.evidence import Evidence
from heldout.evalbank.comparing.pairs import Scores, means, scores_by_id
from heldout.evalbank.comparing.report import Judge, Rate
from heldout.evalbank.comparing.results import Columns, Run, read_runs
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.lines import some_ids

FEWEST_MARKS = 10
_NAMES_MARKS = re.compile(r"human|^(label|mark)s?$")

Marks = dict[str, list[float]]  # by id. Several people may have marked one answer.


def read_labels(paths: Sequence[str | Path], runs: list[Run], id: str | None) -> list[Run]:
    if paths and len(paths) != len(runs):
        raise BadInput(
            f"give --labels once for each run, in their order: here {len(runs)}, not {len(paths)}. "
            "A judge's errors differ from one run to the next."
        )
    # Here a column called error is a marker's note, and takes no mark away.
    files = [read_runs(Path(path), Columns(id, score="error", runs_by=""))[0] for path in paths]
    for labels in files:
        for column in "run", "run_name", "model", "variant", "version":
            if len({str(each.cells.get(column)) for each in labels.attempts}) > 1:
                problem = f"its {column} column shows several runs. Give each run's marks a file."
                raise BadInput(problem, Place(labels.name))
    return files


def marks_in(labels: Run, run: Run) -> Marks:
    """An empty cell is an answer that nobody marked."""
    columns = labels.possible_scores()
    named = [name for name in columns if _NAMES_MARKS.search(name)] or columns
    if len(named) != 1:  # a copy of the results has the judge's score beside the marks
        raise BadInput("call the column of marks label, and no other so.", Place(labels.name))
    marks, _ = scores_by_id(labels, named[0])
    if not marks:
        raise BadInput("this holds no marks. Fill some in.", Place(labels.name))
    if strangers := sorted(marks.keys() - {attempt.id for attempt in run.attempts}):
        problem = f"{run.name} has no result for {some_ids(strangers)}. Mark only its own answers."
        raise BadInput(problem, Place(labels.name))
    return marks


def with_marks(
    evidence: dict[str, Evidence], marks: list[Marks], runs: list[Run], needs_all: bool
) -> tuple[dict[str, Evidence], list[str]]:
    """The halves that have enough marks, and any warnings."""
    kept: dict[str, Evidence] = {}
    warnings: list[str] = []
    for name, each in evidence.items():
        if (table := _enough_marks(marks, each.ids)) is not None:
            kept[name] = replace(each, marks=table)
            warnings += _doubts_about_sampling(each, table, runs)
        else:
            warnings.append(f"the {name} half is left out, since it has too few marks.")
    if not kept or (needs_all and len(kept) < len(evidence)):
        raise BadInput(
            f"each run needs {FEWEST_MARKS} marks in each half, and 50 is far better. Mark more."
        )
    return kept, warnings


def _enough_marks(marks: list[Marks], ids: list[str]) -> Scores | None:
    table = means(marks, ids)
    return table if (~np.isnan(table)).sum(axis=1).min() >= FEWEST_MARKS else None


def judges(evidence: Evidence) -> list[Judge]:
    """One for each run."""
    if evidence.marks is None:
        return []
    return [
        _judge(scores, marks) for scores, marks in zip(evidence.scores, evidence.marks, strict=True)
    ]


def _judge(scores: Scores, marks: Scores) -> Judge:
    marked = ~np.isnan(marks)
    judge = Judge(
        marks=int(marked.sum()),
        score=float(scores.mean()),
        weight=stats.judge_weight(scores, marks),
    )
    both = np.concatenate([scores, marks[marked]])
    if ((both >= 0) & (both <= 1)).all():  # then over a half is a pass
        passed, deserved = scores[marked] > 0.5, marks[marked] > 0.5
        judge.false_passes, judge.false_fails = _rate(passed[~deserved]), _rate(~passed[deserved])
    return judge


def _rate(errors: np.ndarray) -> Rate | None:
    if not len(errors):
        return None
    share = stats.share(errors)
    return Rate(share.value, share.low, share.high, share.n)


def _doubts_about_sampling(evidence: Evidence, marks: Scores, runs: list[Run]) -> Iterator[str]:
    """People like to mark the failures, and that is no random sample."""
    for run, scores, marked in zip(runs, evidence.scores, ~np.isnan(marks), strict=True):
        if marked.all():
            continue
        chosen, rest = (
            stats.score(scores[each], evidence.families[each], level=0.999)
            for each in (marked, ~marked)
        )
        if (gap := stats.gap(chosen, rest)).low > 0 or gap.high < 0:
            yield (
                f"the marked answers of {run.name} do not look like a random sample: the judge "
                f"gives them {chosen.value:.3g}, and the rest {rest.value:.3g}. The correction "
                "needs one."
            )
