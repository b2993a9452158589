"""How mixed a set of rows is, and how much a split unmixes it.

Counts are shaped (class, ...), and a split's counts (class, branch, ...). They may be fractional.
Any further axes hold separate cases, so one call scores one split on the worksheet or a million in
the grower. The classes come first because numpy then adds whole rows of cases at a time.
"""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Ints

TINY = 1e-300  # keeps 0/0 and 0·log 0 at 0, and is too small to change any other number
TIE = 1e-12  # gains this close are equal but for rounding
SLACK = 1e-6  # the same for row counts, which missing values make fractional

Impurity = Callable[[Floats], Floats]


def total(values: Floats) -> Floats:
    """Σ over the first axis. numpy's own sum is slower on as few as two rows."""
    return values[0] + values[1] if len(values) == 2 else values.sum(axis=0)


def entropy(counts: Floats) -> Floats:
    """H = −Σ p·log₂ p, in bits, where p = count / rows."""
    p = counts / (total(counts) + TINY)
    return 0 - total(p * np.log2(p + TINY))  # plain −Σ would give −0 for a pure node


def gini(counts: Floats) -> Floats:
    """1 − Σ p², which is 1 − Σ count² / rows²."""
    rows = total(counts)
    return 1 - total(counts**2) / (rows**2 + TINY)


IMPURITIES: dict[str, Impurity] = {"gini": gini, "entropy": entropy}


def impurity_after(branches: Floats, impurity: Impurity = entropy) -> Floats:
    """Σ p(branch)·impurity(branch). With entropy, this is the conditional entropy."""
    sizes = total(branches)
    return total(sizes * impurity(branches)) / (total(sizes) + TINY)


def information_gain(branches: Floats, rows: Floats, impurity: Impurity = entropy) -> Floats:
    """The fall in impurity, times the share of the node's `rows` whose value is known.

    Only those rows are in `branches`. With `gini`, this is the Gini gain.
    """
    known = total(branches.swapaxes(0, 1))
    return total(known) / rows * (impurity(known) - impurity_after(branches, impurity))


def split_information(branches: Floats, rows: Floats) -> Floats:
    """The entropy of the branch sizes, with the rows that lack a value as one more branch."""
    sizes = total(branches)
    missing = np.maximum(rows - total(sizes), 0)
    return entropy(np.concatenate([sizes, [missing]]))


def gain_ratio(gain: Floats, split_information: Floats) -> Floats:
    return gain / np.where(split_information > 0, split_information, np.inf)


def most_likely(shares: Floats) -> Ints:
    """The class with the largest share, from (..., class). A tie goes to the lowest code."""
    return (shares >= shares.max(axis=-1, keepdims=True) - 1e-9).argmax(axis=-1)
