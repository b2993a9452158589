"""A batch of nodes, and their rows lined up by value."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .groups import Numbers, running_total

GRID = 2.0**-32  # fractional weights are multiples of this, so their sums are exact in any order


class Batch(NamedTuple):
    """Nodes that are searched together, and the rows in them, in any order."""

    row: Ints
    node: Ints
    weight: Numbers  # integers until a missing value divides a row
    size: Floats  # (node,)

    def only(self, nodes: Ints) -> "Batch":
        """Keep these nodes, numbered afresh."""
        number = np.empty(len(self.size), np.intp)
        number.fill(-1)
        number[nodes] = np.arange(len(nodes))
        node = number.take(self.node)
        inside = (node >= 0).nonzero()[0]
        row, weight = self.row.take(inside), self.weight.take(inside)
        return Batch(row, node.take(inside), weight, self.size.take(nodes))


def fraction_of(weight: Numbers, share: Floats) -> Floats:
    return np.ceil(weight * share / GRID) * GRID


def in_grid_steps(weight: Floats) -> Ints:
    return (weight / GRID).astype(np.intp)


class Lineup:
    """Segments laid end to end. Each holds one node's rows, in the order of one column.

    Segment s is entries bounds[s] up to bounds[s + 1], and place i is the gap before entry i. An
    entry counts for weight × unit rows: 0 for a missing value, and 1 if there are no weights.
    """

    def __init__(
        self,
        bounds: Ints,
        rank: Numbers,
        label: Numbers,
        classes: int,
        weight: Numbers | None,
        unit: float,
        whole: bool,
    ) -> None:
        self.bounds, self.rank, self.label, self.classes = bounds, rank, label, classes
        self.weight, self.unit = weight, unit
        self.whole = whole  # whether every entry is at least one row
        self.lengths = bounds[1:] - bounds[:-1]
        self.running = None if weight is None else running_total(weight)
        self.edges = self.weight_before(bounds)
        self.known = (self.edges[1:] - self.edges[:-1]) * unit  # each segment's rows

    def weight_before(self, places: Ints) -> Numbers:
        return places if self.running is None else self.running.take(places)

    def class_before(self, label: int) -> Numbers:
        """The weight of one class before every place."""
        inside = self.label if self.classes == 2 else self.label == label
        return running_total(inside if self.weight is None else self.weight * inside)

    def changes(self, values: Numbers, at_bounds: bool) -> Bools:
        """For every place, whether the entries on either side of it differ."""
        differ = np.empty(len(values) + 1, bool)
        np.not_equal(values[1:], values[:-1], out=differ[1:-1])
        differ[self.bounds] = at_bounds
        return differ
