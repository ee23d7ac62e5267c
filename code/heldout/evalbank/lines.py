"""The pieces that every command's output is made of."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from heldout.evalbank.errors import Place

MOST_LISTED = 20


class Line(NamedTuple):
    text: str
    level: Literal["error", "warning"] | None = None  # of its annotation under GitHub Actions
    place: Place | None = None


def warned(warnings: Iterable[str]) -> Iterator[Line]:
    return (Line(f"warning: {warning}", "warning") for warning in warnings)


def abridged(lines: Iterable[Line], most: int = MOST_LISTED) -> Iterator[Line]:
    listed = list(lines)
    yield from listed[:most]
    if len(listed) > most:
        yield Line(f"  and {len(listed) - most:,} more, which --json lists")


def quoted(text: str | None, most: int = 200) -> str:
    if text is None:
        return ""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= most else f'"{text[: most - 3]}..."'


def count(n: int, one: str, many: str = "") -> str:
    return f"{n:,} {one if n == 1 else many or one + 's'}"


def aligned(rows: list[list[str]]) -> Iterator[str]:
    """A table, with its first column to the left and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]).rstrip()


def bar(low: float, value: float, high: float, scale: tuple[float, float], width: int = 17) -> str:
    """An interval such as ``|...--o--...``, where the upright marks zero."""

    def at(x: float) -> int:
        return round((x - scale[0]) / (scale[1] - scale[0]) * (width - 1))

    marks = ["-" if at(low) <= place <= at(high) else "." for place in range(width)]
    marks[at(0)] = "+" if low <= 0 <= high else "|"
    marks[at(value)] = "o"
    return "".join(marks)


def some_ids(ids: list[str]) -> str:
    ids = list(dict.fromkeys(ids))
    listed = ", ".join(repr(id[:80]) for id in ids[:3]) + (", ..." if ids[3:] else "")
    return f"{len(ids):,} ids ({listed})" if ids[1:] else f"the id {listed}"
