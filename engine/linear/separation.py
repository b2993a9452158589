"""Are the classes separated, so that the unpenalised loss has no finite minimum?

A row has one margin for each rival class: its own score less the rival's. The classes are
separated when some direction raises a margin and lowers none (Albert and Anderson, 1984).
"""

from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from .curvature import LARGEST_HESSIAN
from .objective import Objective, gram


def is_separated(objective: Objective, coefficients: Floats) -> bool:
    """Decide from where Newton's method came to rest, in whitened coordinates."""
    if objective.softmax or len(coefficients) == 1:
        return _has_separating_direction(objective, coefficients)
    return any(
        _has_separating_direction(replace(objective, targets=targets[None]), own[None])
        for targets, own in zip(objective.targets, coefficients, strict=True)
    )


def _has_separating_direction(objective: Objective, coefficients: Floats) -> bool:
    design, targets, p = objective.design, objective.targets, objective.predict(coefficients)
    if not objective.softmax:
        targets, p = np.vstack([1 - targets, targets]), np.vstack([1 - p, p])
    rivals = (targets == 0) & (objective.shares > 0)
    if ((p * targets).sum(axis=0) > p)[rivals].all():
        return True
    # A separating direction has already driven its rivals' probabilities to nothing, so it
    # must leave the margins that are still contested exactly as they are.
    settled = rivals & (p * objective.shares < 1e-9)
    if not settled.any() or objective.size > LARGEST_HESSIAN:
        return False
    free = _directions_that_keep(design, targets, rivals & ~settled)
    return len(free) > 0 and _can_raise(design, targets, settled, free)


def _directions_that_keep(design: Floats, targets: Floats, pairs: Bools) -> Floats:
    """An orthonormal basis (directions, classes, width) that changes no margin in `pairs`."""
    classes, width = len(targets), len(design)
    squares = np.zeros((classes, width, classes, width))
    for j in range(classes):
        for k in range(j):
            rows = (pairs[j] & (targets[k] == 1)) | (pairs[k] & (targets[j] == 1))
            block = gram(design[:, rows], np.ones(np.count_nonzero(rows)))
            squares[j, :, j] += block
            squares[k, :, k] += block
            squares[j, :, k] = squares[k, :, j] = -block
    # Only differences between classes matter, so class 0 stays where it is.
    size = (classes - 1) * width
    values, vectors = np.linalg.eigh(squares[1:, :, 1:].reshape(size, size))
    free = vectors[:, values <= 1e-14 * max(values[-1], 1.0)].T
    return np.pad(free, ((0, 0), (width, 0))).reshape(-1, classes, width)


def _can_raise(design: Floats, targets: Floats, pairs: Bools, free: Floats) -> bool:
    """Does some mix of the `free` directions raise a margin in `pairs` and lower none?

    Each margin has a gradient a. The shortest Σ λ·a with every λ ≥ 1 is either zero or such a
    direction (Stiemke's lemma). Lawson and Hanson's non-negative least squares finds it.
    """
    flat = free.reshape(len(free), -1)
    total = flat @ ((targets * pairs.sum(axis=0) - pairs) @ design.T).ravel()
    noise = 1e-9 * np.abs(design).max() + 1e-10 * np.linalg.norm(total)
    normals, extra = np.empty((len(free), 0)), np.empty(0)
    for _ in range(10 * len(free) + 10):
        direction = total + normals @ extra
        if np.linalg.norm(direction) <= noise:
            return False
        z = (direction @ flat).reshape(free.shape[1:]) @ design
        margins = ((z * targets).sum(axis=0) - z) * pairs
        if margins.min() >= -1e-9 * margins.max():
            return bool(margins.max() > 1e-7 * np.linalg.norm(direction))
        rival, row = np.unravel_index(margins.argmin(), margins.shape)
        normal = (free[:, targets[:, row].argmax()] - free[:, rival]) @ design[:, row]
        normals, extra = np.column_stack([normals, normal]), np.append(extra, 0.0)
        while (best := np.linalg.lstsq(normals, -total)[0]).min(initial=0) < 0:
            reach = np.divide(extra, extra - best, out=np.full(len(best), np.inf), where=best < 0)
            extra = np.delete(extra + reach.min() * (best - extra), reach.argmin())
            normals = np.delete(normals, reach.argmin(), axis=1)
        extra = best
    return False
