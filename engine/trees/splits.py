"""The questions of one or many trees, and how rows travel down them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from .checks import CODE_LIMIT
from .segments import Numbers, spans, starts_of_runs

UNSEEN = np.intp(-1)  # the branch of a category that a node never saw
WALKERS = 2**15  # rows that travel together: their arrays stay in the processor's cache
MOST_VISITS = 2**21  # missing values multiply a walk; past this it is done in halves


@dataclass(frozen=True, eq=False)
class Splits:
    """Parallel arrays, one entry a node. A node's children are consecutive and come after it."""

    feature: Ints  # the column asked about; −1 at a leaf
    threshold: Floats  # values ≤ this take the first branch; NaN for categories and at a leaf
    first_child: Ints
    branches: Ints  # 0 at a leaf
    size: Floats  # training rows
    # One entry for each category that a node saw in training, sorted by key.
    category_key: Ints  # node × CODE_LIMIT + code
    category_branch: Ints

    def branch_taken(self, node: Ints, values: Floats) -> Ints:
        """The branch that each value takes at its node; −1 for a category that it never saw.

        The answer for a missing value means nothing, as that takes every branch.
        """
        threshold = self.threshold.take(node)
        goes_right = values > threshold
        if not len(self.category_key):
            return goes_right.astype(np.intp)
        if self._category_table is not None:
            start, table = self._category_table
            code = np.fmin(np.fmax(values, -1), table.shape[1] - 2).astype(np.intp)
            return (table.take(start.take(node) + code) + goes_right).astype(np.intp)
        is_code = (values >= 0) & (values < CODE_LIMIT)
        key = node * CODE_LIMIT + np.where(is_code, values, 0).astype(np.intp)
        found = self.category_key[:-1].searchsorted(key)
        is_seen = is_code & (self.category_key.take(found) == key)
        branch = np.where(is_seen, self.category_branch.take(found), UNSEEN)
        return np.where(np.isnan(threshold), branch, goes_right)

    @cached_property
    def _category_table(self) -> tuple[Numbers, Numbers] | None:
        """Where codes are few, a table of branches is quicker than a search among the keys.

        Each split on categories has a row, for the codes from −1 to one past the highest. All other
        nodes share a first row of zeros. Also returned is each node's place for code 0.
        """
        node, code = np.divmod(self.category_key, CODE_LIMIT)
        if (width := int(code.max()) + 3) > 100:
            return None
        row = starts_of_runs(node).cumsum()
        table = np.full((row[-1] + 1, width), UNSEEN, np.int8)
        table[0], table[row, code + 1] = 0, self.category_branch
        start = np.ones(len(self.feature), np.intp)
        start[node] += row * width
        return start, table

    def restricted(self, nodes: Ints, split: Bools) -> "Splits":
        """Only `nodes` (rising), numbered afresh. Those not marked `split` become leaves."""
        owner, code = np.divmod(self.category_key, CODE_LIMIT)
        renumbered = nodes[:-1].searchsorted(owner)
        kept = (nodes[renumbered] == owner) & split[renumbered]
        branches = np.where(split, self.branches[nodes], 0).astype(np.intp)
        return Splits(
            feature=np.where(split, self.feature[nodes].astype(np.intp), -1),
            threshold=np.where(split, self.threshold[nodes], np.nan),
            first_child=1 + branches.cumsum() - branches,
            branches=branches,
            size=self.size[nodes].astype(float),
            category_key=(renumbered * CODE_LIMIT + code)[kept],
            category_branch=self.category_branch[kept].astype(np.intp),
        )


class Visits(NamedTuple):
    """One entry for each time that a walker, or a fraction of one, is at a node."""

    walker: Ints
    node: Ints
    weight: Floats

    def pick(self, which: Ints) -> "Visits":
        return Visits(self.walker.take(which), self.node.take(which), self.weight.take(which))


def walk(
    splits: Splits, X: Floats, rows: Ints, roots: Ints, passing: bool = False
) -> Iterator[Visits]:
    """Send walker i, which is row `rows[i]`, down from node `roots[i]`.

    Yields where the walkers end, or with `passing` every node that they touch. Each walker is in
    exactly one of the lots yielded.
    """
    offsets, gaps = rows * X.shape[1], bool(np.isnan(X).any())
    start, lot = 0, WALKERS
    while start < len(rows):
        walkers = np.arange(start, min(start + lot, len(rows)))
        at = Visits(walkers, roots[walkers].astype(np.intp), np.ones(len(walkers)))
        visits = _descend(splits, X.ravel(), offsets, at, gaps, passing)
        if visits is None:
            lot = max(1, len(walkers) // 4)
        else:
            yield visits
            start += lot
            if len(visits.node) < MOST_VISITS // 8:
                lot = min(2 * lot, WALKERS)


def _descend(
    splits: Splits, cells: Floats, offsets: Ints, at: Visits, gaps: bool, passing: bool
) -> Visits | None:
    """Walk a level at a time. None if several walkers together would take too much memory."""
    found: list[Visits] = []
    room = MOST_VISITS if len(at.node) > 1 else np.inf
    while len(at.node):
        feature = splits.feature.take(at.node)
        values = cells.take(offsets.take(at.walker) + feature)
        branch = splits.branch_taken(at.node, values)
        moving = feature >= 0
        everywhere = None
        if gaps:
            missing = moving & np.isnan(values)
            everywhere = at.pick(missing.nonzero()[0])
            if splits.branches.take(everywhere.node).sum() + len(at.node) > room:
                return None
            branch[missing] = 0
        if len(splits.category_key):
            moving &= branch >= 0
        found.append(at if passing else at.pick((~moving).nonzero()[0]))
        room -= len(found[-1].node)
        if gaps:
            moving &= ~missing
        child = splits.first_child.take(at.node) + branch
        at = Visits(at.walker, child, at.weight).pick(moving.nonzero()[0])
        if everywhere is not None and len(everywhere.node):
            at = _joined([at, _down_every_branch(splits, everywhere)])
    return _joined(found)


def _down_every_branch(splits: Splits, at: Visits) -> Visits:
    branches = splits.branches.take(at.node).astype(np.intp)
    child = spans(splits.first_child.take(at.node), branches)
    per_row = at.weight / splits.size.take(at.node)
    weight = per_row.repeat(branches) * splits.size.take(child)
    return Visits(at.walker.repeat(branches), child, weight)


def _joined(lots: list[Visits]) -> Visits:
    walker, node, weight = (np.concatenate(parts) for parts in zip(*lots, strict=True))
    return Visits(walker, node, weight)
