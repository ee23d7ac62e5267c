"""What is stored: the folder, the halves, the lock, the looks and the exports."""

from heldout.evalbank.bank.built import Bank
from heldout.evalbank.bank.exports import (
    EXPORTERS,
    openai_evals_row,
    promptfoo_test,
    promptfoo_warnings,
)
from heldout.evalbank.bank.folder import (
    Folder,
    one_at_a_time,
    unix_lines,
)
from heldout.evalbank.bank.lock import (
    Lock,
    is_old_format,
    parse_drops,
    parse_lock,
    remember,
    render_lock,
)
from heldout.evalbank.bank.looks import (
    Looks,
    Sighting,
    count_looks,
    note_look,
    pin_old_looks,
    read_looks,
)
from heldout.evalbank.bank.secrecy import WITHHELD, HasId, Secrets

__all__ = [
    "EXPORTERS",
    "WITHHELD",
    "Bank",
    "Folder",
    "HasId",
    "Lock",
    "Looks",
    "Secrets",
    "Sighting",
    "count_looks",
    "is_old_format",
    "note_look",
    "one_at_a_time",
    "openai_evals_row",
    "parse_drops",
    "parse_lock",
    "pin_old_looks",
    "promptfoo_test",
    "promptfoo_warnings",
    "read_looks",
    "remember",
    "render_lock",
    "unix_lines",
]
