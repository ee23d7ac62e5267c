"""Deciding which of a file's columns is the question, which the answer, and so on."""

import re
from collections.abc import Container, Mapping
from typing import Any, NamedTuple

from msgspec.structs import replace

from heldout.evalbank.config import Source
from heldout.evalbank.errors import BadInput, Place, Quoting
from heldout.evalbank.sources.cells import unpacked


class Role(NamedTuple):
    """What a column can be. Each is a key of a ``[[source]]``, and an option."""

    usual_names: tuple[str, ...]
    help: str = "default: {usual}"
    several: bool = False  # whether it takes a list of columns


ROLES = {
    "question": Role(("question", "input", "prompt", "query", "text")),
    "answer": Role(("answer", "target", "expected", "ideal", "label")),
    "choices": Role(("choices",), "a column for each choice, or one that holds a list", True),
    "context": Role(("context",), "other text that the model sees; default: {usual}"),
    "id": Role(("id",), "default: {usual}, or else a digest of the question"),
}
ONE_COLUMN = [name for name, role in ROLES.items() if not role.several]
CHAT_LOGS = ("messages", "conversation", "conversations", "turns", "user_input")

# These are tried, best first, only when a source is added, and what is found is saved. So a name
# can join them without changing any bank. The first of each pair go before the usual names: beside
# a ground truth, "answer" is what some model said.
OTHER_NAMES = {
    "question": (
        "instruction",
        f"{' '.join(CHAT_LOGS)} question_stem problem utterance sentence scenario",
    ),
    "answer": (
        "ground_truth ground_truths groundtruth gold gold_answer gold_answers gold_label",
        "answerkey answer_key answers correct_answer best_answer expected_answer expected_output "
        "expected_outcome reference reference_answer targets output completion correct",
    ),
    "choices": ("", "options answer_choices endings target_scores mc1_targets"),
    "context": (
        "retrieval_context retrieved_contexts",
        "contexts reference_contexts passage passages paragraph article story document documents",
    ),
}


def standard(name: str) -> str:
    return name.strip().lower()


def question_names(source: Source) -> set[str]:
    """What marks a header, or an object that is a row."""
    others = [source.question] if source.question else " ".join(OTHER_NAMES["question"]).split()
    return {*ROLES["question"].usual_names, *map(standard, others)}


def context_columns(source: Source, present: Container[str]) -> list[str]:
    """Commas separate several, unless a column has them in its name."""
    if not source.context or standard(source.context) in present:
        return [source.context] if source.context else []
    return [name.strip() for name in source.context.split(",")]


def choose_columns(source: Source, cells: Mapping[str, Any], place: Place, is_new: bool) -> Source:
    """The source, with every column that the file has for a role filled in.

    ``cells`` has an example from each column, or None for a column that is empty.
    """
    columns = list(cells)
    listing = f"Its columns are: {', '.join(_variables(cells) or columns)}"
    if missing := sorted(_taken(source, cells) - {*columns}):
        problem = (
            f"there is no column {missing[0]!r}. {listing}. Mend the header or, if the column "
            "has gone for good, delete it from this [[source]] in the config."
        )
        raise BadInput(Quoting(problem, columns), place)

    has_no_question = not source.question and {*columns}.isdisjoint(ROLES["question"].usual_names)
    if is_new or has_no_question:
        source = _with_other_names(source, cells)
    free = [column for column in columns if column not in _taken(source, cells)]
    for role in ONE_COLUMN:
        if getattr(source, role) is not None:
            continue
        fitting = [column for column in free if column in ROLES[role].usual_names]
        if len(fitting) > 1:
            rivals = " and ".join(map(repr, fitting))
            problem = f"{rivals} could each be the {role}. {listing}. Choose one with --{role}."
            raise BadInput(Quoting(problem, columns), place)
        if fitting:
            source = replace(source, **{role: fitting[0]})
    if not source.question:
        problem = f"no column looks like the question. {listing}. {_advice_on_the_question(cells)}"
        raise BadInput(Quoting(problem, columns), place)
    if source.choices is None:
        source = replace(source, choices=_choice_columns(free) or None)
    return source


def _taken(source: Source, present: Container[str]) -> set[str]:
    names = [source.question, source.answer, source.id, *(source.choices or [])]
    return {standard(name) for name in [*names, *context_columns(source, present)] if name}


def _with_other_names(source: Source, cells: Mapping[str, Any]) -> Source:
    """Fills in the roles that are not stated, and that a usual name would not fill better."""
    free = {
        c: cell for c, cell in cells.items() if cell is not None and c not in _taken(source, cells)
    }
    variables = _variables(cells)
    question = source.question or _lone_variable(variables, cells) or _other_question(free)
    question = question or _lone_column(cells)
    found: dict[str, Any] = {"question": question}
    if variables is None:  # a promptfoo test shows the model what its prompt does
        found["answer"] = _other_name("answer", free)
        found["context"] = _other_name("context", free)
        answer = source.answer or found["answer"] or _usual_name("answer", free)
        found["choices"] = _other_choices(free, question or "", cells.get(standard(answer or "")))
    if question == "instruction" and source.question is None:  # as in Alpaca and Dolly
        found["context"] = found.get("context") or ("input" if "input" in cells else None)
        found["answer"] = found.get("answer") or ("response" if "response" in free else None)
    return replace(source, **{r: name for r, name in found.items() if getattr(source, r) is None})


