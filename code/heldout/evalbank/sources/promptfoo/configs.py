"""What a promptfoo config adds to its tests. In a bank, each test must carry that itself."""

import re
from typing import Any
from urllib.parse import unquote

from heldout.evalbank.config import Source
from heldout.evalbank.errors import MAX_DEPTH, BadInput, Place, too_deep
from heldout.evalbank.sources.promptfoo.rows import ONE_AT_A_TIME, SETTINGS, file_named
from heldout.evalbank.sources.promptfoo.tables import MARK_A_TABLE
from heldout.evalbank.sources.reading import Reading
from heldout.evalbank.sources.values import plain
from heldout.evalbank.text import decode

MAX_REFERENCES = 1_000  # in one test. A few that point to each other could otherwise fill memory.

_ADDRESS = re.compile(r"(?!file:)[a-z][a-z0-9+]*://\S+")
_MODELS = {"providers", "targets"}
_INHERITED = ("threshold", "prompts", "providers", "provider", "assertScoringFunction")


def check_config(document: dict[str, Any], place: Place) -> None:
    """Refuses a promptfoo config whose tests cannot keep their meaning in a bank."""
    _require_no_address(document.get("tests"), place)
    scenarios = _listed(document.get("scenarios"))
    if any(_is_scenario(each) for each in scenarios):
        raise BadInput(
            "evalbank does not expand scenarios. Write each combination out under tests, with "
            "what they share in defaultTest, and delete scenarios.",
            place,
        )
    if "tests" not in document:
        if "redteam" in document or ("prompts" in document and document.keys() & _MODELS):
            problem = (
                "this promptfoo config has no tests. Name a file that has, such as redteam.yaml."
            )
            raise BadInput(problem, place)
        return
    for prompt in _listed(document.get("prompts")):
        if re.search(r"\{[{%][^}]*\b_conversation\b", _prompt_text(prompt, place)):
            problem = "a prompt uses _conversation, which holds the replies to earlier tests."
            raise BadInput(f"{problem} {ONE_AT_A_TIME}", place)


def in_config(test: Any, config: dict[str, Any], place: Place) -> Any:
    """One of a config's tests, with whatever the config adds to it."""
    _require_no_address(test, place)
    is_promptfoo = any(key in config for key in ("prompts", "providers", "targets", "defaultTest"))
    if test is None or not (is_promptfoo or (isinstance(test, dict) and "vars" in test)):
        return test  # other files also call their rows "tests"
    test = _References(config, place).followed(test)
    if isinstance(test, str) or (isinstance(test, dict) and "path" in test and "vars" not in test):
        raise elsewhere(test if isinstance(test, str) else str(test["path"]), place)
    if not isinstance(test, dict):
        return test
    default = _default_test(config, place)
    for each in test, default:
        require_vars_written_out(each, place)
    if test.keys() <= {*SETTINGS, "metadata", "vars"} and not (
        test.get("vars") or default.get("vars")
    ):
        raise BadInput(
            "this test has no vars, so its question must be in the prompt. Move that into a "
            "variable, as in vars: {question: ...}, and put {{question}} in the prompt.",
            place,
        )
    return _with_default(test, default, place) if default else test


def elsewhere(reference: str, place: Place) -> BadInput:
    """The refusal of tests that are in another file."""
    if re.search(r"\.(py|[cm]?[jt]s)(:\w+)?$", reference):
        advice = "evalbank runs no generator. Save its tests in YAML, and name that as a source."
    elif re.search(r"\.(csv|xlsx)(#.*)?$", reference):
        advice = f"Name that file as a source instead. {MARK_A_TABLE}"
    else:
        advice = "Name that file as a source instead."
    return BadInput(f"its tests are in another file, {reference!r}. {advice}", place)


def require_vars_written_out(test: dict[str, Any], place: Place) -> None:
    named = [each for each in _listed(test.get("vars")) if isinstance(each, str)]
    if any(re.search(r"^file://|\.(ya?ml|json)$", each) for each in named):
        raise BadInput("evalbank does not load vars from a file. Write them out here.", place)


