"""One problem under all five scalings, and their race."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boundarylab.datasets.problem import Prepared, Problem, prepare
from boundarylab.errors import DataError
from boundarylab.figures.linear import term_names
from boundarylab.figures.palette import ACCENT, GOLD, MUTED, ROSE, TEAL
from boundarylab.figures.plane import Plane
from boundarylab.locale.formats import quoted
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import predictions
from engine.linear.objective import Objective
from engine.linear.scalings import ScaledLoss, ScaledRuns, best_rates, descend_scalings
from engine.prepare import SCALINGS, Design, add_outlier, thinned_rows

NAMES = ("None", "Min-max", "÷ deviation", "Standardise", "Median, IQR")
CITED = tuple(map(quoted, NAMES))  # within a sentence
COLORS = (MUTED, ROSE, GOLD, ACCENT, TEAL)
NONE, MINMAX, DEVIATION, STANDARD, ROBUST = range(len(SCALINGS))
FRAMES = 64
HISTORY_CELLS = 400_000  # coefficients kept for each runner
MOST_SCORES = 20_000_000  # rows times classes
CONTOUR_SCORES = 2000  # the same, for drawing contours
MOST_DRAWN = 160
BLOCK_ROWS = 2000
OUTLIER_RANGES = 20


@dataclass(frozen=True, eq=False)
class Contest:
    problem: Problem
    shown_terms: list[int]
    outlier_column: int | None  # the outlier is the last training row
    scaled: tuple[Prepared, ...]
    seen: list[Floats]  # (rows, shown terms) under each scaling; the whole tables are not kept
    scaled_loss: ScaledLoss

    @cached_property
    def names(self) -> list[str]:
        return term_names(self.problem.dataset, self.scaled[STANDARD].design)

    @property
    def outlier_term(self) -> int | None:
        numbers = self.scaled[STANDARD].design.numbers
        return None if self.outlier_column is None else numbers.index(self.outlier_column)

    @property
    def ordinary_y(self) -> Ints:
        """The training rows' classes, without the added outlier."""
        return self.problem.y_train[: None if self.outlier_column is None else -1]

    def ordinary(self, lane: int, term: int) -> Floats:
        """A shown term as one scaling sees it, without the added outlier."""
        return self.seen[lane][: len(self.ordinary_y), self.shown_terms.index(term)]

    @cached_property
    def dotted_rows(self) -> Ints:
        return thinned_rows(self.ordinary_y, MOST_DRAWN)

    @cached_property
    def sample(self) -> Objective:
        """The loss that contours are drawn from. An outlier always takes part, as one row."""
        y, outputs = self.ordinary_y, len(self.scaled_loss.optimum)
        rows, weights = stand_ins(y, max(CONTOUR_SCORES // outputs, 200))
        if self.outlier_column is not None:
            rows, weights = np.append(rows, len(y)), np.append(weights, 1)
        return self.scaled_loss.sample(rows, weights)

    def in_own_units(self, thetas: Floats) -> Floats:
        return self.scaled[STANDARD].design.coefficients_in_own_units(thetas)


def stand_ins(y: Ints, most: int) -> tuple[Ints, Floats]:
    """Rows to draw a loss from, and how many rows of its class each stands for."""
    rows = thinned_rows(y, most)
    return rows, np.bincount(y)[y[rows]] / np.bincount(y[rows])[y[rows]]


def number_columns(plane: Plane) -> list[int]:
    """The map's come first, and the one that runs up it before the other."""
    dataset = plane.problem.dataset
    everything = dict.fromkeys([*reversed(plane.columns), *range(len(dataset.features))])
    return [j for j in everything if dataset.features[j].categories is None]


def enter(plane: Plane, outlier: bool, progress: Progress | None = None) -> Contest:
    problem, report = plane.problem, progress or (lambda share: None)
    if len(problem.train) * problem.classes > MOST_SCORES:
        raise DataError(
            f"{len(problem.train):,} training rows times {problem.classes} classes is past this "
            f"page's limit of {MOST_SCORES:,}. Choose a target with fewer classes."
        )
    column = number_columns(plane)[0] if outlier else None
    if column is not None:
        problem = _with_outlier(problem, column)
    scaled = []
    for lane, scaling in enumerate(SCALINGS):
        report(0.3 * lane / len(SCALINGS))
        scaled.append(prepare(problem, scaling=scaling))
    terms, seen = _shown_terms(scaled[STANDARD].design, plane.columns), []
    Z = scaled[STANDARD].design.transform(problem.X_train)

    def tables() -> Iterator[Floats]:
        for lane, each in enumerate(scaled):
            report(0.3 + 0.2 * lane / len(SCALINGS))
            table = Z if lane == STANDARD else each.design.transform(problem.X_train)
            seen.append(table[:, terms])
            yield table

    scaled_loss = ScaledLoss.of(
        Z, tables(), problem.y_train, problem.classes, stage(progress, 1, 2)
    )
    return Contest(problem, terms, column, tuple(scaled), seen, scaled_loss)


def _shown_terms(design: Design, columns: tuple[int, ...]) -> list[int]:
    """Two columns of the design matrix (or the only one), the map's if possible."""
    sources = [term.columns[0] for term in design.terms]
    wanted = [sources.index(j) for j in columns if j in sources]
    return list(dict.fromkeys([*wanted, *range(len(sources))]))[:2]


def _with_outlier(problem: Problem, column: int) -> Problem:
    X, y = add_outlier(problem.X_train, problem.y_train, column, OUTLIER_RANGES)
    dataset = problem.dataset
    X, y = np.vstack([X, dataset.X[problem.test]]), np.append(y, dataset.y[problem.test])
    train, test = np.split(np.arange(len(y)), [len(problem.train) + 1])
    return replace(
        problem, dataset=replace(dataset, X=X, y=y, is_test=None), train=train, test=test
    )


@dataclass(frozen=True, eq=False)
class Outcome:
    contest: Contest
    race: ScaledRuns
    errors: Ints  # (frames, scalings): the scored rows that are predicted wrongly

    @property
    def accuracy(self) -> Floats:
        return 1 - self.errors / len(self.contest.problem.scored)


def own_rates(contest: Contest, progress: Progress | None = None) -> tuple[float, ...]:
    return tuple(best_rates(contest.scaled_loss, progress).tolist())


def run(
    contest: Contest, rates: tuple[float, ...], steps: int, progress: Progress | None = None
) -> Outcome:
    """`rates` holds one for each scaling, or one for all."""
    scaled_loss, standard = contest.scaled_loss, contest.scaled[STANDARD]
    frames = int(np.clip(HISTORY_CELLS // scaled_loss.objective.size, 8, FRAMES))
    racing = progress and (lambda share: progress(0.9 * share))
    result = descend_scalings(
        scaled_loss, np.resize(rates, len(SCALINGS)), steps, frames, progress=racing
    )
    X, y = contest.problem.X_scored, contest.problem.y_scored
    errors = np.zeros(result.losses.shape, np.intp)
    for first in range(0, len(y), BLOCK_ROWS):
        if progress:
            progress(0.9 + 0.1 * first / len(y))
        rows = slice(first, first + BLOCK_ROWS)
        predicted = predictions(result.thetas, standard.design.transform(X[rows]))
        errors += (predicted != y[rows]).sum(axis=-1)
    return Outcome(contest, result, errors)
