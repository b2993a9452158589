"""One yes-or-no model, its cross-validated probabilities, and its results at every threshold."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundarylab.datasets.problem import FOLDS, Prepared, Problem, prepare
from boundarylab.errors import DataError
from boundarylab.figures.palette import MUTED
from boundarylab.locale.formats import quoted
from engine.arrays import Floats, Ints, Progress, stage
from engine.decisions import cheapest_among, round_thresholds
from engine.linear import LogisticFit, fit_logistic
from engine.metrics import Counts, counts_at


@dataclass(frozen=True, eq=False)
class Question:
    """A problem with two classes, and the colour that each has on the other pages."""

    problem: Problem
    colors: tuple[int, int]

    @property
    def against_rest(self) -> bool:
        return self.colors[0] == MUTED


def ask(problem: Problem, sought: int) -> Question:
    """Set the class `sought` against all the others, keeping the split."""
    dataset, name = problem.dataset, problem.dataset.classes[sought]
    if np.count_nonzero(problem.y_train == sought) in (0, len(problem.train)):
        raise DataError(
            f"The training rows must include {quoted(name)} and another class. "
            "Choose another class or other data."
        )
    if problem.classes == 2:
        return Question(problem, (0, 1))
    y = (dataset.y == sought).astype(np.intp)
    rest = f"not {name}" if len(name) <= 6 else "other"  # short enough for an axis
    yes_or_no = replace(dataset, y=y, classes=(rest, name))
    return Question(replace(problem, dataset=yes_or_no), (MUTED, sought))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Training rows, each with the probability from a model that did not see it."""

    y: Ints
    proba: Floats
    folds: int


@dataclass(frozen=True, eq=False)
class Model:
    question: Question
    prepared: Prepared
    ridge: float
    fit: LogisticFit
    held_out: HeldOut | None  # None if the training rows are too few to cross-validate

    @property
    def problem(self) -> Problem:
        return self.question.problem

    @property
    def l2(self) -> float:
        return self.ridge / len(self.problem.train)

    @cached_property
    def proba(self) -> Floats:
        """Of the scored rows."""
        return self.fit.predict_proba(self.prepared.X_scored)[:, 1]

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


def price(model: Model, miss: float, alarm: float) -> Costs:
    return Costs(miss, alarm, model.cheapest(miss, alarm))


def train(question: Question, degree: int, ridge: float, progress: Progress | None = None) -> Model:
    prepared = prepare(question.problem, degree)
    fit = fit_rows(prepared, ridge, progress=stage(progress, 0, FOLDS + 1))
    held_out = _cross_validate(question.problem, degree, ridge, progress)
    return Model(question, prepared, ridge, fit, held_out)


def fit_rows(
    prepared: Prepared, ridge: float, uses: Floats | None = None, progress: Progress | None = None
) -> LogisticFit:
    """Fit the training rows, each counted `uses` times: the same as copying or dropping it."""
    X, y = prepared.X_train, prepared.problem.y_train
    if uses is not None and not uses.all():
        X, y, uses = X[uses > 0], y[uses > 0], uses[uses > 0]
    rows = len(y) if uses is None else float(uses.sum())
    return fit_logistic(X, y, l2=ridge / rows, sample_weight=uses, progress=progress)


def _cross_validate(
    problem: Problem, degree: int, ridge: float, progress: Progress | None
) -> HeldOut | None:
    if np.bincount(problem.y_train).min() < 2:
        return None
    y, proba = [], []
    for index, fold in enumerate(problem.folds(), start=1):
        try:
            prepared = prepare(fold, degree)
        except DataError:  # a fold of a tiny table may be left with no usable feature
            return None
        fit = fit_rows(prepared, ridge, progress=stage(progress, index, FOLDS + 1))
        y.append(fold.y_scored)
        proba.append(fit.predict_proba(prepared.X_scored)[:, 1])
    return HeldOut(np.concatenate(y), np.concatenate(proba), len(y))
