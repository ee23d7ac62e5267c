"""Keeps a bank of eval questions split into a tuning half and a held-out half, for good."""

from importlib import import_module
from typing import TYPE_CHECKING

from heldout.evalbank.building import Report, build, check, release
from heldout.evalbank.config import Options
from heldout.evalbank.errors import BadInput

if TYPE_CHECKING:
    from heldout.evalbank.auditing import Audit, Case, audit
    from heldout.evalbank.comparing import Comparison, History, compare, looks
    from heldout.evalbank.leaking import Scan, leaks

__all__ = [
    "Audit",
    "BadInput",
    "Case",
    "Comparison",
    "History",
    "Options",
    "Report",
    "Scan",
    "audit",
    "build",
    "check",
    "compare",
    "leaks",
    "looks",
    "release",
]

# These load on first use, so that they add nothing to the start-up of `build --check`.
_HOMES = {
    "audit": "auditing",
    "Audit": "auditing",
    "Case": "auditing",
    "compare": "comparing",
    "Comparison": "comparing",
    "looks": "comparing",
    "History": "comparing",
    "leaks": "leaking",
    "Scan": "leaking",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
