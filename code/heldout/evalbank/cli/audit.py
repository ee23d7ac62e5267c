"""``evalbank audit``."""

import signal
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from os.path import commonprefix

from heldout.evalbank.auditing import TIMEOUT, Audit, Case, Tally, audit
from heldout.evalbank.cli.columns import add_reading_options, given_options
from heldout.evalbank.cli.responses import CLEAN, FINDING, Response
from heldout.evalbank.lines import Line, aligned, bar, count, quoted, warned
from heldout.evalbank.progress import Progress

_FINDINGS = {
    "passes everything": "This grader passes every defect, so its scores mean nothing.",
    "fails everything": "This grader fails every good answer, so its catches mean nothing.",
}


def add_arguments(command: ArgumentParser) -> None:
    command.usage = "%(prog)s ANSWERS --grader CMD [options]"
    add = command.add_argument
    add("answers", metavar="ANSWERS", help="questions with good answers, in any source format")
    add(
        "--grader",
        metavar="CMD",
        help="reads JSON Lines of id, question, reference and answer; prints id and pass",
    )
    add("--write-cases", metavar="FILE", help="instead, write the cases as promptfoo tests")
    add("--results", metavar="FILE", help="and then read promptfoo's verdicts on them")
    add("--defects", metavar="FILE", help="your own: rows of question, wrong answer and kind")
    add("--controls", metavar="FILE", help="the same, for right answers in other words")
    add("--limit", type=int, metavar="N", help="use a fair sample of this many answers")
    add(
        "--timeout",
        type=float,
        default=TIMEOUT,
        metavar="SECONDS",
        help="the longest wait for the next verdict; default: %(default)s",
    )
    add_reading_options(command.add_argument_group("reading"))


def run(arguments: Namespace, progress: Progress) -> Audit:
    names = "results", "write_cases", "defects", "controls", "limit", "timeout", "config"
    # Being stopped must unwind the stack, or a grader would carry on without us.
    for name in {"SIGTERM", "SIGHUP"} & {*dir(signal)}:
        signal.signal(getattr(signal, name), signal.default_int_handler)
    return audit(
        arguments.answers,
        arguments.grader,
        options=given_options(arguments),
        progress=progress,
        **{name: getattr(arguments, name) for name in names},
    )


def respond(report: Audit, arguments: Namespace) -> Response:
    return Response(_describe(report, arguments), CLEAN if report.ok else FINDING)


def _describe(report: Audit, arguments: Namespace) -> Iterator[Line]:
    made = f"{count(report.cases, 'case')} from {count(report.answers, 'good answer')}"
    if arguments.write_cases:
        yield Line(f"Wrote {made} to {arguments.write_cases}.")
        yield Line("Grade them with promptfoo, and give its output to this command with --results.")
    else:
        yield Line(f"Made {made}.")
        yield Line("")
        yield from map(Line, aligned(_table(report)))
        yield Line("")
        yield from _examples(report)
        yield from _verdict(report)
    if report.unplanted:
        yield Line(f"Could not be planted: {', '.join(report.unplanted)}.")
    yield from warned(report.warnings)


def _table(report: Audit) -> list[list[str]]:
    def row(kind: str, tally: Tally) -> list[str]:
        judged, errors = tally.judged, count(tally.errors, "error") if tally.errors else ""
        if not judged:
            return [f"  {kind}", "none judged", "", "", "", errors]
        rate, interval = tally.caught / judged, f"{tally.low:.0%} to {tally.high:.0%}"
        drawn = bar(tally.low, rate, tally.high, (0, 1))
        return [
            f"  {kind}",
            f"{tally.caught:,} of {judged:,}",
            f"{rate:.0%}",
            interval,
            drawn,
            errors,
        ]

    return [
        ["Defects", "caught", "", "95% interval", "", ""],
        *(row(kind, tally) for kind, tally in report.kinds.items()),
        ["Good answers", "rejected", "", "", "", ""],
        *(row(kind, tally) for kind, tally in report.controls.items()),
    ]


def _examples(report: Audit) -> Iterator[Line]:
    slipped = [(kind, tally) for kind, tally in report.kinds.items() if tally.examples]
    if not slipped or report.findings:
        return
    for kind, tally in sorted(slipped, key=lambda each: each[1].high)[:3]:
        yield Line(f"Slipped through as {kind}, from {tally.examples[0].place}:")
        yield from _contrast(tally.examples[0].case)
    yield Line("")


def _contrast(case: Case) -> Iterator[Line]:
    """Both texts, from just before the point where they part."""
    same = len(commonprefix([case.reference, case.answer]))  # noqa: RUF071
    start = case.reference.rfind(" ", 0, max(same - 20, 0)) + 1
    for sign, text in [("-", case.reference), ("+", case.answer)]:
        excerpt = f"...{text[start:]}" if start else text
        yield Line(f"  {sign} {quoted(excerpt, 72)}")


def _verdict(report: Audit) -> Iterator[Line]:
    if "errors" in report.findings:
        errors = sum(tally.errors for tally in (report.kinds | report.controls).values())
        lost = f", with no verdict on {count(errors, 'case')}" if errors else ""
        yield Line(f"The grader broke down{lost}.", "error")
        yield from (Line(f"  {problem}") for problem in report.problems)
    yield from (Line(_FINDINGS[each], "error") for each in report.findings if each in _FINDINGS)
    if report.ok:
        caught, alarms = _total(report.kinds), _total(report.controls)
        yield Line(f"It caught {caught} defects, and rejected {alarms} good answers.")
        if missed := [kind for kind, tally in report.kinds.items() if tally.high < 0.5]:
            yield Line(f"It misses most of: {', '.join(missed)}.", "warning")
        if false_alarms := [kind for kind, tally in report.controls.items() if tally.low > 0.2]:
            yield Line(f"It often rejects good answers: {', '.join(false_alarms)}.", "warning")
        if rejected := report.controls["untouched"].caught:
            yield Line(
                f"Edits of the {rejected:,} untouched answers that it rejected do not count."
            )


def _total(tallies: dict[str, Tally]) -> str:
    caught = sum(tally.caught for tally in tallies.values())
    return f"{caught:,} of {sum(tally.planted for tally in tallies.values()):,}"
