"""One yes-or-no model, its cross-validated probabilities, and its results at every threshold."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.figures.palette import MUTED
from boundarylab.locale import _
from boundarylab.locale.formats import quoted
from boundarylab.models.model import Learner, Model
from engine.arrays import Floats, Ints, Progress, stage
from engine.decisions import cheapest_among, round_thresholds
from engine.metrics import Counts, counts_at
from engine.validation import cross_validate


@dataclass(frozen=True, eq=False)
class BinaryProblem:
    """A problem with two classes, and the colour that each has on the other pages."""

    problem: Problem
    colors: tuple[int, int]

    @property
    def against_rest(self) -> bool:
        return self.colors[0] == MUTED


def one_against_rest(problem: Problem, sought: int) -> BinaryProblem:
    """Set the class `sought` against all the others, keeping the split."""
    dataset, name = problem.dataset, problem.dataset.classes[sought]
    if np.count_nonzero(problem.y_train == sought) in (0, len(problem.train)):
        message = _(
            "The training rows must include {name} and another class. Choose another class or "
            "other data."
        )
        raise DataError(message.format(name=quoted(name)))
    if problem.classes == 2:
        return BinaryProblem(problem, (0, 1))
    y = (dataset.y == sought).astype(np.intp)
    rest = _("not {name}", name=name) if len(name) <= 6 else _("other")  # short enough for an axis
    yes_or_no = replace(dataset, y=y, classes=(rest, name))
    return BinaryProblem(replace(problem, dataset=yes_or_no), (MUTED, sought))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Training rows, each with the probability from a model that did not see it."""

    y: Ints
    proba: Floats
    folds: int


@dataclass(frozen=True, eq=False)
class Evaluation:
    binary: BinaryProblem
    learner: Learner
    values: tuple[Any, ...]  # of the learner's settings
    model: Model
    held_out: HeldOut | None  # None if the training rows are too few to cross-validate

    @property
    def problem(self) -> Problem:
        return self.binary.problem

    @cached_property
    def proba(self) -> Floats:
        """Of the scored rows."""
        return self.model.predict_proba(self.problem.X_scored)[:, 1]

    @cached_property
    def thresholds(self) -> Floats:
        return round_thresholds(float(self.problem.y_train.mean()))

    @cached_property
    def counts(self) -> Counts:
        return counts_at(self.problem.y_scored, self.proba, self.thresholds)

    @cached_property
    def validated(self) -> Counts | None:
        held = self.held_out
        return counts_at(held.y, held.proba, self.thresholds) if held else None

    @property
    def half(self) -> int:
        """The frame whose threshold is ½."""
        return int(np.searchsorted(self.thresholds, 0.5))

    def cheapest(self, miss: float, alarm: float) -> int | None:
        """The frame of least cross-validated cost. The test rows have no say in it."""
        held = self.held_out
        return cheapest_among(self.thresholds, held.y, held.proba, miss, alarm) if held else None


@dataclass(frozen=True, eq=False)
class Costs:
    miss: float
    alarm: float
    best: int | None  # a frame


def costs_of(result: Evaluation, miss: float, alarm: float) -> Costs:
    return Costs(miss, alarm, result.cheapest(miss, alarm))


def evaluate(
    binary: BinaryProblem,
    learner: Learner,
    values: tuple[Any, ...],
    progress: Progress | None = None,
) -> Evaluation:
    def held_out_proba(fold: Problem, report: Progress | None) -> Floats:
        return learner.fit(fold, *values, progress=report).predict_proba(fold.X_scored)[:, 1]

    problem, held_out = binary.problem, None
    model = learner.fit(problem, *values, progress=stage(progress, 0, 2))
    if np.bincount(problem.y_train).min() > 1:
        folds = problem.folds()
        with suppress(DataError):  # a fold of a tiny table may be left with no usable feature
            proba = np.concatenate(cross_validate(held_out_proba, folds, stage(progress, 1, 2)))
            held_out = HeldOut(np.concatenate([fold.y_scored for fold in folds]), proba, len(folds))
    return Evaluation(binary, learner, values, model, held_out)
