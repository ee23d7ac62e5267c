"""A promptfoo test as a row, whose columns are its variables."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.sources.columns import ROLES, standard
from heldout.evalbank.sources.values import plain, text

# What promptfoo reads from a test besides its variables. They travel in the metadata.
SETTINGS = (
    "assert",
    "assertScoringFunction",
    "description",
    "options",
    "prompts",
    "provider",
    "providerOutput",
    "providers",
    "threshold",
)

ONE_AT_A_TIME = (
    "A bank shuffles and divides its rows, so each must stand alone. Write the earlier turns into "
    "each test, as a list of messages."
)


def flattened(test: dict[str, Any], place: Place) -> dict[str, Any]:
    """A test as a row: its variables as columns, and the whole of it as metadata.

    A row's id is a digest of ``vars``, which holds the test's own variables as they were spelt.
    The export adds ``defaultVars``, which a config lends, and ``typedVars``, such as ``false``.
    """
    variables = {
        name: plain(value, place) if isinstance(value, list | dict) else text(value, place)
        for name, value in sorted(test["vars"].items())
        if value is not None
    }
    metadata = _metadata(test, place)
    if not metadata and not variables:
        return dict(test["vars"])
    _require_independence(metadata, place)
    _require_no_files(variables, place)
    _require_no_templates(variables, [*variables, *test.get("defaultVars", ())], place)
    _require_no_reference([test["vars"], metadata.get("options"), metadata.get("assert")], place)

    # promptfoo reads numbers as numbers, however they are spelt.
    typed = plain(test["vars"], place, keep_spelling=False)
    typed = {name: typed[name] for name in variables if typed[name] != variables[name]}
    if typed:
        metadata["typedVars"] = typed

    row = dict(test["vars"])
    if not _with_role("question", row) and isinstance(lent := test.get("defaultVars"), dict):
        row |= {name: lent[name] for name in _with_role("question", lent)}
    if "__expected" in test and not _with_role("answer", row):
        row["expected"] = test["__expected"]
    if "id" in metadata:
        row["id"] = metadata.pop("id")
    return {**row, "metadata": metadata | {"vars": variables}}


def _metadata(test: dict[str, Any], place: Place) -> dict[str, Any]:
    own = test["metadata"] if isinstance(test.get("metadata"), dict) else {}
    # A note called "provider" must not become the test's provider.
    metadata = {f"metadata.{key}" if key in SETTINGS else key: value for key, value in own.items()}
    for key, value in test.items():
        if key in SETTINGS or key == "defaultVars":
            metadata[key] = plain(value, place, keep_spelling=False)
        elif key not in ("metadata", "vars", "__expected"):
            metadata[key] = value
    return metadata


def _with_role(role: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if standard(name) in ROLES[role].usual_names]


def _require_independence(metadata: dict[str, Any], place: Place) -> None:
    if metadata.get("conversationId") is not None:
        raise BadInput(
            f"conversationId makes this test one turn of a conversation. {ONE_AT_A_TIME} Then "
            "rename conversationId to conversation, and give --group conversation.",
            place,
        )
    if isinstance(options := metadata.get("options"), dict) and options.get("storeOutputAs"):
        problem = f"storeOutputAs hands this test's output to later tests. {ONE_AT_A_TIME}"
        raise BadInput(problem, place)


def _require_no_files(variables: dict[str, Any], place: Place) -> None:
    """Text may happen to start with file://. If there is such a file, it was surely meant."""
    for name, value in variables.items():
        if isinstance(value, str) and (file_named(value, place) or _matches_files(value, place)):
            raise BadInput(
                f"the variable {name!r} loads a file, and a bank holds only what is written in its "
                "sources. Write it out or, if every test has it, move it to defaultTest.",
                place,
            )


def _matches_files(reference: str, place: Place) -> bool:
    pattern = re.fullmatch(r"file://(\S*\*\S*)", reference)
    return bool(pattern and any(glob.iglob(pattern[1], root_dir=Path(place.path).parent)))


def _require_no_templates(variables: dict[str, Any], names: list[str], place: Place) -> None:
    """Text may happen to hold braces. If they name another variable, they were surely meant."""
    for name, value in variables.items():
        tags = re.findall(r"\{[{%]([^{}]*)", value) if isinstance(value, str) else []
        if used := {*re.findall(r"\w+", " ".join(tags))} & {*names} - {name}:
            raise BadInput(
                f"the variable {name!r} is a template that uses {min(used)!r}, and a bank keeps "
                "text as text. Write it out or, if every test has it, move it to defaultTest.",
                place,
            )


def file_named(reference: str, place: Place) -> Path | None:
    """promptfoo looks for a file from its config's folder."""
    if not reference.startswith("file://"):
        return None
    path = Path(place.path).parent / reference.removeprefix("file://")
    return path if os.path.isfile(path) else None  # noqa: PTH113 (which no name can make raise)


def _require_no_reference(part: Any, place: Place) -> None:
    """Only the test's own structure counts: in a value, such as a JSON schema, $ref is data."""
    if isinstance(part, list):
        for each in part:
            _require_no_reference(each, place)
    elif isinstance(part, dict):
        if "$ref" in part:
            problem = "evalbank follows a $ref only within a whole promptfoo config."
            raise BadInput(f"{problem} Write out what this one points to.", place)
        if isinstance(part.get("type"), str):
            _require_no_reference(plain(part.get("assert"), place), place)
