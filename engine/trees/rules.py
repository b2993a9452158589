"""What tells ID3, C4.5 and CART apart: when a node may split, and which candidate wins."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .checks import whole_number
from .impurity import CRITERIA, SLACK, TIE, TINY, Criterion

ALGORITHMS = ("id3", "c45", "cart", "gain_ratio")


@dataclass(frozen=True)
class Rules:
    """The settings that a tree grows by; see `grow_tree`."""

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
        if self.criterion not in CRITERIA:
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
    def measure(self) -> Criterion:
        return CRITERIA[self.criterion]

    @property
    def uses_ratio(self) -> bool:
        return self.algorithm in ("c45", "gain_ratio")

    @property
    def least_branch(self) -> int:
        """The rows that at least two branches must hold."""
        return max(self.min_leaf, 2 if self.algorithm == "c45" else 1)

    def least_side(self, known: Floats, classes: int) -> Floats | int:
        """The rows that each side of a numeric cut must hold, out of `known`."""
        if self.algorithm == "c45":
            return np.maximum(np.minimum(0.1 * known / classes, 25), self.least_branch)
        return self.min_leaf

    def stops(self, counts: Floats, size: Floats, depth: int) -> dict[str, Bools | bool]:
        """Each reason to leave nodes unsplit without a search, and the nodes that it holds for."""
        # Slivers of rows with missing values reach nearly every node. ID3 and CART, which have
        # no rule against tiny branches, would chase them until every leaf held a single row.
        stray = SLACK if self.algorithm == "c45" else 0.5 - SLACK
        return {
            "pure": size - counts.max(axis=1) < stray,
            "max_depth": self.max_depth is not None and depth >= self.max_depth,
            "too_few_rows": size < 2 * self.least_branch - SLACK,
        }


class Scores(NamedTuple):
    """The best split that each column offers each node, all shaped (column, node)."""

    gain: Floats  # fall in impurity × share of known rows; −inf where there is no split
    low: Floats  # the ranks on either side of a numeric cut; NaN for categories
    high: Floats
    split_information: Floats  # only where the rules use the ratio
    cuts: Floats  # how many thresholds were allowed (C4.5 only); 0 for categories


class Verdict(NamedTuple):
    merit: Floats  # (column, node): what the algorithm maximises; −inf where ruled out
    ruled_out: dict[str, Bools]
    penalty: Floats | None = None
    mean_gain: Floats | None = None
    counted: Bools | None = None  # the candidates in that mean


def judge(scores: Scores, size: Floats, in_mean: Bools | None, rules: Rules) -> Verdict:
    """Apply the algorithm's rules to the candidates of nodes that hold `size` rows."""
    gain, penalty, mean, counted = scores.gain, None, None, None
    ruled_out = {"min_gain": gain < rules.min_gain - TIE} if rules.min_gain else {}
    if in_mean is not None:
        penalty = np.log2(np.maximum(scores.cuts, 1)) / size
        gain = gain - penalty
        ruled_out["threshold_penalty"] = (scores.cuts > 0) & (gain <= TIE)
        counted = in_mean & (gain > -np.inf) & ~ruled_out["threshold_penalty"]
        mean = np.where(counted, gain, 0).sum(axis=0) / np.maximum(counted.sum(axis=0), 1)
        ruled_out["no_gain"] = gain <= TIE
        ruled_out["many_categories"] = np.broadcast_to(~counted.any(axis=0), gain.shape)
        ruled_out["below_mean_gain"] = gain < mean - 0.001
    merit = gain / np.maximum(scores.split_information, TINY) if rules.uses_ratio else gain
    for out in ruled_out.values():
        merit = np.where(out, -np.inf, merit)
    return Verdict(merit, ruled_out, penalty, mean, counted)


def columns_in_mean(X: Floats, is_category: Bools) -> Bools:
    """The columns that count towards C4.5's mean gain: all but those with very many categories."""
    many = np.zeros(len(is_category), bool)
    for column in np.flatnonzero(is_category):
        values = X[:, column]
        many[column] = 10 * len(np.unique(values[~np.isnan(values)])) >= 3 * len(X)
    return ~many | many.all()
