"""Reading a file of results, and telling which tool wrote it."""

from itertools import chain
from pathlib import Path

from heldout.evalbank.comparing.results import deepeval, inspect_logs, lm_eval, promptfoo
from heldout.evalbank.comparing.results.runs import MAX_BYTES, Columns, Run, too_large
from heldout.evalbank.comparing.results.tables import read_results_table
from heldout.evalbank.errors import BadInput, Place
from heldout.evalbank.sources import JSON_SUFFIXES, Record, read_documents
from heldout.evalbank.text import read_text

_NOTHING: Record = 0, None
_UNSTATED = Columns()


def read_runs(path: Path, columns: Columns = _UNSTATED) -> list[Run]:
    if path.stat().st_size > MAX_BYTES:
        raise too_large(path)
    try:
        runs = _from_tool(path, columns) or read_results_table(path, columns)
    except (LookupError, TypeError, AttributeError) as error:
        is_missing = isinstance(error, KeyError)
        cause = (
            f"a result has no field {str(error.args[0])!r}"
            if is_missing
            else "a field is empty or of the wrong kind"
        )
        problem = (
            f"these results are not laid out as expected: {cause}. Export them again, or give a "
            "table of id and score."
        )
        raise BadInput(problem, Place(str(path))) from None
    if not all(run.attempts for run in runs):
        raise BadInput("this holds no results. Run the eval again.", Place(str(path)))
    return runs


def _from_tool(path: Path, columns: Columns) -> list[Run] | None:
    if path.suffix.lower() == ".eval":
        return [inspect_logs.from_archive(path, columns)]
    if path.suffix.lower() == ".csv":
        return promptfoo.from_csv(path, columns)
    if path.suffix.lower() not in JSON_SUFFIXES:
        return None
    documents = read_documents(read_text(path), str(path))
    line, first = next(documents, _NOTHING)
    everything = chain([(line, first)], documents)
    match first:
        case {"results": {"results": list(results)}}:
            return promptfoo.from_json(((0, each) for each in results), path, columns)
        case {"promptIdx": _, "testCase": _}:
            return promptfoo.from_json(everything, path, columns)
        case {"eval": _, "status": _}:
            return [inspect_logs.from_log(first, first.get("samples") or [], path, columns)]
        case {"doc_id": _, "doc": _}:
            return [lm_eval.from_samples(everything, path, columns)]
        case {"results": _, "n-shot": _}:
            problem = "this is lm-eval's summary. Run it with --log_samples, and name that file."
            raise BadInput(problem, Place(str(path)))
        case {"testCases": _} | {"test_results": _} | {"testRunData": _}:
            return [deepeval.from_test_run(first, path, columns)]
    return None
