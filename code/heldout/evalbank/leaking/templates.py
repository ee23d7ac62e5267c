"""People paste the customer's message, and leave the template that every row wraps it in."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from string import ascii_letters, digits

_AFTER_A_CLAUSE = re.compile(r"(?<=[\n：])|(?<=:\s)")
_BEFORE_CHOICES = re.compile(r"\n\s*(?:(?:Options|Choices):|\(?A[).] )")
_FEWEST_ROWS = 6  # to tell a template from a coincidence


def without_templates(wordings: list[str], most_sharing: int) -> Iterator[tuple[int, str]]:
    """What is left of each wording that has a template, after its position."""
    opening = _shared_start(wordings)
    ending = _shared_start([text[::-1] for text in wordings])[::-1]
    is_a_template = len(f"{opening} {ending}".split()) >= 4 or re.search(r"[^\w\s?.]", opening)
    clauses = {}
    for at, text in enumerate(wordings):
        if is_a_template and text.startswith(opening) and text.endswith(ending):
            yield at, text[len(opening) : len(text) - len(ending)]
        if "\n" in text or ":" in text:
            stem = _BEFORE_CHOICES.split(text, maxsplit=1)[0]
            clauses[at] = [clause for clause in _AFTER_A_CLAUSE.split(stem) if clause]

    # A bank may have several templates. Drop the clauses, at either end, that many rows have.
    counts = Counter(clause.strip() for each in clauses.values() for clause in set(each))
    for at, its_own in clauses.items():
        rare = [n for n, clause in enumerate(its_own) if counts[clause.strip()] <= most_sharing]
        if rare and (rest := "".join(its_own[rare[0] : rare[-1] + 1])) != wordings[at]:
            yield at, rest


def _shared_start(texts: list[str]) -> str:
    """The whole words that half of the texts start with, since in order those lie together."""
    if len(texts) < _FEWEST_ROWS:
        return ""
    ordered = sorted(texts)
    first, last = ordered[len(texts) // 4], ordered[-len(texts) // 4]
    same = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    return first[: len(list(same))].rstrip(ascii_letters + digits).rstrip(".?!")
