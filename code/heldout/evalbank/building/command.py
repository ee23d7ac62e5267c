"""The commands, as Python functions. Each returns a report, or raises ``BadInput``."""

from pathlib import Path

from heldout.evalbank.bank import Bank, HasId, Secrets, one_at_a_time, pin_old_looks
from heldout.evalbank.building.plan import make_plan
from heldout.evalbank.building.report import Report
from heldout.evalbank.building.request import Paths, Request
from heldout.evalbank.config import NEAREST, NO_OPTIONS, Options, WhichConfig, locate
from heldout.evalbank.errors import as_bad_input
from heldout.evalbank.progress import Progress, quietly
from heldout.files import partial_path, write_whole

_NOTHING_LOST = "No assignment was lost. Put that right, and run the command again."


def build(
    *sources: str | Path,
    seen: str | Path | Paths = (),
    options: Options = NO_OPTIONS,
    new_split: bool = False,
    config: WhichConfig = NEAREST,
    progress: Progress = quietly,
) -> Report:
    """Add any sources to the config, then bring the lock and the two halves up to date.

    The rows of ``seen`` sources have been tuned on already, and go to tuning for good.
    """
    return _write(Request(locate(config), progress, sources, _listed(seen), options, new_split))


def release(
    *ids: str, all: bool = False, config: WhichConfig = NEAREST, progress: Progress = quietly
) -> Report:
    """Build, and move these questions and their families to tuning for good.

    With ``all``, move every question that was held out before this build.
    """
    return _write(Request(locate(config), progress, release=ids, release_all=all))


def check(
    *sources: str | Path,
    seen: str | Path | Paths = (),
    options: Options = NO_OPTIONS,
    against: str | None = None,
    config: WhichConfig = NEAREST,
    progress: Progress = quietly,
) -> Report:
    """Report what ``build`` would change, without writing anything or showing held-out text.

    With ``against``, also report held-out questions that were in tuning at that git revision.
    """
    request = Request(locate(config), progress, sources, _listed(seen), options, only_checking=True)
    secrets = Secrets(request.config, options.folder)
    with secrets.kept_from_errors(), as_bad_input(_NOTHING_LOST):
        plan = make_plan(request)
        report = plan.report
        if against is not None:
            from heldout.evalbank.building.revisions import compare_with  # git is seldom needed

            report.regressions, warnings = compare_with(against, request.config, plan)
            report.warnings += warnings
    report.ok = report.ok and not report.files and not report.regressions
    for drop in report.dropped:
        drop.text = None
    for conflict in report.conflicts:
        conflict.text = None
        for row in conflict.rows:
            row.answer = None
    _withhold(report, secrets, up_to_date=report.ok)
    return report


def _listed(paths: str | Path | Paths) -> Paths:
    return [paths] if isinstance(paths, str | Path) else paths


def _write(request: Request) -> Report:
    before, after = (Secrets(request.config, request.options.folder) for _ in range(2))
    with before.kept_from_errors(), as_bad_input(_NOTHING_LOST), one_at_a_time(request.config):
        plan = make_plan(request)
        before.read_now()
        if request.release_all and plan.report.ok and plan.folder.looks.exists():
            pin_old_looks(Bank.open(request.config))
        for path, content in plan.writes.items():
            request.progress(f"writing {path}")
            if content is None:
                path.unlink()
            else:
                write_whole(path, content)
        for path in [request.config, *plan.folder.files]:
            partial_path(path).unlink(missing_ok=True)  # from a build that was killed
    for secrets in before, after:
        _withhold(plan.report, secrets, up_to_date=not plan.writes)
    return plan.report


def _withhold(report: Report, secrets: Secrets, *, up_to_date: bool) -> None:
    """Take held-out text out of the ids, the changes and the warnings."""
    named: list[HasId] = [*report.dropped, *report.conflicts, *report.changes, *report.regressions]
    if up_to_date:  # then no column has slipped, and it is seldom worth reading the halves
        named = [each for each in named if " " in each.id]
    ids = secrets.withhold_ids(named)
    for source in report.sources:
        source.others = [secrets.in_quote(column) for column in source.others]
    for change in report.changes:  # after a column swap, a held-out answer is a new question
        if change.text and change.kind != "moved" and secrets.is_exactly_a_cell(change.text):
            change.text = None
    report.warnings = [secrets.in_message(warning, ids) for warning in report.warnings]
    if ids:
        report.warnings.append(
            "some ids are held-out text, and are withheld. Is another column being read as the id?"
        )
