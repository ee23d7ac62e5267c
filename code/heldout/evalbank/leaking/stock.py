"""Judging how much a text says: small talk and an exam's boilerplate belong to nobody."""

import re
from functools import lru_cache

from heldout.evalbank.text import simplify

_GRAMMAR = """a about above according all also am an and any are as at be been below by can could d
did do does each else following for from given had has have here how i if in into is it its just ll
m may me more most much my no none not of on one only or our re s should so some t than that the
their them then there these they this those to two us ve very was we were what when where which who
why will with would you your"""
_SMALL_TALK = """afternoon again ahead alright bye cheers continue cool evening exactly fine go good
goodbye got great hello help helpful helps hey hi know let lot morning need next nope now oh ok okay
perfect please proceed really right see sense makes sorry sounds sure tell thank thanks try
understand understood well works yeah yep yes"""
_EXAMS = """accurate answer applies article author best choose claim claims complete conclusion
correct describe describes document example except explain false idea implies incorrect inferred
least likely main mainly mean option options paragraph passage point purpose question select
sentence statement statements story summarise summarize summary supported text title topic true
wrong"""
_STOCK_WORDS = {*_GRAMMAR.split(), *_SMALL_TALK.split(), *_EXAMS.split()}

_ENOUGH = 16  # words. No rule asks whether a text has more.


def is_stock(text: str) -> bool:
    """Such as "Yes, thank you" or "Which of the following is true?". It knows only English."""
    return all(word[0] in _STOCK_WORDS for word in re.finditer(r"[^\W_]+|[+=<>]", text.lower()))


def is_a_reply(text: str) -> bool:
    return bool(re.match(r"\W*(yes|yeah|no|ok|okay|sure|thanks|thank you|great)\b", text.lower()))


def count_words(text: str) -> float:
    """By the spaces between them, so that "top-up" is one."""
    spaced = text if text.isascii() else simplify(text[:2000])
    return sum(map(_weight, spaced.split(maxsplit=_ENOUGH)[:_ENOUGH]))


@lru_cache(2**16)
def _weight(word: str) -> float:
    """A symbol counts for half, as does a character of a script that is written without spaces."""
    is_unspaced = len(word) == 1 and word >= "\u0e00"
    if not is_unspaced and re.search(r"[^\W_]", word):
        return 1
    return 0.5 if re.search(r"[$%&()+/<=>@\[\]^{}~-]|[^\x00-\x7f]", word) else 0
