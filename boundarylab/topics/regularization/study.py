"""Penalty paths on one problem, cross-validated, with everything that their pictures need."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import (
    CrossValidation,
    PenaltyPath,
    cross_validate_path,
    fit_path,
    loss_and_errors,
    zeroing_strength,
)
from engine.prepare import add_noise_columns, learn_design

from ...errors import DataError
from ...figures.linear import term_names
from ...limits import MAX_CELLS
from ...pipeline import FOLDS, Prepared, Problem, prepare
from ...sampling import with_fewer_rows
from ...wording import shorten

STRENGTHS = 100
NOISE_ROWS = 50_000  # later rows reuse these values, which tell as little about them
MOST_WEIGHTS = 20_000
QUICK_CELLS = 30_000  # up to here, a path that ends too soon is fitted again
# The ends of a path, as multiples of the L1 strength that zeroes every weight.
L2_START, SHARED_START = 100.0, 10.0
END, FAR_END, WIDE_END = 1e-3, 1e-5, 1e-2


@dataclass(frozen=True, eq=False)
class Terms:
    """The model's columns: the prepared features, then any columns of noise."""

    prepared: Prepared
    noise: Floats  # (rows, noise columns), standard normal
    sampled_from: int  # training rows, of which `prepared` may have fewer

    @property
    def problem(self) -> Problem:
        return self.prepared.problem

    @property
    def real(self) -> int:
        return self.prepared.design.width

    @cached_property
    def names(self) -> list[str]:
        noise = (f"noise {j + 1}" for j in range(self.noise.shape[1]))
        return [*term_names(self.problem.dataset, self.prepared.design), *noise]

    def of(self, rows: Ints) -> Floats:
        """The terms of some of the dataset's rows."""
        X = self.prepared.design.transform(self.problem.dataset.X[rows])
        return np.hstack([X, self.noise[rows % NOISE_ROWS]]) if self.noise.size else X

    @cached_property
    def X_train(self) -> Floats:
        return self.of(self.problem.train)

    @cached_property
    def X_judged(self) -> Floats:
        return self.of(self.problem.judged)

    def fold(self, fold: Problem) -> tuple[Floats, Ints, Floats, Ints]:
        """Training and held-out rows, imputed, encoded and scaled by the former alone."""
        design = learn_design(fold.X_train, fold.dataset.categorical, self.prepared.design.degree)
        own = replace(self, prepared=Prepared(fold, design))
        return own.X_train, fold.y_train, own.X_judged, fold.y_judged


def make_terms(problem: Problem, degree: int, noise_columns: int, most_rows: int) -> Terms:
    prepared = prepare(with_fewer_rows(problem, most_rows), degree)
    rows, width = len(problem.dataset.y), prepared.design.width + noise_columns
    if rows * width > MAX_CELLS:
        raise DataError(
            f"The noise would make {width:,} columns of {rows:,} rows, past the limit of "
            f"{MAX_CELLS:,} cells. Add fewer noise columns."
        )
    if (weights := width * outputs(problem)) > MOST_WEIGHTS:
        raise DataError(
            f"{width:,} columns and {problem.classes} classes need {weights:,} weights, past this "
            f"page's limit of {MOST_WEIGHTS:,}. Use fewer features."
        )
    noise = add_noise_columns(np.empty((min(rows, NOISE_ROWS), 0)), noise_columns, problem.seed)
    return Terms(prepared, noise, len(problem.train))


def outputs(problem: Problem) -> int:
    return problem.classes if problem.classes > 2 else 1


@dataclass(frozen=True, eq=False)
class Study:
    terms: Terms
    path: PenaltyPath
    validation: CrossValidation | None  # None if too few rows can be held out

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
    def noise_kept(self) -> Ints:
        """How many noise columns have any weight, at each strength."""
        return self.path.coefficients[..., 1 + self.terms.real :].any(axis=1).sum(axis=1)

    @cached_property
    def on_training(self) -> tuple[Floats, Ints]:
        """The loss and the number of wrong rows, at each strength."""
        terms = self.terms
        return loss_and_errors(self.path.coefficients, terms.X_train, terms.problem.y_train)

    @cached_property
    def on_judged(self) -> tuple[Floats, Ints]:
        terms = self.terms
        return loss_and_errors(self.path.coefficients, terms.X_judged, terms.problem.y_judged)


def run_studies(
    terms: Terms, l1_ratios: tuple[float, ...], progress: Progress | None = None
) -> tuple[Study, ...]:
    """One study for each penalty, all at the same strengths."""
    X, problem = terms.X_train, terms.problem
    zeroing = zeroing_strength(X, problem.y_train, problem.classes)
    start = SHARED_START if len(l1_ratios) > 1 else 1 / l1_ratios[0] if l1_ratios[0] else L2_START

    def down_to(end: float) -> tuple[Study, ...]:
        strengths = zeroing * np.geomspace(start, end, STRENGTHS)
        return tuple(
            _study(terms, ratio, strengths, stage(progress, index, len(l1_ratios)))
            for index, ratio in enumerate(l1_ratios)
        )

    studies = down_to(END if len(X) >= X.shape[1] else WIDE_END)
    still_improving = any(study.home == STRENGTHS - 1 for study in studies)
    if still_improving and X.size * outputs(problem) <= QUICK_CELLS:
        return down_to(FAR_END)
    return studies


def _study(terms: Terms, l1_ratio: float, strengths: Floats, progress: Progress | None) -> Study:
    problem, folds = terms.problem, terms.problem.folds()
    running = 0

    def report(share: float) -> None:
        if progress:
            progress((running + share) / (1 + FOLDS))

    def prepared_folds() -> Iterator[tuple[Floats, Ints, Floats, Ints]]:
        nonlocal running
        for fold in folds:
            running += 1
            yield terms.fold(fold)

    X, y = terms.X_train, problem.y_train
    path = fit_path(X, y, l1_ratio, strengths, classes=problem.classes, progress=report)
    if len(folds) < 2:
        return Study(terms, path, None)
    return Study(terms, path, cross_validate_path(path, prepared_folds(), progress=report))
