"""``compare`` and ``looks``: whether one run beats another, and what the held-out half has said.

``command`` holds the steps. ``results`` reads the files, ``halves`` and ``pairs`` line the runs up
as ``evidence``, and ``verdicts``, ``slices`` and ``ranking`` draw the conclusions. ``wording`` says
them, for ``printing`` and for a ``page``.
"""

from heldout.evalbank.comparing.command import compare
from heldout.evalbank.comparing.halves import Which
from heldout.evalbank.comparing.history import History, describe, looks
from heldout.evalbank.comparing.pairs import Missing
from heldout.evalbank.comparing.printing import for_pull_request, for_terminal
from heldout.evalbank.comparing.report import Comparison, Gate
from heldout.evalbank.comparing.results import as_number, read_runs

__all__ = [
    "Comparison",
    "Gate",
    "History",
    "Missing",
    "Which",
    "as_number",
    "compare",
    "describe",
    "for_pull_request",
    "for_terminal",
    "looks",
    "read_runs",
]
