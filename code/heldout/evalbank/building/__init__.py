"""``build``, ``build --check`` and ``release``: from the sources to the two halves."""

from heldout.evalbank.building.command import build, check, release
from heldout.evalbank.building.report import Change, NewSource, Report
from heldout.evalbank.building.staleness import why_stale

__all__ = ["Change", "NewSource", "Report", "build", "check", "release", "why_stale"]
