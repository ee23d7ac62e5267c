"""A comparison in words and figures, whichever way it is then laid out."""

import os
from collections.abc import Iterator

from heldout.evalbank.comparing.report import Comparison, HalfResult, Judge, Rate, Slice
from heldout.evalbank.lines import Line, count

HALF_NAMES = {"tuning": "tuning", "heldout": "held out", "all": "all"}
_OPENINGS = {"tuning": "On the tuning half", "heldout": "On the held-out half", "all": "Overall"}

Table = list[list[str]]  # with its header first


def finding(report: Comparison) -> str:
    """One plain sentence, which has no user's text in it. The held-out half speaks first."""
    name, half = [*report.halves.items()][-1]
    own = f"{level(report, half.a)} ({between(report, half.a_low, half.a_high)})"
    if report.ranking:
        tied = sum(each.tied for each in report.ranking[1:])
        rivals = (
            f"{count(tied, 'other')} cannot be told from it" if tied else "it beats every other"
        )
        return (
            f"{_OPENINGS[name]}, the best of {len(report.ranking):,} runs scores {own}, and "
            f"{rivals}."
        )
    if half.difference is None:
        return f"{_OPENINGS[name]}, the run scores {own}."
    if half.verdict == "cannot tell":
        verdict = (
            "we cannot tell the new run (B) from the old (A): the change is "
            f"{spread(report, half.low, half.high)}{_unit(report)}"
        )
    else:
        low, high = (signed(report, end)[1:] for end in sorted([abs(half.low), abs(half.high)]))
        verdict = (
            f"the new run (B) is {half.verdict} than the old (A), by "
            f"{amount(report, half.difference)} (between {low} and {high})"
        )
    worse = {each.name for each in report.slices if each.verdict == "worse"}
    if worse and half.verdict != "worse" and not half.judges:
        verdict += f", but it is worse on {count(len(worse), 'kind')} of question"
    if report.failed:
        verdict += ", and the gate failed" + (
            "" if name in report.failed else " on the tuning half"
        )
    return f"{_OPENINGS[name]}, {verdict}."


def direction(report: Comparison) -> str:
    return f"{'lower' if report.lower_is_better else 'higher'} is better"


def halves_table(report: Comparison) -> Table:
    return _table(report, "", [(HALF_NAMES[name], half) for name, half in report.halves.items()])


def slices_table(report: Comparison, half: str) -> Table:
    return _table(
        report, report.by or "", [(each.name, each) for each in report.slices if each.half == half]
    )


def _table(
    report: Comparison, heading: str, rows: list[tuple[str, HalfResult]] | list[tuple[str, Slice]]
) -> Table:
    interval = "interval" if heading else "95% interval"
    if len(report.runs) != 2:
        body = [
            [name, f"{row.n:,}", level(report, row.a), between(report, row.low, row.high)]
            for name, row in rows
        ]
        return [[heading, "n", "leader" if report.ranking else "A", interval], *body]
    body = [
        [
            name,
            f"{row.n:,}",
            level(report, row.a),
            level(report, row.b or 0),
            signed(report, row.difference or 0),
            spread(report, row.low, row.high),
            _p(row.p or 0),
        ]
        for name, row in rows
    ]
    return [[heading, "n", "A", "B", "B - A", interval, "p"], *body]


def ranking_table(report: Comparison) -> Table:
    body = [
        [
            each.run,
            str(each.number),
            level(report, each.score),
            between(report, each.low, each.high),
            _p(each.p) if at else "",
            ("tied" if each.tied else "behind") if at else "leader",
        ]
        for at, each in enumerate(report.ranking)
    ]
    return [["run", "no.", "score", "95% interval", "p", ""], *body]


def slices_heading(report: Comparison, half: str) -> str:
    slices = sum(each.half == half for each in report.slices)
    return f"{_OPENINGS[half]}, worst first, allowing for {count(slices, 'slice')}"


def changed_heading(report: Comparison) -> str:
    losses = sum(each.b < each.a for each in report.changed)
    where = "" if "all" in report.halves else " in tuning"
    return f"Changed{where}: {len(report.changed) - losses:,} up and {losses:,} down, worst first"


def remarks(report: Comparison) -> Iterator[Line]:
    """All that is said of the figures. Like the finding, it has no user's text in it."""
    for name, half in report.halves.items():
        yield from map(Line, _on_a_half(report, _OPENINGS[name], half))
        for letter, judge in zip("AB", half.judges, strict=False):
            yield from map(
                Line, _on_a_judge(report, "the leader" if report.ranking else letter, judge)
            )
        if worse := sum(each.half == name and each.verdict == "worse" for each in report.slices):
            yield Line(f"  B is shown to be worse in {count(worse, 'slice')}.", "warning")
        if half.judges and report.slices:
            yield Line("  The slices have the judge's own scores, uncorrected.")
    yield from _on_the_gap(report)
    if looks := report.looks:
        which = "counting this one" if looks.new else "and this one is a repeat"
        yield Line(f"The held-out half has had {count(looks.count, 'distinct look')}, {which}.")
        if looks.unseen and looks.count > 1:
            yield Line(f"  {looks.unseen:,} of its questions had had none before.")
        if looks.new and os.environ.get("CI", "false").lower() not in ("", "0", "false"):
            yield Line("This look will be lost unless looks.jsonl is committed.", "warning")
    yield from _on_the_gate(report)


