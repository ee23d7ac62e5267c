"""Estimates that carry an interval, and say what the interval covers."""

from heldout.stats.comparisons import Gain, gain, gap, p_of_gain, score
from heldout.stats.estimate import Estimate, Over
from heldout.stats.intervals import corrected_mean, mean, median, paired, share, wilson
from heldout.stats.judged import judge_weight, judged_gain, judged_score
from heldout.stats.multiple import holm
from heldout.stats.power import questions_needed

__all__ = [
    "Estimate",
    "Gain",
    "Over",
    "corrected_mean",
    "gain",
    "gap",
    "holm",
    "judge_weight",
    "judged_gain",
    "judged_score",
    "mean",
    "median",
    "p_of_gain",
    "paired",
    "questions_needed",
    "score",
    "share",
    "wilson",
]
