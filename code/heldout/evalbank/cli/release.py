"""``evalbank release``."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from heldout.evalbank.building import Report, release
from heldout.evalbank.cli import build_wording
from heldout.evalbank.cli.responses import CLEAN, FINDING, Response
from heldout.evalbank.errors import BadInput
from heldout.evalbank.lines import Line, warned
from heldout.evalbank.progress import Progress


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("ids", nargs="*", metavar="ID", help="a question's id")
    command.add_argument("--all", action="store_true", help="the whole held-out half, to renew it")


def run(arguments: Namespace, progress: Progress) -> Report:
    if bool(arguments.ids) == arguments.all:
        raise BadInput("give the ids to release, or else --all.")
    return release(*arguments.ids, all=arguments.all, config=arguments.config, progress=progress)


def respond(report: Report, arguments: Namespace) -> Response:
    return Response(_describe(report, arguments), CLEAN if report.ok else FINDING)


def _describe(report: Report, arguments: Namespace) -> Iterator[Line]:
    if report.conflicts:
        yield from build_wording.conflicts(report, arguments.config)
        yield Line("Nothing was released. Settle that first, and run this again.")
    else:
        yield from build_wording.built(report, arguments)
    yield from warned(report.warnings)
