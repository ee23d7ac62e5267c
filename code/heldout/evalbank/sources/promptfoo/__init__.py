"""promptfoo's tests, read as promptfoo itself reads them."""

from heldout.evalbank.sources.promptfoo.configs import (
    check_config,
    elsewhere,
    in_config,
    require_vars_written_out,
)
from heldout.evalbank.sources.promptfoo.prompts import without_its_tests
from heldout.evalbank.sources.promptfoo.rows import SETTINGS, flattened
from heldout.evalbank.sources.promptfoo.tables import MARK_A_TABLE, from_table, is_table

__all__ = [
    "MARK_A_TABLE",
    "SETTINGS",
    "check_config",
    "elsewhere",
    "flattened",
    "from_table",
    "in_config",
    "is_table",
    "require_vars_written_out",
    "without_its_tests",
]
