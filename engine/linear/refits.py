"""Many L2-penalised fits at once: a row of models, on each of several samples.

Each model starts from the one before. A small fit spends its time on numpy's overhead, so small
two-class samples take their Newton steps side by side.
"""

from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from .lbfgs import minimum, quickest_solver
from .link import sigmoid, softplus
from .objective import Objective
from .settings import NEWTON_STEPS

TOLERANCE = 0.01  # times √strength, as Newton's decrement: the weights' distance before a last step
MOST_SIDE_BY_SIDE = 400_000  # rows × columns² of one sample


def refit_ridges(
    samples: Sequence[tuple[Floats, Ints]],
    columns: Sequence[Ints],
    l2: Sequence[float],
    classes: int,
) -> Floats:
    """Coefficients (samples, models, outputs, 1 + width), for samples (X, y) of one width.

    Model k has the penalty `l2[k]`, above 0, and weights for `columns[k]` alone. Those include the
    columns of the model before.
    """
    rows, width = max(len(y) for _, y in samples), samples[0][0].shape[1]
    w = np.zeros((len(samples), classes if classes > 2 else 1, 1 + width))
    is_small = classes == 2 and rows * width**2 <= MOST_SIDE_BY_SIDE
    stack, models = _stacked(samples, rows) if is_small else None, []
    for own, strength in zip(columns, l2, strict=True):
        used, tolerance = np.append(0, 1 + own), TOLERANCE * strength**0.5
        if stack:
            design, shares = stack
            w[:, 0, used] = _newton(design[:, used], shares, w[:, 0, used], strength, tolerance)
        else:
            for theta, (X, y) in zip(w, samples, strict=True):
                objective = Objective.of(X[:, own], y, l2=strength, classes=classes)
                solver = quickest_solver(objective, theta[:, used], tolerance)
                theta[:, used] = minimum(solver, tolerance)
        models.append(w.copy())
    return np.stack(models, axis=1)


def _stacked(samples: Sequence[tuple[Floats, Ints]], rows: int) -> tuple[Floats, Floats]:
    """Each row (1, x), negated for class 1, as (samples, 1 + width, rows), and its share of its
    sample. Shorter samples are filled up with rows that have no share."""
    design = np.zeros((len(samples), 1 + samples[0][0].shape[1], rows))
    shares = np.zeros((len(samples), rows))
    for k, (X, y) in enumerate(samples):
        design[k, 0, : len(y)] = signs = 1 - 2 * y
        design[k, 1:, : len(y)] = X.T * signs
        shares[k, : len(y)] = 1 / len(y)
    return design, shares


def _newton(design: Floats, shares: Floats, w: Floats, strength: float, tolerance: float) -> Floats:
    """Newton's method on each sample. With those signs, a row's loss is softplus(w · row)."""
    l2 = strength * np.sign(np.arange(w.shape[1]))
    result, going = w.copy(), np.arange(len(w))

    def measure(w: Floats, some: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        z = np.vecmat(w[some], design[some])
        return z, np.vecdot(softplus(z), shares[some]) + (w[some] ** 2) @ l2 / 2

    z, value = measure(w)
    for _ in range(NEWTON_STEPS):
        wrong = sigmoid(z)
        errors = shares * wrong
        gradient = np.matvec(design, errors) + l2 * w
        hessian = (design * (errors * (1 - wrong))[:, None]) @ design.mT
        hessian.reshape(len(w), -1)[:, :: 1 + len(l2)] += l2 + 1e-14  # on the diagonal
        direction = np.linalg.solve(hessian, gradient[..., None])[..., 0]
        is_far = np.vecdot(gradient, direction) > tolerance**2
        if not is_far.all():
            result[going[~is_far]] = (w - direction)[~is_far]
            going, design, shares, w, value, direction = (
                each[is_far] for each in (going, design, shares, w, value, direction)
            )
            if not len(going):
                break
        z, new_value = measure(w - direction)
        while len(rose := np.flatnonzero(new_value > value + 1e-14)):
            direction[rose] /= 2
            z[rose], new_value[rose] = measure(w - direction, rose)
        w, value = w - direction, new_value
    result[going] = w
    return result
