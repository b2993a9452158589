"""Penalty paths on one problem, cross-validated, with everything that their pictures need."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from boundarylab.datasets.problem import FEW_FOLDS, FOLDS, Prepared, Problem, prepare
from boundarylab.errors import DataError
from boundarylab.figures.linear import term_names
from boundarylab.limits import MAX_CELLS, MAX_PATH_WEIGHTS
from boundarylab.locale import _
from boundarylab.locale.formats import shorten
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import PenaltyPath, fit_path, loss_and_errors, zeroing_strength
from engine.linear.path import Fold, held_out_losses, validation_curve
from engine.parallel import Halves
from engine.prepare import add_noise_columns, learn_design
from engine.validation import ValidationCurve

STRENGTHS, FEW_STRENGTHS = 100, 12
MANY_CELLS = 20_000_000  # rows × weights, from which a path has few strengths and folds
NOISE_ROWS = 50_000  # later rows reuse these values, which tell as little about them
QUICK_CELLS = 30_000  # up to here, a path that ends too soon is fitted again
# The ends of a path, as multiples of the L1 strength that zeroes every weight.
L2_START, SHARED_START = 100.0, 10.0
END, FAR_END, WIDE_END = 1e-3, 1e-5, 1e-2


@dataclass(frozen=True, eq=False)
class Terms:
    """The model's columns: the prepared features, then any columns of noise."""

    prepared: Prepared
    noise: Floats  # (rows, noise columns), standard normal

    @property
    def problem(self) -> Problem:
        return self.prepared.problem

    @property
    def real(self) -> int:
        return self.prepared.design.width

    @property
    def cells(self) -> int:
        """Training rows × weights, which is what a pass over the rows costs."""
        return self.X_train.size * self.problem.outputs

    @cached_property
    def names(self) -> list[str]:
        noise = (_("noise {number}", number=j + 1) for j in range(self.noise.shape[1]))
        return [*term_names(self.problem.dataset, self.prepared.design), *noise]

    def of(self, rows: Ints) -> Floats:
        """The terms of some of the dataset's rows."""
        X = self.prepared.design.transform(self.problem.dataset.X.take(rows, axis=0))
        if not self.noise.size:
            return X
        # Each term stays contiguous, as the engine wants it.
        return np.vstack([X.T, self.noise.T.take(rows % NOISE_ROWS, axis=1)]).T

    def fold(self, fold: Problem, report: Callable[[], None]) -> Fold:
        """Training and held-out rows, imputed, encoded and scaled by the former alone."""
        dataset, degree = fold.dataset, self.prepared.design.degree
        design = learn_design(dataset.X.take(fold.train, axis=0), dataset.categorical, degree)
        report()
        own = replace(self, prepared=Prepared(fold, design))
        return own.of(fold.train), dataset.y[fold.train], own.of(fold.test), dataset.y[fold.test]

    @cached_property
    def X_train(self) -> Floats:
        return self.of(self.problem.train)

    @cached_property
    def X_scored(self) -> Floats:
        return self.of(self.problem.scored)


def make_terms(
    problem: Problem, degree: int, noise_columns: int, progress: Progress | None = None
) -> Terms:
    prepared = prepare(problem, degree)
    if progress:
        progress(0.0)  # on a huge table, preparing is already a long wait
    rows, width = len(problem.dataset.y), prepared.design.width + noise_columns
    if rows * width > MAX_CELLS:
        raise DataError(
            _(
                "The noise would make {columns} columns of {rows} rows, past the limit of {limit} "
                "cells. Add fewer noise columns.",
                columns=width,
                rows=rows,
                limit=MAX_CELLS,
            )
        )
    if (weights := width * problem.outputs) > MAX_PATH_WEIGHTS:
        raise DataError(
            _(
                "{columns} columns and {classes} classes need {weights} weights, past this page's "
                "limit of {limit}. Use fewer features.",
                columns=width,
                classes=problem.classes,
                weights=weights,
                limit=MAX_PATH_WEIGHTS,
            )
        )
    noise = add_noise_columns(np.empty((min(rows, NOISE_ROWS), 0)), noise_columns, problem.seed)
    return Terms(prepared, np.asfortranarray(noise))


