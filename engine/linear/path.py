"""Penalised fits over a range of strengths, each starting from the one before."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Progress
from .checks import require_amount, require_count
from .continuation import follow
from .coordinates import Coordinates, standardised
from .history import read_only
from .model import LogisticModel
from .objective import Objective

TOLERANCE = 5e-5
RELATIVE_TOLERANCE = 0.01  # of the strength, which matters where that is tiny
REPORT_CELLS = 100_000  # on a smaller table, reporting each point would slow the path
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
    points, between_reports = [], 1 + REPORT_CELLS // given.design.size
    for point in follow(coordinates.objective, start, grid, _limits(coordinates, grid, tolerance)):
        points.append(point)
        if progress and (len(grid) - len(points)) % between_reports == 0:
            progress(len(points) / len(grid))
    # Standardising only rescales each weight and moves the intercept.
    thetas = np.reshape(points, (len(grid), *start.shape))
    coefficients[:, present] = thetas * coordinates.outward.diagonal()
    coefficients[:, present, 0] = thetas @ coordinates.outward[:, 0]
    if not present.all():
        lowest = min(given.scores(point[present]).max(axis=0).min() for point in coefficients)
        coefficients[:, ~present, 0] = min(lowest, 0) - ABSENT_MARGIN
    return PenaltyPath(read_only(grid), read_only(coefficients), l1_ratio, multiclass)


def zeroing_strength(X: ArrayLike, y: ArrayLike, classes: int | None = None) -> float:
    """The weakest L1 penalty that keeps every weight at zero."""
    return float(fit_path(X, y, count=1, classes=classes).strengths[0])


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
