"""A batch of nodes, and their rows lined up by value."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .groups import Numbers, running_total, spans

GRID = 2.0**-32  # fractional weights are multiples of this, so their sums are exact in any order
MOST_ENTRIES = 2**18  # a level with more rows, or a lineup with more entries, is done in parts

# Linux's allocator keeps up to twice the largest array that it has seen freed, and returns the rest
# to the system. Without this one, every lineup would pay for fresh pages, at up to double the time.
np.empty(64 * MOST_ENTRIES, np.uint8)


class Batch(NamedTuple):
    """Nodes that are searched together, and the rows in them, node after node."""

    row: Ints
    weight: Numbers  # integers until a missing value divides a row
    lengths: Ints  # (node,): how many of `row` it has
    size: Floats  # (node,): their weight

    def only(self, nodes: Ints) -> "Batch":
        """Keep these nodes, numbered afresh."""
        lengths = self.lengths.take(nodes)
        inside = spans((self.lengths.cumsum() - self.lengths).take(nodes), lengths)
        row, weight = self.row.take(inside), self.weight.take(inside)
        return Batch(row, weight, lengths, self.size.take(nodes))

    def spread(self, values: Numbers) -> Numbers:
        """Repeat each node's value, along the last axis, for each of its rows."""
        return values.repeat(self.lengths, axis=-1)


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

    def class_weights(
        self, place: Ints, spread: Callable[[Numbers], Numbers]
    ) -> Iterator[tuple[Numbers, Numbers]]:
        """For classes 1, 2, ...: the weight left of each place, and in each whole segment."""

        def sums(weight: Numbers) -> tuple[Numbers, Numbers]:
            before = running_total(weight)
            edges = before.take(self.bounds)
            return before.take(place) - spread(edges[:-1]), edges[1:] - edges[:-1]

        if self.classes <= 2:
            yield sums(self.label if self.weight is None else self.weight * self.label)
            return
        # One 64-bit sum counts several classes at once, each in `width` bits of its own.
        width = max(1, int((self.edges[1:] - self.edges[:-1]).max()).bit_length())
        together, mask = 64 // width, 2**width - 1
        weight = np.uint64(1) if self.weight is None else self.weight.astype(np.uint64)
        bit = self.label.astype(np.uint64) * np.uint64(width)
        for first in range(1, self.classes, together):
            # The other classes are shifted out altogether, or into spare bits at the top.
            left, total = sums((weight << (bit - np.uint64(first * width))).view(np.int64))
            for shift in range(0, min(together, self.classes - first) * width, width):
                yield (left >> shift) & mask, (total >> shift) & mask

    def changes(self, values: Numbers, at_bounds: bool) -> Bools:
        """For every place, whether the entries on either side of it differ."""
        differ = np.empty(len(values) + 1, bool)
        np.not_equal(values[1:], values[:-1], out=differ[1:-1])
        differ[self.bounds] = at_bounds
        return differ
