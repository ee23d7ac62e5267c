"""The good answers that an audit starts from."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from heldout.evalbank.bank import Bank, openai_evals_row
from heldout.evalbank.config import Config, Options, Source
from heldout.evalbank.families import relatives
from heldout.evalbank.progress import quietly
from heldout.evalbank.questions import Question
from heldout.evalbank.sources import Gathered, find_files, gather
from heldout.evalbank.text import as_text

# Capitalised words in the middle of a sentence.
NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*\b")
_RESULT = re.compile(r"\n(?:####|A:|(?:Final )?[Aa]nswer:) *(.+?)\s*\Z")


@dataclass(eq=False)
class GoodAnswer:
    row: Question
    text: str
    family: int

    @cached_property
    def question(self) -> str:
        """With any context and choices."""
        return as_text(openai_evals_row(self.row.sample)["input"][-1]["content"])

    @cached_property
    def result(self) -> re.Match[str] | None:
        """The last line of a worked solution, which alone decides whether it is right."""
        return _RESULT.search(self.text)

    @cached_property
    def words(self) -> set[str]:
        return set(re.findall(r"\w+", self.text.lower()))


class Borrowed(NamedTuple):
    """A spoilt answer that has text from another row in it."""

    text: str
    lender: GoodAnswer | None


@dataclass
class Pool:
    """All the good answers, from which some defects borrow."""

    answers: list[GoodAnswer]

    @cached_property
    def names(self) -> dict[str, list[str]]:
        """Each name, and some that are mentioned with it, which are often of its kind."""
        beside: dict[str, list[str]] = defaultdict(list)
        for good in self.answers:
            names = list(dict.fromkeys(NAME.findall(good.text)))
            for at, name in enumerate(names):
                beside[name] += names[max(at - 2, 0) : at + 3]
        return beside

    @cached_property
    def all_names(self) -> list[str]:
        return sorted(self.names)

    @cached_property
    def mentioned_in(self) -> dict[str, GoodAnswer]:
        return {name: good for good in self.answers for name in NAME.findall(good.text)}


def read_rows(path: str | Path, options: Options, bank: Bank | None = None) -> Gathered:
    """A source of the bank is read with its saved columns, unless the options say otherwise."""
    saved = bank.own_files().get(Path(path).resolve()) if bank else None
    source = replace(saved or Source(""), path=str(path), answer_is="as-written")
    config = Config(sources=[source])
    files = find_files(config.sources, Path(), ())
    return gather(config, files, {0: options.given(Source)}, quietly)


def first_answer(row: Question) -> str:
    target = row.sample.target
    return target if isinstance(target, str) else next(iter(target), "")


def good_answers(rows: list[Question]) -> list[GoodAnswer]:
    """Each distinct question and answer, in an order that owes nothing to the file's."""
    distinct = {(row.key, first_answer(row)): row for row in rows if first_answer(row).strip()}
    kept = [distinct[key] for key in sorted(distinct)]
    return [
        GoodAnswer(row, first_answer(row), family)
        for row, family in zip(kept, relatives(kept), strict=True)
    ]


def look_like_labels(answers: list[GoodAnswer]) -> bool:
    """Whether they are all too short for most defects, as when the wrong column was read."""
    return all(len(good.text.split()) < 3 for good in answers)
