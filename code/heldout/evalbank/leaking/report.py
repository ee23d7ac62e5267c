"""What ``leaks`` found. ``--json`` prints exactly this."""

from typing import Literal

from msgspec import Struct

MOST_COPIES = 100  # of one question in one file, so that a report cannot grow with the corpus
MOST_SKIPPED = 100  # that are named, for each reason


class Leak(Struct, omit_defaults=True):
    """Where a held-out question begins. In Parquet, ``line`` is the row."""

    path: str
    line: int
    id: str
    similarity: float | None = None  # only for a paraphrase
    part: Literal["choices", "context"] | None = None  # if that was all that was found


class Unread(Struct):
    path: str
    reason: str


class Scan(Struct, kw_only=True):
    """The outcome of ``leaks``. It is ``ok`` only if all was read and up to date, with no leak."""

    ok: bool
    leaks: list[Leak]
    unread: list[Unread]
    questions: int  # that were looked for
    files: int  # that were read to the end
    bytes: int
    skipped: dict[str, int]  # files and folders, by reason
    skipped_paths: dict[str, list[str]] = {}  # the first of each
    stale: bool = False  # whether the sources may have questions that were not looked for
    warnings: list[str] = []
