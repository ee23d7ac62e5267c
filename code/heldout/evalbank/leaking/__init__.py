"""``leaks``: finding held-out questions in other text.

``command`` holds the steps. ``targets`` chooses what to look for, and ``index`` reduces that to
hashes. ``walking`` chooses the files, and ``workers`` shares out ``pieces`` of them. Each piece is
read by ``streams``, and turned into ``plain_text`` and then ``words``. ``search`` finds a target in
three ways: whole (``phrases``), with one word changed (``near_copies``), or in the main
(``shingles``).
"""

from heldout.evalbank.leaking.command import MODEL, SIMILARITY, leaks
from heldout.evalbank.leaking.report import Leak, Scan

__all__ = ["MODEL", "SIMILARITY", "Leak", "Scan", "leaks"]
