"""One way to split a node, with every number that a textbook works out for it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from .impurity import entropy, gain_ratio, gini, impurity_after, information_gain, split_information


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to split a node. Impurities are of the rows whose value is known.

    `ruled_out` is None, or one of:
      "one_value"          the node's rows have fewer than two different values here
      "too_few_rows"       the branches would be too small; shown is the best split regardless
      "min_gain"           the gain is below the minimum asked for
      "threshold_penalty"  C4.5: nothing is left of the gain after `penalty`
      "no_gain"            C4.5: the gain is 0
      "many_categories"    C4.5: only columns that stay out of the mean gain can split
      "below_mean_gain"    C4.5: `penalised_gain` is below the mean
    """

    feature: int
    threshold: float | None
    # The codes in each branch; None for a number.
    categories: tuple[tuple[int, ...], ...] | None
    counts: Floats  # (branch, class)
    missing: Floats  # (class,): the rows without a value
    penalty: float = 0.0  # C4.5: log₂(cuts) / rows
    cuts: int = 0  # C4.5: the thresholds allowed
    in_mean: bool = False  # C4.5: whether it counts towards the mean gain
    ruled_out: str | None = None
    tied: bool = False  # it shares the top score with another candidate

    @property
    def sizes(self) -> Floats:
        return self.counts.sum(axis=1)

    @property
    def divides(self) -> bool:
        """Whether it has several branches, and known rows in each."""
        return len(self.sizes) > 1 and bool(self.sizes.all())

    def takes(self, branch: int, values: Floats) -> Bools:
        """Which of these known values go down a branch."""
        if self.categories is not None:
            return np.isin(values, self.categories[branch])
        return np.asarray(values > (np.inf if self.threshold is None else self.threshold)) == branch

    @property
    def rows(self) -> Floats:
        """The node's rows, known or not."""
        return self.counts.sum() + self.missing.sum()

    @property
    def entropy(self) -> float:
        return float(entropy(self.counts.sum(axis=0)))

    @property
    def conditional_entropy(self) -> float:
        return float(impurity_after(self.counts.T, entropy))

    @property
    def gain(self) -> float:
        """known share × (entropy − conditional entropy), before any penalty."""
        return max(0.0, float(information_gain(self.counts.T, self.rows)))

    @property
    def penalised_gain(self) -> float:
        """What C4.5 averages, compares with the mean, and divides for the ratio."""
        return self.gain - self.penalty

    @property
    def split_information(self) -> float:
        return float(split_information(self.counts.T, self.rows))

    @property
    def gain_ratio(self) -> float:
        return float(gain_ratio(np.array(self.penalised_gain), np.array(self.split_information)))

    @property
    def gini(self) -> float:
        """The branches' Gini impurities, weighted by size."""
        return float(impurity_after(self.counts.T, gini))

    @property
    def gini_gain(self) -> float:
        return max(0.0, float(information_gain(self.counts.T, self.rows, gini)))
