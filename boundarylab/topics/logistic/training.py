"""One training run, with everything that its pictures need."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Prepared, Problem
from boundarylab.figures.linear import term_names
from engine.arrays import Floats, Ints, Progress
from engine.linear import LogisticFit, fit_logistic, loss_and_errors

FRAMES = 72
LARGEST_START = 1e12  # of a scaled weight; scores from these stay finite
TIGHT_TOLERANCE = 1e-6  # a looser one stops a run short of the optimum's printed digits


@dataclass(frozen=True)
class Hyperparameters:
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
    seed: int = 0  # for the order of the rows; it is added to the problem's
    own: tuple[tuple[int, float], ...] = ()  # the visitor's starting weights, by position

    @property
    def is_stochastic(self) -> bool:
        return self.solver in ("stochastic", "minibatch")

    def starting_coefficients(self, prepared: Prepared) -> Floats:
        shape = (prepared.problem.outputs, 1 + prepared.design.width)
        if self.start == "random":
            return np.random.default_rng(prepared.problem.seed).standard_normal(shape)
        coefficients = np.full(shape, float(self.start == "ones"))
        if self.start == "askew":
            for output, row in enumerate(coefficients):
                row[:3] = np.roll([1.0, -3.0, 2.0], output)[: len(row)]
        if self.start != "own":
            return coefficients
        for position, weight in self.own:
            if 0 <= position < coefficients.size:
                coefficients.flat[position] = weight
        scaled = prepared.design.coefficients_from_own_units(coefficients)
        return np.nan_to_num(scaled).clip(-LARGEST_START, LARGEST_START)

    def arguments(self, prepared: Prepared) -> dict[str, Any]:
        problem = prepared.problem
        return {name: value for name, value in vars(self).items() if name != "own"} | {
            "X": prepared.X_train,
            "y": problem.y_train,
            "start": self.starting_coefficients(prepared),
            "classes": problem.classes,
            "seed": problem.seed + self.seed,
            "frames": FRAMES,
        }


@dataclass(frozen=True, eq=False)
class TrainingRun:
    prepared: Prepared
    settings: Hyperparameters
    fit: LogisticFit

    @property
    def problem(self) -> Problem:
        return self.prepared.problem

    @property
    def is_separated(self) -> bool:
        """Completely, so that no weight has a finite optimum."""
        return bool(self.fit.separation and self.fit.separation.complete)

    @cached_property
    def terms(self) -> list[str]:
        return term_names(self.problem.dataset, self.prepared.design)

    def test_scores(self, coefficients: Floats) -> tuple[Floats, Ints]:
        """The loss and the number of wrong rows, among the scored rows."""
        X, y = self.prepared.X_scored, self.problem.y_scored
        return loss_and_errors(coefficients, X, y, self.settings.multiclass)

    def is_optimum(self, frame: int) -> bool:
        """Under separation, this is true of the weights that have one."""
        is_last = frame == len(self.fit.history) - 1
        return is_last and self.fit.converged and self.settings.tolerance <= TIGHT_TOLERANCE


def train(
    prepared: Prepared, settings: Hyperparameters, progress: Progress | None = None
) -> TrainingRun:
    fit = fit_logistic(**settings.arguments(prepared), progress=progress)
    return TrainingRun(prepared, settings, fit)
