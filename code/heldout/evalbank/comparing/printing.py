"""A comparison laid out for a terminal, and for a pull request."""

import re
from collections.abc import Iterator, Sequence

from heldout.evalbank.comparing import wording
from heldout.evalbank.comparing.report import Comparison, HalfResult, Slice
from heldout.evalbank.comparing.wording import Table
from heldout.evalbank.lines import Line, abridged, aligned, bar, quoted, warned

_MOST_CHANGED, _MOST_SLICES, _WIDEST_NAME = 6, 20, 40


def for_terminal(report: Comparison) -> Iterator[Line]:
    if not report.ranking:
        yield from (
            Line(f"{letter}: {name}") for letter, name in zip("AB", report.runs, strict=False)
        )
    yield Line(f"Score: {report.score}, and {wording.direction(report)}")
    yield Line("")
    if report.ranking:
        yield from map(Line, aligned(wording.ranking_table(report)))
    else:
        yield from _with_bars(report, wording.halves_table(report), [*report.halves.values()])
    yield Line("")
    for half in report.halves if report.slices else ():
        yield Line(f"{wording.slices_heading(report, half)}:")
        table = [[name[:_WIDEST_NAME], *rest] for name, *rest in wording.slices_table(report, half)]
        slices = [each for each in report.slices if each.half == half]
        yield from abridged(_with_bars(report, table, slices), 1 + _MOST_SLICES)
        yield Line("")
    yield from wording.remarks(report)
    if report.changed:
        yield Line("")
        yield Line(wording.changed_heading(report))
        changed = (
            f"  {c.a:.3g} -> {c.b:.3g}  {c.id[:72]} {quoted(c.text, 52)}" for c in report.changed
        )
        yield from abridged((Line(each.rstrip()) for each in changed), _MOST_CHANGED)
    yield from warned(report.warnings)


def _with_bars(
    report: Comparison, table: Table, rows: Sequence[HalfResult | Slice]
) -> Iterator[Line]:
    ends = [0, *(end for row in rows for end in (row.low, row.high))]
    is_single = len(report.runs) != 2
    scale = (0, 1) if is_single and report.shares else (min(ends), max(ends))
    bars = [bar(r.low, r.a if is_single else r.difference or 0, r.high, scale) for r in rows]
    return map(Line, aligned([[*row, each] for row, each in zip(table, ["", *bars], strict=True)]))


def for_pull_request(report: Comparison) -> Iterator[Line]:
    lines = [report.finding, ""]
    if not report.ranking:
        lines += [
            f"- **{letter}:** {code(name)}" for letter, name in zip("AB", report.runs, strict=False)
        ]
    lines += [f"- **Score:** {code(report.score)}, and {wording.direction(report)}", ""]
    if report.ranking:
        lines += markdown_table(wording.ranking_table(report), has_names=True)
    else:
        lines += markdown_table(wording.halves_table(report), has_names=False)
    for half in report.halves if report.slices else ():
        lines += [f"{wording.slices_heading(report, half)}:", ""]
        lines += markdown_table(wording.slices_table(report, half), has_names=True)
    yield from map(Line, lines)
    remarks = (line for line in wording.remarks(report) if line.text != report.finding)
    yield from (line._replace(text=line.text.strip()) for line in remarks)

    lines = []
    if report.changed:
        lines += ["", f"<details><summary>{wording.changed_heading(report)}</summary>", ""]
        listed = (
            Line(f"- {c.a:.3g} to {c.b:.3g}: {code(f'{c.id} {quoted(c.text)}')}")
            for c in report.changed
        )
        lines += [*(line.text for line in abridged(listed, 100)), "", "</details>"]
    lines += [line for each in report.warnings for line in ("", f"Warning: {code(each)}")]
    yield from map(Line, lines)


def markdown_table(table: Table, *, has_names: bool) -> list[str]:
    """With ``has_names``, the first column holds users' text. A bar would end even a code span."""
    header, *body = [
        [
            code(first).replace("|", "\u2223") if has_names else first,
            *(cell.replace("<", "&lt;") for cell in rest),
        ]
        for first, *rest in table
    ]
    rule = ["---", *["--:"] * len(header[1:])]
    return [*(f"| {' | '.join(row)} |" for row in (header, rule, *body)), ""]


def code(text: str) -> str:
    """Inside a code span, nobody's text can become a link, a mention or markup."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(text.split())} {fence}"
