"""Runs whose truth is known. ``size`` is the true gain, in spreads of one question's change."""

import csv

import numpy as np


def right_or_wrong(rng, n, size):
    """A fifth of the questions change."""
    changes = rng.choice([-1, 0, 1], n, p=[0.1 - size * 0.22, 0.8, 0.1 + size * 0.22])
    a = np.where(changes == 0, rng.random(n) < 0.75, changes < 0).astype(float)
    return a, a + changes


def continuous(rng, n, size):
    a = rng.uniform(0.4, 0.7, n)
    return a, a + 0.05 * rng.normal(size, 1, n)


def heavy_tailed(rng, n, size):
    a = rng.uniform(0.4, 0.6, n)
    return a, np.clip(a + 0.03 * (size + rng.standard_t(4, n) / 2**0.5), 0, 1)


def ratings(rng, n, size):
    merit = rng.normal(3.6, 1, n)
    a, b = merit + rng.normal([[0], [size * 0.9]], 0.55, (2, n))
    return np.clip(a.round(), 1, 5), np.clip(b.round(), 1, 5)


def rare_changes(rng, n, size):
    before, after = right_or_wrong(rng, n, size)
    a = rng.integers(2, 5, n).astype(float)
    return a, a + after - before


GRADED = {
    "continuous": continuous,
    "heavy-tailed": heavy_tailed,
    "ratings": ratings,
    "rare changes": rare_changes,
}


def judged(rng, right, false_passes, false_fails):
    luck = rng.random(len(right))
    return np.where(right, luck > false_fails, luck < false_passes).astype(float)


def first_marks(right, count):
    return np.where(np.arange(len(right)) < count, right, np.nan)


def nq301(public):
    """For each answer that both marked: whether people passed it, and whether GPT-4 did."""

    def verdicts(name):
        with (public / f"nq301/NQ301_{name}.tsv").open(newline="", encoding="utf-8") as file:
            rows = csv.DictReader(file, delimiter="\t")
            return {(row["Question"], row["Model answer"]): row for row in rows}

    people, model = verdicts("human"), verdicts("gpt-4")
    both = sorted(people.keys() & model.keys())
    right = [people[key]["Acceptable?"] == "Yes" for key in both]
    passed = [model[key]["gpt-4"].startswith("Yes") for key in both]
    return np.array(right, float), np.array(passed, float)
