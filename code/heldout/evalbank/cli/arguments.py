"""The command line's grammar. The manual's command reference is printed from this."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from heldout import __version__
from heldout.evalbank.config import NEAREST, USUAL_NAME

# Each has a module here, with add_arguments, run and respond. Only the one in use is imported.
COMMANDS = {
    "build": "read the sources, drop duplicates, and split into halves",
    "release": "move held-out questions, with their families, to tuning for good",
    "leaks": "find held-out questions in prompts or training text",
    "audit": "measure a grader on planted defects",
    "compare": "say whether run B beats run A in each half, or rank many runs",
    "looks": "list the results so far on the held-out half",
}


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(
        prog="evalbank",
        description="Keep eval questions split into a tuning half and a held-out half.",
        epilog="Exit status: 0 is clean, 1 is a finding, and 2 is bad input or usage.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        commands.add_parser(name, help=summary, description=description, allow_abbrev=False)

    name, *words = list(sys.argv[1:] if argv is None else argv) or ["--help"]
    if name not in COMMANDS:
        parser.parse_args([name])  # prints the help, the version or the choices, and exits
        parser.error(f"the command comes first: {', '.join(COMMANDS)}")
    command, module = commands.choices[name], import_module(f"{__package__}.{name}")
    module.add_arguments(command)
    command.add_argument(
        "--config", type=Path, default=NEAREST, metavar="FILE", help=f"default: {USUAL_NAME}"
    )
    command.add_argument("--json", action="store_true", help="print the report as JSON")
    for spelling in "not-within", "--fail-on=not-within":  # the one option of two words
        if spelling in words[:-1]:
            at = words.index(spelling)
            words[at : at + 2] = [" ".join(words[at : at + 2])]
    # Unlike the top parser, a command's own lets files and options come in any order.
    return command.parse_intermixed_args(words, Namespace(command=name, module=module, words=words))
