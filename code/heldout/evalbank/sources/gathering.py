"""Reading every source that a config names, and recording the columns of new ones."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from heldout.evalbank import errors
from heldout.evalbank.config import AnswerIs, Config, Source
from heldout.evalbank.errors import BadInput, Place, Quoting
from heldout.evalbank.progress import Progress
from heldout.evalbank.questions import Question
from heldout.evalbank.sources.answers import misspelt_labels
from heldout.evalbank.sources.choices import choice_name
from heldout.evalbank.sources.columns import ROLES, choose_columns, context_columns, standard
from heldout.evalbank.sources.drafts import Draft, examples, how_answers_point
from heldout.evalbank.sources.files import Table, is_a_table, read_table
from heldout.evalbank.sources.patterns import File
from heldout.evalbank.sources.promptfoo import MARK_A_TABLE
from heldout.evalbank.sources.steering import steer, steering_columns
from heldout.evalbank.text import normalise

_TARGET = "target"  # a built row's name for its answer, whatever its source calls that


@dataclass
class Gathered:
    questions: list[Question] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # as the config should now list them
    warnings: list[str] = field(default_factory=list)
    added: list[tuple[Source, list[Question]]] = field(default_factory=list)  # by this command


@dataclass
class _Read:
    """What one source gave."""

    source: Source
    questions: list[Question] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)  # the options and settings that found their column
    other_targets: list[Path] = field(default_factory=list)  # whose "target" is not their answer


def gather(
    config: Config, files: list[File], options: Mapping[int, dict[str, Any]], progress: Progress
) -> Gathered:
    """``options`` holds what the command line says about each source that it names."""
    by_source = defaultdict(list)
    for file in files:
        by_source[file.source].append(file)
    gathered = Gathered(sources=list(config.sources))
    used: set[str] = set()
    other_targets = []
    for number, its_files in by_source.items():
        room = errors.MAX_ROWS - len(gathered.questions)
        read = _read_source(config, its_files, options.get(number), room, progress)
        if read.source.question and not config.sources[number].question:
            gathered.added.append((read.source, read.questions))
        gathered.sources[number] = read.source
        gathered.questions += read.questions
        gathered.warnings += read.warnings
        used |= read.used
        other_targets += read.other_targets

    if not gathered.questions:
        raise BadInput(
            "the sources hold no questions. Add some, below a header such as question,answer."
        )
    if other_targets:
        gathered.warnings.append(
            f"{other_targets[0]} has a column called target that is not its answer, so "
            "--stratify target goes by that name alone. To go by every answer, rename it."
        )
    elif standard(config.stratify) == _TARGET and any(q.sample.target for q in gathered.questions):
        used.add("stratify")
        for question in gathered.questions:
            question.stratum = normalise(question.sample.target)
    wanted = {key: names for asked in options.values() for key, names in asked.items()}
    wanted |= steering_columns(config)
    if unused := [key for key in wanted if key not in used]:
        key = unused[0]
        raise BadInput(f"no source has a column {wanted[key]!r}, for --{key}. Check its spelling.")
    gathered.warnings += misspelt_labels(gathered.questions)
    return gathered


def _read_source(
    config: Config, files: list[File], asked: dict[str, Any] | None, room: int, progress: Progress
) -> _Read:
    """``asked`` is None unless the command line names this source, or gives options for all."""
    source, steering = config.sources[files[0].source], steering_columns(config)
    read, is_new = _Read(source), asked is not None and source.question is None
    drafts: dict[File, Draft] = {}
    for file in files:
        progress(f"reading {file.path}")
        table = read_table(file.path, replace(source, **asked or {}), room, [*steering.values()])
        room -= len(table.rows)
        read.warnings += table.warnings
        if table.rows:
            # Sources differ, so a column named on the command line applies where it exists.
            fitting = {key: v for key, v in (asked or {}).items() if _applies(key, v, table)}
            read.used.update(fitting)
            given, place = replace(source, **fitting), Place(str(file.path))
            columns = choose_columns(given, examples(table), place, is_new)
            if not _applies("choices", columns.choices or [], table):  # they are nested
                table = read_table(file.path, columns, len(table.rows), [*steering.values()])
            drafts[file] = Draft.of(table, columns)
    if not drafts:
        return read
    if asked is not None:
        read.source = _recorded(source, list(drafts.values()), asked, is_new)

    way, warnings = _way_of_pointing(read.source, list(drafts.values()), asked is not None)
    read.source = replace(read.source, answer_is=way)
    read.warnings += warnings
    for file, draft in drafts.items():
        if way and way != "as-written":
            draft.point_answers(way)
        questions = draft.questions(config.case_sensitive)
        if steering or file.seen:
            for question, (_, row) in zip(questions, draft.table.rows, strict=True):
                read.used |= steer(question, row, steering)
                question.required = "tuning" if file.seen else question.required
        if steering.get("stratify") == _TARGET and _has_another_target(draft):
            read.other_targets.append(file.path)
        if asked is not None:
            read.warnings += _doubtful_rows(draft, questions, file.seen, config)
        read.questions += questions
    return read


def _applies(option: str, value: Any, table: Table) -> bool:
    if option not in ROLES:
        return True
    present = {*map(standard, table.columns)}
    if option == "context":
        value = context_columns(Source("", context=value), present)
    return {
        standard(name) for name in ([value] if isinstance(value, str) else value) if name
    } <= present


def _recorded(source: Source, drafts: list[Draft], given: dict[str, Any], is_new: bool) -> Source:
    """The source with the columns that all its files agree on."""
    first = drafts[0].columns
    agreed = {
        key: getattr(first, key)
        for key in Source.__struct_fields__
        if all(getattr(each.columns, key) == getattr(first, key) for each in drafts)
    }
    if disputed := given.keys() - agreed.keys():
        option = f"--{min(disputed)}"
        problem = f"only some of these files have the column for {option}. Name them one by one."
        raise BadInput(problem, Place(source.path))
    recorded = replace(source, **agreed)
    for each in drafts:
        # The next build must find the same columns from what is saved.
        if is_new and len(agreed) < len(Source.__struct_fields__):
            place = Place(source.path)
            if choose_columns(recorded, examples(each.table), place, is_new=False) != each.columns:
                raise BadInput("these files differ in their columns. Name them one by one.", place)
    return recorded


def _way_of_pointing(
    source: Source, drafts: list[Draft], is_named: bool
) -> tuple[AnswerIs | None, list[str]]:
    """It is decided, and saved, only when a source is named. So no answer changes unasked."""
    if source.answer_is:
        return source.answer_is, []
    if is_named and (way := how_answers_point(drafts, Place(source.path))):
        return way, []
    advice = "Check --answer and --choices" if is_named else "Name the source to `build` once more"
    for draft in drafts:
        for place, sample, choices in draft.multiple_choice():
            if sample.target not in [*map(choice_name, range(len(choices.texts)))]:
                problem = "this answer is not the letter of one of its choices, as Inspect needs"
                return None, [f"{place}: {problem}. {advice}, or give --answer-is as-written."]
    return None, []


def _doubtful_rows(
    draft: Draft, questions: list[Question], seen: bool, config: Config
) -> Iterator[str]:
    blank = [each.place for each in questions if not each.sample.target]
    has_calls = any("last_tool_calls" in each.sample.metadata for each in questions)
    if draft.columns.answer is None and len(blank) == len(questions) and not has_calls:
        if not seen:
            yield from _no_answer_column(draft.table, questions[0], config)
    elif blank and draft.columns.answer != "":
        yield f"rows with no answer: {len(blank):,}, starting at {blank[0]}."
    if "promptfoo" in config.exports and is_a_table(draft.table.path):
        is_renamed = standard(draft.columns.question or "") != "question"
        metadata = questions[0].sample.metadata
        if "vars" not in metadata and (is_renamed or (metadata and not draft.columns.answer)):
            yield (
                f"promptfoo will get {draft.columns.question!r} as the variable question, and no "
                f"other column of {draft.table.path} by its own name. {MARK_A_TABLE}"
            )
    listed = ((each.place, each.sample.choices or []) for each in questions)
    if twice := [place for place, texts in listed if len({*map(str.strip, texts)}) < len(texts)]:
        yield f"rows that give one option twice: {len(twice):,}, starting at {twice[0]}."


def _no_answer_column(table: Table, first: Question, config: Config) -> Iterator[str]:
    """Answers under an unusual name would pass as metadata, and hide their conflicts."""
    steering = steering_columns(config).values()
    spare = [key for key in first.sample.metadata if standard(key) not in steering]
    if {*spare} - {"context"} and "vars" not in spare:
        yield Quoting(
            f"{table.path} has no column that looks like the answer. If it is among "
            f"these, name it with --answer: {', '.join(spare)}.",
            spare,
        )


def _has_another_target(draft: Draft) -> bool:
    if _TARGET in map(standard, draft.table.columns):
        return standard(draft.columns.answer or "") != _TARGET
    return any(standard(key) == _TARGET for each in draft.samples for key in each.metadata)
