"""Penalised fits over a range of strengths, each starting from the one before."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Progress
from .checks import require_amount, require_count
from .coordinates import Coordinates, standardised
from .curvature import hessian_cost
from .history import read_only
from .lasso import Lasso
from .model import LogisticModel
from .newton import minimise
from .objective import Objective, violation

TOLERANCE = 5e-5
RELATIVE_TOLERANCE = 0.01  # of the strength, which matters where that is tiny
ABSENT_MARGIN = 30.0  # a class with no rows scores this far behind, in place of −∞


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """At strength λ the penalties are l1 = λ·l1_ratio and l2 = λ·(1 − l1_ratio)."""

    strengths: Floats  # falling
    coefficients: Floats  # (strengths, outputs, 1 + features)
    l1_ratio: float
    multiclass: str

    @property
    def classes(self) -> int:
        return max(2, self.coefficients.shape[1])

    @property
    def weights(self) -> Floats:
        """(strengths, features) for two classes, else (strengths, classes, features)."""
        return self.coefficients[:, 0, 1:] if self.classes == 2 else self.coefficients[..., 1:]

    @property
    def intercepts(self) -> Floats:
        """(strengths,) for two classes, else (strengths, classes)."""
        return self.coefficients[:, 0, 0] if self.classes == 2 else self.coefficients[..., 0]

    def at(self, index: int) -> LogisticModel:
        return LogisticModel(self.coefficients[index], self.multiclass)


def fit_path(
    X: ArrayLike,
    y: ArrayLike,
    l1_ratio: float = 1.0,
    strengths: ArrayLike | None = None,
    *,
    count: int = 100,
    smallest: float | None = None,
    tolerance: float = TOLERANCE,
    multiclass: str = "softmax",
    sample_weight: ArrayLike | None = None,
    classes: int | None = None,
    progress: Progress | None = None,
) -> PenaltyPath:
    """Fit at each strength, until the optimality conditions hold to `tolerance`.

    By default `count` strengths fall geometrically from the one that zeroes every weight (L2 has
    none, and starts where no weight passes 0.001). They end at `smallest` times the one that
    does so for pure L1: 1e-4, or 1e-2 with more features than rows.
    """
    require_amount("l1_ratio", l1_ratio)
    if l1_ratio > 1:
        raise ValueError(f"l1_ratio must be between 0 and 1, not {l1_ratio!r}.")
    require_amount("tolerance", tolerance, positive=True)
    given = Objective.of(X, y, l1_ratio, 1 - l1_ratio, multiclass, sample_weight, classes)
    present = given.targets @ given.shares > 0
    coordinates = standardised(replace(given, targets=given.targets[present]))
    start = _intercepts_only(coordinates.objective)
    if strengths is None:
        grid = _default_strengths(coordinates, start, l1_ratio, count, smallest)
    else:
        grid = _falling(strengths)

    coefficients = np.zeros((len(grid), *given.shape))
    points = []
    for point in _follow(coordinates.objective, start, grid, _limits(coordinates, grid, tolerance)):
        points.append(point)
        if progress:
            progress(len(points) / len(grid))
    coefficients[:, present] = np.reshape(points, (len(grid), *start.shape)) @ coordinates.outward
    if not present.all():
        lowest = min(given.scores(point[present]).max(axis=0).min() for point in coefficients)
        coefficients[:, ~present, 0] = min(lowest, 0) - ABSENT_MARGIN
    return PenaltyPath(read_only(grid), read_only(coefficients), l1_ratio, multiclass)


def _intercepts_only(objective: Objective) -> Floats:
    frequencies = objective.targets @ objective.shares
    theta = np.zeros(objective.shape)
    rest = 1 if objective.softmax else (1 - objective.targets) @ objective.shares
    theta[:, 0] = np.log(frequencies / rest)
    theta[:, 0] -= theta[:, 0].mean() if objective.softmax else 0
    return theta


def _default_strengths(
    coordinates: Coordinates, start: Floats, l1_ratio: float, count: int, smallest: float | None
) -> Floats:
    objective = coordinates.objective
    if smallest is None:
        smallest = 1e-4 if objective.rows >= len(objective.design) else 1e-2
    require_count("count", count, 1)
    require_amount("smallest", smallest, positive=True)
    if smallest >= 1:
        raise ValueError(f"smallest must be below 1, not {smallest!r}.")
    slopes = np.abs(objective.gradient(start)[:, 1:])
    slopes[slopes < 1e-14] = 0
    steepest = (slopes * coordinates.inward.diagonal()[1:]).max(initial=0) or 1.0
    return np.geomspace(steepest / (l1_ratio or 1e-3), steepest * smallest, count)


def _falling(strengths: ArrayLike) -> Floats:
    grid = np.asarray(strengths, dtype=float)
    if grid.ndim != 1 or not len(grid) or not (np.isfinite(grid) & (grid > 0)).all():
        raise ValueError("strengths must be a list of finite numbers above 0.")
    return np.sort(grid)[::-1]


def _limits(coordinates: Coordinates, strengths: Floats, tolerance: float) -> Floats:
    """The violation allowed (strengths, width), so that it holds in the given units too."""
    scale, centre = coordinates.inward.diagonal(), np.abs(coordinates.inward[:, 0])
    units = np.maximum(scale, 1)
    units[0] = max(1, 2 * centre[1:].max(initial=0))
    allowed = np.minimum(tolerance, RELATIVE_TOLERANCE * strengths[:, None])
    return np.maximum(allowed / units, 1e-14)


def _follow(unit: Objective, start: Floats, strengths: Floats, limits: Floats) -> Iterator[Floats]:
    """The flat coefficients at each strength. `unit` has the penalties of strength 1.

    A quadratic model proposes each point, and one pass over the rows checks it. The model's
    error on the last stretch is a good guess at its error on the next, and is allowed for.
    """
    outputs = len(start)
    all_l1, all_l2 = (strengths[:, None] * np.tile(own, outputs) for own in (unit.l1, unit.l2))
    modelled = unit.sparse or hessian_cost(unit, unit.size) < 30

    def measure(theta: Floats) -> tuple[Floats, Floats]:
        p = unit.predict(theta.reshape(start.shape))
        return p, unit.loss_gradient(p).ravel()

    theta = start.ravel()
    p, slope = measure(theta)
    model, misses, cost = None, 0.0, 0.0
    move = change = np.zeros_like(theta)
    points = zip(strengths.tolist(), all_l1, all_l2, np.tile(1 / limits, outputs), strict=True)
    for strength, l1, l2, strictness in points:
        settled, settled_slope = theta, slope
        gradient = slope + l2 * theta if unit.ridged else slope
        worst = np.inf if model else (violation(theta, gradient, l1) * strictness).max()
        for attempt in range(12 if modelled else 0):
            if worst <= 1:
                break
            if model is None or misses >= cost:
                here = replace(unit, l1=strength * unit.l1, l2=strength * unit.l2)
                model = Lasso(here, theta.reshape(start.shape), p, gradient.reshape(start.shape))
                misses, cost = 0, hessian_cost(unit, len(model.hessian))
            if not attempt:
                gradient = gradient + change + l2 * move if unit.ridged else gradient + change
                gradient[model.chosen] -= model.hessian.dot(move[model.chosen])
            theta = model.minimum(theta, gradient, l1)
            p, slope = measure(theta)
            gradient = slope + l2 * theta if unit.ridged else slope
            before, worst = worst, (violation(theta, gradient, l1) * strictness).max()
            if not worst <= 1:
                misses += 1 if worst < before / 2 else cost
        if not worst <= 1:
            # The step was too long for a quadratic model: use Newton's method with its safeguards.
            here = replace(unit, l1=strength * unit.l1, l2=strength * unit.l2)
            theta = minimise(here, settled.reshape(start.shape), 0.1 / strictness.max()).ravel()
            model, (p, slope) = None, measure(theta)
        move, change = theta - settled, slope - settled_slope
        yield theta
