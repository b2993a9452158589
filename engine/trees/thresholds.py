"""Score the cuts of sorted rows. Running class totals give both sides of every cut."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .groups import Numbers
from .impurity import SLACK, TIE, Criterion
from .lineup import Lineup


class BestCuts(NamedTuple):
    """One entry for each segment that has a cut."""

    segment: Ints
    place: Ints
    gain: Floats  # among the rows whose value is known


def allowed_cuts(line: Lineup, least: Floats | float) -> Bools:
    """The places between two different values that leave `least` rows on each side."""
    allowed = line.changes(line.rank, at_bounds=False)
    any_side_will_do = line.whole and isinstance(least, int) and least == 1
    if not any_side_will_do:
        before = np.arange(len(line.rank)) if line.running is None else line.running[:-1]
        margin = np.ceil((least - SLACK) / line.unit).astype(before.dtype)
        allowed[:-1] &= before >= (line.edges[:-1] + margin).repeat(line.lengths)
        allowed[:-1] &= before <= (line.edges[1:] - margin).repeat(line.lengths)
    return allowed


def promising_cuts(line: Lineup, allowed: Bools) -> Bools:
    """Drop the cuts inside a run of one class.

    The gain is convex along such a run, so one of its ends is at least as good (Fayyad and Irani).
    """
    promising = line.changes(line.label, at_bounds=False)
    promising[1:-1] |= ~(allowed[:-2] & allowed[2:])
    promising &= allowed
    return promising


def gains_at(line: Lineup, place: Ints, per_segment: Ints, criterion: Criterion) -> Floats:
    """The gain of cutting at each place, of which each segment has `per_segment`."""

    def spread(values: Numbers) -> Numbers:
        return values.repeat(per_segment)

    left = line.weight_before(place) - spread(line.edges[:-1])
    rows = line.edges[1:] - line.edges[:-1]
    classes = ((a.astype(float), b.astype(float)) for a, b in line.class_weights(place, spread))
    return criterion.gain(left.astype(float), rows.astype(float), classes, spread)


def best_cuts(line: Lineup, allowed: Bools, criterion: Criterion) -> BestCuts:
    """Of equally good cuts, the lowest is taken."""
    place = promising_cuts(line, allowed).nonzero()[0]
    first = place.searchsorted(line.bounds)
    per_segment = first[1:] - first[:-1]
    gain = gains_at(line, place, per_segment, criterion)
    segment = per_segment.nonzero()[0]
    first = first.take(segment)
    best = np.maximum.reduceat(gain, first)
    top = (gain >= (best - TIE).repeat(per_segment.take(segment))).nonzero()[0]
    return BestCuts(segment, place.take(top.take(top.searchsorted(first))), best)
