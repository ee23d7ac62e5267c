"""Says whether B beats A in each half, or ranks many runs."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from heldout import stats
from heldout.evalbank.bank import WITHHELD, Bank, Secrets, Sighting, count_looks, note_look
from heldout.evalbank.comparing.choosing import choose, runs_in
from heldout.evalbank.comparing.evidence import Evidence, family_numbers, stated_families
from heldout.evalbank.comparing.gates import fails, read_margin
from heldout.evalbank.comparing.halves import Which, by_half, gaps_in, name_by_the_bank
from heldout.evalbank.comparing.marks import marks_in, read_labels, with_marks
from heldout.evalbank.comparing.page import write_page
from heldout.evalbank.comparing.pairs import Missing, means, pair
from heldout.evalbank.comparing.ranking import rank
from heldout.evalbank.comparing.report import Comparison, Gap, Gate
from heldout.evalbank.comparing.results import Columns
from heldout.evalbank.comparing.scales import (
    is_lower_better,
    require_one_measure,
    require_one_scale,
)
from heldout.evalbank.comparing.slices import slice_names, slices_of
from heldout.evalbank.comparing.verdicts import changes, summarise
from heldout.evalbank.comparing.wording import finding
from heldout.evalbank.config import NEAREST, WhichConfig
from heldout.evalbank.errors import BadInput, Quoting, as_bad_input
from heldout.evalbank.progress import Progress, quietly


def compare(
    a: str | Path,
    b: str | Path | None = None,
    *more: str | Path,
    score: str | None = None,
    lower_is_better: bool | None = None,
    same_scale: bool = False,
    id: str | None = None,
    runs: Sequence[int] = (),
    runs_by: str | None = None,
    missing: Missing = "refuse",
    half: Which | None = None,
    by: str | None = None,
    labels: str | Path | Sequence[str | Path] = (),
    fail_on: Gate | None = None,
    margin: float | str | None = None,
    allow_partial: bool = False,
    html: str | Path | None = None,
    config: WhichConfig | None = NEAREST,
    use_bank: bool = True,
    progress: Progress = quietly,
) -> Comparison:
    """Put an interval on one run, compare two, or rank more. A look at the held-out half is logged.

    The options are those of the command. ``runs`` picks by number, from 1. ``labels`` has a file
    for each run, and ``margin`` may be a text such as ``"2%"``. ``use_bank=False``, like
    ``config=None``, treats all rows as one set. Held-out text is withheld all the same.
    """
    for given, choices in (missing, Missing), (half, Which), (fail_on, Gate):
        _require_known(given, choices)
    if fail_on and by and labels:
        raise BadInput("marks correct no slice, so a gate cannot have both --by and --labels.")
    secrets = Secrets(NEAREST if config is None else config)
    with secrets.kept_from_errors(), as_bad_input():
        progress("reading the results")
        paths = [Path(path) for path in (a, b, *more) if path is not None]
        chosen = choose(runs_in(paths, Columns(id, score, runs_by), secrets), runs, fail_on, half)
        names = [run.choose_score(score) for run in chosen]
        is_lower = is_lower_better(chosen, names, lower_is_better)
        if not same_scale:
            require_one_measure(chosen, names)
        marked = read_labels([labels] if isinstance(labels, str | Path) else labels, chosen, id)

        progress("reading the bank")
        bank = Bank.find(config) if use_bank and config is not None else None
        if bank:
            name_by_the_bank([*chosen, *marked], bank)
            half = half or ("tuning" if fail_on or len(chosen) > 2 else None)
        must_cover = bool(fail_on) and not allow_partial
        halves, warnings = by_half(chosen, bank, half)
        warnings += gaps_in(halves, bank, must_cover=must_cover) if bank else []
        warnings += [warning for run in chosen for warning in run.warnings]
        if len(distinct := list(dict.fromkeys(names))) > 1:
            warnings.insert(0, Quoting(f"the runs' scores differ: {', '.join(distinct)}.", names))

        # Line the runs up within each half, with each question's family and any marks.
        families = bank.families() if bank else stated_families(chosen)
        evidence, rows = {}, {}
        for name, parts in halves.items():
            paired = pair(parts, names, missing, is_lower, must_cover=must_cover)
            if not same_scale:
                require_one_scale(paired.given, [run.name for run in parts], is_lower)
            numbers = family_numbers(paired.ids, families)
            evidence[name] = Evidence(paired.ids, paired.scores, numbers, is_lower)
            rows[name] = paired.rows
            warnings += paired.warnings
        if marked:
            marks = [*map(marks_in, marked, chosen)]
            if not same_scale:
                table = means(marks, sorted({id for each in marks for id in each}))
                require_one_scale(table, [each.name for each in marked], is_lower)
            evidence, doubts = with_marks(evidence, marks, chosen, needs_all=bool(half))
            warnings += doubts

        report = Comparison(
            runs=[run.name for run in chosen],
            score=names[0],
            lower_is_better=is_lower,
            by=by,
            gate=fail_on,
            warnings=warnings,
        )
        report.shares = all(each.are_shares for each in evidence.values())
        report.margin = read_margin(margin, fail_on, report.shares)
        _estimate(report, evidence, rows, slice_names(by, chosen, bank) if by else None, bank)
        _withhold(report, secrets)
        report.finding = finding(report)

        # The look comes last, so that a command that is refused spends none.
        look = _look(report, evidence["heldout"]) if "heldout" in evidence else None
        report.looks = count_looks(bank, look) if bank and look else None
        if html is not None:
            write_page(report, Path(html))
        if bank and look:
            report.looks = note_look(bank, look)
    return report


def _require_known(given: str | None, choices: object) -> None:
    if given is not None and given not in get_args(choices):
        raise BadInput(f"{given!r} is not one of: {', '.join(get_args(choices))}.")


def _estimate(
    report: Comparison,
    evidence: dict[str, Evidence],
    rows: dict[str, int],
    slicing: dict[str, str] | None,
    bank: Bank | None,
) -> None:
    """Fills the report in. Of the held-out half, no single question is reported."""
    estimates = {}
    for name, each in evidence.items():
        if len(report.runs) > 2:
            report.ranking, leader = rank(each, report.runs)
            each = each.of_run(leader)
        report.halves[name], estimates[name] = summarise(each, rows[name])
        slices = slices_of(name, each, slicing) if slicing else []
        report.slices += slices
        if name != "heldout" and len(report.runs) == 2:
            report.changed = changes(each, bank)
        if report.gate and fails(report.halves[name], slices, report.margin):
            report.ok, report.failed = False, [*report.failed, name]

    if len(estimates) == len(report.runs) == 2:
        gap = stats.gap(estimates["tuning"], estimates["heldout"])
        upwards = evidence["tuning"].upwards
        report.gap = Gap(gap.value, gap.low, gap.high)
        report.overfitted = (
            min(upwards * x for x in (gap.low, gap.high, estimates["tuning"].value)) > 0
        )


def _withhold(report: Comparison, secrets: Secrets) -> None:
    if secrets.withhold_ids(report.changed):
        report.warnings.append(
            "some ids are held-out text, and are withheld. Use the bank's own ids."
        )
    if " " in report.score:
        report.score = secrets.in_quote(report.score)
    for each in report.slices:
        if secrets.is_cell(each.name) or secrets.has_passage(each.name):
            each.name = WITHHELD
    report.warnings = [secrets.in_message(warning) for warning in report.warnings]


def _look(report: Comparison, evidence: Evidence) -> Sighting:
    result = report.halves["heldout"]
    return Sighting.of(
        evidence.ids,
        evidence.scores.tolist() + ([] if evidence.marks is None else evidence.marks.tolist()),
        runs=report.runs,
        score=report.score,
        scores=[result.a] if result.b is None else [result.a, result.b],
        low=result.low,
        high=result.high,
    )
