"""Shortlist the cuts, as counting a hundred classes at every one of them would be slow.

    rows × Gini    = rows − Σ count² / rows
    rows × entropy = rows·log rows − Σ count·log count

As the cut moves past a row, only its own class's term of the sum changes. Adding up those changes
gives every cut's impurity but for rounding; the formulas themselves then decide among the best.
"""

import numpy as np

from ...arrays import Bools, Floats
from ..impurity import TINY
from ..segments import starts_of_runs
from ..settings import TreeSettings
from .sorting import SortedRows


def nearly_best(rows: SortedRows, settings: TreeSettings, classes: int) -> Bools:
    """For each entry, whether the cut before it is within rounding of its cell's best."""
    is_gini, cell = settings.criterion == "gini", np.arange(len(rows.lengths)).repeat(rows.lengths)

    def term(count: Floats) -> Floats:
        return count**2 if is_gini else count * np.log2(count + TINY)

    # The rows of each entry's class that come before it in its cell, and after it.
    order, weight = rows.label.argsort(kind="stable"), rows.weight.astype(float) * rows.step
    is_first = starts_of_runs(rows.label.take(order)) | starts_of_runs(cell.take(order))
    own, first = weight.take(order), is_first.nonzero()[0]
    lengths, through = np.diff(first, append=len(own)), own.cumsum()
    earlier = through - own - (through - own).take(first).repeat(lengths)
    later = through.take(first + lengths - 1).repeat(lengths) - through
    gained, lost = np.empty((2, len(own)))
    gained[order], lost[order] = (
        term(earlier + own) - term(earlier),
        term(later + own) - term(later),
    )

    def left_of(values: Floats) -> Floats:
        before = values.cumsum() - values
        return before - before.take(rows.bounds[:-1]).repeat(rows.lengths)

    def right_of(values: Floats) -> Floats:
        return np.add.reduceat(values, rows.bounds[:-1]).repeat(rows.lengths) - left_of(values)

    sizes = np.array([left_of(weight), right_of(weight)])
    sums = np.array([left_of(gained), right_of(lost)])
    cost = (sizes - sums / np.maximum(sizes, rows.step) if is_gini else term(sizes) - sums).sum(0)
    allowed = rows.is_new_value[:-1] & settings.allows_cut(sizes, classes)
    lowest = np.minimum.reduceat(np.where(allowed, cost, np.inf), rows.bounds[:-1])
    rounding = 1e-10 * (np.abs(gained).sum() + through[-1])
    return allowed & (cost <= lowest.repeat(rows.lengths) + rounding)
