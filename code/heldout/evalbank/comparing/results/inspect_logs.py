"""Inspect's logs. Each epoch is a repeat, unless the task says how to reduce them to one score."""

import re
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable
from math import comb, nan
from pathlib import Path
from typing import Any

from heldout.evalbank.comparing.results.runs import (
    MAX_BYTES,
    Attempt,
    Columns,
    Run,
    as_number,
    stated_id,
    too_large,
)
from heldout.evalbank.errors import BadInput, Place, Quoting
from heldout.evalbank.sources import read_documents
from heldout.evalbank.text import as_text

Reducer = Callable[[list[float]], float]

_REDUCERS: dict[str, Reducer] = {
    "mean": statistics.mean,
    "median": statistics.median,
    "mode": statistics.mode,
    "max": max,
    "min": min,
}


def from_archive(path: Path, columns: Columns) -> Run:
    from heldout.evalbank.zstandard import ZstdError, zipfile

    def load(name: str) -> Any:
        if log.getinfo(name).file_size > MAX_BYTES:
            raise too_large(path)
        return next(read_documents(log.read(name).decode(), str(path)))[1]

    try:
        with zipfile.ZipFile(path) as log:
            if sum(member.file_size for member in log.infolist()) > 10 * MAX_BYTES:
                raise too_large(path)
            # A sample that was tried again is in the archive twice, and the later one counts.
            names = dict.fromkeys(log.namelist())
            header = load("header.json") if "header.json" in names else {"status": "started"}
            if "reductions.json" in names and _reducers_of(header) != ["mean"]:
                header["reductions"] = load("reductions.json")
            samples = (load(name) for name in names if re.fullmatch(r"samples/.*\.json", name))
            return from_log(header, samples, path, columns)
    except (zipfile.BadZipFile, ZstdError, ValueError, EOFError, RuntimeError) as error:
        problem = f"this is not a whole Inspect log: {error}."
        raise BadInput(Quoting(problem, [error]), Place(str(path))) from None


def from_log(header: dict[str, Any], samples: Iterable[Any], path: Path, columns: Columns) -> Run:
    place, epochs = Place(str(path)), defaultdict(list)
    if header["status"] != "success":
        problem = f"this eval's status is {header['status']!r}. Finish it with inspect eval-retry."
        raise BadInput(problem, place)
    for sample in sorted(
        map(_without_its_transcript, samples), key=lambda each: each["epoch"] or 0
    ):
        if sample["id"] is None:
            raise BadInput(
                "a result has no id, so it cannot be paired. Load a half of the bank.", place
            )
        cells = {"input": sample["input"], "target": sample["target"], **(sample["metadata"] or {})}
        id = stated_id(cells, columns.id, place) if columns.id else str(sample["id"])
        attempt = Attempt(
            id, place, {} if sample["error"] else _flat(sample["scores"] or {}), cells
        )
        if (
            isinstance(sample["id"], int) and not columns.id
        ):  # Inspect numbers samples that have no id
            attempt.fingerprint = as_text([sample["target"], sample["choices"]])
        epochs[str(sample["id"])].append(attempt)
    if _reducers_of(header) == ["mean"]:
        return Run(str(path), [attempt for each in epochs.values() for attempt in each])
    return Run(str(path), _reduced(epochs, header, place))


def _without_its_transcript(sample: dict[str, Any]) -> dict[str, Any]:
    kept = {
        key: sample.get(key)
        for key in ("id", "epoch", "input", "target", "choices", "metadata", "error")
    }
    return kept | {
        "scores": {name: each["value"] for name, each in (sample.get("scores") or {}).items()}
    }


def _flat(values: dict[str, Any]) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    for name, value in values.items():
        scores |= (
            {f"{name}.{key}": v for key, v in value.items()}
            if isinstance(value, dict)
            else {name: value}
        )
    return {name: 0.5 if value == "P" else value for name, value in scores.items()}  # partial


def _reducers_of(header: dict[str, Any]) -> list[str]:
    config = (header.get("eval") or {}).get("config") or {}
    return list(config.get("epochs_reducer") or ["mean"])


def _reduced(
    epochs: dict[str, list[Attempt]], header: dict[str, Any], place: Place
) -> list[Attempt]:
    """An attempt for each sample, with a score such as ``match,max`` for each reducer.

    The log's own reductions count first, since a reducer may be the task's own, or have settings.
    """
    scores: dict[str, dict[str, Any]] = defaultdict(dict)
    for reduction in header.get("reductions") or ():
        for each in reduction["samples"]:
            for name, value in _flat({reduction["scorer"]: each["value"]}).items():
                scores[str(each["sample_id"])][
                    f"{name},{reduction.get('reducer') or _reducers_of(header)[0]}"
                ] = value
    reducers = {} if scores else {name: _reducer(name, place) for name in _reducers_of(header)}
    attempts = []
    for id, (first, *later) in epochs.items():
        for name in first.scores if reducers else ():
            values = [as_number(each.scores.get(name), place) for each in (first, *later)]
            if scored := [value for value in values if value is not None]:
                scores[id] |= {f"{name},{how}": reduce(scored) for how, reduce in reducers.items()}
        first.scores = scores[id] if all(each.scores for each in (first, *later)) else {}
        attempts.append(first)
    return attempts


def _reducer(name: str, place: Place) -> Reducer:
    if name in _REDUCERS:
        return _REDUCERS[name]
    if not (counting := re.fullmatch(r"(at_least|pass_at|pass_k)_(\d{1,4})", name)):
        problem = (
            f"its epochs are reduced by {name!r}, and the log lacks the results. Run `inspect "
            "score` on it."
        )
        raise BadInput(problem, place)
    kind, k = counting[1], int(counting[2])

    def reduce(values: list[float]) -> float:
        right, total = sum(value >= 1 for value in values), len(values)
        if kind == "at_least":
            return float(right >= k)
        if total < k:
            return nan
        # The chance that, of k drawn from these, all are right or that any is.
        return (
            comb(right, k) / comb(total, k)
            if kind == "pass_k"
            else 1 - comb(total - right, k) / comb(total, k)
        )

    return reduce
