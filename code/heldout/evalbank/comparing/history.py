"""``looks``: the history of results on the held-out half."""

from collections.abc import Iterator

from msgspec import Struct

from heldout.evalbank.bank import Bank, Secrets, read_looks
from heldout.evalbank.comparing.printing import markdown_table
from heldout.evalbank.config import NEAREST, WhichConfig
from heldout.evalbank.errors import as_bad_input
from heldout.evalbank.lines import Line, aligned, count


class PastLook(Struct, kw_only=True):
    """``low`` and ``high`` bound B minus A or, for a single run, A. An old log has none of them."""

    date: str
    questions: int
    still_held_out: int  # of those questions
    runs: list[str]
    score: str
    scores: list[float]
    low: float | None
    high: float | None


class History(Struct):
    looks: list[PastLook]
    count: int  # the most that any held-out question has had
    unseen: int  # held-out questions that have had none


def looks(*, config: WhichConfig = NEAREST) -> History:
    """List the looks that ``compare`` has logged, oldest first. This spends none."""
    secrets = Secrets(config)
    with secrets.kept_from_errors(), as_bad_input():
        log = read_looks(Bank.open(config))
    past = [
        PastLook(
            date=look.date,
            questions=look.questions,
            still_held_out=len(log.seen_by(look) & log.held_out),
            runs=look.runs,
            score=look.score,
            scores=look.scores,
            low=look.low,
            high=look.high,
        )
        for look in sorted(log.looks, key=lambda look: look.date)
    ]
    return History(past, *log.wear(log.held_out))


def describe(history: History, *, as_markdown: bool) -> Iterator[Line]:
    yield Line(f"The held-out half has had {count(history.count, 'distinct look')}.")
    if history.count and history.unseen:
        yield Line(f"{history.unseen:,} of its questions have had none.")
    table = [["runs", "date", "n", "held out now", "scores", "95% interval"]]
    for look in history.looks:
        runs = f"{' to '.join(look.runs)} ({look.score})" if look.runs else "(not recorded)"
        form = "+.3g" if len(look.runs) == 2 else ".3g"
        interval = "" if look.low is None else f"{look.low:{form}} to {look.high:{form}}"
        scores = " to ".join(f"{score:.3g}" for score in look.scores)
        table.append(
            [runs, look.date, f"{look.questions:,}", f"{look.still_held_out:,}", scores, interval]
        )
    if history.looks:
        yield Line("")
        yield from map(
            Line, markdown_table(table, has_names=True) if as_markdown else aligned(table)
        )
