"""Regular expressions that seldom match, applied quickly to a great deal of text."""

import re
from collections.abc import Callable

_USUAL_GAP = 1000  # bytes. Where the first byte comes more often, the scan of ``re`` is quicker.


class Pattern:
    """One that starts with a fixed byte, which ``bytes.find`` reaches far sooner than ``re``."""

    def __init__(self, first: bytes, rest: bytes, flags: int = 0) -> None:
        self.first, self.regex = first, re.compile(re.escape(first) + rest, flags)

    def sub(self, replacement: bytes | Callable[[re.Match[bytes]], bytes], text: bytes) -> bytes:
        if (places := self._few_places(text)) is None:
            return self.regex.sub(replacement, text)
        pieces, done = [], 0
        for place in places:
            if place >= done and (found := self.regex.match(text, place)):
                pieces.append(text[done:place])
                pieces.append(replacement(found) if callable(replacement) else replacement)
                done = found.end()
        return b"".join([*pieces, text[done:]])

    def starts(self, text: bytes) -> list[int]:
        if (places := self._few_places(text)) is None:
            return [found.start() for found in self.regex.finditer(text)]
        return [place for place in places if self.regex.match(text, place)]

    def _few_places(self, text: bytes) -> list[int] | None:
        places, place = [], -1
        while (place := text.find(self.first, place + 1)) >= 0:
            places.append(place)
            if len(places) > 20 + place // _USUAL_GAP:
                return None
        return places
