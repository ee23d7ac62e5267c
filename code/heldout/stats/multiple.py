"""Allowing for the number of comparisons made."""

import numpy as np
from numpy.typing import ArrayLike

from heldout.stats.checks import Values, as_sample


def holm(p_values: ArrayLike) -> Values:
    """P-values that keep the chance of even one false alarm at the usual level (Holm, 1979).

    The smallest of k is multiplied by k, the next by k - 1, and so on. None may then fall below
    one that was smaller.

    >>> holm([0.01, 0.04, 0.03]).tolist()
    [0.03, 0.06, 0.06]
    """
    p = as_sample(p_values)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
