"""Splitting lines into cells, when a quote may wrap a cell or may be only text."""

import csv
import io
import re
from collections.abc import Iterator

from heldout.evalbank.errors import MAX_ROW_CHARACTERS, BadInput, Place, too_long
from heldout.evalbank.sources.cells import unpacked
from heldout.evalbank.sources.reading import Reading

Row = tuple[int, list[str]]
Join = tuple[range, list[str]]  # a row that quotes have made of several lines

# Only a program that quotes its cells writes "Say ""hello"" twice".
_DOUBLED = re.compile(r'(?:^|\t)"[^"\t\n]*+(?:""[^"\t\n]*+)++"(?:\t|$)', re.MULTILINE)


def split(
    text: str, separator: str, path: str, quotes: bool, joins: list[Join] | None = None
) -> Iterator[Row]:
    """Each row's cells, and the line that it starts on. ``joins`` collects those of several."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    reader = csv.reader(
        io.StringIO(text, newline="\n"),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            end = reader.line_num
            if end > line and joins is not None:
                joins.append((range(line, end + 1), cells))
            line = end + 1
    except csv.Error as error:
        if "limit" in str(error):
            raise too_long(Place(path, line)) from None
        raise BadInput(
            "a quote in this row is not closed, or has text after it. Quote the whole cell, and "
            'double each quote inside it: "Say ""hello"" twice". Or, if no cell in this file is '
            "wrapped in quotes, give --no-quotes.",
            Place(path, line),
        ) from None


def split_with_care(text: str, separator: str, header: Row, reading: Reading) -> Iterator[Row]:
    """The same, but a stray quote never joins rows in silence."""
    quotes = reading.source.quotes
    if quotes is None and '"' in text:
        if separator != "\t":
            return _checked_rows(text, separator, header, reading)
        quotes = _tsv_is_quoted(text, header, reading)
    return split(text, separator, reading.path, bool(quotes))


def _checked_rows(text: str, separator: str, header: Row, reading: Reading) -> Iterator[Row]:
    joins: list[Join] = []
    yield from split(text, separator, reading.path, True, joins)
    if line := _stray_quote(joins, text, separator, header, reading):
        raise BadInput(
            "a quote here joins lines that each look like a whole row. If it is stray, remove it, "
            "or give --no-quotes to read every quote as text. If they are one row, give --quotes.",
            reading.place(line),
        )


def _tsv_is_quoted(text: str, header: Row, reading: Reading) -> bool:
    """Whether its quotes wrap cells, as Excel's do, or are only text."""
    start, width = header[0], len(header[1])
    joins: list[Join] = []
    try:
        rows = split(text, "\t", reading.path, True, joins)
        sound = not any(_is_spoilt(cells, width) for line, cells in rows if line >= start)
    except BadInput:
        sound = False
    if not sound:  # if it is quoted after all, reading it will refuse the slip
        lines = [line for line in text.split("\n")[start - 1 :] if line.strip()]
        return bool(_DOUBLED.search(text)) or any(line.count("\t") < width - 1 for line in lines)
    if line := _stray_quote(joins, text, "\t", header, reading):
        # A cell seldom holds tabs, let alone just a row's worth on each line.
        reading.warnings.append(
            f"{reading.place(line)}: a quote would join lines that are each a whole row, so quotes "
            "were read as text. If they do wrap cells, give --quotes. If not, --no-quotes ends "
            "this warning."
        )
        return False
    return True


def _is_spoilt(cells: list[str], width: int) -> bool:
    """Whether quotes have left a row of a TSV with too few cells, or too many."""
    misfits = len(cells) < width or any(map(str.strip, cells[width:]))
    return misfits and any("\t" in cell or "\n" in cell for cell in cells if cell.strip())


def _stray_quote(
    joins: list[Join], text: str, separator: str, header: Row, reading: Reading
) -> int | None:
    """The line of a quote that seems to join whole rows. A doubtful one gets only a warning."""
    if not joins:
        return None
    lines, start, width = text.split("\n"), header[0], len(header[1])
    spaced = not reading.source.columns and f"{separator} " in lines[start - 1]
    joins = [(span, cells) for span, cells in joins if span.start >= start]
    strays = [
        span.start
        for span, cells in joins
        if _are_rows(lines[span.start - 1 : span.stop - 1], cells, separator, width, spaced)
    ]
    if not strays:
        return None
    # In one column, nothing tells two rows from one of two lines. And a cell that plainly has
    # several lines shows that the file's writer quotes such cells.
    if width == 1 or len(strays) < len(joins):
        reading.warnings.append(
            f"{reading.place(strays[0])}: quotes join lines that could each be a row. If they are "
            "rows, remove the stray quotes or give --no-quotes. If not, --quotes ends this warning."
        )
        return None
    return strays[0]


def _are_rows(lines: list[str], cells: list[str], separator: str, width: int, spaced: bool) -> bool:
    """Whether the lines that quotes have made into these cells would each do as a row.

    ``spaced`` says that the header has a space after its separator, as prose has after a comma.
    """
    if width == 1:  # such rows seldom have empty lines between them, or doubled quotes in them
        return not any('"' in cell or "\n\n" in cell or unpacked(cell) != cell for cell in cells)
    if any(line.count(separator) != width - 1 for line in lines[1:] if line.strip()):
        return False
    between_cells = re.escape(separator) + ("" if spaced or separator == "\t" else "(?! )")
    if len(re.findall(between_cells, lines[0])) < width - 1:
        return False
    # A tab that indents has no text before it, and the comma of "Dear Jo," has none after it.
    inside = rf"\S *{between_cells}" + ("" if separator == "\t" else r" *\S")
    return any(re.search(inside, cell) for cell in cells if "\n" in cell)
