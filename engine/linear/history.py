"""One update of the coefficients, and the updates of a run that are kept for playing back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints


class Update(NamedTuple):
    """new = old − rate × direction, for one run or for a stack of them."""

    old: Floats
    new: Floats
    gradient: Floats
    direction: Floats
    rate: float | Floats
    residuals: list[float]  # each run's distance from the optimum; empty where it is not measured
    rows: Ints | None = None  # (runs, batch), unless all rows were used


@dataclass(frozen=True, eq=False)
class History:
    """One entry a frame, which describes the single update that led there:

        coefficients = previous − rate × direction − shrinkage

    `previous` is one update earlier, which need not be the previous frame: see `skipped`.
    Frame 0 is the start, with a rate and gradient of 0.
    """

    steps: Ints  # updates made so far
    rows_seen: Ints
    coefficients: Floats  # (frames, outputs, 1 + features), as are the next three
    previous: Floats
    gradients: Floats  # at `previous`, over the rows used, with the L2 term
    directions: Floats  # the gradient for descent; H⁻¹·gradient for Newton
    rates: Floats  # for Newton, the share of the full step that was taken
    rows: tuple[Ints, ...]  # the rows used; empty where an update uses them all
    losses: Floats  # at `coefficients`: the log loss over all rows, as `loss_and_errors` gives it
    previous_losses: Floats
    penalties: Floats  # at `coefficients`
    previous_penalties: Floats

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def skipped(self) -> Ints:
        """How many updates were made, but not kept, between the frame before and each one's own."""
        return np.diff(self.steps, prepend=-1) - 1

    @property
    def shrinkage(self) -> Floats:
        """What L1 took off each weight after the gradient step; otherwise 0 up to rounding."""
        return self.previous - self.rates[:, None, None] * self.directions - self.coefficients

    @property
    def restarts(self) -> Bools:
        """Where Newton gave up a hopeless start for all zeros. `directions` is then `previous`."""
        to_zero = ((self.coefficients == 0) & (self.directions == self.previous)).all(axis=(1, 2))
        return np.asarray(to_zero & self.previous.any(axis=(1, 2)))


def read_only(values: object) -> np.ndarray:
    array = np.array(values)
    array.flags.writeable = False
    return array
