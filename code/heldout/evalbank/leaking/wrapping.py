"""Undoing the ways in which a long text is spread over lines and strings."""

import re

BREAK = b"\v"  # a line break that is not a line of the file, such as \n in a JSON string
_SEAM = b"\f"  # on each side of the place where two strings were joined

# Each pattern starts with one fixed byte, since those are searched for far faster.
_NOTEBOOK_LINE = re.compile(rb'\v",\r?\n[ \t]*"')
_NEXT_STRING = rb"""
    (?! , \s* ["'`] )                       # items of a list have no word between them anyway
    (?: [ \t\\)+,;.&|~]*+ [\r\v]? ([\n\v])  # the end of a line, and the start of the next,
        [ \t\\+.&|~<(]*+                    # which may first say where the string goes,
        (?: (?: [\w$]+ (?: \.\w+ )* \. )? (?: append | push | add | write | concat ) \w* \(
          | [\w$.]+ \ * (?: [+.]= | << | = \ * [\w$.]+ \ * \+ ) \ *
        )?
      | \ * \+ \ *                          # or a plus within one line
    )
    [frbu$@]{0,2} \\* ["'`]
"""
_JOINTS = {
    quote: re.compile(quote + _NEXT_STRING, re.VERBOSE | re.IGNORECASE)
    for quote in (b'"', b"'", b"`")
}
_LINE_PREFIXES = {
    start: re.compile(re.escape(start) + rb"[ \t]*+[->/+%][->/+% \t]*") for start in (b"\n", BREAK)
}
_CUT_WORD = re.compile(rb"\f(?<=\S\f)([\n\v]?)\f(\S+)")


def unwrapped(text: bytes) -> bytes:
    """Without the code between the strings of one text, or the marks that start its lines."""
    if BREAK in text:
        text = _NOTEBOOK_LINE.sub(b"\n", text)
    for quote, joint in _JOINTS.items():
        if quote in text:
            text = joint.sub(_seam, text)
    if b"\\" in text:  # inside one string
        text = re.sub(rb"\\\\?\r?([\n\v])", _seam, text)
    for line_break, prefix in _LINE_PREFIXES.items():
        if line_break in text:
            text = prefix.sub(line_break, text)
    return text


def with_words_mended(text: bytes) -> bytes:
    """A second reading. Strings that meet with no space may hold two words, or halves of one."""
    if _SEAM not in text:
        return text
    return _CUT_WORD.sub(rb"\2\1", text.replace(b"\\" + _SEAM, _SEAM))


def _seam(joint: re.Match[bytes]) -> bytes:
    return _SEAM + (joint[1] or b"") + _SEAM
