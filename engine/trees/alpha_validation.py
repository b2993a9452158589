"""Choose cost-complexity pruning's α by cross-validation."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Progress
from ..validation import ValidationCurve, cross_validate
from .checks import checked_labels, checked_rows, checked_training_set
from .grow import grow_weighted
from .levelwise.ranks import rank_columns
from .pruning import PruningPath, pruning_path


@dataclass(frozen=True, eq=False)
class AlphaValidation(ValidationCurve):
    """The losses are error rates, one for each fold and each step of a pruning path."""

    alphas: Floats

    @property
    def accuracy(self) -> Floats:
        return 1 - self.mean

    @property
    def best_alpha(self) -> float:
        return float(self.alphas[self.best])


def cross_validate_alpha(
    path: PruningPath,
    X: ArrayLike,
    y: ArrayLike,
    folds: Sequence[tuple[ArrayLike, ArrayLike]],
    progress: Progress | None = None,
) -> AlphaValidation:
    """Score every step of a path on `folds` of (training rows, held-out rows) of X and y.

    Each fold grows one tree, with the settings of the path's own. A step is tried at the geometric
    mean of its range of α, scaled to the fold's rows.
    """
    tree = path.tree
    table, categorical = checked_rows(X, tree.is_category), tree.is_category.nonzero()[0]
    labels = checked_labels(y, len(table))
    if not len(folds):
        raise ValueError("cross-validation needs at least one fold")
    typical = np.append(np.sqrt(path.alphas[:-1] * path.alphas[1:]), np.inf)

    def error_rates(fold: tuple[ArrayLike, ArrayLike], progress: Progress | None) -> Floats:
        train, held_out = (_checked_side(side, len(table)) for side in fold)
        data = checked_training_set(table[train], labels[train], categorical, tree.classes)
        grown = grow_weighted(
            rank_columns(*data), np.ones(len(train), int), tree.settings, progress
        )
        own = pruning_path(grown, path.criterion)
        steps = own.steps_at(typical * grown.size[0] / tree.size[0])
        return 1 - own.accuracy(table[held_out], labels[held_out])[steps]

    losses = np.array(cross_validate(error_rates, folds, progress))
    return AlphaValidation(losses, path.leaves.astype(float), path.alphas)


def _checked_side(rows: ArrayLike, count: int) -> Ints:
    index = np.asarray(rows)
    if index.ndim != 1 or not len(index) or index.dtype.kind not in "iu":
        raise ValueError("each side of a fold must be a list of row numbers, and not empty")
    if index.min() < 0 or index.max() >= count:
        raise ValueError(f"a fold names a row outside 0 to {count - 1}")
    return index.astype(np.intp)
