"""Find each cell's best cut. Running class counts give both sides of every cut at once."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import SLACK, TIE, impurity_after, total
from ..settings import TreeSettings
from .sorting import SortedRows

CHUNK = 2**14  # counts scored at once, so that the arrays of the formula stay in cache


def allowed_range(rows: SortedRows, settings: TreeSettings, classes: int) -> tuple[Ints, Ints]:
    """In each cell, the first and the last place that leave enough rows on both sides."""
    before, start, stop = rows.weight_before, rows.bounds[:-1], rows.bounds[1:]
    edges = before.take(rows.bounds)
    least = settings.least_side((edges[1:] - edges[:-1]) * rows.step, classes)
    margin = np.ceil((least - SLACK) / rows.step).astype(before.dtype)
    first = before.searchsorted(edges[:-1] + margin)
    last = before.searchsorted(np.maximum(edges[1:], margin) - margin, side="right") - 1
    return np.minimum(first, stop), np.maximum(last, start)


def class_boundaries(rows: SortedRows) -> Bools:
    """The places that do not lie inside a run of single rows of one class.

    The gain is convex along such a run, so one of its ends is at least as good (Fayyad and Irani).
    """
    is_boundary, is_tied = np.ones(len(rows.label) + 1, bool), ~rows.is_new_value
    np.not_equal(rows.label[1:], rows.label[:-1], out=is_boundary[1:-1])
    is_boundary[1:-1] |= is_tied[:-2] | is_tied[2:]
    return is_boundary


def best_cuts(
    before: Floats, bounds: Ints, settings: TreeSettings, classes: int, check_sizes: bool = True
) -> tuple[Ints, Floats]:
    """Each cell's first best cut, and the counts either side of it, shaped (class, side, cell).

    `before` has the running class counts at each cut. Cell i starts at number bounds[i], which has
    nothing to its left, and is the answer where no cut is allowed.
    """
    start, cuts, edges = bounds[:-1], bounds[1:] - bounds[:-1], before.take(bounds, axis=1)
    ends = np.empty((len(before), 2, len(cuts)))
    ends[:, 0], ends[:, 1] = edges[:, :-1], edges[:, 1:]

    # The lower the impurity after a cut, the higher its gain.
    after, step = np.empty(bounds[-1]), CHUNK // len(before) + 1
    for at in range(0, len(after), step):
        some = slice(at, min(at + step, len(after)))
        inside = np.minimum(np.maximum(bounds, some.start), some.stop)
        sides = _sides(before[:, some], ends.repeat(inside[1:] - inside[:-1], axis=2))
        after[some] = impurity_after(sides, settings.impurity)
        if check_sizes:
            after[some][~settings.allows_cut(total(sides), classes)] = np.inf
    after[start] = np.inf

    best = (after <= (np.minimum.reduceat(after, start) + TIE).repeat(cuts)).nonzero()[0]
    best = best.take(best.searchsorted(start))
    return best, _sides(before.take(best, axis=1), ends)


def _sides(before: Floats, ends: Floats) -> Floats:
    """The counts left and right of each cut, written over those at the two ends of its cell."""
    np.subtract(before, ends[:, 0], out=ends[:, 0])
    np.subtract(ends[:, 1], before, out=ends[:, 1])
    return ends
