"""lm-eval's samples. A question has a row for each filter: different scores, and not repeats."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from heldout.evalbank.comparing.results.runs import Attempt, Columns, Run, stated_id
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.sources import Record
from heldout.evalbank.text import as_text

_NOT_METRICS = re.compile(r"doc|doc_id|target|arguments|resps|filtered_resps|filter|\w+_hash")


def from_samples(samples: Iterable[Record], path: Path, columns: Columns) -> Run:
    attempts: dict[int, Attempt] = {}
    for line, sample in samples:
        place = Place(str(path), line)
        if sample["doc_id"] not in attempts:
            attempts[sample["doc_id"]] = _new_attempt(sample, place, columns)
        scores = attempts[sample["doc_id"]].scores
        for metric in sample.get("metrics") or [
            key for key in sample if not _NOT_METRICS.fullmatch(key)
        ]:
            name = f"{metric},{sample['filter']}" if "filter" in sample else metric
            if name in scores:
                raise _repeated(sample, place)
            # Under this name lm-eval logs a log-likelihood. Its negative falls as perplexity does.
            scores[name] = -sample[metric] if metric == "perplexity" else sample[metric]
    run = Run(str(path), list(attempts.values()))
    costs = _costs_in_summary(path)
    run.costs = {name for name in run.attempts[0].scores if name.partition(",")[0] in costs}
    return run


def _new_attempt(sample: dict[str, Any], place: Place, columns: Columns) -> Attempt:
    doc = sample["doc"]
    cells = doc | (doc["metadata"] if isinstance(doc.get("metadata"), dict) else {})
    if columns.id or doc.get("id") is not None:
        return Attempt(stated_id(doc, columns.id or "id", place), place, {}, cells)
    fingerprint = sample.get("doc_hash") or as_text(doc)
    return Attempt(str(sample["doc_id"]), place, {}, cells, fingerprint=fingerprint)


def _repeated(sample: dict[str, Any], place: Place) -> BadInput:
    if "filter" in sample:
        return BadInput(
            "this doc_id has come up before. Give the samples of one run of one task.", place
        )
    return BadInput(
        "this is an older lm-eval file, with a row for each filter and no names for them. Run the "
        "task with a newer lm-eval, or keep only one filter's rows.",
        place,
    )


def _costs_in_summary(path: Path) -> set[str]:
    """Beside samples_TASK_DATE.jsonl, results_DATE.json says which way each metric runs."""
    task, _, date = path.stem.removeprefix("samples_").rpartition("_")
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        summary = json.loads(path.with_name(f"results_{date}.json").read_bytes())
        return {
            name
            for name, is_higher in summary["higher_is_better"][task].items()
            if is_higher is False
        }
    return set()
