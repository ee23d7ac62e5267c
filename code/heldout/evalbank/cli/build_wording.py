"""A build's report in words."""

import shlex
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from heldout.evalbank.building import Change, NewSource, Report
from heldout.evalbank.config import NEAREST, WhichConfig, locate
from heldout.evalbank.errors import Place
from heldout.evalbank.lines import Line, abridged, count, quoted, warned


def describe(report: Report, arguments: Namespace) -> Iterator[Line]:
    if not arguments.check:
        yield from _new_sources(report.sources)
    if arguments.list_drops or not arguments.check:
        yield from _drops(report, arguments.list_drops)
    yield from conflicts(report, arguments.config)
    if not report.conflicts:
        yield from _checked(report, arguments) if arguments.check else built(report, arguments)
    yield from warned(report.warnings)


def _new_sources(sources: list[NewSource]) -> Iterator[Line]:
    """Sources that were read alike are shown once."""
    alike: dict[str, list[NewSource]] = defaultdict(list)
    for source in sources:
        alike[", ".join(f"{role} = {name}" for role, name in source.columns.items())].append(source)
    for columns, (first, *others) in alike.items():
        more = f" and {count(len(others), 'other source')}" if others else ""
        yield Line(f"Columns of {first.path}{more}: {columns}")
        if first.others:
            yield Line(f"The model will not see: {', '.join(first.others[:20])}")
        if example := next((each.example for each in (first, *others) if each.example), None):
            yield Line("One of its tuning rows:")
            rows = example.split("\n")
            rows = rows if len(rows) <= 14 else [*rows[:4], "...", *rows[-9:]]
            yield from (Line(f"  {row if len(row) <= 96 else row[:93] + '...'}") for row in rows)
        yield Line("")


def _drops(report: Report, list_all: bool) -> Iterator[Line]:
    reasons = {"excluded": "is excluded", "conflict": "has two answers"}
    listed = [drop for drop in report.dropped if drop.new or list_all]
    if listed:
        yield Line(f"Dropped {count(len(listed), 'row')}:")
    for drop in listed:
        yield Line(f"  {drop.place} {reasons.get(drop.reason, f'repeats {drop.kept}')}")
        if drop.text:
            yield Line(f"    {quoted(drop.text)}")
    if known := len(report.dropped) - len(listed):
        yield Line(f"Dropped {count(known, 'row')} as before, which --list-drops names.")
    if listed:
        yield Line("")


def conflicts(report: Report, config: WhichConfig) -> Iterator[Line]:
    for conflict in report.conflicts:
        places = " and ".join(str(row.place) for row in conflict.rows)
        yield Line(f"{places} answer one question differently.", "error", conflict.rows[0].place)
        yield Line(f"  {conflict.id} {quoted(conflict.text)}".rstrip())
        for row in conflict.rows:
            yield Line(f"  {row.mark} at {row.place} {quoted(row.answer)}".rstrip())
    if report.conflicts:
        yield Line("")
        yield Line(
            f"Not built: {count(len(report.conflicts), 'question')} could be marked two ways."
        )
        if columns := [name for conflict in report.conflicts for name in conflict.columns]:
            option = f"--context {shlex.quote(columns[0])}"
            yield Line(f"They differ in {columns[0]}. If the model sees that, add {option}.")
            yield Line("If not, correct the rows.")
        else:
            yield Line(
                "Correct the rows. If another column tells them apart, name it with --context."
            )
        yield Line(f"Or put one of these at the top of {locate(config)}:")
        yield Line(f'  exclude = ["{report.conflicts[0].rows[-1].mark}"]  # leave that answer out')
        yield Line('  conflicts = "drop"               # leave all such questions out')
        yield Line("  case_sensitive = true            # if they differ by case")


def built(report: Report, arguments: Namespace) -> Iterator[Line]:
    yield Line(
        f"Read {count(report.read, 'row')}: kept {report.kept:,} "
        f"and dropped {len(report.dropped):,}."
    )
    for name, size in [("tuning", report.tuning), ("held out", report.heldout)]:
        yield Line(
            f"  {name:<9}{size:>{len(f'{report.kept:,}')},}  {size / (report.kept or 1):4.0%}"
        )
    if report.families:
        yield Line(
            f"Kept {count(report.families, 'family', 'families')} of related questions together."
        )
    if moved := [
        change for change in report.changes if (change.kind, change.half) == ("moved", "tuning")
    ]:
        why = "for good" if arguments.command == "release" else "with a relative, or as seen"
        yield Line(f"Moved {count(len(moved), 'question')} from held out to tuning, {why}:")
        yield from (Line(f"  {change.id} at {change.place}") for change in moved)
    elif arguments.command == "release":
        yield Line("Nothing moved: those questions were in tuning already.")
    kinds = Counter(change.kind for change in report.changes if change.kind != "moved")
    if kinds:
        yield Line(
            f"Since the last build: {', '.join(f'{n:,} {kind}' for kind, n in kinds.items())}."
        )
    for verb, states in [("Wrote", ("stale", "missing")), ("Removed", ("left over",))]:
        if paths := [file.path for file in report.files if file.state in states]:
            yield Line(f"{verb} {', '.join(paths)}.")
    if report.upgrade:
        yield Line("Upgraded the lock. Everyone who builds this bank now needs this evalbank.")
    if not report.files:
        yield Line("The bank was already up to date.")
    if report.first:
        yield Line("")
        yield Line("Commit these and the sources. Tune on the tuning half; leave the other unread.")
        yield Line("A question that a prompt was already tuned on can never be held out.")
        yield Line("If there are any, put them in a file and run: evalbank build --seen FILE")


def _checked(report: Report, arguments: Namespace) -> Iterator[Line]:
    config = (
        "" if arguments.config is NEAREST else f" --config {shlex.quote(str(arguments.config))}"
    )
    states = {
        "stale": "is stale, or was edited by hand",
        "missing": "is missing",
        "left over": "is left over",
    }
    for file in report.files:
        state = states[file.state]
        if report.upgrade and file.path.endswith(".lock"):
            state = "is in an earlier format, and needs one build to upgrade it"
        yield Line(f"{file.path} {state}.", "error", Place(file.path))
    yield from _listed(report.changes, None)
    if report.files:
        again = shlex.join(
            word for word in arguments.words if word not in ("--check", "--json", "--list-drops")
        )
        command = (
            f"evalbank build {again}".strip()
            if not arguments.against
            else f"evalbank build{config}"
        )
        yield Line(f"Run `{command}` and commit the result. Edit sources, not the bank.")
    if report.regressions:
        when = f"at or before {arguments.against}"
        yield Line(f"These were in tuning {when}, and are now held out:", "error")
        yield from _listed(report.regressions, "error")
        yield Line(
            f"If the bank was started afresh, restore it. Or run `evalbank release{config} ID...`."
        )
    if report.ok:
        yield Line(
            f"The bank is up to date: {report.tuning:,} in tuning and {report.heldout:,} held out."
        )


def _listed(changes: list[Change], level: Literal["error"] | None) -> Iterator[Line]:
    def line(change: Change) -> Line:
        where = f" at {change.place}" if change.place else ""
        text = f"  {change.kind:<8}{change.id}{where} {quoted(change.text)}"
        return Line(text.rstrip(), level, change.place)

    return abridged(map(line, changes))
