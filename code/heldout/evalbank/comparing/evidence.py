"""One half's scores, and what can be estimated from them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from heldout import stats
from heldout.evalbank.arrays import Indices, Mask
from heldout.evalbank.comparing.pairs import Scores
from heldout.evalbank.comparing.results import Run
from heldout.evalbank.text import as_text


@dataclass(frozen=True)
class Evidence:
    ids: list[str]
    scores: Scores
    families: Indices
    lower_is_better: bool
    marks: Scores | None = None  # people's, with NaN where there is none. They correct the scores.

    def score(self, run: int, level: float = 0.95) -> stats.Estimate:
        if self.marks is None:
            return stats.score(self.scores[run], self.families, level=level)
        return stats.judged_score(self.scores[run], self.marks[run], self.families, level=level)

    def gain(self, a: int, b: int, level: float = 0.95) -> stats.Gain:
        if self.marks is None:
            return stats.gain(self.scores[a], self.scores[b], self.families, level=level)
        judged, marks = self.scores[[a, b]], self.marks[[a, b]]
        return stats.judged_gain(
            judged[0], judged[1], marks[0], marks[1], self.families, level=level
        )

    def p(self, a: int, b: int) -> float:
        if self.marks is None:
            return stats.p_of_gain(self.scores[a], self.scores[b], self.families)
        return self.gain(a, b).p

    @property
    def are_shares(self) -> bool:
        scores = self.scores if self.marks is None else self.marks
        return bool(np.nanmin(scores) >= 0 and np.nanmax(scores) <= 1)

    @property
    def upwards(self) -> int:
        """The sign that makes more better."""
        return -1 if self.lower_is_better else 1

    def of_run(self, run: int) -> "Evidence":
        return replace(
            self, scores=self.scores[[run]], marks=None if self.marks is None else self.marks[[run]]
        )

    def of_questions(self, chosen: Mask) -> "Evidence":
        """With the judge's own scores, since few of these will have marks."""
        ids = [self.ids[at] for at in np.flatnonzero(chosen).tolist()]
        return Evidence(ids, self.scores[:, chosen], self.families[chosen], self.lower_is_better)


def stated_families(runs: list[Run]) -> dict[str, str]:
    """By id, from a column called family."""
    attempts = (each for run in runs for each in run.attempts)
    return {
        each.id: as_text(each.cells["family"])
        for each in attempts
        if each.cells.get("family") not in (None, "")
    }


def family_numbers(ids: list[str], families: Mapping[str, object]) -> Indices:
    """A number for each question's family. One with no relatives is a family by itself."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(families.get(id, (id,)), len(numbers)) for id in ids])
