"""promptfoo's tables, as its ``testCaseFromCsvRow`` and ``assertionFromString`` read them."""

import re
from typing import Any

from heldout.evalbank.errors import BadInput, Place, Quoting

MARK_A_TABLE = (
    "A table of promptfoo's tests keeps its variables only if it has a column __expected. Add one, "
    "even if it is empty."
)

_TYPES = """
    agent-rubric answer-relevance bleu classifier contains contains-all contains-any contains-html
    contains-json contains-sql contains-xml context-faithfulness context-recall context-relevance
    conversation-relevance cost equals factuality finish-reason g-eval gleu guardrails icontains
    icontains-all icontains-any is-html is-json is-refusal is-sql is-valid-function-call
    is-valid-openai-function-call is-valid-openai-tools-call is-xml javascript latency levenshtein
    llm-rubric meteor model-graded-closedqa model-graded-factuality moderation perplexity
    perplexity-score pi python regex rouge-l rouge-n rouge-s ruby search-rubric similar
    similar:cosine similar:dot similar:euclidean skill-used starts-with tool-call-f1
    trace-error-spans trace-span-count trace-span-duration trajectory:goal-success
    trajectory:step-count trajectory:tool-args-match trajectory:tool-sequence trajectory:tool-used
    webhook word-count
"""
_ASSERTION = re.compile(
    rf"(?P<type>(not-)?(?P<base>{'|'.join(sorted(_TYPES.split(), key=len, reverse=True))}))"
    r"(\((?P<threshold>\d+(\.\d+)?)\))?(:(?P<value>.*))?",
    re.DOTALL,
)
_ITEM = re.compile(r'"((?:\\["\\]|""|[^"])*+)"|([^,\s][^,]*)')
_SHORT_FORMS = {"fn": "javascript", "eval": "javascript", "grade": "llm-rubric"}
# In a table, these have a threshold even if none is given.
_SCORED = re.compile(
    r"answer-relevance|classifier|context-.*|cost|latency|levenshtein|perplexity.*|rouge-.|similar"
)


def is_table(header: dict[str, Any]) -> bool:
    return any(column.startswith(("__expected", "__metadata:")) for column in header)


def from_table(row: dict[str, Any], place: Place) -> dict[str, Any]:
    """A row of promptfoo's CSV, with its ``__`` columns, as the test that it stands for.

    The row has every column of the header, with None for an empty cell.
    """
    test: dict[str, Any] = {"vars": {}}
    for column, cell in row.items():
        if not column.startswith("__"):
            # In a table, even a number is text.
            test["vars"][column] = str(cell) if isinstance(cell, str) else cell
        elif cell is not None and str(cell).strip():
            _add_setting(test, column, str(cell), place)
    empty = [name for name, cell in test["vars"].items() if cell is None]
    if 0 < len(empty) < len(test["vars"]):
        test["defaultVars"] = dict.fromkeys(empty, "")

    assertions = test.get("assert", [])
    if metric := test.pop("metric", None):
        for assertion in assertions:
            assertion["metric"] = metric
    answers = [each["value"] for each in assertions if _is_an_answer(each)]
    if len(answers) == 1:
        test["__expected"] = answers[0]
    return test


def _add_setting(test: dict[str, Any], column: str, cell: str, place: Place) -> None:
    if column.startswith("__expected"):
        test.setdefault("assert", []).append(_assertion(cell.strip(), place))
    elif column.startswith("__metadata:"):
        name, metadata = column.partition(":")[2], test.setdefault("metadata", {})
        if name.endswith("[]"):
            items = re.split(r"(?<!\\),", cell)
            metadata[name.removesuffix("[]")] = [each.strip().replace("\\,", ",") for each in items]
        else:
            metadata[name] = cell
    elif column in ("__prefix", "__suffix"):
        test.setdefault("options", {})[column[2:]] = cell
    elif column in ("__description", "__providerOutput", "__metric"):
        test[column[2:]] = cell
    elif column == "__threshold" and re.fullmatch(r"\d*\.?\d+", cell):
        test["threshold"] = float(cell)
    else:
        problem = f"evalbank cannot carry {column} from a CSV. Write this test in YAML."
        raise BadInput(Quoting(problem, [column]), place)


def _assertion(expected: str, place: Place) -> dict[str, Any]:
    start, colon, rest = expected.partition(":")
    if colon and start in _SHORT_FORMS:
        return {"type": _SHORT_FORMS[start], "value": rest.strip()}
    if re.fullmatch(r"file://.*\.[cm]?[jt]s", expected, re.IGNORECASE):
        return {"type": "javascript", "value": expected}
    if re.fullmatch(r"file://.*\.py(:.*)?", expected):
        return {"type": "python", "value": expected.removeprefix("file://")}
    known = _ASSERTION.fullmatch(expected)
    if known is None:
        if re.match(r"[a-z][a-z-]*(\([\d.]+\))?:(?!//)", expected):  # a slip, or a newer type
            raise BadInput(
                f"evalbank does not know the assertion {expected[:40]!r}. If it is plain text, "
                "put equals: before it. Otherwise write this test in YAML.",
                place,
            )
        return {"type": "equals", "value": expected}

    assertion: dict[str, Any] = {"type": known["type"]}
    if (value := known["value"]) is not None:
        listed = known["type"].endswith(("-all", "-any"))
        assertion["value"] = _items(value) if listed else value.strip()
    if known["threshold"]:
        assertion["threshold"] = float(known["threshold"])
    elif _SCORED.fullmatch(known["base"]):
        assertion["threshold"] = 0.8 if known["base"] == "similar" else 0.75
    return assertion


def _items(value: str) -> list[str]:
    """Items are parted by commas, except inside quotes."""
    return [
        bare.strip() or re.sub(r'\\(["\\])|"(")', r"\1\2", quoted)
        for quoted, bare in _ITEM.findall(value)
    ]


def _is_an_answer(assertion: dict[str, Any]) -> bool:
    """Whether it asks for one fixed text, which is neither a template nor a file."""
    if assertion["type"] != "equals" or not assertion.get("value"):
        return False
    return not re.search(r"\{[{%#]|^file://|^package:", assertion["value"])
