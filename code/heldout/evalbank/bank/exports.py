"""The two halves in other tools' formats, with every question's text still only text."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from heldout.evalbank.bank.messages import openai_messages, whole_chat
from heldout.evalbank.config import Export
from heldout.evalbank.errors import Place
from heldout.evalbank.questions import Question, Sample
from heldout.evalbank.sources import SETTINGS
from heldout.evalbank.text import as_text

# promptfoo evaluates templates, loads files and packages, and drops a final newline.
_ACTIVE = re.compile(r"\{[{%#]|#\}|^file://|^package:|\n\Z")
_NOTHING = "evalbank_nothing"  # an empty variable, to stand where promptfoo must not see an edge
# Its providers take a prompt that starts like this for a chat, in JSON or YAML.
_LIKE_A_CHAT = re.compile(r"\s*([\[{]|- role:)")
# Its results hide whatever looks like a key to an API, and it would load a file.
_UNSAFE_ID = re.compile(r"[\w+/=-]{64,}\Z|(sk-|key-|bearer\s|basic\s|akia|aiza).{16}|file://", re.I)
_VARIABLES = ("vars", "typedVars", "defaultVars")

# promptfoo passes a test that has no assertion. This one fails unless the config adds another,
# and weighs too little to move that one's score. A weight of 0 would always pass.
_NEEDS_A_SCORER = {
    "type": "javascript",
    "value": "context.test.assert.length > 1 ? {pass: true, score: 0, reason: 'See the rest'} : "
    "{pass: false, score: 0, reason: 'No answer: add one, or an assertion under defaultTest'}",
    "weight": 1e-300,
}


def promptfoo_test(sample: Sample) -> dict[str, Any]:
    variables = {name: _inert(value) for name, value in _variables(sample).items()}
    if any(isinstance(value, str) and _NOTHING in value for value in variables.values()):
        variables[_NOTHING] = ""
    if _is_from_promptfoo(sample):
        test = {key: sample.metadata[key] for key in SETTINGS if key in sample.metadata}
        # These are part of a config, not of a question, so their templates and files stay live.
        variables |= _mapping(sample, "defaultVars")
    else:
        test = {"assert": [_expecting(sample.target) if any(sample.target) else _NEEDS_A_SCORER]}
    options = test["options"] if isinstance(test.get("options"), dict) else {}
    if not _can_expand(sample):  # or else a list of choices would become one test for each
        options = options | {"disableVarExpansion": True}
    return test | {"vars": variables, "options": options, "metadata": _metadata(sample)}


def promptfoo_warnings(questions: list[Question]) -> Iterator[str]:
    places: dict[str, list[Place]] = defaultdict(list)
    for question in questions:
        for caution in _cautions(question.sample):
            places[caution].append(question.place)
    for caution, (first, *others) in places.items():
        more = f" The same goes for {len(others):,} more." if others else ""
        yield f"{first}: {caution}{more}"


def _cautions(sample: Sample) -> Iterator[str]:
    for name, value in _variables(sample).items():
        if _hides_a_reference(value):
            yield (
                f"promptfoo would follow a file:// or $ref inside {name!r}, "
                "so that variable is exported as JSON text. A prompt cannot loop over it."
            )
    if not _is_from_promptfoo(sample):
        return
    for name, value in _mapping(sample, "vars").items():
        if isinstance(value, str) and re.search(r"\{[{%]|^file://|^package:", value):
            yield (
                f"promptfoo would load or evaluate {name!r}, but the export keeps it as text. "
                "If it is a file or a template, write out what it stands for."
            )
    if _lists_to_expand(sample) and not _can_expand(sample):
        yield (
            "promptfoo would make a test from each item of a list here, but the export cannot do "
            "that and keep text as text. Write a test for each item."
        )
    if not sample.metadata.get("assert"):
        yield (
            "this test has no assertion, so promptfoo passes any reply. Add one, here or under "
            "defaultTest in the config that runs the export."
        )
    if '"file://' in as_text([sample.metadata.get(key) for key in (*SETTINGS, "defaultVars")]):
        yield (
            "this test names a file, which promptfoo looks for from the folder of the config that "
            "it runs. Run the export from the same folder, with tests as one string, not a list."
        )


def _is_from_promptfoo(sample: Sample) -> bool:
    return isinstance(sample.metadata.get("vars"), dict)


def _mapping(sample: Sample, key: str) -> dict[str, Any]:
    value = sample.metadata.get(key)
    return value if isinstance(value, dict) else {}


def _variables(sample: Sample) -> dict[str, Any]:
    given = sample.input
    variables = {
        # A template would print a list of messages as [object Object].
        "question": given if isinstance(given, str) else _json(openai_messages(given)),
        "choices": sample.choices,
        "context": sample.metadata.get("context"),
    }
    if _is_from_promptfoo(sample):
        variables |= _mapping(sample, "vars") | _mapping(sample, "typedVars")
        # Given the source, promptfoo would drop the newline that ends a block of YAML.
        variables |= {n: v.removesuffix("\n") for n, v in variables.items() if isinstance(v, str)}
    elif (prompt := _full_prompt(sample)) != variables["question"]:
        variables["full_prompt"] = prompt
    return {name: value for name, value in variables.items() if value is not None}


def _full_prompt(sample: Sample) -> str:
    """All that the model should see: as text if it can be, and otherwise as a chat in JSON."""
    messages = whole_chat(sample, "Answer with the letter alone." if sample.choices else "")
    if isinstance(sample.input, str) and not _LIKE_A_CHAT.match(messages[0]["content"]):
        return str(messages[0]["content"])
    return _json(messages)


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _is_list_of_texts(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], str)


def _lists_to_expand(sample: Sample) -> set[str]:
    """The variables for which promptfoo, given the source, would make a test from each item."""
    if not _is_from_promptfoo(sample) or _mapping(sample, "options").get("disableVarExpansion"):
        return set()
    variables = _mapping(sample, "defaultVars") | _mapping(sample, "vars")
    return {name for name, value in variables.items() if _is_list_of_texts(value)}


def _can_expand(sample: Sample) -> bool:
    """Expanding unwraps every list, so it is safe only if no list of ours shields a text."""
    wanted = _lists_to_expand(sample)
    if not wanted:
        return False
    for name, value in _variables(sample).items():
        if _is_list_of_texts(value) and name not in wanted:
            return False
        items = value if _is_list_of_texts(value) else [value]
        if any(_inert(item) != item for item in items):
            return False
    return True


def _metadata(sample: Sample) -> dict[str, Any]:
    notes = {k: v for k, v in sample.metadata.items() if k not in ("vars", "context", "$ref")}
    if _is_from_promptfoo(sample):
        notes = {
            key.removeprefix("metadata."): value
            for key, value in notes.items()
            if key not in SETTINGS and key not in _VARIABLES
        }
    notes["id"] = sample.id
    if _UNSAFE_ID.match(sample.id):
        notes["evalbank_id"] = f"id:{sample.id}"
    return {key: _inert_metadata(value) for key, value in notes.items()}


def _hides_a_reference(value: Any) -> bool:
    return not isinstance(value, str) and bool(
        re.search(r'(?<!\\)"(\$ref":|file://)', as_text(value))
    )


def _inert(value: Any) -> Any:
    if _hides_a_reference(value):
        value = as_text(value)
    if not isinstance(value, str) or not _ACTIVE.search(value):
        return value
    if value.startswith("file://"):  # which promptfoo rewrites even inside a list
        return "{{" + _NOTHING + "}}" + _literal(value) + "{{" + _NOTHING + "}}"
    return [value]  # promptfoo evaluates only strings, and prints a list of one as that string


def _literal(text: str) -> str:
    """A template that prints this text."""
    if not re.search(r"\{[{%#]|[}%#]\}|\{\Z", text):
        return text
    return re.sub(r"[{}]", lambda brace: f'{{{{ "{brace[0]}" }}}}', text)


def _inert_metadata(value: Any) -> Any:
    """promptfoo follows file:// and $ref at any depth here, but not once they are JSON text."""
    if isinstance(value, list):
        return [_inert_metadata(each) for each in value]
    if isinstance(value, dict) and "$ref" not in value:
        return {key: _inert_metadata(each) for key, each in value.items()}
    active = isinstance(value, dict) or (isinstance(value, str) and value.startswith("file://"))
    return json.dumps(value) if active else value


def _expecting(target: str | list[str]) -> dict[str, Any]:
    if isinstance(target, list):  # any one will do
        each = [_expecting(answer) for answer in target]
        return {"type": "assert-set", "threshold": 0.5 / len(each), "assert": each}
    shield = '{{ "" }}' if target.startswith(("file://", "package:")) else ""
    return {"type": "equals", "value": shield + _literal(target)}


def openai_evals_row(sample: Sample) -> dict[str, Any]:
    """openai/evals has no place for context or choices, so they join the last user message."""
    return {"id": sample.id, "input": whole_chat(sample), "ideal": sample.target}


EXPORTERS: dict[Export, Callable[[Sample], dict[str, Any]]] = {
    "promptfoo": promptfoo_test,
    "openai-evals": openai_evals_row,
}
