"""Refusing what no interval can be made from."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]
Labels = NDArray[np.intp]


def tail(level: float) -> float:
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level}")
    return (1 - level) / 2


def as_sample(values: ArrayLike) -> Values:
    sample = np.asarray(values, dtype=float)
    if sample.ndim != 1 or sample.size == 0:
        raise ValueError(f"expected one value per repeat, but got the shape {sample.shape}")
    if not np.isfinite(sample).all():
        raise ValueError("the values include NaN or infinity; find out why before summarising")
    return sample


def family_labels(families: ArrayLike | None, n: int) -> Labels:
    """A number from 0 for each value's family. With no families, each is alone in its own."""
    labels = np.arange(n) if families is None else np.unique(families, return_inverse=True)[1]
    if labels.shape != (n,):
        raise ValueError(f"expected a family for each of {n} scores, not {labels.shape}")
    return labels
