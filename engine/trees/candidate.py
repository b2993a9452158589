"""One way to split a node, with every number that a textbook works out for it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from .groups import sum_by
from .impurity import entropy, gini
from .ranks import Ranked


@dataclass(frozen=True, eq=False)
class Candidate:
    """One way to split a node. Impurities are of the rows whose value is known.

    `ruled_out` is None, or one of:
      "one_value"          the node's rows have fewer than two different values here
      "too_few_rows"       the branches would be too small; shown is the best split regardless
      "not_drawn"          in a forest, the column was not among those drawn for this node
      "min_gain"           the gain is below the minimum asked for
      "threshold_penalty"  C4.5: nothing is left of the gain after `penalty`
      "no_gain"            C4.5: the gain is 0
      "many_categories"    C4.5: only columns that stay out of the mean gain can split
      "below_mean_gain"    C4.5: the gain, less `penalty`, is below the mean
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
    def known_share(self) -> float:
        return float(self.counts.sum() / (self.counts.sum() + self.missing.sum()))

    @property
    def entropy(self) -> float:
        return float(entropy(self.counts.sum(axis=0)))

    @property
    def branch_entropies(self) -> Floats:
        return entropy(self.counts)

    @property
    def conditional_entropy(self) -> float:
        return self._weighted(self.branch_entropies)

    @property
    def gain(self) -> float:
        """known share × (entropy − conditional entropy)."""
        return self.known_share * max(self.entropy - self.conditional_entropy, 0.0)

    @property
    def split_information(self) -> float:
        """The entropy of the branch sizes, with the missing rows as one more branch."""
        return float(entropy(np.append(self.sizes, self.missing.sum())))

    @property
    def gain_ratio(self) -> float:
        """(gain − penalty) / split information."""
        information = self.split_information
        return (self.gain - self.penalty) / information if information > 0 else 0.0

    @property
    def gini_before(self) -> float:
        return float(gini(self.counts.sum(axis=0)))

    @property
    def branch_ginis(self) -> Floats:
        return gini(self.counts)

    @property
    def gini(self) -> float:
        """The branches' Gini impurities, weighted by size."""
        return self._weighted(self.branch_ginis)

    @property
    def gini_gain(self) -> float:
        return self.known_share * max(self.gini_before - self.gini, 0.0)

    def _weighted(self, values: Floats) -> float:
        return float(np.average(values, weights=self.sizes)) if self.counts.any() else 0.0


def tabulate(
    data: Ranked,
    weight: Floats,
    feature: int,
    threshold: float | None,
    groups: list[tuple[int, ...]] | None,
) -> Candidate:
    """Count the classes in each branch. With neither threshold nor groups there is one branch."""
    values = data.X[:, feature]
    known = ~np.isnan(values)
    branch, branches = np.zeros(known.sum(), np.intp), 1
    if groups is not None:
        codes = np.array([code for group in groups for code in group])
        order, branches = codes.argsort(), len(groups)
        branch_of = np.arange(branches).repeat([len(group) for group in groups])
        branch = branch_of[order[codes[order].searchsorted(values[known])]]
    elif threshold is not None:
        threshold = float(threshold)
        branch, branches = (values[known] > threshold).astype(np.intp), 2
    cells = sum_by(branch * data.classes + data.y[known], weight[known], branches * data.classes)
    return Candidate(
        feature,
        threshold,
        None if groups is None else tuple(groups),
        cells.reshape(branches, data.classes),
        sum_by(data.y[~known], weight[~known], data.classes),
    )
