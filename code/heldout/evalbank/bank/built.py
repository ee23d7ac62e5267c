"""A bank that has been built, as the other commands read it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from heldout.evalbank import config as configs
from heldout.evalbank.bank.folder import Folder
from heldout.evalbank.bank.lock import Lock, parse_lock
from heldout.evalbank.config import NEAREST, Config, Source, WhichConfig
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.families import relatives
from heldout.evalbank.questions import (
    HALVES,
    Half,
    Question,
    Sample,
    group_name,
    id_name,
    read_back,
    read_sample,
    tuning_wins,
)
from heldout.evalbank.sources import find_files, standard
from heldout.evalbank.text import read_text

_Row = TypeVar("_Row")


@dataclass
class Bank:
    config_path: Path
    config: Config
    folder: Folder

    @classmethod
    def open(cls, which: WhichConfig) -> "Bank":
        path = configs.locate(which)
        if not path.exists():
            raise configs.missing(path)
        config = configs.load(path)
        return cls(path, config, Folder.of(path, config))

    @classmethod
    def find(cls, which: WhichConfig) -> "Bank | None":
        """For commands that need no bank. A config that is named must exist all the same."""
        if which is NEAREST and not configs.locate(which).exists():
            return None
        return cls.open(which)

    @cached_property
    def lines(self) -> dict[Half, list[bytes]]:
        paths = {half: self.folder.half(half) for half in HALVES}
        if missing := [str(path) for path in paths.values() if not path.exists()]:
            raise BadInput("this half is missing. Run `evalbank build`.", Place(missing[0]))
        return {half: path.read_bytes().splitlines() for half, path in paths.items()}

    @cached_property
    def halves(self) -> dict[Half, list[Question]]:
        return {half: self._read(half, read_back) for half in HALVES}

    def samples(self, half: Half) -> list[Sample]:
        """Quicker than its questions, which need their keys worked out."""
        return self._read(half, lambda line, _: read_sample(line))

    @cached_property
    def questions(self) -> dict[str, Question]:
        return {each.id: each for half in HALVES for each in self.halves[half]}

    def half_of(self, id: str) -> Half | None:
        """The lock also knows the ids of dropped duplicates and of removed questions."""
        return self._placed.get(id) or tuning_wins(
            self._lock.get(id_name(id)), self._lock.get(f"key {id}")
        )

    def families(self) -> dict[str, int]:
        """A label for each id, which relatives and members of one group share."""
        questions = list(self.questions.values())
        if self.config.group:
            questions = [self._in_its_group(question) for question in questions]
        labels = relatives(questions, self.config.template_above)
        return {question.id: label for question, label in zip(questions, labels, strict=True)}

    def cells(self, question: Question) -> dict[str, object]:
        """Its columns, by their standard names. Most are in its metadata."""
        sample = question.sample
        variables = sample.metadata.get("vars")
        cells = sample.metadata | (variables if isinstance(variables, dict) else {})
        for source in self.config.sources:
            roles = {source.answer: sample.target, source.context: sample.metadata.get("context")}
            cells = {name: value for name, value in roles.items() if name} | cells
        return {
            standard(name): value for name, value in ({"target": sample.target} | cells).items()
        }

    def own_files(self) -> dict[Path, Source | None]:
        """The config, the built files and the sources, resolved. Each source has its settings."""
        files: dict[Path, Source | None] = {}
        for source in self.config.sources:
            with suppress(BadInput):  # a source that has gone needs no skipping
                for file in find_files([source], self.config_path.parent, ()):
                    files[file.path.resolve()] = source
        written = [self.config_path, self.folder.looks, *self.folder.files]
        return files | dict.fromkeys(path.resolve() for path in written)

    @cached_property
    def _placed(self) -> dict[str, Half]:
        return {each.id: half for half in reversed(HALVES) for each in self.halves[half]}

    @cached_property
    def _lock(self) -> Lock:
        path = self.folder.lock
        return parse_lock(read_text(path), str(path)) if path.exists() else {}

    def _in_its_group(self, question: Question) -> Question:
        group = group_name(self.config.group, self.cells(question).get(standard(self.config.group)))
        return replace(question, names=[*question.names, group]) if group else question

    def _read(self, half: Half, parse: Callable[[bytes, Place], _Row | None]) -> list[_Row]:
        name, rows = str(self.folder.half(half)), []
        for number, line in enumerate(self.lines[half], 1):
            if (row := parse(line, Place(name, number))) is None:
                raise BadInput("this row is damaged. Run `evalbank build`.", Place(name, number))
            rows.append(row)
        return rows
