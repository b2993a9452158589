"""Choose an L2 strength on held-out rows, without fitting the strengths that are too weak."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..arrays import Floats, Ints, Progress
from ..validation import cross_validate
from .continuation import at_strength
from .lbfgs import minimum, quickest_solver
from .model import loss_and_errors
from .objective import Objective

TOLERANCE = 0.05  # times √strength, as Newton's decrement: about how far off the weights may be


def best_ridge(
    splits: Iterable[tuple[Floats, Ints, Floats, Ints]],
    strengths: Floats,
    classes: int,
    progress: Progress | None = None,
) -> float:
    """The last of the falling `strengths` before the held-out log loss stops falling.

    Each split is (X, y, held-out X, held-out y), with standardised columns.
    """

    def losses_of(split: tuple[Floats, Ints, Floats, Ints], _: Progress | None) -> Iterator[float]:
        X, y, held_X, held_y = split
        return _held_out_losses(
            Objective.of(X, y, l2=1, classes=classes), held_X, held_y, strengths, progress
        )

    paths = cross_validate(losses_of, splits)
    best, lowest = strengths[0], np.inf
    for strength, losses in zip(strengths, zip(*paths, strict=True), strict=True):
        if sum(losses) >= lowest:
            break
        best, lowest = strength, sum(losses)
    return float(best)


def _held_out_losses(
    unit: Objective, X: Floats, y: Ints, strengths: Floats, progress: Progress | None
) -> Iterator[float]:
    """Each fit starts from the one before, and is made only when its loss is asked for."""
    theta = np.zeros(unit.shape)
    for index, strength in enumerate(strengths):
        if progress:
            progress(index / len(strengths))
        tolerance = TOLERANCE * strength**0.5
        theta = minimum(quickest_solver(at_strength(unit, strength), theta, tolerance), tolerance)
        yield float(loss_and_errors(theta, X, y)[0])
