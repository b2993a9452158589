"""Is one model really better than another, or did these rows happen to favour it?

Both predict the same held-out rows, so they are compared row by row. If neither is better, each
row's difference d is as likely to be −d, and Σd / √Σd² is about standard normal. For accuracy
this is McNemar's test; for AUC the rows' terms are DeLong's.
"""

import math
from dataclasses import dataclass

import numpy as np

from .scores import RowScores

ROUNDING = 1e-12


@dataclass(frozen=True)
class Comparison:
    difference: float  # the first model's score minus the second's
    standard_error: float  # of that difference, if neither is better

    @property
    def z(self) -> float:
        return self.difference / self.standard_error if abs(self.difference) > ROUNDING else 0.0

    @property
    def p_value(self) -> float:
        """Two-sided."""
        return math.erfc(abs(self.z) / math.sqrt(2))


def compare_rows(first: RowScores, second: RowScores) -> Comparison:
    return Comparison(first.value - second.value, float(np.linalg.norm(first.terms - second.terms)))
