"""evalstats's interval of B minus A for each trial: `python evalstats_intervals.py TRIALS.npz`."""

import json
import sys
import warnings

import evalstats
import numpy as np
import pandas as pd

warnings.simplefilter("ignore")
trials, intervals = np.load(sys.argv[1]), []
all_marks = trials.get("marks")
for number, scores in enumerate(trials["scores"]):
    n, options = scores.shape[1], {}
    table = pd.DataFrame(
        {"model": np.repeat(["a", "b"], n), "item": np.tile(range(n), 2), "score": scores.ravel()}
    )
    if len(trials["scale"]):  # it does better when it is told the scale
        options["score_range"] = tuple(trials["scale"])
    if all_marks is not None:
        table["human"] = all_marks[number].ravel()
    results = evalstats.load_from(table)
    if all_marks is not None:
        judge = evalstats.judge_alignment(
            results, llm_metric="score", human_groundtruth="human", selection="random", ci=False
        )
        options["alignment"] = {"score": judge}
    (pair,) = evalstats.compare(results, factors="model", metric="score", **options).to_dict()[
        "pairwise"
    ]
    low, high = pair["ci_low"], pair["ci_high"]
    intervals.append([-high, -low] if pair["a"] == "a" else [low, high])
print(json.dumps(intervals))
