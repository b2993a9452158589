"""Find each histogram's best cut. Running class counts give both sides of every cut at once."""

import numpy as np

from ...arrays import Bools, Floats, Ints
from ..impurity import SLACK, TIE, Impurity, impurity_after
from ..segments import spans
from ..settings import TreeSettings
from .histograms import Histograms
from .questions import Candidates
from .sorting import SortedRows

CHUNK = 2**15  # counts scored at once, so that the arrays of the formula stay in cache
BELOW_AND_ABOVE = np.array([[1], [0]])


def allowed_cuts(bins: Histograms | SortedRows, settings: TreeSettings) -> Bools:
    """For each place, whether it lies between two values and leaves enough rows on each side."""
    allowed = np.empty(len(bins.rank) + 1, bool)
    np.not_equal(bins.rank[1:], bins.rank[:-1], out=allowed[1:-1])
    allowed[bins.bounds] = False
    if bins.is_whole and settings.least_branch == 1:
        return allowed
    # In each histogram, the places from `first` up to `last` leave enough rows on both sides.
    before, start, stop = bins.rows_before, bins.bounds[:-1], bins.bounds[1:]
    edges = before.take(bins.bounds)
    least = settings.least_side((edges[1:] - edges[:-1]) * bins.step, bins.classes)
    margin = (least - SLACK) / bins.step
    margin = np.asarray(margin if before.dtype.kind == "f" else np.ceil(margin), before.dtype)
    first = np.minimum(before.searchsorted(edges[:-1] + margin), stop)
    last = before.searchsorted(np.maximum(edges[1:], margin) - margin, side="right")
    last = np.minimum(np.maximum(last, start), stop)
    allowed[spans(np.concatenate([start, last]), np.concatenate([first - start, stop - last]))] = 0
    return allowed


def boundary_cuts(rows: SortedRows, allowed: Bools) -> Bools:
    """The allowed places, less those inside a run of one class.

    The gain is convex along such a run, so one of its ends is at least as good (Fayyad and Irani).
    """
    kept = allowed.copy()
    kept[1:-1] &= (rows.label[1:] != rows.label[:-1]) | ~(allowed[:-2] & allowed[2:])
    return kept


def sides_of(before: Floats, ends: Floats) -> Floats:
    """The counts left and right of each cut, shaped (class, side, cut), written over `ends`.

    Given are the running counts at each cut, and at the two ends of its histogram.
    """
    np.subtract(before, ends[:, 0], out=ends[:, 0])
    np.subtract(ends[:, 1], before, out=ends[:, 1])
    return ends


def best_cuts(
    bins: Histograms | SortedRows, allowed: Bools, impurity: Impurity
) -> tuple[Ints, Ints, Floats]:
    """The histograms that can be cut, each one's first best place, and the counts either side."""
    place = (boundary_cuts(bins, allowed) if isinstance(bins, SortedRows) else allowed).nonzero()[0]
    first = place.searchsorted(bins.bounds)
    counts = bins.counts_before(np.concatenate([place, bins.bounds[:-1], bins.bounds[1:]]))
    before, ends = counts[:, : len(place)], counts[:, len(place) :].reshape(bins.classes, 2, -1)

    # The lower the impurity after a cut, the higher its gain.
    cuts = first[1:] - first[:-1]
    after, step = np.empty(len(place)), CHUNK // bins.classes + 1
    for at in range(0, len(place), step):
        inside = cuts if len(place) <= step else np.diff(first.clip(at, at + step))
        sides = sides_of(before[:, at : at + step], ends.repeat(inside, axis=2))
        after[at : at + step] = impurity_after(sides, impurity)

    cell = cuts.nonzero()[0]
    first = first.take(cell)
    lowest = np.minimum.reduceat(after, first)
    best = (after <= (lowest + TIE).repeat(cuts.take(cell))).nonzero()[0]
    best = best.take(best.searchsorted(first))
    sides = sides_of(counts.take(best, axis=1), ends.take(cell, axis=2))
    return cell, place.take(best), sides * bins.step


def split_numbers(
    bins: Histograms | SortedRows, wanted: Bools | None, settings: TreeSettings
) -> Candidates:
    """The best threshold of each `wanted` histogram, or with None of all."""
    allowed = allowed_cuts(bins, settings)
    if wanted is not None:
        allowed[:-1] &= wanted.repeat(bins.lengths)
    cell, place, sides = best_cuts(bins, allowed, settings.impurity)
    found = Candidates(cell, sides, bins.rank.take(place - BELOW_AND_ABOVE))
    if settings.algorithm == "c45":
        return found._replace(cuts=np.add.reduceat(allowed, bins.bounds.take(cell), dtype=np.intp))
    return found
