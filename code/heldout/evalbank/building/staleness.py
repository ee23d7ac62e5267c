"""Whether the built halves still hold what the sources do. It is far quicker than a whole check."""

from heldout.evalbank.bank import Bank
from heldout.evalbank.building.duplicates import drop_duplicates
from heldout.evalbank.errors import BadInput, Quoting, as_bad_input, quotes_in
from heldout.evalbank.progress import Progress
from heldout.evalbank.sources import find_files, gather


def why_stale(bank: Bank, progress: Progress) -> str | None:
    built = {path.resolve() for path in bank.folder.files}
    try:
        with as_bad_input():
            files = find_files(bank.config.sources, bank.config_path.parent, built)
            rows = gather(bank.config, files, {}, progress).questions
            distinct = drop_duplicates(rows, bank.config)
    except BadInput as error:
        problem = f"the bank cannot be compared with its sources. {error}"
        return Quoting(problem, quotes_in(error.problem))
    lines = {line for half in bank.lines.values() for line in half}
    if distinct.disputed or lines != {question.line for question in distinct.kept}:
        return (
            "the bank is stale: its sources have changed. Run `evalbank build`, and search again."
        )
    return None
