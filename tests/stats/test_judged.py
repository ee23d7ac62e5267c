import numpy as np
import pytest

from heldout.stats import gain, judged_gain, judged_score, share
from simulated_runs import first_marks, judged


@pytest.mark.parametrize("n", [150, 1000])
@pytest.mark.parametrize(
    ("accuracy", "false_passes", "false_fails"),
    [
        (0.7, 0.15, 0.15),
        (0.5, 0.16, 0),
        (0.9, 0.7, 0),
        (0.95, 0.3, 0.02),
        (0.97, 0.1, 0.1),
        (0.7, 0.5, 0.5),
    ],
)
def test_fifty_marks_cover(n, accuracy, false_passes, false_fails):
    rng, covered = np.random.default_rng(0), []
    for _ in range(1500):
        a = rng.random(n) < accuracy
        b = np.where(rng.random(n) < 0.6, a, rng.random(n) < accuracy - 0.1)
        scores = judged(rng, a, false_passes, false_fails), judged(rng, b, false_passes / 2, 0.1)
        elsewhere = first_marks(b[::-1], 50)[::-1]
        alone = judged_score(scores[0], first_marks(a, 50))
        changes = [
            judged_gain(*scores, first_marks(a, 50), m).estimate
            for m in (first_marks(b, 50), elsewhere)
        ]
        covered.append(
            [alone.low <= accuracy <= alone.high, *(c.low <= -0.04 <= c.high for c in changes)]
        )
    assert np.mean(covered, axis=0).min() >= 0.93


def test_relatives_that_agree_count_as_one():
    rng = np.random.default_rng(0)
    right = rng.random(300) < 0.7
    scores, marks = judged(rng, right, 0.1, 0.1), first_marks(right, 100)
    once = judged_score(scores, marks)
    thrice = judged_score(scores.repeat(3), marks.repeat(3), np.arange(300).repeat(3))
    assert (thrice.low, thrice.high) == pytest.approx((once.low, once.high), abs=0.005)


@pytest.mark.parametrize("kind", ["constant", "backwards", "random"])
def test_a_useless_judge_leaves_the_marks_alone(kind):
    rng = np.random.default_rng(0)
    a, b = rng.random((2, 400)) < 0.6
    scores = {"constant": np.ones((2, 400)), "backwards": [~a, ~b], "random": rng.random((2, 400))}[
        kind
    ]
    marks = first_marks(a, 60), first_marks(b, 60)
    assert judged_score(scores[0], marks[0]) == share(a[:60])
    assert judged_gain(*scores, *marks) == gain(a[:60], b[:60])


def test_too_few_marks_are_refused():
    with pytest.raises(ValueError, match="at least three marks"):
        judged_score([1, 0, 1], [1, np.nan, 0])
