"""What splits ask, in ranks: as they are chosen, and then in values for the finished tree."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ..checks import CODE_LIMIT
from ..segments import Numbers, bounds_of
from ..splits import Splits
from .batch import Batch
from .ranks import RankedTable

NO_CATEGORIES = np.empty((3, 0), np.intp)


class Questions(NamedTuple):
    """One for each node."""

    feature: Ints  # −1 at a leaf
    around: Ints  # (2, node): the ranks either side of a cut of a number or two categories, or 0
    categories: Ints  # for each category that any other split saw: its node, rank and branch

    def branches(self) -> Ints:
        """How many each node has."""
        branches = 2 * (self.feature >= 0)
        if self.categories.size:
            np.maximum.at(branches, self.categories[0], self.categories[2] + 1)
        return branches

    @staticmethod
    def joined(nodes: int, parts: list[tuple[Ints, "Questions"]]) -> "Questions":
        """Each part's questions at its own nodes. The other nodes are leaves."""
        feature, around = np.full(nodes, -1), np.zeros((2, nodes), np.intp)
        categories = [NO_CATEGORIES]
        for own, part in parts:
            feature[own], around[:, own] = part.feature, part.around
            if part.categories.size:
                categories.append(np.vstack([own[part.categories[0]], part.categories[1:]]))
        return Questions(feature, around, np.concatenate(categories, axis=1))

    def branch_taken(self, batch: Batch, rank: Numbers) -> Numbers:
        """The branch that each entry takes, given its rank in the column asked about."""
        table, below, (node, category, branch) = batch.table, self.around[0], self.categories
        goes_right = rank > batch.spread(np.where(below, below, len(table.y)).astype(rank.dtype))
        if not len(node):
            return goes_right
        # A look-up table: zeros for the nodes that cut a number, then a part for each other one.
        width = np.where(below, 0, table.value_counts.take(self.feature) + 1) * (self.feature >= 0)
        bounds = table.most_ranks + bounds_of(width)
        start = np.where(width, bounds[:-1], 0)
        branch_of = np.zeros(bounds[-1], np.min_scalar_type(branch.max()))
        branch_of[start.take(node) + category] = branch
        return branch_of.take(batch.spread(start) + rank) + goes_right

    def in_values(self, table: RankedTable, size: Floats, roots: int) -> Splits:
        """For whole trees stored level by level: thresholds and codes in place of ranks."""
        is_cut, is_category = self.around[0] > 0, table.is_category.take(self.feature)
        threshold, cut = np.full(len(size), np.nan), (is_cut & ~is_category).nonzero()[0]
        threshold[cut] = table.midway(self.feature.take(cut), self.around.take(cut, axis=1))
        pair = (is_cut & is_category).nonzero()[0]
        pairs = [[pair, self.around[side, pair], np.full_like(pair, side)] for side in (0, 1)]
        categories: Numbers = np.hstack([self.categories, *map(np.array, pairs)])
        node, rank, branch = categories
        key = node * CODE_LIMIT + table.value(self.feature.take(node), rank).astype(np.intp)
        order, branches = key.argsort(kind="stable"), self.branches()
        first_child = roots + bounds_of(branches)[:-1]
        return Splits(
            self.feature, threshold, first_child, branches, size, key[order], branch[order]
        )
