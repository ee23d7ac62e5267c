"""What to look for: those parts of the held-out questions that the split keeps out of tuning."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec import Struct

from heldout.evalbank.families import Part, Sharing
from heldout.evalbank.leaking.stock import count_words, is_stock
from heldout.evalbank.questions import Sample
from heldout.evalbank.sources import choice_name, said

FEWEST_ANYWHERE = 4  # words. Fewer are a leak only if they fill a line, a cell or a string.
FEWEST_TO_DIFFER = 8  # words, for a copy to count though it is not exact

What = Literal["question", "choices", "context"]
Texts = tuple[str, ...]

_CLAUSE = re.compile(r"[^\n:.?!]*+(?:[:.?!]++[^\s:.?!][^\n:.?!]*+)*+[:.?!]*+\s*")


class Target(Struct, gc=False):
    what: What
    texts: Texts  # one, or each of the choices or chunks
    words: float  # how many there are, if they are few
    is_a_line: bool  # of a longer wording
    rows: list[int]  # the held-out questions that have it


class Combination(Struct, gc=False):
    """A question that has nothing of its own but the way in which its texts come together."""

    row: int
    texts: Texts
    rarest: str
    rivals: list[int]  # the tuning questions that have that text too


@dataclass
class Sought:
    ids: list[str]  # of the held-out questions, which are the first rows
    rows: list[Texts]  # all that the model sees of each question
    trimmed: list[tuple[int, str]]  # wordings without the template round them, and their rows
    targets: list[Target]
    combinations: list[Combination]


def choose_targets(
    heldout: Sequence[Sample], tuning: Sequence[Sample], template_above: int
) -> Sought:
    samples = [*heldout, *tuning]
    sharing = Sharing(samples, template_above)
    rows = _texts_of_rows(samples, sharing)
    trimmed = list(_without_templates(sharing))
    lines = [(row, Part("line", text), False) for row, text in trimmed if row < len(heldout)]
    uses = zip(sharing.row.tolist(), sharing.uses, strict=True)
    trimmed += [(row, part.text) for row, part in uses if part.kind == "line"]

    targets: dict[tuple[What, Texts], Target] = {}
    found_anywhere = set()
    for row, part, is_own in [*_kept_from_tuning(sharing, len(heldout)), *lines]:
        what, words = _what(part), count_words(part.text)
        if _stands_alone(part, words, is_own, has_company=len(rows[row]) > 1):
            texts = tuple(part.members) or (part.text,)
            new = Target(what, texts, words, part.kind == "line", [])
            targets.setdefault((what, texts), new).rows.append(row)
            if words >= FEWEST_ANYWHERE and len(texts) == 1:
                found_anywhere.add(row)

    with_a_target = {row for target in targets.values() for row in target.rows}
    others = [
        (row, texts)
        for row, sample in enumerate(heldout)
        if row not in found_anywhere and (len(rows[row]) > 1 or row not in with_a_target)
        for texts in (rows[row], *_with_the_right_choice(sample))
    ]
    combinations = _combinations(others, rows, len(heldout))
    return Sought([each.id for each in heldout], rows, trimmed, [*targets.values()], combinations)


def _kept_from_tuning(sharing: Sharing, heldout_rows: int) -> Iterator[tuple[int, Part, bool]]:
    """Each such part, with its row, and whether it is what most sets that row apart.

    A retrieved chunk or a system prompt is expected to be in a project's files, and so is a context
    that every question has.
    """
    is_tuned = sharing.of_a_part_in(sharing.row >= heldout_rows)
    is_asked = sharing.is_a("wording") | sharing.is_a("line")
    is_shown = sharing.long & sharing.ties & (sharing.holders < max(sharing.rows, 2))
    is_plain = [not part.members or part.kind == "choices" for part in sharing.uses]
    is_wanted = sharing.own | (sharing.few & is_asked) | (is_shown & is_plain)
    chosen = np.flatnonzero(is_wanted & ~is_tuned)
    parts = [sharing.uses[at] for at in chosen.tolist()]
    return zip(sharing.row[chosen].tolist(), parts, sharing.own[chosen].tolist(), strict=True)


def _what(part: Part) -> What:
    if part.kind in ("wording", "line"):
        return "question"
    return "choices" if part.kind == "choices" else "context"


def _stands_alone(part: Part, words: float, is_own: bool, has_company: bool) -> bool:
    if _what(part) != "question":
        return words >= FEWEST_TO_DIFFER
    if (has_company or not is_own) and is_stock(part.text):
        return False
    return words >= FEWEST_ANYWHERE or (is_own and words > 0)


def _texts_of_rows(samples: list[Sample], sharing: Sharing) -> list[Texts]:
    rows: list[list[str]] = [[] for _ in samples]
    for row, part in zip(sharing.row.tolist(), sharing.uses, strict=True):
        if part.kind not in ("line", "chunk"):  # which are inside another part
            rows[row] += part.members or [part.text]
    for texts, sample in zip(rows, samples, strict=True):
        if not isinstance(sample.input, str):
            texts += [said(message) for message in sample.input if message["role"] == "assistant"]
    return [tuple(texts) for texts in rows]


def _without_templates(sharing: Sharing) -> Iterator[tuple[int, str]]:
    """People paste the customer's message, and leave the instruction that every row wraps it in."""
    clauses = [
        (row, _CLAUSE.findall(part.text)[:-1])
        for row, part in zip(sharing.row.tolist(), sharing.uses, strict=True)
        if part.kind == "wording" and ("\n" in part.text or ":" in part.text)
    ]
    counts = Counter(clause for _, its_clauses in clauses for clause in set(its_clauses))
    for row, its_clauses in clauses:
        rare = [at for at, each in enumerate(its_clauses) if counts[each] <= sharing.limits.line]
        if rare and rare[-1] - rare[0] + 1 < len(its_clauses):
            yield row, "".join(its_clauses[rare[0] : rare[-1] + 1])


def _with_the_right_choice(sample: Sample) -> Iterator[Texts]:
    for at, choice in enumerate(sample.choices or []):
        is_telling = count_words(choice) >= FEWEST_ANYWHERE and not is_stock(choice)
        if choice_name(at) == sample.target and is_telling and isinstance(sample.input, str):
            yield sample.input, choice


def _combinations(
    wanted: list[tuple[int, Texts]], rows: list[Texts], heldout_rows: int
) -> list[Combination]:
    if not wanted:
        return []
    holders = defaultdict(list)
    for row, all_texts in enumerate(rows):
        for text in {each.lower() for each in all_texts}:
            holders[text].append(row)
    combinations = []
    for row, texts in wanted:
        if worded := [text for text in texts if count_words(text)]:
            rarest = min(worded, key=lambda text: (len(holders[text.lower()]), -len(text)))
            rivals = [other for other in holders[rarest.lower()] if other >= heldout_rows]
            combinations.append(Combination(row, texts, rarest, rivals))
    return combinations
