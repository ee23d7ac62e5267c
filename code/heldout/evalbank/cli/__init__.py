"""The ``evalbank`` command: a thin layer over the functions in ``heldout.evalbank``."""

import gc
import os
import sys
from argparse import Namespace
from collections.abc import Sequence

from heldout.evalbank.cli import terminal
from heldout.evalbank.cli.arguments import parse
from heldout.evalbank.cli.responses import BAD_INPUT, FINDING, INTERRUPTED, Response
from heldout.evalbank.errors import BadInput
from heldout.evalbank.lines import Line


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parse(argv)
    usual = gc.get_threshold()
    gc.set_threshold(5_000_000)  # a bank is many small objects, with no cycles to search for
    try:
        return _respond(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FINDING
    except Exception as error:  # Python would exit 1, which here means a finding
        return _refuse(_crash(error), arguments)
    finally:
        gc.set_threshold(*usual)


def _respond(arguments: Namespace) -> int:
    try:
        with terminal.progress() as progress:
            report = arguments.module.run(arguments, progress)
    except BadInput as error:
        return _refuse(error, arguments)
    response: Response = arguments.module.respond(report, arguments)
    lines = list(response.lines)
    if arguments.json:
        terminal.say_json(report)
        terminal.annotate(lines, sys.stderr)
    else:
        terminal.say(lines, sys.stdout, sys.stderr if response.is_document else None)
    return response.status


def _refuse(error: BadInput, arguments: Namespace) -> int:
    terminal.say([Line(f"error: {error}", "error", error.place)], sys.stderr)
    if arguments.json:
        terminal.say_json({"ok": False, "error": str(error), "place": error.place})
    return BAD_INPUT


def _crash(error: Exception) -> BadInput:
    """Says where, but not the error's own message, which might quote a held-out question."""
    import traceback

    traceback.print_tb(error.__traceback__)
    name = type(error).__name__
    return BadInput(f"evalbank stopped on an unexpected {name}, so there is no result.")
