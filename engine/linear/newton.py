"""Newton's method: w ← w − H⁻¹·gradient, with the step halved until the loss falls."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats, Progress
from .coordinates import standardised, whitened
from .history import History, Update, kept_steps
from .lasso import lasso_step
from .objective import Objective
from .separation import is_separated

STEPS = 200
TOLERANCE = 1e-7


def newton(
    objective: Objective,
    start: Floats,
    steps: int = STEPS,
    tolerance: float = TOLERANCE,
    frames: int = 2,
    progress: Progress | None = None,
) -> tuple[History, str]:
    """Run until the Newton decrement √(gᵀH⁻¹g), which has no units, is below `tolerance`."""
    coordinates = standardised(objective) if objective.penalised else whitened(objective)
    inner, outward = coordinates.objective, coordinates.outward
    theta = start @ coordinates.inward
    updates, stop = [Update.at_start(start)], "budget"
    iterates = _iterates(inner, theta)
    for step in range(1, steps + 1):
        theta, gradient, rate, decrement = next(iterates)
        old, new = updates[-1].coefficients, theta @ outward
        slope, direction = gradient @ coordinates.inward.T, (old - new) / rate
        updates.append(Update(step, step * objective.rows, new, old, slope, direction, rate))
        if progress:
            progress(1 - 0.8**step)
        if decrement <= max(tolerance, 1e-10):
            stop = "converged"
            break
    if not objective.penalised:
        if stop == "budget" or tolerance > TOLERANCE:
            for _ in range(STEPS):
                theta, _, _, decrement = next(iterates)
                if decrement <= TOLERANCE:
                    break
        if is_separated(inner, theta):
            stop = "separated"
    return History.of([updates[step] for step in kept_steps(len(updates) - 1, frames)]), stop


def _iterates(objective: Objective, theta: Floats) -> Iterator[tuple[Floats, Floats, float, float]]:
    """Each new point, with the gradient, the share of the step taken and the decrement."""
    value, guessing = objective.value(theta), objective.value(np.zeros_like(theta))
    while True:
        p = objective.predict(theta)
        gradient = objective.gradient(theta, p)
        step = _newton_step(objective, theta, gradient, objective.hessian(p))
        promised = (gradient * step + objective.l1 * (np.abs(theta) - np.abs(theta - step))).sum()
        rate = 1.0
        while (reached := objective.value(theta - rate * step)) > value * (
            1 + 1e-13
        ) - 1e-4 * rate * promised:
            rate /= 2
            if rate < 0.01 and value > guessing:
                # Saturated probabilities leave no curvature to steer by; zero is a better start.
                step, rate, reached = theta, 1.0, guessing
                break
        theta, value = theta - rate * step, reached
        yield theta, gradient, rate, float(np.sqrt(abs(promised)))


def _newton_step(objective: Objective, theta: Floats, gradient: Floats, hessian: Floats) -> Floats:
    blocks, size, _ = hessian.shape
    diagonal = np.arange(size)
    hessian[:, diagonal, diagonal] *= 1 + 1e-12
    hessian[:, diagonal, diagonal] += 1e-18
    slopes = gradient.reshape(blocks, size)
    if not objective.l1.any():
        return np.linalg.solve(hessian, slopes[..., None]).reshape(theta.shape).astype(float)
    l1 = np.resize(objective.l1, size)
    parts = zip(hessian, slopes, theta.reshape(blocks, size), strict=True)
    return theta - np.reshape([lasso_step(*part, l1) for part in parts], theta.shape)
