"""Score the cuts of sorted rows. Running class totals give both sides of every cut."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .groups import starts_of_runs
from .impurity import SLACK, TIE, Criterion
from .lineup import Lineup


class Cuts(NamedTuple):
    place: Ints  # the first entry on the right
    segment: Ints
    left: Floats  # rows on the left
    decrease: Floats  # the fall in rows × impurity


def allowed_cuts(line: Lineup, least: Floats) -> Bools:
    """The places between two different values that leave `least[segment]` rows on each side."""
    allowed = line.changes(line.rank, at_bounds=False)
    if not line.whole or least.max() > 1:
        before = line.rows_before(np.arange(len(line.rank)))
        edges = line.rows_before(line.bounds)
        allowed[:-1] &= before >= (edges[:-1] + least - SLACK).repeat(line.lengths)
        allowed[:-1] &= before <= (edges[1:] - least + SLACK).repeat(line.lengths)
    return allowed


def promising_cuts(line: Lineup, allowed: Bools) -> Bools:
    """Drop the cuts inside a run of one class.

    The gain is convex along such a run, so one of its ends is at least as good (Fayyad and Irani).
    """
    promising = line.changes(line.label, at_bounds=False)
    promising[1:-1] |= ~(allowed[:-2] & allowed[2:])
    return promising & allowed


def score_cuts(line: Lineup, cuts: Bools, criterion: Criterion) -> Cuts:
    place = cuts.nonzero()[0]
    first = place.searchsorted(line.bounds)
    segment = np.arange(len(line.lengths)).repeat(first[1:] - first[:-1])
    left = line.rows_before(place) - line.rows_before(line.bounds).take(segment)
    right = line.known.take(segment) - left

    # Class 0 is what remains after the others, which saves it a running total.
    remaining = [line.known, left, right]
    terms: list = [0.0, 0.0, 0.0]
    for label in range(1, line.classes):
        before = line.class_before(label)
        edges = before.take(line.bounds).astype(float)
        in_node = edges[1:] - edges[:-1]
        on_left = before.take(place) - edges.take(segment)
        for part, count in enumerate((in_node, on_left, in_node.take(segment) - on_left)):
            terms[part] += criterion.term(count)
            remaining[part] = remaining[part] - count
    node_cost, left_cost, right_cost = (
        criterion.cost(rows, others + criterion.term(rest))
        for rows, others, rest in zip((line.known, left, right), terms, remaining, strict=True)
    )
    return Cuts(place, segment, left, node_cost.take(segment) - left_cost - right_cost)


def best_cuts(line: Lineup, allowed: Bools, criterion: Criterion) -> Cuts:
    """The best cut of each segment that has one; of equal cuts, the lowest."""
    cuts = score_cuts(line, promising_cuts(line, allowed), criterion)
    best = np.full(len(line.lengths), -np.inf)
    np.maximum.at(best, cuts.segment, cuts.decrease)
    top = (cuts.decrease >= (best - TIE * line.known).take(cuts.segment)).nonzero()[0]
    top = top[starts_of_runs(cuts.segment.take(top))]
    return Cuts(cuts.place[top], cuts.segment[top], cuts.left[top], cuts.decrease[top])


def midway(low: Floats, high: Floats) -> Floats:
    """A threshold with low ≤ threshold < high, even between neighbouring floats."""
    middle = low / 2 + high / 2
    return np.where((low <= middle) & (middle < high), middle, low)
