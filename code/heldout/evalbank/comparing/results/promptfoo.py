"""promptfoo's results: a run for each prompt with each provider."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from heldout.evalbank.comparing.results.runs import Attempt, Columns, Run, as_id, stated_id
from heldout.evalbank.errors import MAX_ROW_CHARACTERS, BadInput, Place
from heldout.evalbank.sources import Record
from heldout.evalbank.text import as_text, read_text

_ERROR = 2  # as failureReason. Its "error" is set on ordinary failures too.
_PROMPT_HEADING = re.compile(r"\[([^\]]*)\] (.*)", re.DOTALL)
_OUTAGE = re.compile(
    r"API (call )?error|Could not extract JSON|Error parsing output", re.IGNORECASE
)


def from_json(results: Iterable[Record], path: Path, columns: Columns) -> list[Run]:
    runs: dict[int, Run] = {}
    tests: dict[str, dict[str, int]] = defaultdict(dict)
    for line, result in sorted(results, key=lambda each: each[1].get("testIdx", 0)):
        place, test = Place(str(path), line), result["testCase"]
        if result["promptIdx"] not in runs:
            provider = result["provider"].get("label") or result["provider"]["id"]
            runs[result["promptIdx"]] = _new_run(path, provider, result["prompt"]["label"])
        scores = (result.get("namedScores") or {}) | {
            "success": result["success"],
            "score": result["score"],
        }
        scores |= {name: result[name] for name in ("latencyMs", "cost") if name in result}
        if result.get("failureReason") == _ERROR or _judge_failed(result.get("gradingResult")):
            scores = {}
        variables, metadata = (
            test.get("vars") or result.get("vars") or {},
            test.get("metadata") or {},
        )
        attempt = Attempt("", place, scores, variables | metadata)
        if columns.id:
            attempt.id = stated_id(attempt.cells, columns.id, place)
        elif (id := _id_in(metadata, place)) is not None:
            attempt.id = str(id)
        else:
            _identify(attempt, variables or {"test": test.get("description", "")})
            # Tests that differ only in what they assert are not repeats of one another.
            alike = tests[attempt.id]
            if number := alike.setdefault(as_text(test.get("assert")), len(alike)):
                attempt.id += f" ({number + 1})"
        runs[result["promptIdx"]].attempts.append(attempt)
    return [runs[index] for index in sorted(runs)] or [Run(str(path))]


def from_csv(path: Path, columns: Columns) -> list[Run] | None:
    """The variables come first. Then each run has a column of replies, Status, Score and others."""
    text = read_text(path) if b",Status,Score," in path.read_bytes() else ""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))
    reader = csv.reader(io.StringIO(text))
    header = next(reader, [])
    firsts = [
        at - 1 for at, name in enumerate(header) if header[at : at + 2] == ["Status", "Score"]
    ]
    headings = [found for at in firsts if (found := _PROMPT_HEADING.fullmatch(header[at]))]
    if not firsts or len(headings) < len(firsts):
        return None
    runs = [_new_run(path, *heading.groups()) for heading in headings]
    for row in filter(None, reader):
        place = Place(str(path), reader.line_num)
        if len(row) != len(header):
            raise BadInput("this row is not as wide as the header. Export it again.", place)
        # promptfoo puts an apostrophe before what a spreadsheet would take for a formula.
        row = [re.sub(r"^'(?=[-=+@])", "", cell) for cell in row]
        cells = dict(zip(header[: firsts[0]], row, strict=False))
        for run, first, stop in zip(runs, firsts, [*firsts[1:], len(header)], strict=True):
            attempt = Attempt(
                "",
                place,
                _scores(dict(zip(header[first:stop], row[first:stop], strict=True))),
                cells,
            )
            if columns.id:
                attempt.id = stated_id(cells, columns.id, place)
            else:
                _identify(attempt, {k: v for k, v in cells.items() if k != "Description"} or cells)
            run.attempts.append(attempt)
    runs[0].warnings.append(
        f"{path} does not mark a judge that could not be reached. If the tests have one, use JSON."
    )
    return runs


def _new_run(path: Path, provider: str, label: str) -> Run:
    prompt = " ".join(label.split())[:40]
    return Run(f"{path} [{provider}] {prompt}", usual_score="success", prompt=prompt)


def _judge_failed(grading: dict[str, Any] | None) -> bool:
    """promptfoo fails an answer whose judge could not be reached or understood."""
    if not grading:
        return False
    is_marked = (grading.get("metadata") or {}).get("graderError") is True
    return is_marked or any(map(_judge_failed, grading.get("componentResults") or ()))


def _scores(cells: dict[str, str]) -> dict[str, Any]:
    if cells["Status"] == "ERROR" or (
        cells["Status"] == "FAIL" and _OUTAGE.match(cells.get("Grader Reason", ""))
    ):
        return {}
    named = {
        name.removeprefix("Metric: "): cells[name] for name in cells if name.startswith("Metric: ")
    }
    return named | {"success": cells["Status"], "score": cells["Score"]}


def _id_in(metadata: dict[str, Any], place: Place) -> Any:
    """promptfoo hides an id that looks like a secret, so the export spells that twice."""
    if "evalbank_id" in metadata:
        return str(metadata["evalbank_id"]).removeprefix("id:")
    if metadata.get("id") == "[REDACTED]":
        raise BadInput(
            "promptfoo hid a result's id, so it cannot be paired. Run `evalbank build --export "
            "promptfoo`, and then promptfoo again.",
            place,
        )
    return metadata.get("id")


def _identify(attempt: Attempt, variables: dict[str, Any]) -> None:
    """By its variables, in whatever order they come."""
    parts = [as_id(value, attempt.place) for _, value in sorted(variables.items()) if value != ""]
    attempt.id = " | ".join(id for id, _ in parts)
    attempt.asked = [text for _, texts in parts for text in texts]
