"""Measures a grader on planted defects."""

from collections.abc import Callable, Mapping
from pathlib import Path

from heldout.evalbank.auditing.answers import GoodAnswer, good_answers, look_like_labels, read_rows
from heldout.evalbank.auditing.controls import CONTROLS, UNTOUCHED
from heldout.evalbank.auditing.defects import DEFECTS
from heldout.evalbank.auditing.graders import (
    Verdicts,
    ask_function,
    read_results,
    write_for_promptfoo,
)
from heldout.evalbank.auditing.planting import OwnEdits, Planted, plant
from heldout.evalbank.auditing.programs import ask_command
from heldout.evalbank.auditing.report import Audit, Case, Tally
from heldout.evalbank.auditing.showing import Showing
from heldout.evalbank.auditing.tallying import findings, tally_by_kind
from heldout.evalbank.bank import Bank, Secrets
from heldout.evalbank.config import NEAREST, NO_OPTIONS, Options, WhichConfig
from heldout.evalbank.errors import BadInput, Place, as_bad_input
from heldout.evalbank.progress import Progress, quietly

TIMEOUT = 120
MOST_ANSWERS = 50_000


def audit(
    answers: str | Path,
    grader: str | Callable[[Case], bool] | None = None,
    *,
    results: str | Path | None = None,
    write_cases: str | Path | None = None,
    defects: OwnEdits | None = None,
    controls: OwnEdits | None = None,
    limit: int | None = None,
    timeout: float = TIMEOUT,
    options: Options = NO_OPTIONS,
    config: WhichConfig = NEAREST,
    progress: Progress = quietly,
) -> Audit:
    """Spoil good answers one defect at a time, and count how many the grader rejects.

    ``grader`` is a command, or a function that says whether a ``Case`` passes. Or use
    ``write_cases`` to hand the cases to promptfoo, and ``results`` to read its verdicts.
    ``defects`` is a file of wrong answers, or named functions that spoil an answer or return None.
    ``controls`` is the same for answers that are still right.
    """
    if sum(each is not None for each in (grader, results, write_cases)) != 1:
        raise BadInput("give one of --grader, --write-cases and --results.")
    if not timeout > 0 or (limit is not None and limit < 1):
        raise BadInput("--timeout and --limit must be above 0.")
    secrets = Secrets(config)
    with secrets.kept_from_errors(), as_bad_input():
        progress("planting defects")
        bank = Bank.find(config)
        good, warnings = _read_answers(answers, limit, options, bank)
        planted = plant(good, defects, limit, controls)
        _require_plain_kinds(planted, secrets)
        cases = [each.case for each in planted]
        showing = Showing(good, bank, secrets)
        verdicts = Verdicts()
        if write_cases is not None:
            write_for_promptfoo(cases, Path(write_cases))
        elif results is not None:
            verdicts = read_results(Path(results), cases)
        elif isinstance(grader, str):
            verdicts = ask_command(grader, cases, timeout, progress)
        elif grader is not None:
            verdicts = ask_function(grader, cases, progress)

    graded = planted if write_cases is None else []
    tallies = tally_by_kind(graded, verdicts, showing.allows)
    kinds = {kind: tallies.get(kind, Tally()) for kind in _kinds(planted, harmless=False)}
    harmless = {kind: tallies.get(kind, Tally()) for kind in _kinds(planted, harmless=True)}
    found = findings(kinds, harmless, verdicts.crashed)
    named = defects if isinstance(defects, Mapping) else {}
    return Audit(
        ok=not found,
        answers=len(good[:limit]),
        cases=len(cases),
        kinds=kinds,
        controls=harmless,
        unplanted=[kind for kind in (*DEFECTS, *named) if kind not in kinds | harmless],
        findings=found,
        problems=[*map(showing.worded, verdicts.problems.values())] if "errors" in found else [],
        warnings=[secrets.in_message(warning) for warning in warnings],
    )


def _read_answers(
    path: str | Path, limit: int | None, options: Options, bank: Bank | None
) -> tuple[list[GoodAnswer], list[str]]:
    """The good answers, and any warnings."""
    gathered = read_rows(path, options, bank)
    answers = good_answers(gathered.questions)
    if not answers:
        raise BadInput("no row has an answer. Name their column with --answer.", Place(str(path)))
    if len(answers[:limit]) > MOST_ANSWERS:
        raise BadInput(f"an audit takes {MOST_ANSWERS:,} answers at most. Try --limit 500.")
    if options.answer is None and look_like_labels(answers):
        too_short = (
            f"the answers, from the column {gathered.sources[0].answer!r}, are too short for most "
            "defects. If another column has them in full, name it with --answer."
        )
        return answers, [*gathered.warnings, too_short]
    return answers, gathered.warnings


def _require_plain_kinds(planted: list[Planted], secrets: Secrets) -> None:
    """The kinds head the report's rows, and the user's own come from a column."""
    own = {each.kind for each in planted} - {*DEFECTS, UNTOUCHED, *CONTROLS}
    if any(" " in kind and secrets.is_cell(kind) for kind in own):
        raise BadInput("one of your kinds is held-out text. Is another column being read as kind?")


def _kinds(planted: list[Planted], *, harmless: bool) -> list[str]:
    """The defects or the controls that were planted: ours in their usual order, then the user's."""
    present = {each.kind for each in planted if each.harmless == harmless}
    ours = [kind for kind in (*DEFECTS, UNTOUCHED, *CONTROLS) if kind in present]
    return ours + sorted(present.difference(ours))
