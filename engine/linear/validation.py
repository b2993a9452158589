"""Choose a penalty's strength by cross-validation."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Progress, stage
from ..validation import ValidationCurve, cross_validate
from .model import loss_and_errors
from .path import PenaltyPath, fit_path

Fold = tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike]  # X, y, held-out X, held-out y


def cross_validate_path(
    path: PenaltyPath, folds: Iterable[Fold], progress: Progress | None = None, **settings: Any
) -> ValidationCurve:
    """The held-out log loss at each of `path.strengths`. `settings` go to `fit_path`.

    Held-out rows of a class that a fold never saw are left out: no strength could predict them.
    """
    settings = {"multiclass": path.multiclass, "classes": path.classes, **settings}

    def held_out_losses(fold: Fold, report: Progress | None) -> Floats | None:
        X, y, held_X, held_y = fold
        if not (seen := np.isin(held_y, y)).any():
            return None
        fitting, judging = stage(report, 0, 2), stage(report, 1, 2)
        refit = fit_path(X, y, path.l1_ratio, path.strengths, progress=fitting, **settings)
        return loss_and_errors(refit.coefficients, held_X, held_y, path.multiclass, seen, judging)[
            0
        ]

    losses = [own for own in cross_validate(held_out_losses, folds, progress) if own is not None]
    if len(losses) < 2:
        raise ValueError("Cross-validation needs at least two folds.")
    return ValidationCurve(np.array(losses), complexity=-path.strengths)
