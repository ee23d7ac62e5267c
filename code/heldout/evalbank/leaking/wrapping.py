"""Undoing the ways in which a long text is spread over lines and strings."""

import re

from heldout.evalbank.leaking.patterns import Pattern

BREAK = b"\v"  # a line break that is not a line of the file, such as \n in a JSON string
_SEAM = b"\f"  # on each side of the place where two strings were joined

_NOTEBOOK_LINE = Pattern(BREAK, rb'",\r?(\n?)[ \t]*"')
# What programs put between the quote that ends one string and the quote that starts the next.
_ADDS = rb"(?: (?i: append | push | add | write | concat | print ) \w* \( | echo \  )"
_NAME = rb"""[\w$][\w$.>-]{0,60}+ (?: \[ [\w'"\\]* \] )?"""
_NEXT_STRING = rb"""
    (?= [ \t\r\n\v\\)+,;.&|~] ) (?! , \s* ["'`] )     # items of a list have no word between them
    (?: (?: \) \. \w+ \( [\\"\v]{3,6} | \ \+ \ System\.lineSeparator\( )?  # with a line break,
        [ \t\\)+,;.&|~]*+ (?: (?: \# | // | >> ) [^\n\v"]{0,60} )? \r? [\n\v]  # a line ends,
        [\s\\)+.&|~<(]{0,200}+                                                # and another starts
        (?: (?: [\w$]+ (?: \.\w+ )* \. )? %(adds)b \s*
          | %(name)b \ * (?: [+.]= | << | (?<= \] \ ) = ) \ *
          | %(name)b \ * = \ * (?: %(name)b \ * \+ | append\( %(name)b , | (?= "\$ ) ) \ *
        )?
      | \ * \+ \ * | \) \. %(adds)b                                        # or all is one line
    )
    [frbuFR$@]{0,2} \\* ["'`] (?: \$ (?: [A-Z_]+ | \{ \w+ \} ) )?
""" % {b"adds": _ADDS, b"name": _NAME}
_JOINTS = [Pattern(quote, _NEXT_STRING, re.VERBOSE) for quote in (b'"', b"'", b"`")]
_BACKSLASH = Pattern(b"\\", rb"\\?\r?[\n\v]")  # at the end of a line, within one string
_LINE_PREFIXES = [Pattern(start, rb"[ \t]*+[->/+%][->/+% \t]*") for start in (b"\n", BREAK)]
_POSSIBLE_CUT = Pattern(_SEAM, rb"(?<=[\w\\\x80-\xff]\f)[\n\v]*\f[\w\x80-\xff]")
_CUT_WORD = re.compile(rb"(?<=[^\s\\])(?:\\*+\f[\n\v]*\f[^\s\\]++)+")


def unwrapped(text: bytes) -> bytes:
    """Without the code between the strings of one text, or the marks that start its lines."""
    text = _NOTEBOOK_LINE.sub(lambda found: found[1] or BREAK, text)
    for joint in *_JOINTS, _BACKSLASH:
        text = joint.sub(_seam, text)
    for prefix in _LINE_PREFIXES:
        text = prefix.sub(prefix.first, text)
    return text


def _seam(joint: re.Match[bytes]) -> bytes:
    return _SEAM + b"\n" * joint[0].count(b"\n") + _SEAM


def possible_cuts(text: bytes) -> list[int]:
    """Where strings met with no space. They may hold two words, or the halves of one."""
    return _POSSIBLE_CUT.starts(text)


def with_cuts_mended(text: bytes) -> bytes:
    """As long as it was, so that offsets still hold."""
    return _CUT_WORD.sub(
        lambda rest: rest[0].translate(None, b"\\\f\n\v").ljust(len(rest[0])), text
    )
