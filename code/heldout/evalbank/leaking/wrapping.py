"""Undoing the ways in which a long text is spread over lines and strings."""

import re

from heldout.evalbank.leaking.patterns import Pattern

BREAK = b"\v"  # a line break that is not a line of the file, such as \n in a JSON string
_SEAM = b"\f"  # on each side of the place where two strings were joined

_NOTEBOOK_LINE = Pattern(BREAK, rb'",\r?\n[ \t]*"')
_NEXT_STRING = rb"""
    (?! , \s* ["'`] )                       # items of a list have no word between them anyway
    (?: [ \t\\)+,;.&|~]*+ [\r\v]? ([\n\v])  # the end of a line, and the start of the next,
        [ \t\\+.&|~<(]*+                    # which may first say where the string goes,
        (?: (?: [\w$]+ (?: \.\w+ )* \. )? (?i: append | push | add | write | concat ) \w* \(
          | [\w$.]+ \ * (?: [+.]= | << | = \ * [\w$.]+ \ * \+ ) \ *
        )?
      | \ * \+ \ *                          # or a plus within one line
    )
    [frbuFR$@]{0,2} \\* ["'`]
"""
_JOINTS = [Pattern(quote, _NEXT_STRING, re.VERBOSE) for quote in (b'"', b"'", b"`")]
_BACKSLASH = Pattern(b"\\", rb"\\?\r?([\n\v])")  # at the end of a line, within one string
_LINE_PREFIXES = [Pattern(start, rb"[ \t]*+[->/+%][->/+% \t]*") for start in (b"\n", BREAK)]
_POSSIBLE_CUT = Pattern(_SEAM, rb"(?<=[\w\\\x80-\xff]\f)[\n\v]?\f[\w\x80-\xff]")
_CUT_WORD = re.compile(rb"(?<=[^\s\\])(?:\\*+\f[\n\v]?\f[^\s\\]++)+")


def unwrapped(text: bytes) -> bytes:
    """Without the code between the strings of one text, or the marks that start its lines."""
    text = _NOTEBOOK_LINE.sub(b"\n", text)
    for joint in *_JOINTS, _BACKSLASH:
        text = joint.sub(lambda found: _SEAM + (found[1] or b"") + _SEAM, text)
    for prefix in _LINE_PREFIXES:
        text = prefix.sub(prefix.first, text)
    return text


def possible_cuts(text: bytes) -> list[int]:
    """Where strings met with no space. They may hold two words, or the halves of one."""
    return _POSSIBLE_CUT.starts(text)


def with_cuts_mended(text: bytes) -> bytes:
    """As long as it was, so that offsets still hold."""
    return _CUT_WORD.sub(
        lambda rest: rest[0].translate(None, b"\\\f\n\v").ljust(len(rest[0])), text
    )
