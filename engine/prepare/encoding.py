"""One-hot encoding of a category column, with rare categories pooled."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats

MISSING = -1  # the code that a missing cell gets
MAX_LEVELS = 50  # the reference and the pool included


@dataclass(frozen=True)
class Encoding:
    """How one column's codes become 0/1 indicators. Any of the codes may be `MISSING`.

    The reference has no indicator: the others' weights are differences from it. A code unseen
    in training joins the pool, or counts as the reference where there is no pool.
    """

    column: int
    reference: int | None  # None if all categories are rare, leaving no indicators
    kept: tuple[int, ...]  # one indicator each
    pooled: tuple[int, ...]  # one indicator between them, the last

    @property
    def width(self) -> int:
        return 0 if self.reference is None else len(self.kept) + bool(self.pooled)

    def indicators(self, values: Floats) -> Bools:
        """Shaped (width, rows)."""
        codes = np.where(np.isnan(values), MISSING, values)
        matches = codes == np.array(self.kept, dtype=float)[:, None]
        if self.width == len(self.kept):
            return matches
        return np.vstack([matches, ~matches.any(axis=0) & (codes != self.reference)])


def fewest_rows_kept(rows: int) -> int:
    """A category is rare if it has fewer than 5 rows and also less than 1% of them."""
    return min(5, math.ceil(rows / 100))


def learn_encoding(X: Floats, column: int, reference: int | None = None) -> Encoding:
    """The reference is the commonest category, unless one is given that is not rare."""
    values, counts = np.unique(X[:, column], return_counts=True)
    codes = np.where(np.isnan(values), MISSING, values).astype(np.intp)
    rare = counts < fewest_rows_kept(len(X))
    if (~rare).sum() >= MAX_LEVELS:
        rare[np.argsort(counts, kind="stable")[: 1 - MAX_LEVELS]] = True
    if reference not in codes[~rare].tolist():
        reference = None if rare.all() else int(codes[~rare][counts[~rare].argmax()])
    kept = tuple(code for code in codes[~rare].tolist() if code != reference)
    return Encoding(column, reference, kept, tuple(codes[rare].tolist()))
