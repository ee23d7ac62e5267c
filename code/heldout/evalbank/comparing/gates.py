"""``--fail-on``: its margin, and whether a half fails."""

from heldout.evalbank.comparing.report import Gate, HalfResult, Slice
from heldout.evalbank.errors import BadInput


def read_margin(given: float | str | None, fail_on: Gate | None, are_shares: bool) -> float | None:
    if (fail_on == "not-within") != (given is not None):
        raise BadInput("--fail-on is either worse, or not-within and a margin such as 0.02.")
    if given is None:
        return None
    is_in_points = str(given).endswith("%")
    try:
        margin = float(str(given).removesuffix("%")) / (100 if is_in_points else 1)
    except ValueError:
        margin = -1
    if not 0 <= margin < float("inf"):
        raise BadInput(f"{given!r} is not a margin. Try --fail-on not-within 0.02.")
    if is_in_points and not are_shares:
        raise BadInput("these scores are not between 0 and 1. Give the margin in their own units.")
    if margin >= 1 and are_shares:
        raise BadInput(f"no loss could exceed {margin:g}. For points, write {margin:g}%.")
    return margin


def fails(result: HalfResult, slices: list[Slice], margin: float | None) -> bool:
    """Without a margin, B must not be shown worse. With one, it must be shown within it.

    Either way, no slice may be shown worse.
    """
    if any(each.verdict == "worse" for each in slices):
        return True
    if margin is None or result.worst_loss is None:
        return result.verdict == "worse"
    return result.worst_loss >= margin
