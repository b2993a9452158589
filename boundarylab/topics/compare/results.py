"""Nested cross-validation: every model meets the same folds of the training rows."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from boundarylab.datasets.problem import FEW_FOLDS, Problem
from boundarylab.errors import DataError
from boundarylab.locale import N_, _
from boundarylab.models.held_out import Predictions, fit_and_predict
from boundarylab.models.model import Learner, Model, batches
from engine.arrays import Floats, Progress
from engine.metrics import RowScores, baseline_proba
from engine.parallel import Jobs
from engine.prepare import stratified_split
from engine.validation import cross_validate

from .measures import MEASURES

BASELINE = N_("Baseline")
SAMPLE_ROWS = 15_000  # paired row by row, these show a lead of under one point of accuracy
SAMPLE_CLASS_ROWS = 500  # the sample grows until it has this many of the rarest class
MANY_SCORES = 200_000  # training rows × classes
Fits = Jobs[list[tuple[Predictions, Model]]]


@dataclass(frozen=True, eq=False)
class Rounds:
    """The folds, and the final fit, which trains on all the rows that the folds divide."""

    folds: list[Problem]
    final: Problem
    whole: Problem  # the same, unless that has only a sample of the training rows

    @property
    def problems(self) -> list[Problem]:
        return [*self.folds, self.final]

    @cached_property
    def jobs(self) -> list[Sequence[Problem]]:
        """The final fit starts first: it is the longest, and the first to be too large."""
        return batches([_light(problem) for problem in reversed(self.problems)])

    @cached_property
    def rows(self) -> int:
        return sum(len(fold.test) for fold in self.folds)

    @property
    def is_sample(self) -> bool:
        return self.final is not self.whole

    @cached_property
    def classes(self) -> int:
        """How many the folds hold out rows of."""
        held_out = np.concatenate([fold.test for fold in self.folds])
        return len(np.unique(self.final.dataset.y[held_out]))


def make_rounds(problem: Problem, folds: int) -> Rounds:
    if not (parts := problem.folds(folds)):
        raise DataError(
            _(
                "Cross-validation needs a class with at least two training rows. Lower the share "
                "of test rows, or use more data."
            )
        )
    return Rounds(parts, problem, problem)


def is_large(problem: Problem) -> bool:
    return len(problem.train) > min(SAMPLE_ROWS, MANY_SCORES / problem.classes)


def quick_rounds(problem: Problem) -> Rounds:
    """Few folds, of a sample that keeps the classes' proportions."""
    y, counts = problem.y_train, np.bincount(problem.y_train)
    share = max(SAMPLE_ROWS / len(y), SAMPLE_CLASS_ROWS / counts[counts > 0].min())
    sample = problem.train[stratified_split(y, max(1 - share, 0), problem.seed)[0]]
    sampled = replace(problem, train=sample) if len(sample) < len(y) else problem
    return replace(make_rounds(sampled, FEW_FOLDS), whole=problem)


@dataclass(frozen=True, eq=False)
class Result:
    """One model's rounds. Until it is fitted there are none, and `refusal` says why."""

    name: str
    complexity: int
    rounds: Rounds
    predictions: Sequence[Predictions] = ()  # of each round's held-out rows
    models: Sequence[Model] = ()  # the baseline has none
    refusal: str = ""

    @cached_property
    def pooled(self) -> dict[str, RowScores | None]:
        """By measure, over the rows that all the folds hold out."""
        return {code: self._score(code, self.predictions[:-1]) for code in MEASURES}

    def score(self, measure: str) -> float:
        return _value(self.pooled[measure])

    @cached_property
    def by_round(self) -> dict[str, Floats]:
        """By measure: each fold's score, then the test rows'. NaN where rows cannot give one."""
        return {
            code: np.array([_value(self._score(code, [each])) for each in self.predictions])
            for code in MEASURES
        }

    @cached_property
    def running(self) -> dict[str, list[float]]:
        """By measure: for each round, the score over the folds so far."""
        parts = [self.predictions[:count] for count in range(2, len(self.rounds.folds))]
        return {
            code: [first, *(_value(self._score(code, p)) for p in parts), *[self.score(code)] * 2]
            for code, (first, *_later) in self.by_round.items()
        }

    def _score(self, code: str, parts: Sequence[Predictions]) -> RowScores | None:
        rows = Predictions(
            *map(np.concatenate, zip(*(vars(p).values() for p in parts), strict=True))
        )
        classes, measure = np.count_nonzero(np.bincount(rows.y)), MEASURES[code]
        needed = max(self.rounds.classes, 2) if measure.needs_every_class else 1
        return measure.score(rows) if classes >= needed else None


def _value(scores: RowScores | None) -> float:
    return scores.value if scores else np.nan


def size_of(learner: Learner, values: tuple[Any, ...], rounds: Rounds) -> int:
    final = replace(rounds.jobs[0][0])  # a copy, so that the job gains no cached tables
    return learner.size(final, *values)


def fits_of(learner: Learner, values: tuple[Any, ...], rounds: Rounds) -> Fits:
    return Jobs(partial(fit_and_predict, learner.fit_batch, values), rounds.jobs)


def start(fits: Fits, executor: Executor | None) -> None:
    if executor:
        fits.start(executor)


def evaluate(
    learner: Learner,
    fits: Fits,
    rounds: Rounds,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Result:
    result = Result(learner.name, learner.complexity, rounds)
    try:
        if executor and not learner.is_quick:
            by_batch = fits.results(executor, progress)
        else:
            by_batch = cross_validate(fits.work, fits.jobs, progress)
    except DataError as error:
        return replace(result, refusal=_("Left out. {reason}", reason=error))
    done = [each for batch in by_batch for each in batch][::-1]
    pairs = zip(done, rounds.problems, strict=True)
    models = [replace(model, problem=problem) for (_rows, model), problem in pairs]
    return replace(result, predictions=[rows for rows, _model in done], models=models)


def _light(problem: Problem) -> Problem:
    """A copy to send to a worker, without cached tables or, if they are most, the unused rows."""
    dataset = problem.dataset
    if 2 * (len(problem.train) + len(problem.test)) > len(dataset.y):
        return replace(problem)
    rows = np.sort(np.append(problem.train, problem.test))
    own = replace(dataset, X=dataset.X[rows], y=dataset.y[rows], is_test=None)
    train, test = rows.searchsorted(problem.train), rows.searchsorted(problem.test)
    return Problem(own, train, test, problem.seed)


def baseline(rounds: Rounds) -> Result:
    """It makes one guess for all folds, as it does on every other page."""
    final, predictions = rounds.final, []
    for problem in rounds.problems:
        proba = baseline_proba(final.y_train, len(problem.test), final.classes)
        guess = np.full(len(proba), final.majority)
        predictions.append(Predictions(final.dataset.y[problem.test], guess, proba, proba))
    return Result(BASELINE, -1, rounds, predictions)
