"""Works out, in memory, what the bank should be. Building writes it, and checking compares."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from heldout.evalbank import config as configs
from heldout.evalbank.bank import Folder, Lock, promptfoo_warnings, render_lock
from heldout.evalbank.building.cautions import (
    cautions,
    in_a_template,
    many_moves,
    possible_rewrites,
)
from heldout.evalbank.building.changes import (
    changes,
    conflict,
    drops,
    if_in_tuning,
    unless_meant_for_heldout,
)
from heldout.evalbank.building.duplicates import Distinct, drop_duplicates
from heldout.evalbank.building.history import History, recall
from heldout.evalbank.building.previews import preview
from heldout.evalbank.building.report import Change, Report, StaleFile
from heldout.evalbank.building.request import Request, configure, require_a_safe_start
from heldout.evalbank.building.requirements import required_halves, with_the_seen
from heldout.evalbank.building.roster import Roster
from heldout.evalbank.building.split import split
from heldout.evalbank.building.stored import Stored
from heldout.evalbank.config import Config
from heldout.evalbank.families import find_families
from heldout.evalbank.questions import HALVES, Half, Question, tuning_wins
from heldout.evalbank.sources import find_files, gather
from heldout.evalbank.text import read_text


@dataclass
class Plan:
    report: Report
    folder: Folder
    writes: dict[Path, bytes | None]  # in a safe order; None removes a file
    roster: Roster
    halves: list[Half]  # of each question, unless a conflict stopped the split


@dataclass
class _Outcome:
    """What splitting decided, and has to say."""

    lock: Lock
    files: dict[Path, bytes]
    halves: list[Half] = field(default_factory=list)
    families: int = 0
    templated: int = 0
    changes: list[Change] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def make_plan(request: Request) -> Plan:
    saved = configs.load(request.config) if request.config.exists() else None
    config, options = configure(request, saved)
    folder = Folder.of(request.config, config)
    on_disk = folder.read()
    require_a_safe_start(request, saved, config, folder, on_disk)

    # Read the sources, and keep one copy of each question.
    built = {path.resolve() for path in folder.files}
    files = find_files(config.sources, request.config.parent, built)
    gathered = gather(config, files, options, request.progress)
    config.sources = gathered.sources
    distinct = drop_duplicates(gathered.questions, config)

    # Recall where each one was, and split them, unless a conflict must be settled first.
    request.progress("finding families")
    roster = Roster(distinct.kept, config.template_above)
    stored = Stored.of(folder, on_disk)
    history = _recall(stored, distinct, roster)
    if distinct.disputed:
        untouched = {path: content for path, content in on_disk.items() if path != folder.lock}
        outcome = _Outcome(roster.recorded(history.lock, history.halves), untouched)
    else:
        placed = zip(roster.questions, history.halves, strict=True)
        held_out = (
            [each.id for each, half in placed if half == "heldout"] if request.release_all else []
        )
        required = required_halves(roster, [*request.release, *held_out])
        outcome = _split(roster, history, required, config, folder)
    if stored.is_empty and distinct.disputed:
        quotable = unless_meant_for_heldout(gathered.questions)
    else:
        quotable = if_in_tuning(outcome.lock)

    # The lock goes first. Once it is written, the next build can mend everything else.
    dropped = drops(distinct.left_out, stored.drops, quotable)
    reported = stored.drops if request.only_checking else dropped  # a new drop outdates nothing
    wanted = {folder.lock: render_lock(outcome.lock, reported)}
    if config != saved:
        before = read_text(request.config) if saved else None
        wanted[request.config] = configs.render(config, before).encode()
    writes = _differences(on_disk, wanted | outcome.files)

    report = Report(
        ok=not distinct.disputed,
        read=len(gathered.questions),
        kept=len(gathered.questions) - len(dropped),
        dropped=list(dropped.values()),
        conflicts=[conflict(copies, quotable, config) for copies in distinct.disputed],
        tuning=outcome.halves.count("tuning"),
        heldout=outcome.halves.count("heldout"),
        families=outcome.families,
        templated=outcome.templated,
        changes=[] if stored.is_empty else outcome.changes,
        files=[_stale_file(path, content) for path, content in writes.items()],
        first=stored.is_empty,
        sources=[preview(*each, outcome.lock) for each in gathered.added],
        upgrade=stored.is_old_format,
        warnings=[*gathered.warnings, *distinct.warnings, *stored.warnings, *outcome.warnings],
    )
    return Plan(report, folder, writes, roster, outcome.halves)


def _recall(stored: Stored, distinct: Distinct, roster: Roster) -> History:
    lock = with_the_seen(stored.lock or {}, distinct.unplaced)
    history = recall(lock, stored.halves, roster)
    if stored.lock is None and list(stored.halves) == ["heldout"]:
        # Whatever is not in the half that survives may have been in the one that did not.
        history.halves = [half or "tuning" for half in history.halves]
    return history


def _split(
    roster: Roster,
    history: History,
    required: list[Half | None],
    config: Config,
    folder: Folder,
) -> _Outcome:
    questions = roster.questions
    families = find_families(roster.sharing, questions)
    known = list(map(tuning_wins, history.halves, required))
    halves = split(roster, families, known, config.heldout)

    members: dict[Half, list[Question]] = {half: [] for half in HALVES}
    for question, half in zip(questions, halves, strict=True):
        members[half].append(question)
    warnings = list(cautions(roster, families, halves, config))
    changed = list(changes(questions, halves, history))
    if all(
        half != "tuning" or was == half for half, was in zip(required, history.stood, strict=True)
    ):
        warnings += many_moves(changed, halves)  # none of which was asked for
    warnings += possible_rewrites(questions, known, len(history.vanished))
    if "promptfoo" in config.exports:
        warnings += promptfoo_warnings(questions)
    return _Outcome(
        roster.recorded(history.lock, halves),
        folder.render(members, config.exports),
        halves,
        families=sum(size > 1 for size in Counter(families.labels).values()),
        templated=len(in_a_template(roster, families)),
        changes=changed,
        warnings=warnings,
    )


def _differences(on_disk: dict[Path, bytes], wanted: dict[Path, bytes]) -> dict[Path, bytes | None]:
    changed = {path: content for path, content in wanted.items() if on_disk.get(path) != content}
    return changed | dict.fromkeys(sorted(on_disk.keys() - wanted.keys()))


def _stale_file(path: Path, content: bytes | None) -> StaleFile:
    if content is None:
        return StaleFile(str(path), "left over")
    return StaleFile(str(path), "stale" if path.exists() else "missing")
