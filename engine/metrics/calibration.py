"""Do rows given a probability of 0.8 turn out positive 80% of the time?"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Calibration:
    """One entry for each bin that holds rows, in rising order."""

    predicted: Floats  # the mean probability
    observed: Floats  # the share of positives
    rows: Ints


def calibration(
    positive: Bools | Ints, proba: Floats, bins: int = 10, equal_rows: bool = False
) -> Calibration:
    """Group rows by probability, in bins of equal width or, for rare positives, of equal size."""
    edges = np.linspace(0, 1, bins + 1)[1:-1]
    if equal_rows and len(proba):
        edges = np.quantile(proba, edges)
    bin_of_row = np.searchsorted(edges, proba)
    rows = np.bincount(bin_of_row)
    used = rows > 0
    return Calibration(
        predicted=np.bincount(bin_of_row, weights=proba)[used] / rows[used],
        observed=np.bincount(bin_of_row, weights=positive)[used] / rows[used],
        rows=rows[used],
    )
