"""One problem under all five scalings, and batch descent under each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundarylab.datasets.problem import Prepared, Problem, prepare
from boundarylab.errors import DataError
from boundarylab.figures.landscape import weighted_sample
from boundarylab.figures.linear import term_names
from boundarylab.figures.palette import ACCENT, GOLD, MUTED, ROSE, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.limits import MAX_SCALED_SCORES
from boundarylab.locale import N_, _
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import loss_and_errors
from engine.linear.objective import Objective
from engine.linear.scalings import (
    ScaledLoss,
    ScaledRuns,
    best_rates,
    descend_scalings,
    descend_stably,
)
from engine.prepare import SCALINGS, add_outlier, thinned_rows

NAMES = (N_("None"), N_("Min-max"), N_("÷ deviation"), N_("Standardise"), N_("Median, IQR"))
COLORS = (MUTED, ROSE, GOLD, ACCENT, TEAL)
NONE, MINMAX, DEVIATION, STANDARD, ROBUST = range(len(SCALINGS))
FRAMES = 64
HISTORY_CELLS = 400_000  # coefficients kept for each scaling
HISTORY_SCORES = 5_000_000  # rows times outputs, in all the frames whose loss is taken
CONTOUR_SCORES = 2000  # rows times outputs, for drawing contours
MOST_DRAWN = 160
OUTLIER_RANGES = 20


@dataclass(frozen=True, eq=False)
class ScaledProblem:
    problem: Problem
    shown_terms: list[int]
    outlier_column: int | None  # the outlier is the last training row
    prepared: list[Prepared]  # by scaling
    seen: list[Floats]  # (rows, shown terms) under each scaling; the whole tables are not kept
    loss: ScaledLoss

    @cached_property
    def names(self) -> list[str]:
        return term_names(self.problem.dataset, self.prepared[STANDARD].design)

    @property
    def outlier_term(self) -> int | None:
        numbers = self.prepared[STANDARD].design.numbers
        return None if self.outlier_column is None else numbers.index(self.outlier_column)

    @property
    def ordinary_y(self) -> Ints:
        """The training rows' classes, without the added outlier."""
        return self.problem.y_train[: None if self.outlier_column is None else -1]

    def ordinary(self, k: int, term: int) -> Floats:
        """A shown term as one scaling sees it, without the added outlier."""
        return self.seen[k][: len(self.ordinary_y), self.shown_terms.index(term)]

    @cached_property
    def dotted_rows(self) -> Ints:
        return thinned_rows(self.ordinary_y, MOST_DRAWN)

    @cached_property
    def sample(self) -> Objective:
        """The loss that contours are drawn from. An outlier always takes part, as one row."""
        y, outputs = self.ordinary_y, len(self.loss.optimum)
        rows, weights = weighted_sample(y, max(CONTOUR_SCORES // outputs, 200))
        if self.outlier_column is not None:
            rows, weights = np.append(rows, len(y)), np.append(weights, 1)
        return self.loss.sample(rows, weights)


def number_columns(plane: Plane) -> list[int]:
    """The map's come first, and the one that runs up it before the other."""
    dataset = plane.problem.dataset
    everything = dict.fromkeys([*reversed(plane.columns), *range(len(dataset.features))])
    return [j for j in everything if dataset.features[j].categories is None]


def scale(plane: Plane, outlier: bool, progress: Progress | None = None) -> ScaledProblem:
    problem = plane.problem
    if len(problem.train) * problem.classes > MAX_SCALED_SCORES:
        message = _(
            "Training rows × classes is past this page's limit of {limit}. Choose a target with "
            "fewer classes.",
            limit=MAX_SCALED_SCORES,
        )
        raise DataError(message)
    column = number_columns(plane)[0] if outlier else None
    if column is not None:
        problem = _with_outlier(problem, column)
    prepared = [prepare(problem, scaling=scaling) for scaling in SCALINGS]
    # Two columns of the design matrix are shown (or the only one), the map's if possible.
    sources = [term.columns[0] for term in prepared[STANDARD].design.terms]
    wanted = [sources.index(j) for j in plane.columns if j in sources]
    terms, seen = list(dict.fromkeys([*wanted, *range(len(sources))]))[:2], []

    def tables() -> Iterator[Floats]:
        for k, each in enumerate(prepared):
            if progress:
                progress(0.5 * k / len(prepared))
            table = each.design.transform(problem.X_train)
            seen.append(table[:, terms])
            yield table

    Z = prepared[STANDARD].design.transform(problem.X_train)
    loss = ScaledLoss.of(Z, tables(), problem.y_train, problem.classes, stage(progress, 1, 2))
    return ScaledProblem(problem, terms, column, prepared, seen, loss)


def _with_outlier(problem: Problem, column: int) -> Problem:
    X, y = add_outlier(problem.X_train, problem.y_train, column, OUTLIER_RANGES)
    dataset = problem.dataset
    X, y = np.vstack([X, dataset.X[problem.test]]), np.append(y, dataset.y[problem.test])
    train, test = np.split(np.arange(len(y)), [len(problem.train) + 1])
    return replace(
        problem, dataset=replace(dataset, X=X, y=y, is_test=None), train=train, test=test
    )


@dataclass(frozen=True, eq=False)
class Descents:
    scaled: ScaledProblem
    runs: ScaledRuns
    errors: Ints  # (frames, scalings): the scored rows that are predicted wrongly

    @property
    def accuracy(self) -> Floats:
        return 1 - self.errors / len(self.scaled.problem.scored)


def descend(
    scaled: ScaledProblem, rates: tuple[float, ...], steps: int, progress: Progress | None = None
) -> Descents:
    """`rates` holds the best for each scaling, or one for all, which is used even if too large."""
    objective = scaled.loss.objective
    affordable = min(HISTORY_CELLS // objective.size, HISTORY_SCORES // objective.targets.size)
    frames = int(np.clip(affordable, 8, FRAMES))
    each = np.resize(rates, len(SCALINGS))
    solve = descend_stably if len(rates) > 1 else descend_scalings
    runs = solve(scaled.loss, each, steps, frames, stage(progress, 0, 2))
    X, y = scaled.prepared[STANDARD].X_scored, scaled.problem.y_scored
    errors = loss_and_errors(runs.thetas, X, y, progress=stage(progress, 1, 2))[1]
    return Descents(scaled, runs, errors)


def own_rates(scaled: ScaledProblem, progress: Progress | None = None) -> tuple[float, ...]:
    return tuple(best_rates(scaled.loss, progress).tolist())
