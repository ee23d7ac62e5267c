"""Keeps one copy of each question, and finds questions that have two answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from heldout.evalbank.building.differences import (
    about_the_difference,
    differing_columns,
    plainly_shown,
    require_the_same_settings,
    told_apart,
)
from heldout.evalbank.config import Config
from heldout.evalbank.errors import BadInput, Quoting
from heldout.evalbank.questions import Question, json_line, tuning_wins
from heldout.evalbank.text import as_text, digest, normalise


@dataclass
class LeftOut:
    row: Question
    reason: str  # duplicate, excluded or conflict
    kept: Question | None = None


@dataclass
class Distinct:
    kept: list[Question] = field(default_factory=list)
    left_out: list[LeftOut] = field(default_factory=list)
    disputed: list[list[Question]] = field(default_factory=list)  # the copies of each
    warnings: list[str] = field(default_factory=list)

    @property
    def unplaced(self) -> list[Question]:
        """The rows of which no copy will be given a half. One dispute stops them all."""
        rows = [each.row for each in self.left_out if each.kept is None]
        if self.disputed:
            rows += self.kept + [copy for copies in self.disputed for copy in copies]
        return rows


def drop_duplicates(rows: list[Question], config: Config) -> Distinct:
    rows, excluded, warnings = _exclude(rows, config.exclude)
    _require_unique_ids(rows)
    distinct = Distinct(left_out=[LeftOut(row, "excluded") for row in excluded], warnings=warnings)
    first: dict[str, Question] = {}
    repeated: dict[str, list[Question]] = {}
    for row in rows:
        if (earlier := first.setdefault(row.identity, row)) is not row:
            repeated.setdefault(row.identity, [earlier]).append(row)

    differences: dict[str, str] = {}  # a warning for each set of columns
    for identity, copies in repeated.items():
        require_the_same_settings(copies)
        del first[identity]
        columns = list(differing_columns(copies, config))
        if not _disagree(copies, config.case_sensitive):
            if columns:
                problem = about_the_difference(copies, columns, config)
                warning = Quoting(f"{copies[0].place}: {problem} Both are kept.", columns)
                differences.setdefault(str(columns), warning)
            for kept, same in _one_of_each(told_apart(copies, columns)):
                first[kept.identity] = kept
                distinct.left_out += [LeftOut(c, "duplicate", kept) for c in same if c is not kept]
            continue
        # A conflict names any short column itself, but one that is dropped says nothing.
        if config.conflicts != "drop":
            columns = plainly_shown(copies, config)
        if columns:
            raise BadInput(about_the_difference(copies, columns, config), copies[0].place)
        if config.conflicts == "drop":
            distinct.left_out += [LeftOut(copy, "conflict") for copy in copies]
        else:
            distinct.disputed.append(copies)
    distinct.kept = list(first.values())
    distinct.warnings += differences.values()
    if differences:
        _require_unique_ids(distinct.kept)
    return distinct


def mark(row: Question) -> str:
    """A name for one answer to one question, which the config can exclude."""
    return f"answer:{digest(row.key + whole_answer(row))[:10]}"


def whole_answer(row: Question) -> str:
    parts = row.sample.target, _expected_besides(row)
    return " ".join(as_text(part) for part in parts if part)


def _expected_besides(row: Question) -> object:
    """A promptfoo test's assertions, or the tools that a chat should end by calling."""
    calls = row.sample.metadata.get("last_tool_calls", [])
    return row.sample.metadata.get("assert") or [
        [c["function"], c["arguments"]]
        for c in calls
        if isinstance(c, dict) and "function" in c and "arguments" in c
    ]


def _exclude(
    rows: list[Question], exclude: list[str]
) -> tuple[list[Question], list[Question], list[str]]:
    """The rows that remain, those that do not, and any warnings."""
    if not exclude:
        return rows, [], []
    listed, unused = set(exclude), set(exclude)
    remaining, excluded = [], []
    for row in rows:
        if matched := listed & {row.id, mark(row)}:
            unused -= matched
            excluded.append(row)
        else:
            remaining.append(row)
    warnings = [f"exclude lists {name!r}, which matches no row." for name in sorted(unused)]
    return remaining, excluded, warnings


def _require_unique_ids(rows: list[Question]) -> None:
    owners: dict[str, Question] = {}
    for row in rows:
        if (owner := owners.setdefault(row.sample.id, row)).identity != row.identity:
            raise BadInput(
                f"the id {row.id!r} is also that of another question, at {owner.place}. Change one "
                "or, if the column only numbers the rows, ignore it with --id ''.",
                row.place,
            )


def _disagree(copies: list[Question], keep_case: bool) -> bool:
    """A copy with no answer agrees with any other."""
    targets, assertions = set(), set()
    for copy in copies:
        target = copy.sample.target
        listed = [target] if isinstance(target, str) else target
        targets.add(frozenset(filter(None, (normalise(each, keep_case) for each in listed))))
        assertions.add(as_text(_expected_besides(copy) or ""))
    return len(targets - {frozenset()}) > 1 or len(assertions - {""}) > 1


def _one_of_each(kinds: dict[str, list[Question]]) -> Iterator[tuple[Question, list[Question]]]:
    """Each kind's fullest copy, and all its copies. Every kind but the first needs a new identity,
    though they keep one key, and so one half."""
    fullest = {kind: min(copies, key=_rank) for kind, copies in kinds.items()}
    for number, kind in enumerate(sorted(kinds, key=lambda kind: _rank(fullest[kind]))):
        kept, copies = fullest[kind], kinds[kind]
        for copy in copies:
            kept.required = tuning_wins(kept.required, copy.required)
        kept.names = sorted({name for copy in copies for name in copy.names})
        if number > 0:
            identity = digest(kept.identity + kind)
            if kept.id == kept.identity:
                kept.sample.id = identity
            kept.identity, kept.line = identity, json_line(kept.sample)
        yield kept, copies


def _rank(copy: Question) -> tuple[object, ...]:
    sample = copy.sample
    lacks = not sample.target, "assert" not in sample.metadata, sample.id == copy.identity
    return *lacks, -len(as_text(sample.metadata)), len(copy.line), copy.line, copy.stratum
