"""Whether a short question fills a line, a cell or a string, or is part of something longer."""

import re

_REACH = 200  # bytes before a question, in which its line, cell or string must begin

_MARKS = rb"[^\w\x80-\xff\n]"  # the question's own punctuation, or a bullet's
_OPENS = re.compile(
    rb"""
    (?: [\n\r\v\f\t|"`>\]}] | (?<!\w)' )       # a line, cell or string begins,
    (?: %b{0,8} [A-Za-z]? \d{0,4} [.)] )?      # perhaps with a number, such as "Q1." or "(a)",
    (?: [^\n\v"':]{0,30} : )?                  # or a label, such as "Q:" or "Example 2:"
    (?: %b | _ )*+ \Z
    """
    % (_MARKS, _MARKS),
    re.VERBOSE,
)
_CLOSES = re.compile(
    rb"""(?: %b | _ ){0,80}?
    (?: [\n\r\v\f\t|"`<{] | '(?!\w) | \[/ | \ \# | [-=]> | \ [-*_]*\ ?\w{1,12}\**: | \ -+\  )"""
    % _MARKS,
    re.VERBOSE,
)
_CELL_OPENS = re.compile(rb"(?:,|;(?! ))%b*+\Z" % _MARKS)
_CELL_CLOSES = re.compile(rb"(?:%b|_){0,80}?(?:,|;(?! ))" % _MARKS)


def fills_line_cell_or_string(text: bytes, start: int, end: int, *, is_table: bool) -> bool:
    before = text[max(start - _REACH, 0) : start]
    if is_table and not _is_quoted(text, start):  # then a comma ends a cell
        closes = _CLOSES.match(text, end) or _CELL_CLOSES.match(text, end)
        return bool(closes and (_CELL_OPENS.search(before) or _OPENS.search(before)))
    return bool(_CLOSES.match(text, end) and _OPENS.search(before))


def _is_quoted(text: bytes, position: int) -> bool:
    line_start = text.rfind(b"\n", max(position - 5000, 0), position) + 1
    return text.count(b'"', line_start, position) % 2 == 1
