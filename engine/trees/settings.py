"""The settings that a tree grows by, and when they stop a node from splitting."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from .checks import whole_number
from .impurity import IMPURITIES, SLACK, Impurity, total

ALGORITHMS = ("id3", "c45", "cart", "gain_ratio")


@dataclass(frozen=True)
class TreeSettings:
    """`grow_tree` explains them."""

    algorithm: str = "cart"
    criterion: str = "gini"
    max_depth: int | None = None
    max_leaves: int | None = None
    min_leaf: int = 1
    min_gain: float = 0.0
    features: int | None = None  # columns drawn at each split; None looks at all, left to right

    def __post_init__(self) -> None:
        if self.algorithm not in ALGORITHMS:
            raise ValueError(f"algorithm must be one of {ALGORITHMS}, not {self.algorithm!r}")
        if self.criterion not in IMPURITIES:
            raise ValueError(f"criterion must be 'gini' or 'entropy', not {self.criterion!r}")
        if self.algorithm != "cart" and self.criterion != "entropy":
            raise ValueError(f"{self.algorithm} measures entropy; only cart can use gini")
        if self.max_depth is not None:
            whole_number("max_depth", self.max_depth, 0)
        if self.max_leaves is not None:
            whole_number("max_leaves", self.max_leaves, 1)
        whole_number("min_leaf", self.min_leaf, 1)
        if not self.min_gain >= 0:
            raise ValueError(f"min_gain must be 0 or more, not {self.min_gain!r}")

    @property
    def impurity(self) -> Impurity:
        return IMPURITIES[self.criterion]

    @property
    def uses_ratio(self) -> bool:
        return self.algorithm in ("c45", "gain_ratio")

    @property
    def least_branch(self) -> int:
        """The rows that at least two branches must hold."""
        return max(self.min_leaf, 2 if self.algorithm == "c45" else 1)

    def least_side(self, known: Floats, classes: int) -> Floats | float:
        """The rows that each side of a numeric cut must hold, out of `known`."""
        if self.algorithm == "c45":
            return np.maximum(np.minimum(0.1 * known / classes, 25), self.least_branch)
        return self.min_leaf

    def allows_cut(self, sizes: Floats, classes: int) -> Bools:
        """Whether cuts leave enough rows on both sides, from sizes shaped (side, ...)."""
        least = self.least_side(total(sizes), classes) if self.algorithm == "c45" else self.min_leaf
        return np.minimum(*sizes) >= least - SLACK

    def allows_branches(self, sizes: Floats) -> Bools:
        """Whether splits on categories have large enough branches, from sizes (branch, ...)."""
        too_small = (sizes > 0) & (sizes < self.min_leaf - SLACK) & (self.min_leaf > 1)
        return ((sizes >= self.least_branch - SLACK).sum(axis=0) >= 2) & ~too_small.any(axis=0)

    def stops(self, counts: Floats, depth: int) -> dict[str, Bools | bool]:
        """Each reason to leave nodes unsplit without a search, and the nodes that it holds for."""
        size = total(counts)
        # Small fractions of rows with missing values reach nearly every node. ID3 and CART, which
        # have no rule against tiny branches, would chase them until every leaf held a single row.
        negligible = SLACK if self.algorithm == "c45" else 0.5 - SLACK
        return {
            "pure": size - counts.max(axis=0) < negligible,
            "max_depth": self.max_depth is not None and depth >= self.max_depth,
            "too_few_rows": size < 2 * self.least_branch - SLACK,
        }
