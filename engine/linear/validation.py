"""Choose a penalty's strength by cross-validation."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Progress, stage
from .model import loss_and_errors
from .path import PenaltyPath, fit_path

Fold = tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    strengths: Floats  # falling
    losses: Floats  # (folds, strengths): mean log loss on the held-out rows

    def __post_init__(self) -> None:
        if len(self.losses) < 2:
            raise ValueError("Cross-validation needs at least two folds.")

    @cached_property
    def mean(self) -> Floats:
        return self.losses.mean(axis=0)

    @cached_property
    def standard_error(self) -> Floats:
        return self.losses.std(axis=0, ddof=1) / np.sqrt(len(self.losses))

    @cached_property
    def best(self) -> int:
        """The index of the strength with the lowest mean loss."""
        return int(self.mean.argmin())

    @cached_property
    def one_standard_error(self) -> int:
        """The index of the strongest penalty within one standard error of the best."""
        return int(np.argmax(self.mean <= (self.mean + self.standard_error)[self.best]))


def cross_validate_path(
    path: PenaltyPath, folds: Iterable[Fold], progress: Progress | None = None, **settings: Any
) -> CrossValidation:
    """Refit `path` on each (X, y, held-out X, held-out y). `settings` go to `fit_path`.

    `progress` starts again from 0 for each fold.
    Held-out rows of a class that a fold never saw are left out: no strength could predict them.
    """
    settings = {"multiclass": path.multiclass, "classes": path.classes, **settings}
    losses = []
    for X, y, held_X, held_y in folds:
        refit = fit_path(
            X, y, path.l1_ratio, path.strengths, progress=stage(progress, 0, 2), **settings
        )
        seen = np.isin(held_y, y)
        if seen.any():
            loss, _ = loss_and_errors(
                refit.coefficients, held_X, held_y, path.multiclass, seen, stage(progress, 1, 2)
            )
            losses.append(loss)
        del X, held_X  # before the next fold is made
    return CrossValidation(path.strengths, np.array(losses))
