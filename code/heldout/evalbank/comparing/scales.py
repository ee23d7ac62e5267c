"""Which way a score runs, and whether two runs are on one scale."""

import re

import numpy as np

from heldout.evalbank.comparing.pairs import Scores
from heldout.evalbank.comparing.results import Run
from heldout.evalbank.errors import BadInput

_SURE_COSTS = re.compile(
    r"latenc|duration|cost(s|_|$)|walltime|timems|entropy|bits_per_byte|likelihood_diff|false.?(pos|neg)"
)
_COSTS = """bias biased bpb brier cer delay distance dollars elapsed err error errors failed failure
failures fnr fpr hallucinated hallucination hallucinations loss mae mape millis milliseconds
mistakes ms mse nll noise penalty perplexity ppl price regret rmse runtime sec seconds secs
stereotype ter time tokens totaltokens toxic toxicity ttft usd violations wer"""
_MERITS = "acc accuracy correct f1 free no non not pass passed precision recall"
_PLAIN_NAMES = ("score", "result", "success", "pass", "passed", "correct", "grade", "value")


def is_lower_better(runs: list[Run], names: list[str], stated: bool | None) -> bool:
    """Higher is taken to be better, unless the name or the tool gives cause to ask."""
    if stated is not None:
        return stated
    for run, name in zip(runs, names, strict=True):
        if name in run.costs or _sounds_like_a_cost(name.partition(",")[0]):
            raise BadInput(
                f"the score {name!r} seems to be a cost or a loss. Give --lower-is-better if it "
                "is, and --higher-is-better if not."
            )
    return False


def _sounds_like_a_cost(name: str) -> bool:
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+", name)}
    is_likely = words & {*_COSTS.split()} and not words & {*_MERITS.split()}
    return bool(is_likely or _SURE_COSTS.search(name.lower()))


def require_one_measure(runs: list[Run], names: list[str]) -> None:
    """Two names for a score may be a matter of habit, unless each says what it measures."""
    telling = {name.lower().removesuffix(",none") for name in names} - {*_PLAIN_NAMES}
    has_another = any(
        other != name and other in run.score_names()
        for run, name in zip(runs, names, strict=True)
        for other in set(names)
    )
    if len(telling) > 1 or has_another:
        listed = " and ".join(map(repr, dict.fromkeys(names)))
        raise BadInput(
            f"the runs' scores are called {listed}. Choose one with --score or, if they measure "
            "the same thing, give --same-scale."
        )


def require_one_scale(scores: Scores, names: list[str], lower_is_better: bool) -> None:
    """Shares beside percentages or ratings, or seconds beside milliseconds."""
    sizes = np.abs(scores)
    smallest, largest = np.nanmin(sizes, axis=1), np.nanmax(sizes, axis=1)
    typical = np.array([np.median(row[row > 0]) if (row > 0).any() else 0 for row in sizes])
    small, large = int(largest.argmin()), int((typical + largest).argmax())
    if lower_is_better:  # a cost can really grow severalfold
        are_apart = (
            typical[large]
            > (10 if largest[small] <= 1 < typical[large] else 200) * largest[small]
            > 0
        )
    elif largest[small] <= 1:
        are_apart = typical[large] >= 2 or (smallest[large] >= 1 and largest[large] >= 2)
    else:
        are_apart = typical[large] >= 10 * largest[small]
    if are_apart:
        raise BadInput(
            f"these seem to be on different scales. No score of {names[small]} is above "
            f"{largest[small]:g}, and those of {names[large]} reach {largest[large]:g}. "
            "Convert one or, if that is a real difference, give --same-scale."
        )
