"""Growing the page's forest, and scoring it as its trees join."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.errors import DataError
from boundarylab.locale.formats import counted
from engine.arrays import Ints, Progress
from engine.trees import ErrorCurve, Forest, grow_forest, held_out_errors, out_of_bag_errors

QUICK_CELLS = 600_000  # the effort of a forest that grows in under a second
USUAL_TREES = (100, 50, 30, 20, 10)
MOST_DRAWS = 10_000_000  # trees × rows a tree, which bounds the nodes
MOST_VOTES = 100_000_000  # trees × rows
MOST_COUNTS = 20_000_000  # rows × classes of one tree
EVERY_TREE_UP_TO, LATER_FRAMES = 10, 11


@dataclass(frozen=True)
class Plan:
    trees: int
    rows: int
    features: int
    max_depth: int | None
    min_leaf: int


def effort(problem: Problem, rows: int, features: int) -> int:
    """Roughly what one tree costs to grow. Many classes mean more counts and more leaves."""
    return rows * features * max(1, problem.classes // 5)


def require_room(problem: Problem, rows: int, way_out: str) -> None:
    if rows * problem.classes > MOST_COUNTS:
        raise DataError(
            f"With {problem.classes} classes, a tree on more than "
            f"{MOST_COUNTS // problem.classes:,} rows would not fit in memory. {way_out}"
        )


def usual_trees(problem: Problem) -> int:
    cells = effort(problem, len(problem.train), isqrt(len(problem.dataset.features)))
    return next((trees for trees in USUAL_TREES if trees * cells <= QUICK_CELLS), USUAL_TREES[-1])


@dataclass(frozen=True, eq=False)
class Grown:
    problem: Problem
    plan: Plan
    forest: Forest
    out_of_bag: ErrorCurve
    judged: ErrorCurve

    @cached_property
    def sizes(self) -> Ints:
        """The number of trees in each frame: one by one, and then in growing steps."""
        trees = self.forest.trees
        first = min(trees, EVERY_TREE_UP_TO)
        later = np.geomspace(first, trees, LATER_FRAMES)
        step = np.where(later > 100, 10, np.where(later > 22, 5, 1))
        rounded = np.minimum((later / step).round() * step, trees)
        return np.unique([*range(1, first + 1), *rounded, trees]).astype(np.intp)

    @property
    def unseen(self) -> ErrorCurve:
        """On rows that the trees did not learn from: the test rows, or else those out of bag."""
        return self.judged if len(self.problem.test) else self.out_of_bag

    @property
    def unseen_name(self) -> str:
        return "test" if len(self.problem.test) else "out-of-bag"


def plant(problem: Problem, plan: Plan, y: Ints, progress: Progress | None) -> Forest:
    return grow_forest(
        problem.X_train,
        y,
        seed=problem.seed,
        categorical=problem.dataset.categorical,
        classes=problem.classes,
        progress=progress,
        **vars(plan),
    )


def grow(problem: Problem, plan: Plan, progress: Progress | None = None) -> Grown:
    require_room(problem, plan.rows, "Choose fewer rows a tree.")
    most = min(MOST_DRAWS // plan.rows, MOST_VOTES // len(problem.dataset.y))
    if plan.trees > most:
        raise DataError(
            f"With {counted(plan.rows, 'row')} a tree on this table, the limit is "
            f"{counted(most, 'tree')}, so that the forest fits in memory. Choose fewer trees"
            f"{', or fewer rows a tree' * (most == MOST_DRAWS // plan.rows)}."
        )

    def part(start: float, end: float) -> Progress | None:
        return (lambda share: progress(start + share * (end - start))) if progress else None

    forest = plant(problem, plan, problem.y_train, part(0, 0.8))
    out_of_bag = out_of_bag_errors(forest, problem.X_train, problem.y_train, part(0.8, 0.9))
    judged = held_out_errors(forest, problem.X_scored, problem.y_scored, part(0.9, 1))
    return Grown(problem, plan, forest, out_of_bag, judged)


def forest_at(grown: Grown, frame: int) -> Forest:
    return grown.forest.first(int(grown.sizes[frame]))
