"""Reading questions from the files that people keep them in."""

from heldout.evalbank.sources.cells import unpacked
from heldout.evalbank.sources.chats import is_a_message, read_chat, said
from heldout.evalbank.sources.choices import choice_name
from heldout.evalbank.sources.columns import OTHER_NAMES, ROLES, standard
from heldout.evalbank.sources.files import read_table
from heldout.evalbank.sources.gathering import Gathered, gather
from heldout.evalbank.sources.json_files import JSON_SUFFIXES, read_documents
from heldout.evalbank.sources.packed import ZSTANDARD_MARKS
from heldout.evalbank.sources.patterns import find_files
from heldout.evalbank.sources.promptfoo import SETTINGS, without_its_tests
from heldout.evalbank.sources.tables import guess_separator
from heldout.evalbank.sources.values import Record, text

__all__ = [
    "JSON_SUFFIXES",
    "OTHER_NAMES",
    "ROLES",
    "SETTINGS",
    "ZSTANDARD_MARKS",
    "Gathered",
    "Record",
    "choice_name",
    "find_files",
    "gather",
    "guess_separator",
    "is_a_message",
    "read_chat",
    "read_documents",
    "read_table",
    "said",
    "standard",
    "text",
    "unpacked",
    "without_its_tests",
]
