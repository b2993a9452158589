"""A family of models fitted to the training rows, to each fold, and to ever more rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.figures.plane import Plane
from boundarylab.locale import _
from boundarylab.locale.formats import percent
from boundarylab.models.flexibility import Family, Fitted, Flexibility
from engine.arrays import Bools, Floats, Ints, Progress
from engine.prepare.splitting import stratified_head
from engine.validation import ValidationCurve, cross_validate

T = TypeVar("T")
MOST_ROWS, FEWEST_ROWS = 10_000, 1000  # of the sample that stands for a large table
MOST_CELLS = 200_000  # its rows × features, or × classes
LEARNING_SHARES = (1 / 8, 1 / 4, 1 / 2, 3 / 4, 1)  # of a fold's training rows
MOST_LEARNING_FOLDS = 10


@dataclass(frozen=True, eq=False)
class Study:
    """One axis of flexibility on one problem."""

    plane: Plane
    problem: Problem  # the plane's, or a sample of its training rows
    axis: Flexibility
    family: Family

    @property
    def steps(self) -> int:
        return len(self.family.values)

    @property
    def places(self) -> int:
        """Of a percentage: enough to show one row more or less."""
        return 2 if len(self.problem.train) > 1000 else 1

    def percent(self, share: float) -> str:
        return percent(share, self.places)

    def each_fit(
        self,
        evaluate: Callable[[Problem, Fitted], T],
        problems: Sequence[Problem],
        progress: Progress | None,
    ) -> list[T]:
        """What `evaluate` makes of the family's fit to each problem. The fits are not kept."""
        # A problem caches its tables of rows. Fitting to copies lets that memory go.
        fits = zip(problems, self.family.fit([replace(each) for each in problems]), strict=True)
        reported = _reported(fits, len(problems), progress)
        return cross_validate(lambda fit, _progress: evaluate(*fit), reported)

    def mistakes(self, fitted: Fitted, rows: Ints) -> Bools:
        """(steps, rows)."""
        dataset = self.problem.dataset
        return self.family.decide(fitted(dataset.X[rows])) != dataset.y[rows]


def _reported(items: Iterable[T], count: int, progress: Progress | None) -> Iterator[T]:
    for done, item in enumerate(items):
        if progress:
            progress(done / count)
        yield item


def make_study(axis: Flexibility, plane: Plane) -> Study:
    problem = plane.problem
    cells_a_row = max(len(problem.dataset.features), problem.classes)
    most = int(np.clip(MOST_CELLS // cells_a_row, FEWEST_ROWS, MOST_ROWS))
    if len(problem.train) > most:
        # The rows on the map are a random few themselves. They go first, so that they take part.
        rows = np.random.default_rng(problem.seed).permutation(problem.train)
        rows = rows[np.argsort(~np.isin(rows, plane.rows), kind="stable")]
        problem = _with_first(problem, rows, most, least=2)
    return Study(plane, problem, axis, axis.family(problem))


def _with_first(problem: Problem, rows: Ints, count: int, least: int = 1) -> Problem:
    first = stratified_head(problem.dataset.y[rows], count, least)
    return replace(problem, train=np.sort(rows[first]))


@dataclass(frozen=True, eq=False)
class Validation:
    study: Study
    folds: list[Problem]
    fold_wrong: Ints  # (folds, steps): of the rows held out
    fitted: Fitted  # to all the training rows
    training_wrong: Ints  # (steps,)

    @cached_property
    def curve(self) -> ValidationCurve:
        held_out = np.array([[len(fold.test)] for fold in self.folds])
        return ValidationCurve(self.fold_wrong / held_out, np.arange(float(self.study.steps)))

    @property
    def training(self) -> Floats:
        return self.training_wrong / len(self.study.problem.train)

    @cached_property
    def baseline(self) -> float:
        """The error of always guessing the majority, in the same folds."""
        y, majority = self.study.problem.dataset.y, self.study.problem.majority
        return float(np.mean([np.mean(y[fold.test] != majority) for fold in self.folds]))


def validate(study: Study, count: int, progress: Progress | None = None) -> Validation:
    problem = study.problem
    if not (folds := problem.folds(count)):
        raise DataError(
            _(
                "Cross-validation needs a class with at least two training rows. Lower the share "
                "of test rows, or use more data."
            )
        )

    def evaluate(each: Problem, fitted: Fitted) -> tuple[Ints, Fitted | None]:
        rows, kept = (each.train, fitted) if each is problem else (each.test, None)
        return study.mistakes(fitted, rows).sum(axis=1), kept

    *held_out, (training, fitted) = study.each_fit(evaluate, [*folds, problem], progress)
    assert fitted
    wrong = np.array([each for each, _kept in held_out])
    return Validation(study, folds, wrong, fitted, training)


def count_test_mistakes(validation: Validation, progress: Progress | None = None) -> int:
    """Of the model that cross-validation chose, and of no other."""
    study, test = validation.study, validation.study.problem.test
    blocks = np.array_split(test, 1 + len(test) // FEWEST_ROWS)
    return sum(
        int(study.mistakes(validation.fitted, rows)[validation.curve.best].sum())
        for rows in _reported(blocks, len(blocks), progress)
    )


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Errors are shaped (sizes, steps), and are means over the folds."""

    rows: Ints  # (sizes,): trained on, in the average fold
    training: Floats
    validation: Floats
    mistakes: Bools  # (sizes, steps, rows held out by any fold)
    folds: int


def learning_curve(study: Study, count: int, progress: Progress | None = None) -> LearningCurve:
    """Each fold trains on ever more of its rows, and is always scored on the same ones."""
    folds = study.problem.folds(min(count, MOST_LEARNING_FOLDS))
    rng = np.random.default_rng(study.problem.seed)
    orders = [rng.permutation(fold.train) for fold in folds]
    problems = [
        _with_first(fold, rows, round(share * len(rows)))
        for share in LEARNING_SHARES
        for fold, rows in zip(folds, orders, strict=True)
    ]

    def evaluate(each: Problem, fitted: Fitted) -> tuple[Floats, Bools]:
        return study.mistakes(fitted, each.train).mean(axis=1), study.mistakes(fitted, each.test)

    def by_size(values: Sequence[object]) -> Floats:
        return np.reshape(np.array(values), (len(LEARNING_SHARES), len(folds), -1)).mean(axis=1)

    training, wrong = zip(*study.each_fit(evaluate, problems, progress), strict=True)
    firsts = range(0, len(problems), len(folds))
    return LearningCurve(
        by_size([len(each.train) for each in problems])[:, 0].round().astype(np.intp),
        by_size(training),
        by_size([each.mean(axis=1) for each in wrong]),
        np.array([np.hstack(wrong[first : first + len(folds)]) for first in firsts]),
        len(folds),
    )
