"""The five scalings. Each is (x − centre) / spread, with its own centre and spread."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats

ROUNDING = 4 * np.finfo(float).eps
SMALLEST_SPREAD = 1e-300  # its reciprocal is still a float
BLOCK_CELLS = 1 << 16


def _min_max(columns: Floats) -> tuple[Floats, Floats]:
    return columns.min(axis=1), np.ptp(columns, axis=1)


def _deviation_only(columns: Floats) -> tuple[Floats, Floats]:
    return np.zeros(len(columns)), columns.std(axis=1)


def _standard(columns: Floats) -> tuple[Floats, Floats]:
    return columns.mean(axis=1), columns.std(axis=1)


def _robust(columns: Floats) -> tuple[Floats, Floats]:
    lower, median, upper = np.quantile(columns, [0.25, 0.5, 0.75], axis=1)
    return median, upper - lower


_CENTRE_AND_SPREAD: dict[str, Callable[[Floats], tuple[Floats, Floats]]] = {
    "minmax": _min_max,
    "std": _deviation_only,
    "standard": _standard,
    "robust": _robust,
}
SCALINGS = ("none", *_CENTRE_AND_SPREAD)


def learn_scaling(columns: Floats, scaling: str) -> tuple[Floats, Floats]:
    """The centre and the factor 1/spread of data shaped (columns, rows).

    A constant column gets the factor 0. A varying column with no spread, as when its middle
    half is all one value, is divided by its range.
    """
    centre, spread = np.empty((2, len(columns)))
    step = max(1, BLOCK_CELLS // columns.shape[1])
    for start in range(0, len(columns), step):
        block = slice(start, start + step)
        centre[block], spread[block] = _CENTRE_AND_SPREAD[scaling](columns[block])
    extent = np.ptp(columns, axis=1)
    spread = np.where(spread > np.maximum(ROUNDING * abs(centre), SMALLEST_SPREAD), spread, extent)
    varies = extent > np.maximum(ROUNDING * abs(columns[:, 0]), SMALLEST_SPREAD)
    return centre, np.divide(1, spread, out=np.zeros(len(columns)), where=varies)
