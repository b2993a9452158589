"""How a run is to be made."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, repeat
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints, Progress
from .checks import require_amount, require_choice, require_count
from .objective import Objective

SOLVERS = ("newton", "batch", "stochastic", "minibatch")
SCHEDULES = ("constant", "decay", "harrington")
NEWTON_STEPS = 1000
NEWTON_TOLERANCE = 1e-7
DESCENT_TOLERANCE = 1e-6
RUNAWAY = 1e100  # a run ends before a coefficient passes this, so its history stays finite


@dataclass(frozen=True, eq=False)
class SolverSettings:
    """The keyword arguments of `fit_logistic` and `fit_repeats`.

    schedule: "constant"; "decay", rate / √(1 + epochs done); or "harrington",
        4 / (1 + epoch + position in the epoch) + 0.01, which ignores `rate`.
    steps, epochs: the budget; give one of them. A step is one update and an epoch is one pass
        over the rows: `rows` stochastic steps, ⌈rows / batch_size⌉ mini-batch steps, or one batch
        or Newton step. The default is 1,000 Newton steps, 500 batch steps, or else 20 epochs.
    tolerance: descent stops when no entry of the gradient over all rows exceeds it (default
        1e-6), and Newton when √(gᵀH⁻¹g) does not (default 1e-7).
    start: a number for every coefficient, or an array shaped ([outputs,] 1 + features).
    multiclass: "softmax", or "ovr" for one class against the rest.
    classes: how many there are, in case the last ones are absent from `y`.
    frames: the most states to keep in `.history`. Ask for more to watch the run: the default
        keeps the first and the last, and lets Newton take shortcuts between them.
    """

    solver: str
    rate: float = 0.1
    schedule: str = "constant"
    steps: int | None = None
    epochs: int | None = None
    batch_size: int = 32
    tolerance: float | None = None
    start: ArrayLike = 0.0
    multiclass: str = "softmax"
    sample_weight: ArrayLike | None = None
    classes: int | None = None
    seed: int = 0
    frames: int = 2
    progress: Progress | None = None

    def __post_init__(self) -> None:
        require_choice("solver", self.solver, SOLVERS)
        require_choice("schedule", self.schedule, SCHEDULES)
        require_amount(rate=self.rate, positive=True)
        require_amount(tolerance=self.stopping_tolerance)
        require_count(0, steps=self.steps or 0, epochs=self.epochs or 0, seed=self.seed)
        require_count(1, batch_size=self.batch_size)
        require_count(2, frames=self.frames, classes=2 if self.classes is None else self.classes)
        if self.steps is not None and self.epochs is not None:
            raise ValueError("Give steps or epochs, not both.")

    @property
    def stopping_tolerance(self) -> float:
        default = NEWTON_TOLERANCE if self.solver == "newton" else DESCENT_TOLERANCE
        return default if self.tolerance is None else self.tolerance

    def budget(self, per_epoch: int) -> int:
        """The most updates to make."""
        default = {"newton": NEWTON_STEPS, "batch": 500}.get(self.solver, 20)
        epochs = default if self.epochs is None else self.epochs
        return per_epoch * epochs if self.steps is None else self.steps

    def rows_per_step(self, rows: int) -> int:
        return {"stochastic": 1, "minibatch": min(self.batch_size, rows)}.get(self.solver, rows)

    def steps_per_epoch(self, rows: int) -> int:
        return -(-rows // self.rows_per_step(rows))

    def rows_seen(self, steps: Ints, rows: int) -> Ints:
        epochs, position = np.divmod(steps, self.steps_per_epoch(rows))
        return epochs * rows + position * self.rows_per_step(rows)

    def rates(self, rows: int) -> Iterator[float]:
        """The learning rate of each update in turn."""
        per_epoch = self.steps_per_epoch(rows)
        if self.schedule == "harrington":
            return (4 / (1 + epoch + i) + 0.01 for epoch in count() for i in range(per_epoch))
        if self.schedule == "decay":
            return (self.rate / sqrt(1 + done / per_epoch) for done in count())
        return repeat(float(self.rate))

    def objective(self, X: ArrayLike, y: ArrayLike, l1: float, l2: float) -> Objective:
        return Objective.of(X, y, l1, l2, self.multiclass, self.sample_weight, self.classes)

    def starting_point(self, shape: tuple[int, int]) -> Floats:
        given = np.asarray(self.start, dtype=float)
        if given.shape not in ((), shape[1:], (1, shape[1]), shape):
            raise ValueError(f"start must be a number or be shaped {shape}, not {given.shape}.")
        if not np.abs(given).max() < RUNAWAY:
            raise ValueError(f"start must be finite and smaller than {RUNAWAY:g}.")
        return np.full(shape, given)

    def report(self, share_done: float) -> None:
        if self.progress:
            self.progress(share_done)
