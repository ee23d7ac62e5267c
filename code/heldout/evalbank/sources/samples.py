"""Turning a row, whatever file it came from, into a sample."""

from typing import Any

from heldout.evalbank.config import Source
from heldout.evalbank.errors import BadInput, Place, Quoting
from heldout.evalbank.questions import Messages, Sample
from heldout.evalbank.sources.answers import read_answer
from heldout.evalbank.sources.chats import read_chat, said
from heldout.evalbank.sources.choices import Choices, choice_name, read_choices
from heldout.evalbank.sources.columns import CHAT_LOGS, context_columns, standard
from heldout.evalbank.sources.values import plain, text


class Layout:
    """Where each part of a sample is, in rows that have these keys."""

    def __init__(self, columns: Source, keys: tuple[str, ...]) -> None:
        spelling = {standard(key): key for key in keys}

        def key_of(name: str | None) -> str | None:
            return spelling.get(standard(name)) if name else None

        self.columns = columns
        self.question, self.answer = key_of(columns.question), key_of(columns.answer)
        self.id = key_of(columns.id)
        self.labels = columns.choices or []
        self.choices = [key_of(name) for name in self.labels]
        self.contexts = {name: key_of(name) for name in context_columns(columns, spelling)}
        parent, _, name = standard(columns.question or "").rpartition(".")
        self.is_a_log, self.parent = name in CHAT_LOGS, key_of(parent)
        self.system = key_of("system") if self.is_a_log else None  # where Anthropic keeps it
        used = {self.question, self.answer, self.id, self.system}
        used.update(self.choices, self.contexts.values())
        self.rest = [key for key in keys if key not in used]

    def sample(self, row: dict[Any, Any], place: Place) -> tuple[Sample, Choices | None]:
        question, answer = row.get(self.question), row.get(self.answer, "")
        choices = None
        if self.choices:
            choices = read_choices([*map(row.get, self.choices)], self.labels, place)
        if choices and choices.best:
            letters = [choice_name(at) for at in choices.best]
            answer = letters if len(letters) > 1 else letters[0]
        elif type(answer) is not str:
            answer = answer[-1] if _has_one_for_each_turn(answer, question) else answer
            answer = read_answer(answer, self.columns.answer or "", place)
        sample = Sample(
            id=text(row[self.id], place).strip() if self.id else "",
            input=question
            if type(question) is str and question.strip()
            else self._input(row, place),
            target=answer,
            choices=choices.texts if choices else None,
            metadata=self._metadata(row, place) if self.rest or self.contexts else {},
        )
        if isinstance(sample.input, list) and (self.is_a_log or not answer) and not _is_a_test(row):
            _take_out_the_reply(sample, sample.input, place)
        return sample, choices

    def _input(self, row: dict[Any, Any], place: Place) -> str | Messages:
        value, column = row.get(self.question), self.columns.question
        if value is None and _is_a_test(row) and len(row["metadata"]["vars"]) == 1:
            (value,) = row["metadata"]["vars"].values()  # whatever this test calls it
        if isinstance(value, dict):
            raise BadInput(_about_an_object(value, column or ""), place)
        if isinstance(value, list) and value:
            if _is_a_test(row) and not isinstance(value[0], dict):
                problem = f"promptfoo makes a test of each item of {column!r}. Write them out."
                raise BadInput(problem, place)
            beside = row.get(self.parent) if self.is_a_log else None
            system = beside.get("system") if isinstance(beside, dict) else row.get(self.system)
            opening = [{"role": "system", "content": system}] if system else []
            chat = [*read_chat(opening, place), *read_chat(value, place)]
            asked = [message["content"] for message in chat if message["role"] == "user"]
            if asked and all(isinstance(each, str) and not each.strip() for each in asked):
                raise BadInput("the user's turns are empty. Fill one in, or delete the row.", place)
            return chat
        if value != [] and (question := text(value, place)).strip():
            return question
        raise BadInput(
            f"this row has no question in the column {column!r}. Fill it in, delete the row, or "
            "name another column with --question.",
            place,
        )

    def _metadata(self, row: dict[Any, Any], place: Place) -> dict[str, Any]:
        nested = row.get("metadata")
        entries = [*plain(nested, place).items()] if isinstance(nested, dict) else []
        # A promptfoo test's metadata already holds all of its variables.
        variables = next(
            (value for key, value in entries if key == "vars" and isinstance(value, dict)), {}
        )
        for key in self.rest:
            if (
                row[key] is not None
                and key not in variables
                and not (key == "metadata" and isinstance(nested, dict))
            ):
                name = "other_context" if key == "context" and self.contexts else key
                entries.append((name, plain(row[key], place)))
        context = {
            name: plain(row[key], place)
            for name, key in self.contexts.items()
            if row.get(key) not in (None, "") and key not in variables
        }
        if context:
            entries.append(("context", context if len(self.contexts) > 1 else context.popitem()[1]))
        metadata = dict(entries)
        if len(metadata) < len(entries):
            _require_agreement(entries, metadata, place)
        # In one order, so that moving a column changes nothing.
        return dict(sorted(metadata.items())) if len(metadata) > 1 else metadata


def _has_one_for_each_turn(answer: Any, question: Any) -> bool:
    """As in MT-Bench. The model replies to the last."""
    if type(answer) is not list or type(question) is not list:
        return False
    return len(answer) == len(question) > 1 and all(isinstance(turn, str) for turn in question)


def _is_a_test(row: dict[str, Any]) -> bool:
    """promptfoo's, that is."""
    return isinstance(row.get("metadata"), dict) and isinstance(row["metadata"].get("vars"), dict)


def _take_out_the_reply(sample: Sample, chat: Messages, place: Place) -> None:
    """An assistant's last turn is the answer or, where there is one already, only a record."""
    if chat[-1]["role"] != "assistant":
        return
    reply = chat.pop()
    if all(message["role"] == "assistant" for message in chat):
        raise BadInput("this conversation has no user's turn. Add one, or delete the row.", place)
    if "tool_calls" in reply:
        sample.metadata["last_tool_calls"] = reply["tool_calls"]
    if not sample.target and reply.get("weight") not in (0, "0"):  # OpenAI's mark of a bad reply
        sample.target = said(reply)
    elif said(reply):
        sample.metadata["last_reply"] = said(reply)


def _about_an_object(value: dict[str, Any], column: str) -> str:
    texts = [key for key, each in value.items() if isinstance(each, str | list) and each]
    if not texts:
        return "this question is an object with no text. In YAML, quote text that starts with {."
    asked = min(texts, key=lambda key: standard(key) not in ("question", "stem", "text", "query"))
    options = f"--question {f'{column}.{asked}'!r}"
    if "choices" in value:
        options += f" --choices {f'{column}.choices'!r}"
    advice = "If it is text in YAML that holds ': ', quote it." if len(value) == 1 else ""
    return f"this question is an object. Name its field, as in {options}. {advice}".strip()


def _require_agreement(
    entries: list[tuple[str, Any]], metadata: dict[str, Any], place: Place
) -> None:
    if clashing := [key for key, value in entries if metadata[key] != value]:
        problem = f"two values would both be metadata.{clashing[0]}. Rename one."
        raise BadInput(Quoting(problem, clashing), place)
