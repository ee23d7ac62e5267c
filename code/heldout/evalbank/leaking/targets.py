"""What to look for: those parts of the held-out questions that the split keeps out of tuning."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from msgspec import Struct

from heldout.evalbank.arrays import run_starts
from heldout.evalbank.families import Part, Sharing
from heldout.evalbank.leaking.stock import count_words, is_a_reply, is_stock
from heldout.evalbank.leaking.templates import without_templates
from heldout.evalbank.questions import Sample
from heldout.evalbank.sources import choice_name, said

FEWEST_ANYWHERE = 4  # words. Fewer are a leak only if they fill a line, a cell or a string.
FEWEST_TO_DIFFER = 8  # words, for a copy to count though it is not exact

What = Literal["question", "choices", "context"]
Texts = tuple[str, ...]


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
    uses = list(zip(sharing.row.tolist(), sharing.uses, strict=True))
    wordings = [(row, part.text) for row, part in uses if part.kind == "wording"]
    bare = without_templates([text for _, text in wordings], sharing.limits.line)
    trimmed = [(wordings[at][0], text) for at, text in bare]
    lines = [(row, Part("line", text), False) for row, text in trimmed if row < len(heldout)]
    trimmed += [(row, part.text) for row, part in uses if part.kind == "line"]

    targets: dict[tuple[What, Texts], Target] = {}
    found_anywhere = set()
    for row, part, is_main in [*_kept_from_tuning(sharing, len(heldout)), *lines]:
        what, words = _what(part), count_words(part.text)
        if _stands_alone(part, words, is_main, samples[row], has_company=len(rows[row]) > 1):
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
    """Each such part, with its row, and whether it opens that row or most sets it apart.

    A retrieved chunk or a system prompt is expected to be in a project's files, and so is a context
    that every question has.
    """
    sets_its_row_apart = sharing.own
    is_a_rare_wording = sharing.few & (sharing.is_a("wording") | sharing.is_a("line"))
    is_a_rare_passage = sharing.ties & sharing.long & (sharing.holders < max(sharing.rows, 2))
    is_made_of_chunks = np.array(
        [part.kind == "context" and bool(part.members) for part in sharing.uses]
    )
    is_wanted = sets_its_row_apart | is_a_rare_wording | (is_a_rare_passage & ~is_made_of_chunks)
    chosen = np.flatnonzero(is_wanted & ~sharing.of_a_part_in(sharing.row >= heldout_rows))

    is_main, wordings = sets_its_row_apart.copy(), np.flatnonzero(sharing.is_a("wording"))
    is_main[wordings[run_starts(sharing.row[wordings])]] = True
    parts = [sharing.uses[at] for at in chosen.tolist()]
    return zip(sharing.row[chosen].tolist(), parts, is_main[chosen].tolist(), strict=True)


def _what(part: Part) -> What:
    if part.kind in ("wording", "line"):
        return "question"
    return "choices" if part.kind == "choices" else "context"


def _stands_alone(
    part: Part, words: float, is_main: bool, sample: Sample, has_company: bool
) -> bool:
    if _what(part) != "question":
        return words >= (FEWEST_ANYWHERE if is_main and not part.members else FEWEST_TO_DIFFER)
    if has_company and words < FEWEST_TO_DIFFER and is_a_reply(part.text) and not is_main:
        return False
    if (has_company or not is_main) and is_stock(part.text):
        # With no choices or context to be about, a whole sentence of plain words is the question.
        is_about_nothing = not sample.choices and "context" not in sample.metadata
        return (
            is_main and is_about_nothing and words > FEWEST_ANYWHERE and not is_a_reply(part.text)
        )
    return words >= FEWEST_ANYWHERE or (is_main and words > 0)


def _texts_of_rows(samples: list[Sample], sharing: Sharing) -> list[Texts]:
    rows: list[list[str]] = [[] for _ in samples]
    for row, part in zip(sharing.row.tolist(), sharing.uses, strict=True):
        if part.kind not in ("line", "chunk"):  # which are inside another part
            rows[row] += part.members or [part.text]
    for texts, sample in zip(rows, samples, strict=True):
        if not isinstance(sample.input, str):
            texts += [said(message) for message in sample.input if message["role"] == "assistant"]
    return [tuple(texts) for texts in rows]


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
