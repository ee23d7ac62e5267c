"""``evalbank looks``."""

from argparse import ArgumentParser, Namespace

from heldout.evalbank.cli.responses import CLEAN, Response
from heldout.evalbank.comparing import History, describe, looks
from heldout.evalbank.progress import Progress


def add_arguments(command: ArgumentParser) -> None:
    command.add_argument("--markdown", action="store_true", help="print the list as Markdown")


def run(arguments: Namespace, progress: Progress) -> History:
    return looks(config=arguments.config)


def respond(report: History, arguments: Namespace) -> Response:
    return Response(describe(report, as_markdown=arguments.markdown), CLEAN, arguments.markdown)
