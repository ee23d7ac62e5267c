"""What people would say of every answer, from a judge's scores and people's marks for a few.

This is prediction-powered inference (Angelopoulos et al., 2023), with the judge weighted by how
well it follows the marks, as in their PPI++. The marked answers must be a random sample.
"""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from heldout.stats.checks import Labels, Values, as_sample, family_labels, tail
from heldout.stats.comparisons import Gain, gain, score, score_range
from heldout.stats.estimate import Estimate

_METHOD = "prediction-powered interval"
_CLEARLY = 2.0  # standard errors, by which a judge must follow the marks to be given any weight
_IMAGINED_ERRORS = 1.5  # or else fifty marks that all agree with a judge would prove it perfect
_CAUTIOUS_ERRORS = 4  # each as large as is possible


@dataclass(frozen=True)
class _Corrected:
    value: float
    luck: Values  # what each question adds to the value's error
    unseen: float  # the variance of errors that the marks may have missed


def judged_score(
    judged: ArrayLike, marks: ArrayLike, families: ArrayLike | None = None, *, level: float = 0.95
) -> Estimate:
    """The mean mark on new questions. ``marks`` has NaN for each answer that nobody marked."""
    scores, given = _checked(judged, marks)
    labels, marked = family_labels(families, len(scores)), ~np.isnan(given)
    if not judge_weight(scores, given):
        return score(given[marked], labels[marked], level=level)
    corrected = _corrected(scores, given)
    return _interval(corrected, labels, [marked], score_range(given[marked]), level).estimate


def judged_gain(
    a: ArrayLike,
    b: ArrayLike,
    marks_a: ArrayLike,
    marks_b: ArrayLike,
    families: ArrayLike | None = None,
    *,
    level: float = 0.95,
) -> Gain:
    """Second minus first, as in :func:`gain`. Each run has its own marks, since a judge's errors
    differ from one run to the next. They need not be for the same questions."""
    runs = _checked(a, marks_a), _checked(b, marks_b)
    if len(runs[0][0]) != len(runs[1][0]):
        raise ValueError(f"cannot pair {len(runs[0][0])} scores with {len(runs[1][0])}")
    labels = family_labels(families, len(runs[0][0]))
    in_a, in_b = (~np.isnan(given) for _, given in runs)
    only_marks = runs[0][1][in_a], runs[1][1][in_b]
    if (in_a == in_b).all() and not any(judge_weight(*run) for run in runs):
        return gain(*only_marks, labels[in_a], level=level)
    before, after = (_corrected(*run) for run in runs)
    unseen = (before.unseen + after.unseen) / 2
    difference = _Corrected(after.value - before.value, after.luck - before.luck, unseen)
    lowest, highest = score_range(np.concatenate(only_marks))
    limits = lowest - highest, highest - lowest
    rare_and_large = _CAUTIOUS_ERRORS * ((highest - lowest) / min(map(len, only_marks))) ** 2
    usual, cautious = (
        _interval(replace(difference, unseen=each), labels, [in_a, in_b], limits, level)
        for each in (unseen, rare_and_large)
    )
    return replace(usual, cautious=cautious.estimate)


def judge_weight(judged: ArrayLike, marks: ArrayLike) -> float:
    """The slope of the marks on the judge's scores. It is 0 if the judge can add nothing."""
    scores, given = _checked(judged, marks)
    marked = ~np.isnan(given)
    x, y = scores[marked], given[marked]
    if marked.all() or not (np.ptp(x) and np.ptp(y)):
        return 0.0
    correlation = float(np.corrcoef(x, y)[0, 1])
    return correlation * float(y.std() / x.std()) if correlation * sqrt(len(x)) > _CLEARLY else 0.0


def _checked(judged: ArrayLike, marks: ArrayLike) -> tuple[Values, Values]:
    scores, given = as_sample(judged), np.asarray(marks, dtype=float)
    if given.shape != scores.shape or np.isfinite(given).sum() < 3 or np.isinf(given).any():
        raise ValueError("give a mark or NaN for each score, and at least three marks")
    return scores, given


def _corrected(scores: Values, given: Values) -> _Corrected:
    """The judge's mean over all the answers, plus its mean error on the marked ones."""
    marked, predicted = ~np.isnan(given), judge_weight(scores, given) * scores
    errors = (given - predicted)[marked]
    luck = (predicted - predicted.mean()) / len(scores)
    luck[marked] += (errors - errors.mean()) / sqrt(len(errors) * (len(errors) - 2))
    unseen = _IMAGINED_ERRORS * ((np.ptp(given[marked]) or 1) / len(errors)) ** 2
    value = np.clip(predicted.mean() + errors.mean(), *score_range(given[marked]))
    return _Corrected(float(value), luck, float(unseen))


def _interval(
    corrected: _Corrected,
    labels: Labels,
    marked: list[np.ndarray],
    limits: tuple[float, float],
    level: float,
) -> Gain:
    """A t interval, with the luck added up within each family."""
    error = sqrt(np.square(np.bincount(labels, corrected.luck)).sum() + corrected.unseen)
    freedom = max(min(len(set(labels[each].tolist())) for each in marked) - 2, 1)
    value, margin = corrected.value, special.stdtrit(freedom, 1 - tail(level)) * error
    low, high = np.clip([value - margin, value + margin], *limits).tolist()
    estimate = Estimate(value, low, high, "new data", len(labels), _METHOD, level)
    p = 2 * float(special.stdtr(freedom, -abs(value) / error))
    return Gain(estimate, p, error**2 * len(labels), cautious=estimate)
