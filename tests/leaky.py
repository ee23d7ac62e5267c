"""Banks whose held-out half is known, and what `leaks` finds of it."""

from banks import unrelated, write, write_rows
from heldout.evalbank import Options, build, leaks

EIGHT = "When does the night train to Inverness leave?"


FILLER = "\n".join(unrelated(30, seed=9)) + "\n"


def hold_out(*rows, tuning=()):
    rows = [{"question": row} if isinstance(row, str) else row for row in rows]
    rows = [{"id": n, "part": "test"} | row for n, row in enumerate(rows)]
    tuning = [{"question": row} if isinstance(row, str) else row for row in tuning]
    rows += [row | {"part": "train"} for row in tuning]
    assert build(write_rows("q.jsonl", rows), options=Options(split="part")).tuning == len(tuning)


def found(content, name="prompt.txt", **options):
    report = leaks(write(name, content), **options)
    assert not report.unread
    return [(leak.line, leak.id) for leak in report.leaks]
