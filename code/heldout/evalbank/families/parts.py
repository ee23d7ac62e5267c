"""The parts of a question: each thing that the model is shown, on its own."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from msgspec import Struct

from heldout.evalbank.questions import Sample
from heldout.evalbank.text import as_text

Kind = Literal["wording", "line", "choices", "context", "chunk", "message"]

_WITH_A_PASSAGE, _LONGEST_LINE, _REACH = 200, 600, 2000  # characters
# For lower-case text. A pattern that starts with a fixed letter is searched for far faster.
_LABELLED = re.compile(
    r"""
    q (?<! \wq )
    (?: (?: uestion | uery )? \** :
      | (?<= <q ) (?: uestion | uery ) >
      | (?<= \#\ q ) uestion \b :? )
    [\s*]* ( [^\n]{1,600}? ) (?= </ | \[/ | \ answer: | \ context: | $ )
    """,
    re.MULTILINE | re.VERBOSE,
)
_TAGS = re.compile(r"^\[\w+\]|[<\[]/\w+[>\]]$")


class Part(Struct, gc=False):
    """Each user turn is a *wording*. A *line* is the question in a wording that has a passage
    or choices pasted around it. A *message* is a system prompt, or what a tool returned.
    """

    kind: Kind
    text: str
    members: Sequence[str] = ()  # the choices or chunks that were sorted and joined to make it


def parts_of(sample: Sample) -> list[Part]:
    if isinstance(sample.input, str):
        parts = _of_wording(sample.input)
    else:
        parts = [part for message in sample.input for part in _of_message(message)]
    if sample.choices:
        parts.append(Part("choices", _in_any_order(sample.choices), sample.choices))
    if sample.metadata:
        parts += [part for context in _contexts(sample) for part in _of_context(context)]
    return parts


def _of_wording(text: str) -> list[Part]:
    parts = [Part("wording", text)]
    if "\n" in text or ":" in text or "<" in text:  # as most have not
        parts += [Part("line", line) for line in _lines_that_ask(text)]
    return parts


def _lines_that_ask(text: str) -> list[str]:
    """The last with a label, since examples come first. Or else any that ends in a question mark,
    at either end of a long text."""
    opening, ending = text[:_REACH], text[-_REACH:]
    for end in [ending, opening] if len(text) > _REACH else [text]:
        if labelled := _LABELLED.findall(end.lower()):
            return [labelled[-1]]
    if len(text) <= _WITH_A_PASSAGE or not ("?" in text or "？" in text or "؟" in text):
        return []
    lines = [opening.lstrip().partition("\n")[0], *reversed(ending.split("\n"))]
    if len(lines) == 2:
        return []
    first, *others = (_as_a_question(line) for line in lines)
    return [line for line in (first, next(filter(None, others), None)) if line]


def _as_a_question(line: str) -> str | None:
    """Without any tags that a chat template put round it."""
    line = line.strip()
    if line.startswith("[") or line.endswith((">", "]")):
        line = _TAGS.sub("", line).strip()
    return line if line.endswith(("?", "？", "؟")) and len(line) <= _LONGEST_LINE else None


def _of_message(message: dict[str, Any]) -> Iterator[Part]:
    if message["role"] == "assistant":  # stock replies would tie unrelated conversations
        return
    content = message["content"]
    for item in content if isinstance(content, list) else [content]:
        if isinstance(item, dict) and "text" not in item:  # such as an image
            yield Part("context", as_text(item))
            continue
        text = as_text(item["text"] if isinstance(item, dict) else item)
        yield from _of_wording(text) if message["role"] == "user" else [Part("message", text)]


def _contexts(sample: Sample) -> Iterator[object]:
    """The context column, and those variables of a promptfoo test that have no other role."""
    if "context" in sample.metadata:
        yield sample.metadata["context"]
    if isinstance(variables := sample.metadata.get("vars"), dict):
        others = sample.input, sample.target, sample.choices
        yield from (value for value in variables.values() if value not in others)


def _of_context(context: object) -> Iterator[Part]:
    chunks = [_flattened(each) for each in _members(context)]
    yield Part("context", _in_any_order(chunks), chunks if len(chunks) > 1 else ())
    if len(chunks) > 1:
        yield from (Part("chunk", chunk) for chunk in chunks)


def _members(value: object) -> list[object]:
    if isinstance(value, dict):
        return list(value.values())
    return value if isinstance(value, list) else [value]


def _flattened(value: object) -> str:
    if isinstance(value, list | dict):
        return _in_any_order([_flattened(each) for each in _members(value)])
    return as_text(value)


def _in_any_order(texts: list[str]) -> str:
    return " ".join(sorted(map(str.strip, texts), key=str.lower))
