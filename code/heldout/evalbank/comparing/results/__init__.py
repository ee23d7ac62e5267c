"""Files of results, from whichever tool, as runs."""

from heldout.evalbank.comparing.results.files import read_runs
from heldout.evalbank.comparing.results.runs import Attempt, Columns, Run, as_number

__all__ = ["Attempt", "Columns", "Run", "as_number", "read_runs"]
