"""Find each cell's best cut. Running class counts give both sides of every cut at once."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import SLACK, TIE, TINY, entropy, total
from ..settings import TreeSettings
from .sorting import SortedRows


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
    is_boundary, is_tied = np.empty(len(rows.label) + 1, bool), ~rows.is_new_value
    inner = np.not_equal(rows.label[1:], rows.label[:-1], out=is_boundary[1:-1])
    inner |= is_tied[:-2] | is_tied[2:]
    is_boundary[rows.bounds] = True
    return is_boundary


def best_cuts(
    before: Floats, bounds: Ints, settings: TreeSettings, classes: int, check_sizes: bool = True
) -> tuple[Ints, Floats]:
    """Each cell's first best cut, and the counts either side of it, shaped (class, side, cell).

    `before` has the running class counts at each cut. Cell i starts at number bounds[i], which has
    nothing to its left, and is the answer where no cut is allowed.
    """
    start, edges = bounds[:-1], before.take(bounds, axis=1)
    cuts, known = bounds[1:] - start, edges[:, 1:] - edges[:, :-1]
    left = edges[:, :-1].repeat(cuts, axis=1)
    np.subtract(before[:, :-1], left, out=left)
    rows, on_left = total(known), total(left)
    on_right = rows.repeat(cuts) - on_left
    if settings.criterion == "gini":
        # The Gini gain, rearranged for a third of the arithmetic: Σ surplus² / (left × right rows),
        # where a class's surplus is how far its count on the left exceeds its share of the rows.
        some = slice(1, 2) if len(known) == 2 else slice(None)  # two classes have equal terms
        surplus = (known[some] / (rows + TINY)).repeat(cuts, axis=1)
        surplus *= on_left
        np.square(np.subtract(left[some], surplus, out=surplus), out=surplus)
        merit = surplus[0] if len(known) == 2 else total(surplus)
        merit /= on_left * on_right + TINY
    else:
        after = on_left * entropy(left) + on_right * entropy(known.repeat(cuts, axis=1) - left)
        merit = after / -(rows + TINY).repeat(cuts)
    if check_sizes:
        merit[~settings.allows_cut(np.array([on_left, on_right]), classes)] = -np.inf
    merit[start] = -np.inf

    best = (merit >= (np.maximum.reduceat(merit, start) - TIE).repeat(cuts)).nonzero()[0]
    best = best.take(best.searchsorted(start))
    left = left.take(best, axis=1)
    return best, np.array([left, known - left]).swapaxes(0, 1)
