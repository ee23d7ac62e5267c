"""looks.jsonl: a line for each distinct look at the held-out half, and what it saw."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

import msgspec
from msgspec import Struct

from heldout.evalbank.bank.built import Bank
from heldout.evalbank.bank.folder import one_at_a_time
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.questions import json_line
from heldout.evalbank.text import digest
from heldout.files import write_whole

FORMAT = 2
_UNION = b"looks.jsonl merge=union\n"
_KEY_DIGITS = 10


class Look(Struct, kw_only=True, omit_defaults=True):
    """A line of the log. Format 1 has only the first four fields."""

    format: int = 1
    date: str = ""
    look: str = ""  # a digest of the scores
    questions: int = 0
    runs: list[str] = []
    score: str = ""
    scores: list[float] = []
    low: float | None = None
    high: float | None = None
    set: str = ""  # a digest of the questions' keys
    keys: str = ""  # the start of each, on the first line that has this set
    earlier: list[str] = []  # on a line that is no look: those of format 1 that saw this set


@dataclass
class Sighting:
    """A look that is about to be logged."""

    ids: list[str]
    look: Look

    @classmethod
    def of(cls, ids: list[str], by_run: list[list[float]], **results: Any) -> Self:
        """The same scores make the same look, in either order and under any file name."""
        name = digest(json.dumps([ids, sorted(by_run)]))
        return cls(ids, Look(look=name, questions=len(ids), **results))


class Looks(Struct):
    count: int  # the most that any of these questions has had
    new: bool
    path: str
    unseen: int = 0  # the questions that had had none


@dataclass
class Log:
    looks: list[Look]
    sets: dict[str, frozenset[str]]
    held_out: frozenset[str]

    def seen_by(self, look: Look) -> frozenset[str]:
        """A look that does not say counts against every held-out question."""
        return self.sets.get(look.set, self.held_out)

    def wear(self, keys: frozenset[str]) -> tuple[int, int]:
        """The most looks that any of these questions has had, and how many have had none."""
        counts: Counter[str] = Counter()
        for seen, looks in Counter(map(self.seen_by, self.looks)).items():
            counts.update(dict.fromkeys(seen & keys, looks))
        return max(counts.values(), default=0), len(keys) - len(counts)


def read_looks(bank: Bank) -> Log:
    path = bank.folder.looks
    lines = [_parsed(line) for line in (path.read_bytes() if path.exists() else b"").splitlines()]
    if any(line.format > FORMAT for line in lines):
        raise BadInput("a newer evalbank wrote this log. Upgrade this one.", Place(str(path)))
    sets = {line.set: frozenset(line.keys.split()) for line in lines if line.keys}
    pinned = {look: line.set for line in lines for look in line.earlier}
    looks: dict[tuple[str, str], Look] = {}  # both sides of a merge may have one
    for line in lines:
        if line.look:
            line.set = line.set or pinned.get(line.look, "")
            looks.setdefault((line.look, line.set), line)
    held_out = frozenset(question.key[:_KEY_DIGITS] for question in bank.halves["heldout"])
    return Log(list(looks.values()), sets, held_out)


def _parsed(line: bytes) -> Look:
    """A damaged line still counts, if it names a look."""
    with suppress(ValueError):
        return msgspec.json.decode(line.removeprefix(b"\xef\xbb\xbf"), type=Look)
    found = re.search(rb'"look":\s*"([0-9a-f]{16})"', line)
    return Look(look=found[1].decode() if found else "")


def count_looks(bank: Bank, sighting: Sighting) -> Looks:
    """As they will stand once this one is logged."""
    log, keys = read_looks(bank), _keys(bank, sighting.ids)
    most, unseen = log.wear(keys)
    is_new = not any(
        each.look == sighting.look.look and keys <= log.seen_by(each) for each in log.looks
    )
    return Looks(most + is_new, is_new, str(bank.folder.looks), unseen)


def note_look(bank: Bank, sighting: Sighting) -> Looks:
    with one_at_a_time(bank.config_path):
        looks = count_looks(bank, sighting)
        if looks.new:
            pin_old_looks(bank)
            _append(bank, sighting.look, _keys(bank, sighting.ids))
    return looks


def pin_old_looks(bank: Bank) -> None:
    """Format 1 does not say which questions a look saw. Record that it was those held out now."""
    log = read_looks(bank)
    if (old := [each.look for each in log.looks if not each.set]) and log.held_out:
        _append(bank, Look(earlier=old), log.held_out)


def _keys(bank: Bank, ids: list[str]) -> frozenset[str]:
    """By content, since a new question may be given an old one's id."""
    questions = bank.questions
    return frozenset(
        (questions[id].key if id in questions else digest(id))[:_KEY_DIGITS] for id in ids
    )


def _append(bank: Bank, line: Look, keys: frozenset[str]) -> None:
    listed = " ".join(sorted(keys))
    line.format, line.date, line.set = FORMAT, datetime.now(UTC).date().isoformat(), digest(listed)
    line.keys = "" if line.set in read_looks(bank).sets else listed
    for path, addition in (
        (bank.folder.path / ".gitattributes", _UNION),
        (bank.folder.looks, json_line(line) + b"\n"),
    ):
        text = path.read_bytes() if path.exists() else b""
        if addition.strip() not in text:
            write_whole(
                path, text + (b"\n" if text and not text.endswith(b"\n") else b"") + addition
            )