def _on_a_half(report: Comparison, opening: str, half: HalfResult) -> Iterator[str]:
    if report.ranking:
        yield report.finding
        yield "  Each was tested against the leader, with Holm's correction for their number."
        yield "  The leader's score is flattered, since the best of many is partly the luckiest."
        yield "  Measure it once on questions that took no part in the choice."
    elif half.verdict is None:
        yield f"{opening}, there is one run, and so no verdict."
    elif half.verdict == "cannot tell":
        yield f"{opening}, we cannot tell B from A."
    else:
        yield f"{opening}, B is {half.verdict} than A, by {amount(report, half.difference or 0)}."
    if half.needed is not None and half.needed_for is not None:
        unit = 10 ** max(len(str(half.needed)) - 2, 0)
        needed = -(-half.needed // unit) * unit  # rounded up to two figures
        yield (
            f"  A true difference of {amount(report, half.needed_for)} would take about {needed:,} "
            "questions to show."
        )
    if half.b_low is not None and half.b_high is not None:
        a, b = between(report, half.a_low, half.a_high), between(report, half.b_low, half.b_high)
        yield f"  Taken alone, A is {a}, and B is {b}."
    if half.families < half.n:
        yield f"  Its {half.n:,} questions count as {half.families:,} families."
    if half.rows > half.n:
        yield f"  {count(half.rows, 'row')} were averaged over {count(half.n, 'question')}."


def _on_a_judge(report: Comparison, run: str, judge: Judge) -> Iterator[str]:
    own = level(report, judge.score) if 0 <= judge.score <= 1 else f"{judge.score:.4g}"
    outcome = "They correct its" if judge.weight else "They are used alone, in place of its"
    yield (
        f"  The judge of {run} has {count(judge.marks, 'mark')} from people. {outcome} own score, "
        f"{own}."
    )
    for verb, kind, rate in (
        ("passes", "wrong", judge.false_passes),
        ("fails", "right", judge.false_fails),
    ):
        if rate:
            yield f"    It {verb} {_rate(rate)} of {count(rate.n, f'{kind} answer')}."


def _on_the_gap(report: Comparison) -> Iterator[Line]:
    if not (gap := report.gap):
        return
    interval = spread(report, gap.low, gap.high)
    size = f"{amount(report, gap.difference)} ({interval})"
    if report.overfitted:
        yield Line(f"B is overfitted: it gains {size} more in tuning.", "warning")
    elif gap.low > 0 or gap.high < 0:
        yield Line(f"The two halves' gains differ, by {size}.")
    else:
        yield Line(f"The halves' gains cannot be told apart: tuning less held out is {interval}.")


def _on_the_gate(report: Comparison) -> Iterator[Line]:
    for name in report.failed:
        half, why = report.halves[name], "B is worse in a slice"
        if report.margin is None and half.verdict == "worse":
            why = "B is worse"
        elif report.margin is not None and (half.worst_loss or 0) >= report.margin:
            why = (
                f"the loss could be {amount(report, half.worst_loss or 0)}, and the margin is "
                f"{amount(report, report.margin)}"
            )
        yield Line(f"Failed: {_OPENINGS[name].lower()}, {why}.", "error")
    if report.gate and report.ok:
        yield Line("Passed the --fail-on gate.")
        if "heldout" not in report.halves and "tuning" in report.halves:
            yield Line(
                "  On the tuning half it catches accidents. A tuned B may still lose on new "
                "questions."
            )


def level(report: Comparison, value: float) -> str:
    return format(value, f".{_decimals(report)}%" if report.shares else ".4g")


def between(report: Comparison, low: float, high: float) -> str:
    return f"{level(report, low)} to {level(report, high)}"


def signed(report: Comparison, value: float) -> str:
    return f"{100 * value:+.{_decimals(report)}f}" if report.shares else f"{value:+.3g}"


def spread(report: Comparison, low: float, high: float) -> str:
    return f"{signed(report, low)} to {signed(report, high)}"


def amount(report: Comparison, value: float) -> str:
    return signed(report, abs(value))[1:] + _unit(report)


def _decimals(report: Comparison) -> int:
    """Enough to show scores that are all tiny."""
    largest = max(abs(score or 0) for half in report.halves.values() for score in (half.a, half.b))
    return 3 if 0 < largest < 0.01 else 1


def _unit(report: Comparison) -> str:
    return " points" if report.shares else ""


def _p(p: float) -> str:
    return f"{p:.2g}" if p >= 0.001 else "<0.001"


def _rate(rate: Rate) -> str:
    return f"{rate.value:.0%} ({rate.low:.0%} to {rate.high:.0%})"
