"""The loss over a plane of coefficient space, for drawing contours under a path."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from .model import BLOCK_CELLS
from .objective import Objective


@dataclass(frozen=True, eq=False)
class CoefficientPlane:
    """The coefficients origin + u·axes[0] + v·axes[1]. The axes are orthonormal."""

    origin: Floats  # (outputs, 1 + features)
    axes: Floats  # (2, outputs, 1 + features)

    def project(self, coefficients: Floats) -> Floats:
        """The nearest (u, v) to each of a stack of coefficients, shaped (..., 2)."""
        return np.einsum("...kj,akj->...a", coefficients - self.origin, self.axes)

    def at(self, points: ArrayLike) -> Floats:
        """The coefficients at points shaped (..., 2)."""
        return self.origin + np.einsum("...a,akj->...kj", np.asarray(points, float), self.axes)


@dataclass(frozen=True, eq=False)
class Surface:
    """Heights shaped (v, u), as contour plots take them."""

    loss: Floats
    penalty: Floats

    @property
    def penalised(self) -> Floats:
        return self.loss + self.penalty


def coefficient_plane(
    through: Floats, first: int, second: int, output: int = 0
) -> CoefficientPlane:
    """u and v are two of one output's coefficients (0 is its intercept); the rest stay put."""
    if first == second:
        raise ValueError("Choose two different coefficients.")
    axes = np.zeros((2, *through.shape))
    axes[0, output, first] = axes[1, output, second] = 1
    return CoefficientPlane(through * (1 - axes.sum(axis=0)), axes)


def path_plane(path: Floats) -> CoefficientPlane:
    """The plane through a path's two ends that shows most of its detour. The end is at (0, 0).

    u runs from the start to the end, so the contours are exact at both.
    """
    away = (path - path[-1]).reshape(len(path), -1)
    away = away / (np.abs(away).max() or 1)
    chord = -away[0] if away[0].any() else np.eye(1, away.shape[1])[0]
    along = chord / np.linalg.norm(chord)
    detours = away - np.outer(away @ along, along)
    if np.abs(detours).max() > 1e-9:
        across = np.linalg.svd(detours, full_matrices=False)[2][0]
    else:
        across = np.eye(1, len(along), np.abs(along).argmin())[0]
    across = across - (across @ along) * along
    # The sign is fixed so that the picture does not flip between similar runs.
    across /= np.linalg.norm(across) * (1 if (detours @ across).sum() >= 0 else -1)
    return CoefficientPlane(path[-1], np.stack([along, across]).reshape(2, *path.shape[1:]))


def loss_surface(
    plane: CoefficientPlane,
    u: ArrayLike,
    v: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    l1: float = 0.0,
    l2: float = 0.0,
    multiclass: str = "softmax",
    sample_weight: ArrayLike | None = None,
) -> Surface:
    """What the solvers minimise, on the grid u × v. For one-vs-rest, the sum of its losses."""
    objective = Objective.of(X, y, l1, l2, multiclass, sample_weight, max(2, len(plane.origin)))
    grid = np.stack(np.meshgrid(u, v), axis=-1)
    lines = max(BLOCK_CELLS // (grid.shape[1] * objective.targets.size), 1)  # taken at a time
    stacks = (plane.at(grid[first : first + lines]) for first in range(0, len(grid), lines))
    return Surface(*np.hstack([(objective.loss(w), objective.penalty(w)) for w in stacks]))
