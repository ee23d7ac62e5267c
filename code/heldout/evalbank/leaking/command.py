"""Finds held-out questions in files and folders."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from heldout.evalbank.bank import Bank, Secrets
from heldout.evalbank.building import why_stale
from heldout.evalbank.config import NEAREST, WhichConfig
from heldout.evalbank.errors import BadInput, as_bad_input
from heldout.evalbank.leaking.index import Index
from heldout.evalbank.leaking.paraphrases import Paraphrases
from heldout.evalbank.leaking.report import MOST_COPIES, MOST_SKIPPED, Leak, Scan, Unread
from heldout.evalbank.leaking.streams import Piece, Unreadable, cut_into_pieces
from heldout.evalbank.leaking.targets import Sought, choose_targets
from heldout.evalbank.leaking.walking import Selection, select_files
from heldout.evalbank.leaking.workers import search_all
from heldout.evalbank.progress import Progress, quietly
from heldout.evalbank.sources import without_its_tests

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SIMILARITY = 0.84


@dataclass
class _Findings:
    leaks: list[Leak]
    unread: list[Unread]
    bytes: int = 0


def leaks(
    *paths: str | Path,
    exclude: Sequence[str] = (),
    paraphrases: bool = False,
    model: str = MODEL,
    similarity: float = SIMILARITY,
    scheduler: str | None = None,
    as_built: bool = False,
    config: WhichConfig = NEAREST,
    progress: Progress = quietly,
) -> Scan:
    """Search for held-out questions, whole or mostly present. The report never shows their text.

    ``exclude`` holds patterns as in ``.gitignore``. ``model`` is a name or a folder, and
    ``scheduler`` the address of a Dask cluster whose workers see the files at the same paths.
    With ``as_built``, the bank is trusted without being compared with its sources.
    """
    if not 0 < similarity <= 1:
        raise BadInput(f"--similarity is between 0 and 1, such as {SIMILARITY}.")
    secrets = Secrets(config)
    with as_bad_input():
        progress("reading the bank")
        bank = Bank.open(config)
        heldout, tuning = bank.samples("heldout"), bank.samples("tuning")
        if not heldout:
            raise BadInput("the held-out half is empty, so there is nothing to look for.")
        stale = None if as_built else why_stale(bank, progress)
        with secrets.kept_from_errors():
            files, selection = _files_to_search(paths, exclude, bank)
    sought = choose_targets(heldout, tuning, bank.config.template_above)
    # Before the search, so that a model that will not load wastes no time.
    finder = Paraphrases(sought, model, similarity) if paraphrases else None

    copies = _find_copies(files, Index(sought), scheduler, progress)
    found, unread = copies.leaks, selection.unread + copies.unread
    if finder:
        reworded = _find_paraphrases(_readable(files, unread), finder, progress)
        found, unread = found + reworded.leaks, unread + reworded.unread

    listed, warnings = _first_copies(_each_place_once(found))
    secrets.withhold_ids(listed)
    warnings += [secrets.in_message(stale)] if stale else []
    warnings += _unsearchable(sought)
    return Scan(
        ok=not (listed or unread or stale),
        leaks=listed,
        unread=[Unread(each.path, secrets.in_message(each.reason)) for each in unread],
        questions=len(heldout),
        files=len(_readable(files, unread)),
        bytes=copies.bytes,
        skipped={reason: len(skipped) for reason, skipped in selection.skipped.items()},
        skipped_paths={why: each[:MOST_SKIPPED] for why, each in selection.skipped.items()},
        stale=bool(stale),
        warnings=warnings,
    )


def _files_to_search(
    paths: Sequence[str | Path], exclude: Sequence[str], bank: Bank
) -> tuple[list[Piece], Selection]:
    """A promptfoo config may be a source, and yet all else in it must be searched."""
    own_files, configs = bank.own_files(), {}
    for path, source in own_files.items():
        if source and (text := without_its_tests(path, source.encoding)) is not None:
            configs[path] = text.encode()
    patterns = [exclude] if isinstance(exclude, str) else exclude
    selection = select_files([*map(Path, paths)], own_files.keys() - configs.keys(), patterns)
    _require_files(selection)
    files = [
        Piece(path, 0, text=configs.get(path.resolve()) if configs else None)
        for path in selection.files
    ]
    return files, selection


def _unsearchable(sought: Sought) -> list[str]:
    rows = {row for target in sought.targets for row in target.rows}
    rows.update(combination.row for combination in sought.combinations)
    wordless = len(sought.ids) - len(rows)
    return [f"held-out questions with no word to look for: {wordless:,}."] if wordless else []


def _require_files(selection: Selection) -> None:
    if not selection.files and not selection.unread:
        why = ", ".join(f"{len(each):,} {why}" for why, each in selection.skipped.items())
        raise BadInput(f"there is no file to search (skipped: {why or 'none'}). Name the files.")


def _readable(files: list[Piece], unread: list[Unread]) -> list[Piece]:
    unread_paths = {each.path for each in unread}
    return [file for file in files if str(file.path) not in unread_paths]


def _find_copies(
    files: list[Piece], index: Index, scheduler: str | None, progress: Progress
) -> _Findings:
    pieces, problems = _cut_up(files)
    total, done, bytes_read = sum(piece.size for piece in pieces), 0, 0
    found: list[Leak] = []
    earlier_newlines, counts = Counter[Path](), Counter[tuple[Path, str]]()
    progress("searching")
    for piece, result in zip(pieces, search_all(pieces, index, scheduler), strict=True):
        for newlines, id, part in result.copies:
            counts[piece.path, id] += 1
            if counts[piece.path, id] <= 2 * MOST_COPIES:  # two pieces may share one
                found.append(
                    Leak(
                        str(piece.path),
                        1 + earlier_newlines[piece.path] + newlines,
                        id,
                        part=None if part == "question" else part,
                    )
                )
        if result.problem:
            problems[piece.path] = result.problem
        earlier_newlines[piece.path] += result.newlines
        bytes_read += result.bytes
        done += piece.size
        progress(f"searched {done / max(total, 1):.0%}, up to {piece.path}")
    unread = [Unread(str(path), problem) for path, problem in problems.items()]
    return _Findings(found, unread, bytes_read)


def _cut_up(files: list[Piece]) -> tuple[list[Piece], dict[Path, str]]:
    """The files' pieces, and what is wrong with each file that has none."""
    pieces, problems = [], {}
    for file in files:
        try:
            pieces += cut_into_pieces(file)
        except Unreadable as error:
            problems[file.path] = str(error)
    return pieces, problems