@dataclass(frozen=True, eq=False)
class ValidatedPath:
    terms: Terms
    path: PenaltyPath
    validation: ValidationCurve | None  # None if too few rows can be held out
    # The loss and the number of wrong rows, at each strength.
    on_training: tuple[Floats, Ints]
    on_scored: tuple[Floats, Ints]

    @property
    def name(self) -> str:
        return {1.0: "L1", 0.0: "L2"}.get(self.path.l1_ratio, "L1 + L2")

    @property
    def home(self) -> int:
        return self.validation.best if self.validation else len(self.path.strengths) // 2

    @cached_property
    def weights(self) -> Floats:
        """(strengths, weights), with one class's weights after another's."""
        return self.path.weights.reshape(len(self.path.strengths), -1)

    @cached_property
    def term_of(self) -> Ints:
        return np.arange(self.weights.shape[1]) % len(self.terms.names)

    @cached_property
    def output_of(self) -> Ints:
        return np.arange(self.weights.shape[1]) // len(self.terms.names)

    def weight_name(self, index: int) -> str:
        name, classes = self.terms.names[self.term_of[index]], self.terms.problem.dataset.classes
        if len(classes) == 2:
            return name
        return f"{shorten(classes[self.output_of[index]], 10)} · {name}"

    @cached_property
    def survivors(self) -> Ints:
        """How many weights are not zero, at each strength."""
        return np.count_nonzero(self.weights, axis=1)

    @cached_property
    def largest(self) -> Floats:
        """The size of the largest weight, at each strength."""
        return np.abs(self.weights).max(axis=1)

    @cached_property
    def noise_kept(self) -> Ints:
        """How many noise columns have any weight, at each strength."""
        return self.path.coefficients[..., 1 + self.terms.real :].any(axis=1).sum(axis=1)


def fit_paths(
    terms: Terms,
    l1_ratios: tuple[float, ...],
    progress: Progress | None = None,
    spare_core: Executor | None = None,
) -> tuple[ValidatedPath, ...]:
    """One fit for each penalty, all at the same strengths."""
    report = progress or (lambda share: None)
    X, problem = terms.X_train, terms.problem
    report(0.0)
    zeroing = zeroing_strength(X, problem.y_train, problem.classes)
    start = SHARED_START if len(l1_ratios) > 1 else 1 / l1_ratios[0] if l1_ratios[0] else L2_START

    count = STRENGTHS if terms.cells < MANY_CELLS else FEW_STRENGTHS

    def down_to(end: float) -> tuple[ValidatedPath, ...]:
        strengths = zeroing * np.geomspace(start, end, count)
        return tuple(
            _validated_path(
                terms, ratio, strengths, stage(report, index, len(l1_ratios)), spare_core
            )
            for index, ratio in enumerate(l1_ratios)
        )

    fits = down_to(END if len(X) >= X.shape[1] else WIDE_END)
    still_improving = any(fit.home == count - 1 for fit in fits)
    if still_improving and terms.cells <= QUICK_CELLS:
        return down_to(FAR_END)
    return fits


def _validated_path(
    terms: Terms,
    l1_ratio: float,
    strengths: Floats,
    progress: Progress | None,
    spare_core: Executor | None,
) -> ValidatedPath:
    problem, X, y = terms.problem, terms.X_train, terms.problem.y_train
    folds = problem.folds(FEW_FOLDS if terms.cells >= MANY_CELLS else FOLDS)
    work = partial(_fold_losses, terms, l1_ratio, strengths)
    losses = Halves(work, folds, spare_core) if len(folds) > 1 else None
    # Progress counts the path, its two scorings and each fold as one step.
    steps = 3 + len(folds)
    fitting, first, second = (stage(progress, step, steps) for step in range(3))
    path = fit_path(X, y, l1_ratio, strengths, classes=problem.classes, progress=fitting)
    on_training = loss_and_errors(path.coefficients, X, y, progress=first)
    scored = loss_and_errors(path.coefficients, terms.X_scored, problem.y_scored, progress=second)
    validation = None
    if losses:
        parts = losses.results(stage(progress, 3, steps, len(folds)))
        validation = validation_curve([each for part in parts for each in part], strengths)
    return ValidatedPath(terms, path, validation, on_training, scored)


def _fold_losses(
    terms: Terms,
    l1_ratio: float,
    strengths: Floats,
    folds: Sequence[Problem],
    progress: Progress | None,
) -> list[Floats]:
    done = -1

    def report(share: float = 0.0) -> None:
        if progress:
            progress((done + share) / len(folds))

    def prepared_folds() -> Iterator[Fold]:
        nonlocal done
        for fold in folds:
            done += 1
            yield terms.fold(fold, report)

    classes = terms.problem.classes
    return held_out_losses(prepared_folds(), l1_ratio, strengths, report, classes=classes)
