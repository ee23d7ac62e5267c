"""Which way a score runs, and whether two runs are on one scale."""

import re

import numpy as np

from heldout.evalbank.comparing.pairs import Paired
from heldout.evalbank.comparing.results import Run
from heldout.evalbank.errors import BadInput

_COSTS = """bias biased brier cer cost costs delay distance dollars duration elapsed err error
errors failed failure failures hallucinated hallucination hallucinations latency loss mae millis
milliseconds mistakes ms mse nll noise penalty perplexity ppl price regret rmse runtime sec seconds
secs stereotype ter time tokens toxic toxicity ttft usd violations wer"""
_RUN_TOGETHER = re.compile(r"latency|duration|tokens|cost|timems|bits_per_byte|likelihood_diff")
_MERITS = "acc accuracy correct f1 free no non not pass passed precision recall"


def is_lower_better(runs: list[Run], names: list[str], stated: bool | None) -> bool:
    """Higher is taken to be better, unless the name or the tool gives cause to ask."""
    if stated is not None:
        return stated
    for run, name in zip(runs, names, strict=True):
        metric = name.partition(",")[0]
        words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+", metric)}
        is_named = words & {*_COSTS.split()} or _RUN_TOGETHER.search(metric.lower())
        sounds_like_a_cost = is_named and not words & {*_MERITS.split()}
        if sounds_like_a_cost or name in run.costs:
            raise BadInput(
                f"the score {name!r} seems to be a cost or a loss. Give --lower-is-better if it "
                "is, and --higher-is-better if not."
            )
    return False


def require_one_scale(paired: Paired, runs: list[Run], lower_is_better: bool) -> None:
    """Shares beside percentages or ratings, or seconds beside milliseconds."""
    sizes = np.abs(paired.given)
    largest = np.nanmax(sizes, axis=1)
    typical = np.array([np.median(row[row > 0]) if (row > 0).any() else 0 for row in sizes])
    small, large = int(largest.argmin()), int(typical.argmax())
    if lower_is_better:  # a cost can really grow tenfold
        are_apart = typical[large] > 200 * largest[small] > 0
    else:
        are_apart = typical[large] >= (2 if largest[small] <= 1 else 10 * largest[small])
    if are_apart:
        raise BadInput(
            f"these runs seem to be on different scales. No score of {runs[small].name} is above "
            f"{largest[small]:g}, and a typical one of {runs[large].name} is {typical[large]:g}. "
            "Convert one or, if that is a real difference, give --same-scale."
        )
