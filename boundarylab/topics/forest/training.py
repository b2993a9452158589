"""Growing the page's forest or boosted trees, and scoring them as the trees join."""

from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.limits import MAX_FOREST_COUNTS, MAX_FOREST_DRAWS, MAX_FOREST_VOTES
from boundarylab.locale import _, quantities
from boundarylab.models import boosting as boosted
from engine.arrays import Ints, Progress
from engine.frames import kept_steps
from engine.trees import (
    Boosting,
    ErrorCurve,
    Forest,
    grow_forest,
    held_out_errors,
    out_of_bag_errors,
)

QUICK_CELLS = 600_000  # the cost of a forest that grows in under a second
USUAL_TREES = (100, 50, 30, 20, 10)
MOST_FRAMES, EVERY_TREE_UP_TO = 21, 10
EVERY_ROUND_UP_TO = 50


@dataclass(frozen=True)
class ForestOptions:
    trees: int
    rows: int
    features: int
    max_depth: int | None
    min_leaf: int


def tree_cost(problem: Problem, rows: int, features: int) -> int:
    """Roughly what one tree costs to grow. Many classes mean more counts and more leaves."""
    return rows * features * max(1, problem.classes // 5)


def require_room(problem: Problem, sample: int = 0) -> None:
    """For a tree on a sample of this many rows, or else on all."""
    if (sample or len(problem.train)) > (most := MAX_FOREST_COUNTS // problem.classes):
        way_out = _("Raise the share of test rows, or use fewer rows.")
        message = _(
            "With {classes} classes, a tree on more than {rows} rows would not fit in memory. "
            "{way_out}",
            classes=problem.classes,
            rows=most,
            way_out=_("Choose fewer rows per tree.") if sample else way_out,
        )
        raise DataError(message)


def usual_trees(problem: Problem) -> int:
    cells = tree_cost(problem, len(problem.train), isqrt(len(problem.dataset.features)))
    return next((trees for trees in USUAL_TREES if trees * cells <= QUICK_CELLS), USUAL_TREES[-1])


@dataclass(frozen=True, eq=False)
class ScoredForest:
    problem: Problem
    options: ForestOptions
    forest: Forest
    out_of_bag: ErrorCurve
    scored: ErrorCurve

    @cached_property
    def sizes(self) -> Ints:
        """The number of trees in each frame. Round numbers are always among them."""
        trees = self.forest.trees
        kept = kept_steps(trees, MOST_FRAMES, EVERY_TREE_UP_TO)[1:]
        return np.union1d(kept, np.minimum(USUAL_TREES, trees))

    @property
    def unseen(self) -> ErrorCurve:
        """On rows that the trees did not learn from: the test rows, or else those out of bag."""
        return self.scored if len(self.problem.test) else self.out_of_bag

    @property
    def unseen_rows(self) -> str:
        return _("the test rows") if len(self.problem.test) else _("the out-of-bag rows")


def fit_forest(
    problem: Problem,
    options: ForestOptions,
    y: Ints,
    progress: Progress | None,
    executor: Executor | None = None,
) -> Forest:
    return grow_forest(
        problem.X_train,
        y,
        seed=problem.seed,
        executor=executor,
        categorical=problem.dataset.categorical,
        classes=problem.classes,
        progress=progress,
        **vars(options),
    )


def grow(
    problem: Problem,
    options: ForestOptions,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> ScoredForest:
    require_room(problem, options.rows)
    by_draws = MAX_FOREST_DRAWS // options.rows
    if options.trees > (most := min(by_draws, MAX_FOREST_VOTES // len(problem.dataset.y))):
        way_out = _("Choose fewer trees.")
        if most == by_draws:
            way_out = _("Choose fewer trees, or fewer rows per tree.")
        message = _("For the forest to fit in memory, the limit is {trees}. {way_out}")
        raise DataError(message.format(trees=quantities.trees(most), way_out=way_out))

    forest = fit_forest(problem, options, problem.y_train, _part(progress, 0, 0.8), executor)
    out_of_bag = out_of_bag_errors(
        forest, problem.X_train, problem.y_train, _part(progress, 0.8, 0.9)
    )
    scored = held_out_errors(forest, problem.X_scored, problem.y_scored, _part(progress, 0.9, 1))
    return ScoredForest(problem, options, forest, out_of_bag, scored)


@dataclass(frozen=True, eq=False)
class ScoredBoosting:
    """The arrays count wrong rows, one entry a round."""

    problem: Problem
    rounds: int  # asked for; it may have stopped sooner
    boosting: Boosting
    missed: Ints  # training rows, by that round's tree alone
    training: Ints  # by the vote so far
    scored: Ints

    @cached_property
    def sizes(self) -> Ints:
        """The number of rounds in each frame."""
        trees = self.boosting.trees
        kept = kept_steps(trees, EVERY_ROUND_UP_TO + 1)[1:]
        return np.union1d(kept, np.minimum(USUAL_TREES, trees))


def boost(
    problem: Problem, rounds: int, depth: int, progress: Progress | None = None
) -> ScoredBoosting:
    require_room(problem)
    if rounds > (most := MAX_FOREST_VOTES // len(problem.dataset.y)):
        message = _("For boosting to fit in memory, the limit is {trees}. Choose fewer rounds.")
        raise DataError(message.format(trees=quantities.trees(most)))
    model = boosted.boost(problem, rounds, depth, _part(progress, 0, 0.85)).boosting
    X, y = problem.X_train, problem.y_train
    wrong = (
        model.votes(X, _part(progress, 0.85, 0.9)) != y,
        model.staged_predict(X, _part(progress, 0.9, 0.95)) != y,
        model.staged_predict(problem.X_scored, _part(progress, 0.95, 1)) != problem.y_scored,
    )
    return ScoredBoosting(problem, rounds, model, *(each.sum(axis=1) for each in wrong))


def _part(progress: Progress | None, start: float, end: float) -> Progress | None:
    return (lambda share: progress(start + share * (end - start))) if progress else None
