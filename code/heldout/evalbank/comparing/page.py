"""A comparison as one web page that needs nothing else, to forward. It lists no question."""

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import NamedTuple

from heldout.evalbank.comparing import wording
from heldout.evalbank.comparing.report import Comparison, HalfResult, Slice
from heldout.evalbank.comparing.wording import Table
from heldout.evalbank.errors import BadInput, Place
from heldout.files import write_whole

_MARK = '<meta name="generator" content="evalbank">'


class _Interval(NamedTuple):
    low: float
    value: float
    high: float
    kind: str = ""  # better or worse, for its colour


def write_page(report: Comparison, path: Path) -> None:
    is_ours = not path.exists() or _MARK.encode() in path.read_bytes()[:1000]
    if not is_ours and path.suffix.lower() not in (".html", ".htm"):
        raise BadInput(
            "this file holds something else. Give --html a name that ends in .html.",
            Place(str(path)),
        )
    style = Path(__file__).with_suffix(".css").read_text("utf-8")
    head = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        _MARK,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(report.finding)}</title><style>{style}</style>",
    ]
    write_whole(
        path,
        "\n".join([*head, "<main>", *_body(report), "</main></html>\n"]).encode(errors="replace"),
    )


def _body(report: Comparison) -> Iterator[str]:
    yield f"<h1>{escape(report.finding)}</h1>"
    if not report.ranking:
        yield from (
            f"<p><b>{ab}:</b> {escape(run)}</p>" for ab, run in zip("AB", report.runs, strict=False)
        )
    yield f"<p><b>Score:</b> {escape(report.score)}, and {wording.direction(report)}</p>"
    key = "Each dot is what was measured, and its line shows where the truth plausibly lies."

    if report.ranking:
        yield from _heading(
            "The ranking", f"{key} The coloured runs cannot be told from the leader."
        )
        scores = [
            _Interval(r.low, r.score, r.high, "better" if r.tied else "") for r in report.ranking
        ]
        yield from _pictured(wording.ranking_table(report), scores, from_zero=False)
    elif len(report.runs) == 2:
        yield from _heading(
            "The change from A to B",
            f"{key} If that crosses the upright, which marks no change, we cannot tell.",
        )
        yield from _pictured(
            wording.halves_table(report), [*map(_interval, report.halves.values())], from_zero=True
        )
        yield from _heading(
            "Each run alone",
            "These may overlap though the change is clear, since the runs share their luck in the "
            "questions.",
        )
        yield from _pictured(*_each_run(report), from_zero=False)
    else:
        yield from _heading("The score", key)
        yield from _pictured(
            wording.halves_table(report), [*map(_interval, report.halves.values())], from_zero=False
        )

    for half in report.halves if report.slices else ():
        yield from _heading(f"By {report.by}", f"{wording.slices_heading(report, half)}.")
        slices = [_interval(each) for each in report.slices if each.half == half]
        yield from _pictured(
            wording.slices_table(report, half), slices, from_zero=len(report.runs) == 2
        )

    yield "<h2>In more detail</h2>"
    yield from (f"<p>{escape(line.text.strip())}</p>" for line in wording.remarks(report))
    yield from (f"<p><b>Warning:</b> {escape(warning)}</p>" for warning in report.warnings)


def _heading(title: str, key: str) -> list[str]:
    return [f"<h2>{escape(title)}</h2>", f'<p class="key">{escape(key)}</p>']


def _interval(row: HalfResult | Slice) -> _Interval:
    value = row.a if row.difference is None else row.difference
    return _Interval(
        row.low, value, row.high, row.verdict if row.verdict in ("better", "worse") else ""
    )


def _each_run(report: Comparison) -> tuple[Table, list[_Interval]]:
    rows = {
        f"{letter}, {wording.HALF_NAMES[name]}".removesuffix(", all"): _Interval(
            low or 0, value or 0, high or 0
        )
        for name, half in report.halves.items()
        for letter, low, value, high in [
            ("A", half.a_low, half.a, half.a_high),
            ("B", half.b_low, half.b, half.b_high),
        ]
    }
    body = [
        [name, wording.level(report, r.value), wording.between(report, r.low, r.high)]
        for name, r in rows.items()
    ]
    return [["", "score", "95% interval"], *body], [*rows.values()]


def _pictured(table: Table, intervals: Sequence[_Interval], *, from_zero: bool) -> Iterator[str]:
    """The table, with each row's interval drawn beside it on one scale."""
    ends = [end for each in intervals for end in (each.low, each.high)] + ([0] if from_zero else [])
    lowest, span = min(ends), (max(ends) - min(ends)) or 1

    def at(value: float) -> str:
        return f"{3 + 94 * (value - lowest) / span:.1f}%"

    header, *rows = [[escape(cell) for cell in row] for row in table]
    headings = "".join(f"<td>{cell}</td>" for cell in [*header, ""])
    yield f"<table><thead><tr>{headings}</tr></thead>"
    zero = f'<line class="zero" x1="{at(0)}" x2="{at(0)}" y1="-6" y2="24"/>' if from_zero else ""
    for (name, *cells), each in zip(rows, intervals, strict=True):
        line = f'<line x1="{at(each.low)}" x2="{at(each.high)}" y1="9" y2="9"/>'
        picture = (
            f'<svg aria-hidden="true">{zero}{line}<circle cx="{at(each.value)}" cy="9" '
            'r="5"/></svg>'
        )
        figures = "".join(f"<td>{cell}</td>" for cell in cells)
        yield (
            f'<tr class="{each.kind}"><th scope="row">{name}</th>{figures}<td '
            f'class="picture">{picture}</td></tr>'
        )
    yield "</table>"
