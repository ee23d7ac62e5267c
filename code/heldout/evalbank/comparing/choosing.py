"""Reading the runs, and choosing those to compare."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from heldout.evalbank.bank import WITHHELD, Secrets
from heldout.evalbank.comparing.halves import Which
from heldout.evalbank.comparing.report import Gate
from heldout.evalbank.comparing.results import Columns, Run, read_runs
from heldout.evalbank.errors import BadInput

MOST_RUNS = 1000


def runs_in(paths: list[Path], columns: Columns, secrets: Secrets) -> list[Run]:
    """Where there are several files, each run's name says which it is from."""
    runs = []
    for path in paths:
        for run in read_runs(path, columns):
            if len(paths) > 1 and not run.name.startswith(str(path)):
                run.name = f"{path} {run.name}"
            runs.append(_safely_named(run, secrets))
    return runs


def choose(
    runs: list[Run], numbers: Sequence[int], fail_on: Gate | None, half: Which | None
) -> list[Run]:
    if len(runs) > MOST_RUNS:
        raise BadInput(
            f"there are over {MOST_RUNS:,} runs, the limit. Does --runs-by name their column?"
        )
    listed = "; ".join(f"{number} is {run.name}" for number, run in enumerate(runs[:50], 1))
    advice = f"Choose A and B by number, as in --runs 1,2. Here {listed}."
    if not all(1 <= number <= len(runs) for number in numbers):
        raise BadInput(f"there is no such run. {advice}")
    chosen = [runs[number - 1] for number in numbers] or runs
    if fail_on and len(chosen) == 1:
        raise BadInput("--fail-on needs two runs. Name the baseline first, and then the new.")
    if fail_on and len(chosen) > 2:
        raise BadInput(f"--fail-on needs just two runs. {advice}")
    if half in ("heldout", "both") and len(chosen) > 2:
        raise BadInput(f"to rank runs on the held-out half is to tune on it. {advice}")
    return chosen


def _safely_named(run: Run, secrets: Secrets) -> Run:
    """A run may be named by its prompt, and a question may have leaked into that."""
    if " " in run.prompt and (secrets.is_cell(run.prompt) or secrets.has_passage(run.prompt)):
        return replace(run, name=run.name.removesuffix(run.prompt) + WITHHELD)
    return run
