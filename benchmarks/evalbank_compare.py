"""`compare` beside evalstats: time, and then coverage and power. Prints Markdown tables.

Run `make clients` first, and set HELDOUT_PUBLIC_DATA. Give `speed` or `accuracy` for just one.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.stats import ttest_rel

from heldout import evalbank, stats
from simulated_runs import GRADED, first_marks, judged, nq301, right_or_wrong
from stopwatch import EVALBANK, medians

HERE = Path(__file__).resolve().parent
CLIENTS, PUBLIC = HERE.parent / ".clients/bin", Path(os.environ["HELDOUT_PUBLIC_DATA"])
SCALES = {"continuous": (0, 1), "heavy-tailed": (0, 1), "ratings": (1, 5), "rare changes": (1, 5)}


def settings(rng):
    """Each one's name, a function that draws two runs and any marks, and its scale."""
    for name, draw in {"right or wrong": right_or_wrong, **GRADED}.items():
        for n in 30, 100, 400:
            yield (
                f"{name}, {n}",
                lambda m=n, d=draw, n=n: (d(rng, m, 2.4 / n**0.5), None),
                SCALES.get(name, ()),
            )

    board = pd.read_json(PUBLIC / "leaderboards/humaneval.jsonl", lines=True)
    board = board.pivot(index="model", columns="example_id", values="pass1").to_numpy(float)
    pair = board[np.argsort(-board.mean(axis=1), kind="stable")[[8, 0]]]
    yield (
        "HumanEval's ninth and first, 164",
        lambda m=164: (pair[:, rng.integers(164, size=m)], None),
        (),
    )

    def with_marks(right, passed, marks):
        return passed, [first_marks(each, marks) for each in right]

    def simulated(marks, m=1000):
        right = right_or_wrong(rng, m, 0.3)
        return with_marks(
            right, [judged(rng, right[0], 0.1, 0.1), judged(rng, right[1], 0.25, 0.05)], marks
        )

    people, gpt_4 = nq301(PUBLIC)
    favouring = (1 + people) / (1 + people).sum()

    def real(marks, m=1000):
        drawn = np.array(
            [rng.integers(len(people), size=m), rng.choice(len(people), m, p=favouring)]
        )
        return with_marks(people[drawn], gpt_4[drawn], marks)

    for name, draw, marks in ("a biased judge", simulated, 50), ("GPT-4 on NQ301", real, 100):
        yield (
            f"{name}, {marks} marks",
            lambda m=1000, d=draw, k=marks: d(k if m == 1000 else m, m),
            (),
        )


def accuracy(folder):
    print("\n| Scores, questions | Coverage | evalstats | Power | evalstats | t test |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, draw, scale in settings(np.random.default_rng(0)):
        scores, marks = draw(4_000_000)
        count = 2000 if marks is None else 200  # evalstats takes seconds to correct a judge
        truth = np.diff(np.mean(scores if marks is None else marks, axis=1))[0]
        scores, marks = (
            np.array(each) for each in zip(*(draw() for _ in range(count)), strict=True)
        )
        has_marks = marks[0] is not None
        np.savez(
            folder / "trials.npz",
            scores=scores,
            scale=scale,
            **{"marks": marks} if has_marks else {},
        )
        said = subprocess.check_output(
            [CLIENTS / "python", HERE / "evalstats_intervals.py", folder / "trials.npz"]
        )
        theirs = np.array(json.loads(said.splitlines()[-1]))
        gains = [
            stats.judged_gain(*s, *m) if has_marks else stats.gain(*s)
            for s, m in zip(scores, marks, strict=True)
        ]
        ours = np.array([[gain.estimate.low, gain.estimate.high] for gain in gains])
        coverage = [np.mean((low <= truth) & (truth <= high)) for low, high in (ours.T, theirs.T)]
        power = [np.mean(low > 0) for low, _ in (ours.T, theirs.T)]
        t_test = ttest_rel(scores[:, 1], scores[:, 0], axis=1).confidence_interval()
        by_t = "" if has_marks else f"{np.mean(t_test.low > 0):.0%}"
        cells = [
            name,
            *(f"{each:.1%}" for each in coverage),
            *(f"{each:.0%}" for each in power),
            by_t,
        ]
        print("|", " | ".join(cells), "|", flush=True)


def speed(folder):
    print("| Runs, questions | `compare`, s | From Python, s | evalstats, s |\n|---|--:|--:|--:|")
    rng = np.random.default_rng(0)
    for runs, n, marks in (2, 1000, 0), (2, 1000, 100), (50, 1000, 0), (2, 100_000, 0):
        right = rng.random((runs, n)) < 0.7
        tables = [
            pd.DataFrame(
                {
                    "id": range(n),
                    "model": f"m{run}",
                    "score": judged(rng, each, 0.1, 0.1),
                    "human": first_marks(each, marks),
                }
            )
            for run, each in enumerate(right)
        ]
        files, labels = (
            [folder / f"{kind}{run}.csv" for run in range(runs)] for kind in ("run", "marks")
        )
        for table, file, marked in zip(tables, files, labels, strict=True):
            table[["id", "score"]].to_csv(file, index=False)
            table[["id", "human"]].dropna().to_csv(marked, index=False)
        pd.concat(tables).dropna(axis=1, how="all").rename(columns={"id": "input"}).to_csv(
            folder / "all.csv", index=False
        )
        ours, theirs = [EVALBANK, "compare", *files], [CLIENTS / "evalstats", "analyze", "all.csv"]
        if marks:
            ours += ["--labels", *labels]
            theirs += [
                "--metric",
                "score",
                "--human-groundtruth",
                "human",
                "--label-selection",
                "random",
            ]
        (command, _), (peer, _) = medians([ours, theirs], folder, times=3 if runs == 2 else 1)
        for _ in range(2):
            start = time.perf_counter()
            evalbank.compare(*files, labels=labels if marks else (), config=None)
        name = f"{runs}, {n:,}" + (f", with {marks} marks" if marks else "")
        print(
            f"| {name} | {command:.2f} | {time.perf_counter() - start:.2f} | {peer:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for section in speed, accuracy:
            if sys.argv[1:] in ([], [section.__name__]):
                section(Path(scratch))
