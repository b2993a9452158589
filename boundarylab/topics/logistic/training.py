"""One training run, with everything that its pictures need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Prepared
from engine.arrays import Floats, Ints, Progress
from engine.linear import LogisticFit, fit_logistic, loss_and_errors

FRAMES = 72


@dataclass(frozen=True)
class Plan:
    solver: str
    rate: float
    schedule: str
    epochs: int  # for batch descent and Newton, an epoch is one step
    batch_size: int
    tolerance: float
    start: str
    l1: float
    l2: float
    multiclass: str

    @property
    def uses_few_rows(self) -> bool:
        return self.solver in ("stochastic", "minibatch")

    def arguments(self, prepared: Prepared) -> dict[str, Any]:
        problem = prepared.problem
        return vars(self) | {
            "X": prepared.X_train,
            "y": problem.y_train,
            "start": _starting_coefficients(self.start, prepared),
            "classes": problem.classes,
            "seed": problem.seed,
        }


@dataclass(frozen=True, eq=False)
class Training:
    prepared: Prepared
    plan: Plan
    fit: LogisticFit

    @cached_property
    def on_training(self) -> tuple[Floats, Ints]:
        """The loss and the number of wrong rows, in each frame."""
        return self._judge(self.prepared.X_train, self.prepared.problem.y_train)

    @cached_property
    def on_scored(self) -> tuple[Floats, Ints]:
        return self._judge(self.prepared.X_scored, self.prepared.problem.y_scored)

    def is_optimum(self, frame: int) -> bool:
        return self.fit.stop == "converged" and frame == len(self.fit.history) - 1

    def _judge(self, X: Floats, y: Ints) -> tuple[Floats, Ints]:
        return loss_and_errors(self.fit.history.coefficients, X, y, self.plan.multiclass)


def train(prepared: Prepared, plan: Plan, progress: Progress | None = None) -> Training:
    fit = fit_logistic(**plan.arguments(prepared), frames=FRAMES, progress=progress)
    return Training(prepared, plan, fit)


def _starting_coefficients(start: str, prepared: Prepared) -> Floats:
    problem = prepared.problem
    shape = (problem.classes if problem.classes > 2 else 1, 1 + prepared.design.width)
    if start == "random":
        return np.random.default_rng(problem.seed).standard_normal(shape)
    coefficients = np.full(shape, float(start == "ones"))
    if start == "askew":
        for output, row in enumerate(coefficients):
            row[:3] = np.roll([1.0, -3.0, 2.0], output)[: len(row)]
    return coefficients
