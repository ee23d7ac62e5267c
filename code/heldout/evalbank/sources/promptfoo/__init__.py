"""promptfoo's tests, read as promptfoo itself reads them."""

from heldout.evalbank.sources.promptfoo.configs import check_config, in_config
from heldout.evalbank.sources.promptfoo.prompts import without_its_tests
from heldout.evalbank.sources.promptfoo.rows import SETTINGS, flattened
from heldout.evalbank.sources.promptfoo.tables import from_table, is_table

__all__ = [
    "SETTINGS",
    "check_config",
    "flattened",
    "from_table",
    "in_config",
    "is_table",
    "without_its_tests",
]