def _find_paraphrases(files: list[Piece], finder: Paraphrases, progress: Progress) -> _Findings:
    found: list[Leak] = []
    unread: list[Unread] = []
    for file in files:
        if not (path := file.path).is_file():
            unread.append(Unread(str(path), "--paraphrases cannot read a pipe. Save it as a file"))
            continue
        try:
            found += finder.find(file, progress)
        except Unreadable as error:
            unread.append(Unread(str(path), str(error)))
    return _Findings(found, unread)


def _each_place_once(found: list[Leak]) -> list[Leak]:
    """In order. A copy counts before a paraphrase, and a closer paraphrase before another."""
    best: dict[tuple[str, int, str], Leak] = {}
    for leak in sorted(found, key=lambda leak: leak.similarity or math.inf, reverse=True):
        best.setdefault((leak.path, leak.line, leak.id), leak)
    return [best[place] for place in sorted(best)]


def _first_copies(found: list[Leak]) -> tuple[list[Leak], list[str]]:
    """The leaks to list, and a warning if there may be more."""
    listed, counts = [], Counter[tuple[str, str]]()
    for leak in found:
        counts[leak.path, leak.id] += 1
        if counts[leak.path, leak.id] <= MOST_COPIES:
            listed.append(leak)
    if max(counts.values(), default=0) < MOST_COPIES:
        return listed, []
    return listed, [f"only the first {MOST_COPIES} copies of a question in a file are listed."]
