"""Which questions belong together."""

from heldout.evalbank.families.edits import SHORTEST_QUOTATION, quotations, rewordings
from heldout.evalbank.families.framing import frames
from heldout.evalbank.families.groups import LARGEST_FAMILY
from heldout.evalbank.families.kinship import Families, comparable, find_families, relatives
from heldout.evalbank.families.parts import Kind, Part, parts_of
from heldout.evalbank.families.sharing import Sharing
from heldout.evalbank.families.words import Words, spell

__all__ = [
    "LARGEST_FAMILY",
    "SHORTEST_QUOTATION",
    "Families",
    "Kind",
    "Part",
    "Sharing",
    "Words",
    "comparable",
    "find_families",
    "frames",
    "parts_of",
    "quotations",
    "relatives",
    "rewordings",
    "spell",
]