def _with_default(test: dict[str, Any], default: dict[str, Any], place: Place) -> dict[str, Any]:
    """The rules are those of promptfoo's ``prepareTestCaseForEval``."""
    merged = dict(test)
    for key in _INHERITED:
        if test.get(key) is None and default.get(key) is not None:
            merged[key] = default[key]

    own, lent = _mapping(test, "vars"), _mapping(default, "vars")
    if lent and not own:
        merged["vars"] = lent
    elif unset := [name for name in lent if own.get(name) is None]:
        merged["defaultVars"] = {name: own.get(name, lent[name]) for name in unset}  # null counts

    options = _mapping(default, "options") | _mapping(test, "options")
    opted_out = plain(_mapping(test, "options").get("disableDefaultAsserts"), place) is True
    if default.get("assert") and not opted_out:
        merged["assert"] = _listed(default["assert"]) + _listed(test.get("assert"))
        # Or else a config that keeps its defaultTest would count these twice.
        options["disableDefaultAsserts"] = True
    if options:
        merged["options"] = options

    # In a row's metadata, these two names would change which question it is.
    notes = {
        f"metadata.{key}" if key in ("id", "context") else key: value
        for key, value in _mapping(default, "metadata").items()
    }
    if notes:
        merged["metadata"] = notes | _mapping(test, "metadata")
    return merged


def _default_test(config: dict[str, Any], place: Place) -> dict[str, Any]:
    default = config.get("defaultTest")
    if isinstance(default, str):  # it is read once, for the first test
        default = config["defaultTest"] = _loaded(default, place)
    default = _References(config, place).followed(default)
    return default if isinstance(default, dict) else {}


def _loaded(reference: str, place: Place) -> dict[str, Any]:
    # The readers import this module, and PyYAML is slow to import.
    from heldout.evalbank.sources.json_files import json_documents
    from heldout.evalbank.sources.yaml_files import yaml_documents

    path = file_named(reference, place)
    if path and path.suffix in (".yaml", ".yml", ".json") and not path.samefile(place.path):
        text, _ = decode(path.read_bytes(), Place(str(path)))
        if path.suffix == ".json":
            rows = [row for _, row in json_documents(text, Reading(str(path), Source(str(path))))]
        else:
            rows = [row for _, row in yaml_documents(text, str(path))]
        if len(rows) == 1 and isinstance(rows[0], dict):
            return rows[0]
    problem = f"defaultTest is in {reference!r}, which is not a YAML or JSON file of one test."
    raise BadInput(f"{problem} Mend that, or write defaultTest out here.", place)


class _References:
    """Replaces each ``$ref`` with the part of the config that it points to."""

    def __init__(self, config: dict[str, Any], place: Place) -> None:
        self.config, self.place = config, place
        self.count = 0

    def followed(self, value: Any, depth: int = 0) -> Any:
        if depth > MAX_DEPTH and not self.count:
            raise too_deep(self.place)
        if depth > MAX_DEPTH or self.count > MAX_REFERENCES:
            problem = "a $ref here leads back to itself, or to too many others. Write it out."
            raise BadInput(problem, self.place)
        if isinstance(value, list):
            return [self.followed(each, depth + 1) for each in value]
        if not isinstance(value, dict):
            return value
        own = {key: self.followed(each, depth + 1) for key, each in value.items()}
        if not isinstance(own.get("$ref"), str):
            return own
        self.count += 1
        target = self.followed(self.target(own.pop("$ref")), depth + 1)
        return target | own if isinstance(target, dict) else target

    def target(self, reference: str) -> Any:
        """The reference is a JSON Pointer (RFC 6901)."""
        problem = f"the $ref {reference!r} points to nothing in this file. Write out what it means."
        if not reference.startswith("#/"):
            raise BadInput(problem, self.place)
        found: Any = self.config
        for step in unquote(reference).split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            try:
                found = found[int(key) if isinstance(found, list) else key]
            except (LookupError, TypeError, ValueError):
                raise BadInput(problem, self.place) from None
        return found


def _require_no_address(tests: Any, place: Place) -> None:
    if isinstance(tests, str) and _ADDRESS.fullmatch(tests):
        problem = f"{tests!r} is the address of a data set, and evalbank downloads nothing."
        advice = "Save its rows in a file, each under the key vars, and name that as the source."
        raise BadInput(f"{problem} {advice}", place)


def _is_scenario(value: Any) -> bool:
    if isinstance(value, dict):
        return "config" in value and "tests" in value
    return isinstance(value, str) and value.startswith("file://")


def _prompt_text(prompt: Any, place: Place) -> str:
    if isinstance(prompt, dict):
        prompt = prompt.get("raw") or prompt.get("id")
    if not isinstance(prompt, str):
        return ""
    path = file_named(prompt, place)
    return path.read_text("utf-8", "replace") if path else prompt


def _mapping(test: dict[str, Any], key: str) -> dict[str, Any]:
    return test[key] if isinstance(test.get(key), dict) else {}


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, list) else [value]
