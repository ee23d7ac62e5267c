"""``evalbank compare``."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from itertools import chain
from typing import cast, get_args

from heldout.evalbank.cli.responses import CLEAN, FINDING, Response
from heldout.evalbank.comparing import (
    Comparison,
    Gate,
    Missing,
    Which,
    compare,
    for_pull_request,
    for_terminal,
)
from heldout.evalbank.errors import BadInput
from heldout.evalbank.lines import Line
from heldout.evalbank.progress import Progress


def add_arguments(command: ArgumentParser) -> None:
    command.usage = "%(prog)s A [B ...] [options]"
    command.add_argument(
        "files",
        nargs="*",
        metavar="A [B ...]",
        help="results, with the old run first; more than two runs are ranked",
    )

    add = command.add_argument_group("reading the results").add_argument
    add("--id", metavar="COLUMN", help="what identifies a question; default: id, or else its text")
    add("--score", metavar="NAME", help="the column, scorer or metric, if there are several")
    add("--lower-is-better", action="store_true", default=None, help="as for a cost or a loss")
    add(
        "--higher-is-better",
        action="store_false",
        default=None,
        dest="lower_is_better",
        help="though the score's name suggests a cost",
    )
    add("--same-scale", action="store_true", help="though one run's scores dwarf another's")
    add("--runs", type=_numbers, default=(), metavar="I,J", help="only these runs, by number")
    add("--runs-by", metavar="COLUMN", help="the column that names each row's run")
    add(
        "--missing",
        choices=get_args(Missing),
        default="refuse",
        help="for missing or errored rows: skip leaves them out, and fail gives the worst score",
    )
    add("--no-bank", action="store_true", help="ignore the bank, and treat all rows as one set")

    add = command.add_argument_group("deciding").add_argument
    add(
        "--half",
        choices=get_args(Which),
        help="default: any that were run; for a gate or a ranking, tuning",
    )
    add("--by", metavar="COLUMN", help="compare within each target, source or value of a column")
    add(
        "--labels",
        action="append",
        nargs="+",
        default=[],
        metavar="FILE",
        help="people's marks for a random sample, to correct a judge; one file for each run",
    )
    add(
        "--fail-on",
        metavar="RULE",
        help="exit 1 on `worse`; or on `not-within MARGIN`, if the loss could be that large",
    )
    add("--allow-partial", action="store_true", help="let a gate judge by part of a half")

    add = command.add_argument_group("reporting").add_argument
    add("--markdown", action="store_true", help="print the report for a pull request")
    add("--html", metavar="FILE", help="also write the report as one page, to forward")


def run(arguments: Namespace, progress: Progress) -> Comparison:
    files, labels = arguments.files, list(chain(*arguments.labels))
    if not files or len(arguments.labels) > 1:  # then results may follow a --labels
        labels = [first for first, *_ in arguments.labels]
        files = files + [file for _, *rest in arguments.labels for file in rest]
    if not files:
        raise BadInput("name a file of results, as in: evalbank compare old.csv new.csv")
    rule, _, margin = (arguments.fail_on or "").partition(" ")
    return compare(
        *files,
        score=arguments.score,
        lower_is_better=arguments.lower_is_better,
        same_scale=arguments.same_scale,
        id=arguments.id,
        runs=arguments.runs,
        runs_by=arguments.runs_by,
        missing=arguments.missing,
        half=arguments.half,
        by=arguments.by,
        labels=labels,
        fail_on=None if arguments.fail_on is None else cast(Gate, rule),
        margin=margin or None,
        allow_partial=arguments.allow_partial,
        html=arguments.html,
        config=arguments.config,
        use_bank=not arguments.no_bank,
        progress=progress,
    )


def respond(report: Comparison, arguments: Namespace) -> Response:
    lines = [*(for_pull_request if arguments.markdown else for_terminal)(report)]
    if "all" in report.halves and not arguments.no_bank:
        lines += [Line(""), Line("There is no bank here, so all rows count as one set.")]
    return Response(lines, CLEAN if report.ok else FINDING, is_document=arguments.markdown)


def _numbers(text: str) -> list[int]:
    try:
        return [int(each) for each in text.split(",")]
    except ValueError:
        raise ArgumentTypeError("give numbers, such as 1,3") from None
