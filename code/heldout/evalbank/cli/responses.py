"""What a command says, and the status that it exits with."""

from collections.abc import Iterable
from dataclasses import dataclass

from heldout.evalbank.lines import Line

CLEAN, FINDING, BAD_INPUT, INTERRUPTED = 0, 1, 2, 130


@dataclass
class Response:
    lines: Iterable[Line]
    status: int
    is_document: bool = False  # bound for a file, where annotations for CI would be litter
