"""Penalised fits over a range of strengths, and the choice among them by cross-validation."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Progress
from ..validation import ValidationCurve, cross_validate
from .checks import require_amount, require_count
from .continuation import follow
from .coordinates import Coordinates, standardised
from .history import read_only
from .model import LogisticModel, loss_and_errors
from .objective import Objective

TOLERANCE = 5e-5
RELATIVE_TOLERANCE = 0.01  # of the strength, which matters where that is tiny
ABSENT_MARGIN = 30.0  # a class with no rows scores this far behind, in place of −∞

Fold = tuple[ArrayLike, ArrayLike, ArrayLike, ArrayLike]  # X, y, held-out X, held-out y


@dataclass(frozen=True, eq=False, kw_only=True)
class PenaltyPath(LogisticModel):
    """A stack of models, one a strength λ, with l1 = λ·l1_ratio and l2 = λ·(1 − l1_ratio)."""

    strengths: Floats  # falling
    l1_ratio: float

    def at(self, index: int) -> LogisticModel:
        return LogisticModel(self.coefficients[index], self.multiclass)


def fit_path(
    X: ArrayLike,
    y: ArrayLike,
    l1_ratio: float = 1.0,
    strengths: ArrayLike | None = None,
    *,
    count: int = 100,
    tolerance: float = TOLERANCE,
    multiclass: str = "softmax",
    sample_weight: ArrayLike | None = None,
    classes: int | None = None,
    progress: Progress | None = None,
) -> PenaltyPath:
    """Fit at each strength, until the optimality conditions hold to `tolerance`.

    By default `count` strengths fall geometrically from the one that zeroes every weight (L2 has
    none, and starts where no weight passes 0.001). They end at 1e-4 times the one that does so
    for pure L1, or 1e-2 times with more features than rows.
    """
    if not 0 <= l1_ratio <= 1:
        raise ValueError(f"l1_ratio must be between 0 and 1, not {l1_ratio!r}.")
    require_amount(tolerance=tolerance, positive=True)
    require_count(1, count=count)
    given = Objective.of(X, y, l1_ratio, 1 - l1_ratio, multiclass, sample_weight, classes)
    present, coordinates = _of_present_classes(given)
    start = _intercepts_only(coordinates.objective)
    if strengths is None:
        strengths = _default_strengths(coordinates, start, l1_ratio, count)
    grid = read_only(np.sort(np.asarray(strengths, dtype=float), axis=None)[::-1])
    if not len(grid) or not (np.isfinite(grid) & (grid > 0)).all():
        raise ValueError("strengths must be a list of finite numbers above 0.")

    thetas, allowed = np.empty((len(grid), *start.shape)), _limits(coordinates, grid, tolerance)
    for k, theta in enumerate(follow(coordinates.objective, start, grid, allowed)):
        thetas[k] = theta.reshape(start.shape)
        if progress:
            progress((k + 1) / len(grid))
    # Standardising only rescales each weight and moves the intercept.
    coefficients = np.zeros((len(grid), *given.shape))
    coefficients[:, present] = thetas * coordinates.outward.diagonal()
    coefficients[:, present, 0] = thetas @ coordinates.outward[:, 0]
    if not present.all():
        lowest = min(given.scores(point[present]).max(axis=0).min() for point in coefficients)
        coefficients[:, ~present, 0] = min(lowest, 0) - ABSENT_MARGIN
    return PenaltyPath(read_only(coefficients), multiclass, strengths=grid, l1_ratio=l1_ratio)


def zeroing_strength(X: ArrayLike, y: ArrayLike, classes: int | None = None) -> float:
    """The weakest L1 penalty that keeps every weight at zero."""
    _, coordinates = _of_present_classes(Objective.of(X, y, l1=1, classes=classes))
    start = _intercepts_only(coordinates.objective)
    return float(_default_strengths(coordinates, start, 1.0, 1)[0])


def cross_validate_path(
    path: PenaltyPath, folds: Iterable[Fold], progress: Progress | None = None, **settings: Any
) -> ValidationCurve:
    """The held-out log loss at each of `path.strengths`. `settings` go to `fit_path`."""
    settings = {"multiclass": path.multiclass, "classes": path.classes, **settings}
    losses = held_out_losses(folds, path.l1_ratio, path.strengths, progress, **settings)
    return validation_curve(losses, path.strengths)


def held_out_losses(
    folds: Iterable[Fold],
    l1_ratio: float,
    strengths: Floats,
    progress: Progress | None = None,
    **settings: Any,
) -> list[Floats]:
    """Each fold's loss along the path.

    Held-out rows of a class that a fold never saw are left out: no strength could predict them.
    """

    def losses_of(fold: Fold, report: Progress | None) -> Floats | None:
        X, y, held_X, held_y = fold
        if not (seen := np.isin(held_y, y)).any():
            return None
        refit = fit_path(X, y, l1_ratio, strengths, progress=report, **settings)
        return loss_and_errors(refit.coefficients, held_X, held_y, refit.multiclass, seen)[0]

    return [own for own in cross_validate(losses_of, folds, progress) if own is not None]


def validation_curve(losses: list[Floats], strengths: Floats) -> ValidationCurve:
    if len(losses) < 2:
        raise ValueError("Cross-validation needs at least two folds.")
    return ValidationCurve(np.array(losses), complexity=-strengths)


def _of_present_classes(given: Objective) -> tuple[Bools, Coordinates]:
    present = given.targets @ given.shares > 0
    return present, standardised(replace(given, targets=given.targets[present]))


def _intercepts_only(objective: Objective) -> Floats:
    frequencies = objective.targets @ objective.shares
    theta = np.zeros(objective.shape)
    rest = 1 if objective.softmax else (1 - objective.targets) @ objective.shares
    theta[:, 0] = np.log(frequencies / rest)
    theta[:, 0] -= theta[:, 0].mean() if objective.softmax else 0
    return theta


def _default_strengths(
    coordinates: Coordinates, start: Floats, l1_ratio: float, count: int
) -> Floats:
    objective = coordinates.objective
    smallest = 1e-4 if objective.rows >= len(objective.design) else 1e-2
    slopes = np.abs(objective.gradient(start)[:, 1:])
    slopes[slopes < 1e-14] = 0
    steepest = (slopes * coordinates.inward.diagonal()[1:]).max(initial=0) or 1.0
    return np.geomspace(steepest / (l1_ratio or 1e-3), steepest * smallest, count)


def _limits(coordinates: Coordinates, strengths: Floats, tolerance: float) -> Floats:
    """The violation allowed (strengths, width), so that it holds in the given units too."""
    scale, centre = coordinates.inward.diagonal(), np.abs(coordinates.inward[:, 0])
    units = np.maximum(scale, 1)
    units[0] = max(1, 2 * centre[1:].max(initial=0))
    allowed = np.minimum(tolerance, RELATIVE_TOLERANCE * strengths[:, None])
    return np.maximum(allowed / units, 1e-14)
