"""Where something is, and how to refuse it."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from msgspec import Struct

# Far above real use. Past them, a clear refusal is kinder than running out of memory.
MAX_ROWS = 2_000_000
MAX_BANK_BYTES = 500_000_000
MAX_ROW_CHARACTERS = 5_000_000
MAX_COLUMNS = 1_000
MAX_DEPTH = 50

EXTRAS = {
    "dask": "dask[distributed]>=2024.1",
    "paraphrases": "sentence-transformers>=3",
    "parquet": "pyarrow>=15",
}


class Place(Struct, frozen=True, gc=False):
    path: str
    line: int = 0  # 0 stands for the whole file

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


class Quoting(str):
    """A message that has text from a file in it, outside quotes. That text may be held out."""

    quotes: tuple[str, ...]

    def __new__(cls, message: str, quotes: Iterable[object] = ()) -> "Quoting":
        self = super().__new__(cls, message)
        self.quotes = tuple(map(str, quotes))
        return self


def quotes_in(message: str) -> tuple[str, ...]:
    return message.quotes if isinstance(message, Quoting) else ()


class BadInput(Exception):
    """Input that evalbank cannot use. The message gives the cause and what to do."""

    def __init__(self, problem: str, place: Place | None = None) -> None:
        super().__init__()
        self.place = place
        self.reword(problem)

    def reword(self, problem: str) -> None:
        self.problem = problem
        self.args = (f"{self.place}: {problem}" if self.place else str(problem),)


@contextmanager
def as_bad_input(advice: str = "Put that right, and run the command again.") -> Iterator[None]:
    """Gives the system's complaints about files the same form as our own."""
    try:
        yield
    except OSError as error:
        place = Place(str(error.filename)) if error.filename else None
        raise BadInput(f"{error.strerror or error}. {advice}", place) from None


@contextmanager
def needs_extra(option: str, extra: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise BadInput(f"{option} needs {error.name}. {how_to_install(extra)}") from None


def how_to_install(extra: str) -> str:
    """It names the libraries themselves. On a public index, "heldout" may be a stranger's."""
    pip = "{} -m pip install" if find_spec("pip") else "uv pip install --python {}"
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f'Install it with: {pip.format(python)} "{EXTRAS[extra]}"'


def too_deep(place: Place) -> BadInput:
    return BadInput(
        f"values are nested more than {MAX_DEPTH} deep, the limit. Flatten them.", place
    )


def too_long(place: Place) -> BadInput:
    limit = f"{MAX_ROW_CHARACTERS:,} characters"
    return BadInput(f"this row is over the limit of {limit}. Is a quote left open?", place)


def too_wide(place: Place) -> BadInput:
    return BadInput(f"there are over {MAX_COLUMNS:,} columns, the limit. Delete some.", place)


def too_large(place: Place, what: str) -> BadInput:
    limit = f"{MAX_ROWS:,} rows or {MAX_BANK_BYTES // 10**6} MB"
    return BadInput(f"{what} the limit for one bank, {limit}. Divide it into several.", place)
