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
from .tree import Tree


@dataclass(frozen=True, eq=False)
class AlphaValidation(ValidationCurve):
    """The losses are error rates, one for each fold and each step of a pruning path."""

    alphas: Floats

    @staticmethod
    def of(path: PruningPath, losses: Sequence[Floats]) -> "AlphaValidation":
        return AlphaValidation(np.array(losses), path.leaves.astype(float), path.alphas)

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
    folds: Sequence[tuple[Ints, Ints]],
    progress: Progress | None = None,
) -> AlphaValidation:
    """Score every step of a path on `folds` of (training rows, held-out rows) of X and y.

    Each fold grows one tree, with the settings of the path's own. A step is tried at the geometric
    mean of its range of α, scaled to the fold's rows.
    """
    tree = path.tree
    table, categorical = checked_rows(X, tree.is_category), tree.is_category.nonzero()[0]
    labels = checked_labels(y, len(table))
    if not len(folds) or not all(len(side) for fold in folds for side in fold):
        raise ValueError("cross-validation needs folds with rows on both sides")

    def grow_and_score(fold: tuple[Ints, Ints], progress: Progress | None) -> Floats:
        train, held_out = fold
        data = checked_training_set(table[train], labels[train], categorical, tree.classes)
        grown = grow_weighted(
            rank_columns(*data), np.ones(len(train), int), tree.settings, progress
        )
        return error_rates(path, grown, table[held_out], labels[held_out])

    return AlphaValidation.of(path, cross_validate(grow_and_score, folds, progress))


def error_rates(path: PruningPath, grown: Tree, X: Floats, y: Ints) -> Floats:
    """Of a fold's tree on its held-out rows, when it is pruned as each step of the path is."""
    typical = np.append(np.sqrt(path.alphas[:-1] * path.alphas[1:]), np.inf)
    own = pruning_path(grown, path.criterion)
    return 1 - own.accuracy(X, y)[own.steps_at(typical * grown.size[0] / path.tree.size[0])]
