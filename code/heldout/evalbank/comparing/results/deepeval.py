"""DeepEval's test runs, as it saves them or as ``evaluate`` returns them."""

from pathlib import Path
from typing import Any

from heldout.evalbank.comparing.results.runs import Attempt, Columns, Run, as_id, stated_id
from heldout.evalbank.errors import Place


def from_test_run(document: dict[str, Any], path: Path, columns: Columns) -> Run:
    document, place = document.get("testRunData") or document, Place(str(path))
    run = Run(str(path), usual_score="success")
    for key in "testCases", "conversationalTestCases", "test_results":
        run.attempts += [_attempt(case, place, columns) for case in document.get(key) or ()]
    return run


def _attempt(case: dict[str, Any], place: Place, columns: Columns) -> Attempt:
    metrics = case.get("metricsData") or case.get("metrics_data") or []
    scores = {metric["name"]: metric.get("score") for metric in metrics}
    # A metric that raised an error fails its case, but says nothing of the answer.
    scores["success"] = None if any(metric.get("error") for metric in metrics) else case["success"]
    metadata = case.get("metadata") or case.get("additionalMetadata") or {}
    cells = {"name": case.get("name"), **metadata}
    if columns.id or "id" in metadata:
        return Attempt(stated_id(cells, columns.id or "id", place), place, scores, cells)
    id, asked = as_id(case.get("turns") or case["input"], place)
    return Attempt(id, place, scores, cells, asked)
