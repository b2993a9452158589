"""One problem under all five scalings, and their race."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Progress
from engine.linear import loss_and_errors
from engine.linear.race import Course, Race, best_rates, race
from engine.prepare import SCALINGS, add_outlier

from ...errors import DataError
from ...figures.linear import term_names
from ...figures.palette import ACCENT, GOLD, MUTED, ROSE, TEAL
from ...figures.plane import Plane
from ...pipeline import Prepared, Problem, prepare
from ...sampling import with_fewer_rows
from ...wording import quoted

NAMES = ("None", "Min-max", "÷ deviation", "Standardise", "Median, IQR")
CITED = tuple(map(quoted, NAMES))  # within a sentence
COLORS = (MUTED, ROSE, GOLD, ACCENT, TEAL)
NONE, MINMAX, DEVIATION, STANDARD, ROBUST = range(len(SCALINGS))
FRAMES = 64
HISTORY_CELLS = 400_000  # coefficients kept for each runner
RACE_CELLS = 10_000_000  # rows times columns, or times classes
OUTLIER_RANGES = 20


@dataclass(frozen=True, eq=False)
class Contest:
    problem: Problem  # its training rows are those that race
    all_rows: int  # training rows before any were left out
    columns: tuple[int, ...]  # those on the map
    outlier_column: int | None  # the outlier is the last training row
    scaled: tuple[Prepared, ...]
    course: Course

    @cached_property
    def names(self) -> list[str]:
        return term_names(self.problem.dataset, self.scaled[STANDARD].design)

    @cached_property
    def shown_terms(self) -> list[int]:
        """Two columns of the design matrix (or the only one), the map's if possible."""
        sources = [term.columns[0] for term in self.scaled[STANDARD].design.terms]
        wanted = [sources.index(j) for j in self.columns if j in sources]
        return list(dict.fromkeys([*wanted, *range(len(sources))]))[:2]

    @property
    def outlier_term(self) -> int | None:
        numbers = self.scaled[STANDARD].design.numbers
        return None if self.outlier_column is None else numbers.index(self.outlier_column)

    def ordinary(self, lane: int) -> Floats:
        """The training rows as one scaling sees them, without the added outlier."""
        X = self.scaled[lane].X_train
        return X if self.outlier_column is None else X[:-1]

    def in_own_units(self, thetas: Floats) -> Floats:
        return self.scaled[STANDARD].design.coefficients_in_own_units(thetas)


def number_columns(plane: Plane) -> list[int]:
    """The map's come first, and the one that runs up it before the other."""
    dataset = plane.problem.dataset
    everything = dict.fromkeys([*reversed(plane.columns), *range(len(dataset.features))])
    return [j for j in everything if dataset.features[j].categories is None]


def enter(plane: Plane, most_rows: int, outlier: bool) -> Contest:
    problem = with_fewer_rows(plane.problem, most_rows)
    column = number_columns(plane)[0] if outlier else None
    if column is not None:
        problem = _with_outlier(problem, column)
    scaled = tuple(prepare(problem, scaling=scaling) for scaling in SCALINGS)
    if len(problem.train) * max(scaled[0].design.width, 10 * problem.classes) > RACE_CELLS:
        raise DataError(
            f"Five races on {len(problem.train):,} rows of this table would need too much memory. "
            "Lower “Most rows” under More, or use fewer features."
        )
    tables = [each.X_train for each in scaled]
    course = Course.of(tables[STANDARD], tables, problem.y_train, problem.classes)
    return Contest(problem, len(plane.problem.train), plane.columns, column, scaled, course)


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
    race: Race
    shared_rate: float | None

    @cached_property
    def errors(self) -> Ints:
        """(frames, scalings): the judged rows that are predicted wrongly."""
        standard = self.contest.scaled[STANDARD]
        return loss_and_errors(self.race.thetas, standard.X_judged, standard.problem.y_judged)[1]

    @property
    def accuracy(self) -> Floats:
        return 1 - self.errors / len(self.contest.problem.judged)


def run(
    contest: Contest, shared_rate: float | None, steps: int, progress: Progress | None = None
) -> Outcome:
    """With no shared rate, each scaling runs at its own best."""
    course = contest.course
    if shared_rate is None:
        rates = best_rates(course, progress and (lambda share: progress(share / 4)))
    else:
        rates = np.full(len(SCALINGS), shared_rate)
    frames = int(np.clip(HISTORY_CELLS // course.objective.size, 8, FRAMES))
    rest = progress and (lambda share: progress((1 + 3 * share) / 4))
    return Outcome(contest, race(course, rates, steps, frames, progress=rest), shared_rate)
