"""All of a promptfoo config but its tests: whatever may reach the model beside a question."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from heldout.evalbank.errors import Place
from heldout.evalbank.sources.packed import format_suffix, unpacked_bytes
from heldout.evalbank.text import decode

_GAP = re.compile(r"[\s,:]*")


def without_its_tests(path: Path, encoding: str | None) -> str | None:
    """The text, with every line where it was. None if the file is no such config."""
    finders = {".json": _tests_in_json, ".yaml": _tests_in_yaml, ".yml": _tests_in_yaml}
    if (find := finders.get(format_suffix(path))) is None:
        return None
    text, _ = decode(unpacked_bytes(path), Place(str(path)), encoding)
    spans = list(find(text, str(path))) if "tests" in text else []
    pieces: list[str] = []
    done = 0
    for start, stop in sorted(spans):
        pieces += text[done:start], "\n" * text.count("\n", start, stop)
        done = stop
    return "".join([*pieces, text[done:]]) if spans else None


def _tests_in_json(text: str, path: str) -> Iterator[tuple[int, int]]:
    def after_gap(offset: int) -> int:
        return gap.end() if (gap := _GAP.match(text, offset)) else offset

    from heldout.evalbank.sources.json_files import read_documents

    if len(list(read_documents(text, path))) != 1:  # it refuses what is not valid
        return
    decoder, offset = json.JSONDecoder(), after_gap(0)
    if text[offset] != "{":
        return
    offset += 1
    while text[offset := after_gap(offset)] != "}":
        key, offset = decoder.raw_decode(text, offset)
        _, stop = decoder.raw_decode(text, after_gap(offset))
        if key == "tests":
            yield offset, stop
        offset = stop


def _tests_in_yaml(text: str, path: str) -> Iterator[tuple[int, int]]:
    import yaml  # slow to import

    from heldout.evalbank.sources.yaml_files import yaml_documents

    yaml_documents(text, path)  # which refuses what is not valid
    lines = re.split("[\n\x85\u2028\u2029]", text)
    line_starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    for document in yaml.compose_all(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
        entries = document.value if isinstance(document, yaml.MappingNode) else []
        tests = [value for key, value in entries if key.value == "tests"]
        others = [value for key, value in entries if key.value != "tests"]
        for scalar in _scalars(tests) - _scalars(others):  # an alias may lend one to a prompt
            start, stop = scalar.start_mark, scalar.end_mark
            yield line_starts[start.line] + start.column, line_starts[stop.line] + stop.column


def _scalars(nodes: Any) -> set[Any]:
    if isinstance(nodes, list | tuple):
        return {scalar for node in nodes for scalar in _scalars(node)}
    return {nodes} if isinstance(nodes.value, str) else _scalars(nodes.value)