def _other_name(role: str, free: Mapping[str, Any]) -> str | None:
    before, after = (names.split() for names in OTHER_NAMES[role])
    spelling = {column.replace(" ", "_"): column for column in free}
    if not re.fullmatch("[A-J]", str(free.get("correct"))):  # then it marks some model's reply
        spelling.pop("correct", None)
    if not _usual_name(role, free):
        return next((spelling[name] for name in before + after if name in spelling), None)
    # Under a name such as gold, true or false is only a flag.
    rivals = [spelling[name] for name in before if name in spelling]
    return next((column for column in rivals if not isinstance(free[column], bool)), None)


def _other_question(free: Mapping[str, Any]) -> str | None:
    usual = free.keys() & ROLES["question"].usual_names
    # Beside an instruction, "input" is only what it works on.
    is_alpaca = usual <= {"input", "text"} and ("input" in usual or "output" in free)
    return _other_name("question", free) if is_alpaca or not usual else None


def _usual_name(role: str, free: Mapping[str, Any]) -> str | None:
    return next((name for name in ROLES[role].usual_names if name in free), None)


def _other_choices(free: Mapping[str, Any], question: str, answer: object) -> list[str] | None:
    if _choice_columns(list(free)):
        return None
    if name := _other_name("choices", {c: cell for c, cell in free.items() if _is_a_list(cell)}):
        return [name]
    if {"a", "b"} <= free.keys() and str(answer).upper() in ("A", "B"):
        return ["a", "b"]
    # Unless the answer points at one, answer1 and answer2 may both be right.
    numbered = _numbered_columns(r"(ans|answer|ending|sol|solution)[ _-]?(\d|[a-j])", list(free))
    if numbered and re.fullmatch(r"[\dA-Ja-j]", str(answer)):
        return numbered
    parent = question.rpartition(".")[0]
    beside = free.get(standard(parent))  # the other fields of a nested question
    nested = [
        name for name in ("choices", "options") if isinstance(beside, dict) and name in beside
    ]
    return [f"{parent}.{nested[0]}"] if nested else None


def _lone_variable(variables: list[str] | None, cells: Mapping[str, Any]) -> str | None:
    """The first test's only one, not counting those that defaultTest lends."""
    if not variables or len(own := cells["metadata"]["vars"]) != 1:
        return None
    lent = {*map(standard, cells["metadata"].get("defaultVars") or {})}
    usual = ({*variables} - lent) & {*ROLES["question"].usual_names}
    return None if usual - {*map(standard, own)} else standard(*own)


def _lone_column(cells: Mapping[str, Any]) -> str | None:
    """One word above a sentence is its name. Above another word, it may be a row itself."""
    (name, cell), *others = cells.items()
    is_a_name = name.isidentifier() and isinstance(cell, str) and len(cell.split()) > 1
    return name if is_a_name and not others else None


def _is_a_list(cell: Any) -> bool:
    """Whether it could be choices, in any spelling, and not the options of a request."""
    cell = unpacked(cell)
    if isinstance(cell, dict):
        return len(cell) > 1 and not {"temperature", "max_tokens", "top_p"} & cell.keys()
    return isinstance(cell, list) or (isinstance(cell, str) and bool(re.search(r"[|;,\n]", cell)))


def _variables(cells: Mapping[str, Any]) -> list[str] | None:
    """Those of promptfoo's tests, which are their columns."""
    metadata = cells.get("metadata")
    if isinstance(metadata, dict) and isinstance(metadata.get("vars"), dict):
        ours = {"metadata", "id", "expected"} - metadata["vars"].keys()
        return [column for column in cells if column not in ours]
    return None


def _advice_on_the_question(cells: Mapping[str, Any]) -> str:
    if (variables := _variables(cells)) is not None:
        if not variables:
            return "These tests have no variables, and one must hold the question."
        likeliest = min(variables, key=lambda name: name == "context")
        return f"Name one of the variables, as in --question {likeliest!r}."
    known = question_names(Source(""))
    for column, cell in cells.items():
        if isinstance(cell, dict) and (fields := [k for k in cell if standard(k) in known]):
            return f"If it is nested, name it as in --question {f'{column}.{fields[0]}'!r}."
    return "Name it with --question or, if that is a row of data, name them all with --columns."


def _choice_columns(columns: list[str]) -> list[str]:
    if listed := [column for column in columns if column in ROLES["choices"].usual_names]:
        return listed
    pattern = r"[a-j]" if {"a", "b", "c"} <= {*columns} else r"(choice|option)[ _-]?(\d+|[a-j])"
    return _numbered_columns(pattern, columns)


def _numbered_columns(pattern: str, columns: list[str]) -> list[str]:
    fitting = [column for column in columns if re.fullmatch(pattern, column)]
    return sorted(fitting, key=lambda column: (len(column), column)) if len(fitting) > 1 else []
