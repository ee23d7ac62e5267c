"""Comparing two runs on the same questions, with an interval and a p-value that always agree."""

from dataclasses import dataclass, replace
from functools import lru_cache
from math import hypot, sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from heldout.stats.checks import Labels, Values, as_sample, family_labels, tail
from heldout.stats.estimate import Estimate
from heldout.stats.intervals import share


@dataclass(frozen=True)
class Gain:
    """How far B is ahead of A. ``variance`` is what one question adds, for planning a test.

    ``cautious`` also allows for rare changes that are larger than any in the sample.
    """

    estimate: Estimate
    p: float
    variance: float
    cautious: Estimate


def gain(
    a: ArrayLike, b: ArrayLike, families: ArrayLike | None = None, *, level: float = 0.95
) -> Gain:
    """Second minus first: the gain from ``a`` to ``b``, the mean of ``b - a`` on new questions.

    The baseline comes first, as in ``evalbank compare``. :func:`paired` takes the two the other
    way round. Questions with one label in ``families`` share luck. For right-or-wrong scores with
    no families, ``p`` is McNemar's exact test.

    >>> before, after = [0, 0, 1, 1], [0, 1, 1, 1]
    >>> gain(before, after).estimate.value
    0.25
    """
    before, after, labels = _pairs(a, b, families)
    graded = _graded_gain(before, after, labels, level)
    if not (_plain(before, labels) and _plain(after, labels)):
        return graded
    wins, losses, n = int((after > before).sum()), int((after < before).sum()), len(before)
    low, high = _melded_low(wins, losses, n, level), -_melded_low(losses, wins, n, level)
    method = "melded interval of paired shares"
    estimate = Estimate((wins - losses) / n, low, high, "new data", n, method, level)
    return Gain(estimate, _mcnemar(before, after), graded.variance, cautious=estimate)


def p_of_gain(a: ArrayLike, b: ArrayLike, families: ArrayLike | None = None) -> float:
    """The ``p`` of :func:`gain`, without the work of its interval."""
    before, after, labels = _pairs(a, b, families)
    if _plain(before, labels) and _plain(after, labels):
        return _mcnemar(before, after)
    return _graded_gain(before, after, labels, 0.95).p


def score(scores: ArrayLike, families: ArrayLike | None = None, *, level: float = 0.95) -> Estimate:
    """One run's mean score on new questions: a Wilson interval, where that applies."""
    sample = as_sample(scores)
    labels = family_labels(families, len(sample))
    if _plain(sample, labels):
        return share(sample, level=level)
    # A few different scores may well have missed an end of their scale. Many show their spread.
    limits = score_range(sample)
    ends = limits if len(np.unique(sample)) <= 10 else (float(sample.min()), float(sample.max()))
    return _padded(sample, labels, 2 * [*ends], limits, level).estimate


def gap(a: Estimate, b: Estimate) -> Estimate:
    """``a - b`` for estimates from separate questions. Their margins add as a triangle's sides."""
    value = a.value - b.value
    low = value - hypot(a.value - a.low, b.high - b.value)
    high = value + hypot(a.high - a.value, b.value - b.low)
    return Estimate(value, low, high, a.over, a.n + b.n, "gap between separate estimates", a.level)


def score_range(scores: Values) -> tuple[float, float]:
    """What a score might be. It might be 0 or 1, even if none in this sample was."""
    return min(float(scores.min()), 0.0), max(float(scores.max()), 1.0)


def _pairs(a: ArrayLike, b: ArrayLike, families: ArrayLike | None) -> tuple[Values, Values, Labels]:
    before, after = as_sample(a), as_sample(b)
    if len(before) != len(after):
        raise ValueError(f"cannot pair {len(before)} scores with {len(after)}")
    return before, after, family_labels(families, len(before))


def _mcnemar(before: Values, after: Values) -> float:
    wins, losses = int((after > before).sum()), int((after < before).sum())
    return min(1.0, 2 * float(special.bdtr(min(wins, losses), wins + losses, 0.5)))


def _graded_gain(before: Values, after: Values, labels: Labels, level: float) -> Gain:
    """The imagined families change as much as any question did or, to be cautious, as any could."""
    differences = after - before
    lowest, highest = score_range(np.concatenate([before, after]))
    possible = (lowest - highest, highest - lowest)
    cautious = _padded(differences, labels, [*possible], possible, level)
    if not len(changes := np.abs(differences[differences != 0])):
        return cautious
    # One freak has widened the interval already, and need not be imagined twice more.
    large = min(float(changes.max()), 2 * sqrt(np.square(changes).mean()))
    usual = _padded(differences, labels, [-large, large], possible, level)
    return replace(usual, cautious=cautious.estimate)


def _plain(scores: Values, labels: Labels) -> bool:
    return bool(labels.max() + 1 == len(labels) and np.isin(scores, (0, 1)).all())


def _padded(
    values: Values, labels: Labels, extremes: list[float], limits: tuple[float, float], level: float
) -> Gain:
    """A t interval over families, with an imagined family at each extreme.

    Without those, twenty questions that all agree would give an interval of no width.
    """
    counts = np.bincount(labels)
    typical = counts @ counts / len(values)  # the size of a random question's family
    sizes = np.append(counts, [typical] * len(extremes))
    totals = np.append(np.bincount(labels, values), typical * np.array(extremes))
    centre = totals.sum() / sizes.sum()
    freedom = sizes.sum() / typical - 1
    error = sqrt(np.square(totals - centre * sizes).sum() * (1 + 1 / freedom)) / sizes.sum()
    margin = special.stdtrit(freedom, 1 - tail(level)) * error
    low, high = np.clip([centre - margin, centre + margin], *limits).tolist()
    value, method = float(values.mean()), "padded t interval over families"
    estimate = Estimate(
        value, min(low, value), max(high, value), "new data", len(values), method, level
    )
    p = 2 * float(special.stdtr(freedom, -abs(centre) / error))
    return Gain(estimate, p, float(error**2 * sizes.sum()), cautious=estimate)


@lru_cache(4096)
def _melded_low(wins: int, losses: int, n: int, level: float) -> float:
    """The lower limit of Fay and Lumbard (2021), which is above 0 just when McNemar's test says.

    The gain is (the share of questions that changed) x (2 x the share of those that were won - 1).
    Each factor is drawn from the cautious side of its exact interval.
    """
    changed = wins + losses
    ahead = wins > 0 and special.bdtr(losses, changed, 0.5) < tail(level)
    if wins == 0:
        return (
            -1.0
            if changed == n
            else -float(special.betaincinv(changed + 1, n - changed, 1 - tail(level)))
        )
    count = changed if ahead else changed + 1
    grid = (np.arange(1000) + 0.5) / 1000
    shares = special.betaincinv(count, n - count + 1, grid) if count <= n else np.ones(1)
    low, high = (0.0, 1.0) if ahead else (-1.0, 0.0)
    for _ in range(36):
        middle = (low + high) / 2
        below = special.betainc(wins, losses + 1, np.clip((1 + middle / shares) / 2, 0, 1)).mean()
        low, high = (middle, high) if below < tail(level) else (low, middle)
    return (low + high) / 2
