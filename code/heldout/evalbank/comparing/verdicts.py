"""From one half's evidence to a verdict."""

import numpy as np

from heldout import stats
from heldout.evalbank.bank import Bank
from heldout.evalbank.comparing.evidence import Evidence
from heldout.evalbank.comparing.marks import judges
from heldout.evalbank.comparing.report import Changed, HalfResult, Verdict
from heldout.stats.comparisons import score_range


def summarise(evidence: Evidence, rows: int) -> tuple[HalfResult, stats.Estimate]:
    """With the estimate that it is about: B minus A or, for a single run, A."""
    a = evidence.score(0)
    gain = evidence.gain(0, 1) if len(evidence.scores) == 2 else None
    estimate = gain.estimate if gain else a
    result = HalfResult(
        n=len(evidence.ids),
        families=len(np.unique(evidence.families)),
        rows=rows,
        a=a.value,
        a_low=a.low,
        a_high=a.high,
        low=estimate.low,
        high=estimate.high,
        method=estimate.method,
        judges=judges(evidence),
    )
    if gain is None:
        return result, estimate

    b, gains = evidence.score(1), evidence.upwards * (evidence.scores[1] - evidence.scores[0])
    result.b, result.b_low, result.b_high = b.value, b.low, b.high
    result.difference, result.p = estimate.value, gain.p
    result.wins, result.losses = int((gains > 0).sum()), int((gains < 0).sum())
    result.verdict = verdict_on(estimate, evidence)
    ends = estimate.low, estimate.high, gain.cautious.low, gain.cautious.high
    result.worst_loss = max(-evidence.upwards * end for end in ends)
    if result.verdict == "cannot tell" and evidence.marks is None:
        lowest, highest = score_range(evidence.scores)
        # No number of questions shows a difference of nothing, so plan for a small one.
        result.needed_for = max(abs(estimate.value), (highest - lowest) / 100)
        needed = stats.questions_needed(result.needed_for, gain.variance)
        result.needed = max(needed, result.n + 1)
    return result, estimate


def verdict_on(difference: stats.Estimate, evidence: Evidence) -> Verdict:
    if difference.low <= 0 <= difference.high:
        return "cannot tell"
    return "better" if evidence.upwards * difference.low > 0 else "worse"


def changes(evidence: Evidence, bank: Bank | None) -> list[Changed]:
    """The questions whose score changed, with the worst loss first."""
    questions = {each.id: each for each in bank.halves["tuning"]} if bank else {}
    changed = [
        Changed(id, a, b, questions[id].text if id in questions else None)
        for id, a, b in zip(evidence.ids, *evidence.scores.tolist(), strict=True)
        if a != b
    ]
    return sorted(changed, key=lambda each: evidence.upwards * (each.b - each.a))
