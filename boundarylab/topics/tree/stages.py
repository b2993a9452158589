"""The three films of a tree: growing, pruned along α, and reviewed by C4.5's pessimistic rule."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.problem import FOLDS
from boundarylab.figures.tree_diagram_words import MEASURES
from boundarylab.figures.tree_timing import NEVER, Timing
from engine.arrays import Floats, Ints, Progress
from engine.prepare import stratified_folds
from engine.trees import (
    AlphaValidation,
    PessimisticReview,
    PruningPath,
    Tree,
    accuracy_by_step,
    cross_validate_alpha,
    pessimistic_review,
    predictions_by_step,
    pruning_path,
    split_steps,
)

from .training import Grown

MOST_FRAMES = 64


@dataclass(frozen=True, eq=False)
class Stages:
    grown: Grown
    timing: Timing
    steps: Ints  # the step that each frame shows; a long film skips some

    @cached_property
    def leaves(self) -> Ints:
        timing, added = self.timing, np.maximum(self.grown.tree.branches - 1, 0)
        gained, lost = (
            np.bincount(np.minimum(frame, timing.frames), added, timing.frames + 1)[:-1]
            for frame in (timing.start, timing.end)
        )
        return np.asarray(1 + (gained - lost).cumsum(), np.intp)

    @cached_property
    def training_errors(self) -> Ints:
        return self._errors(self.grown.problem.X_train, self.grown.problem.y_train)

    @cached_property
    def scored_errors(self) -> Ints:
        problem = self.grown.problem
        if not len(problem.test):
            return self.training_errors
        return self._errors(problem.X_scored, problem.y_scored)

    def predictions(self, X: Floats) -> Ints:
        """(frames, rows)."""
        return self._by_frame(predictions_by_step, X)

    def tree_at(self, frame: int) -> Tree:
        return self.timing.tree_at(frame)

    def _errors(self, X: Floats, y: Ints) -> Ints:
        return np.asarray(np.rint(len(y) * (1 - self._by_frame(accuracy_by_step, X, y))), np.intp)

    def _by_frame(self, work: Callable[..., Any], *rows: Floats | Ints) -> Any:
        """Pruning is growth played backwards."""
        timing, frames = self.timing, self.timing.frames
        return work(timing.tree, frames - np.minimum(timing.end, frames), frames, *rows)[::-1]


@dataclass(frozen=True, eq=False)
class Growth(Stages):
    """A step is a number of splits."""

    order: Ints  # the nodes, in the order in which they split

    def _by_frame(self, work: Callable[..., Any], *rows: Floats | Ints) -> Any:
        return work(self.timing.tree, self.timing.start, self.timing.frames, *rows)


@dataclass(frozen=True, eq=False)
class AlphaPruning(Stages):
    """A step is a place in the path's α sequence."""

    path: PruningPath
    validation: AlphaValidation | None  # None if there are too few rows to make folds

    @property
    def alphas(self) -> Floats:
        return self.path.alphas[self.steps]

    @property
    def measure(self) -> str:
        return MEASURES[self.path.criterion]

    @property
    def best_frame(self) -> int:
        return int(self.steps.searchsorted(self.validation.best)) if self.validation else 0


@dataclass(frozen=True, eq=False)
class PessimisticPruning(Stages):
    """A step is a number of nodes reviewed."""

    review: PessimisticReview
    order: Ints  # the nodes that split, from the bottom up


def growth(grown: Grown) -> Growth:
    tree, step_of = grown.tree, split_steps(grown.tree)
    order = step_of.argsort()[: tree.nodes - tree.leaves]
    steps = _thinned(len(order))
    return Growth(
        grown, Timing.growing(tree, steps.searchsorted(step_of), len(steps)), steps, order
    )


def alpha_pruning(grown: Grown, criterion: str, progress: Progress | None = None) -> AlphaPruning:
    problem, path = grown.problem, pruning_path(grown.tree, criterion)
    last = len(path.alphas) - 1
    steps, validation = last - _thinned(last)[::-1], None
    if len(problem.train) >= FOLDS:
        folds = stratified_folds(problem.y_train, FOLDS, problem.seed)
        validation = cross_validate_alpha(path, problem.X_train, problem.y_train, folds, progress)
        steps = np.union1d(steps, [validation.best])
    timing = Timing.shrinking(grown.tree, steps.searchsorted(path.collapse_step), len(steps))
    return AlphaPruning(grown, timing, steps, path, validation)


def pessimistic_pruning(grown: Grown) -> PessimisticPruning:
    tree, review = grown.tree, pessimistic_review(grown.tree)
    order = np.flatnonzero(~tree.is_leaf)[::-1]
    steps = len(order) - _thinned(len(order))[::-1]
    end = np.full(tree.nodes, NEVER)
    end[order] = np.where(review.cut[order], steps.searchsorted(1 + np.arange(len(order))), NEVER)
    for level in tree.levels[1:]:
        end[level] = np.minimum(end[level], end[tree.parent[level]])
    timing = Timing.shrinking(tree, end, len(steps))
    return PessimisticPruning(grown, timing, steps, review, order)


def _thinned(last: int) -> Ints:
    """0 to `last`; if that is too many, every early one and ever fewer of the rest."""
    if last < MOST_FRAMES:
        return np.arange(last + 1)
    every = MOST_FRAMES // 2
    later = np.geomspace(every, last, MOST_FRAMES - every).round().astype(np.intp)
    return np.union1d(np.arange(every), later)
