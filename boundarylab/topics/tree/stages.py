"""The stages of a tree: growing, pruned along α, and reviewed by C4.5's pessimistic rule."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures.tree_timing import NEVER, Timing
from boundarylab.figures.tree_words import TreeWords
from boundarylab.models.tree import DecisionTree, validate_pruning
from engine.arrays import Floats, Ints, Progress
from engine.frames import kept_steps
from engine.trees import (
    AlphaValidation,
    PessimisticReview,
    PruningPath,
    Tree,
    accuracy_by_step,
    pessimistic_review,
    predictions_by_step,
    pruning_path,
    split_steps,
)

MOST_FRAMES = 64


@dataclass(frozen=True, eq=False)
class Stages:
    problem: Problem
    timing: Timing
    steps: Ints  # the step that each frame shows; a long run skips some

    @property
    def tree(self) -> Tree:
        """Fully grown."""
        return self.timing.tree

    @cached_property
    def words(self) -> TreeWords:
        return TreeWords(self.tree, self.problem.dataset)

    @cached_property
    def leaves(self) -> Ints:
        timing, added = self.timing, np.maximum(self.tree.branches - 1, 0)
        gained, lost = (
            np.bincount(np.minimum(frame, timing.frames), added, timing.frames + 1)[:-1]
            for frame in (timing.start, timing.end)
        )
        return np.asarray(1 + (gained - lost).cumsum(), np.intp)

    @cached_property
    def training_errors(self) -> Ints:
        return self._errors(self.problem.X_train, self.problem.y_train)

    @cached_property
    def scored_errors(self) -> Ints:
        return self._errors(self.problem.X_scored, self.problem.y_scored)

    def predictions(self, X: Floats) -> Ints:
        """(frames, rows)."""
        return self._by_frame(predictions_by_step, X)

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
        return work(self.tree, self.timing.start, self.timing.frames, *rows)


@dataclass(frozen=True, eq=False)
class AlphaPruning(Stages):
    """A step is a place in the path's α sequence."""

    path: PruningPath
    validation: AlphaValidation | None  # None if there are too few rows to make folds

    @property
    def alphas(self) -> Floats:
        return self.path.alphas[self.steps]

    @property
    def best_frame(self) -> int:
        return int(self.steps.searchsorted(self.validation.best)) if self.validation else 0


@dataclass(frozen=True, eq=False)
class PessimisticPruning(Stages):
    """A step is a number of nodes reviewed."""

    review: PessimisticReview
    order: Ints  # the nodes that split, from the bottom up


def growth(grown: DecisionTree) -> Growth:
    problem, tree, step_of = grown.problem, grown.tree, split_steps(grown.tree)
    order = step_of.argsort()[: tree.nodes - tree.leaves]
    accuracy = accuracy_by_step(tree, step_of, len(order) + 1, problem.X_scored, problem.y_scored)
    steps = np.union1d(kept_steps(len(order), MOST_FRAMES), [accuracy.argmax()])
    timing = Timing.growing(tree, steps.searchsorted(step_of), len(steps))
    return Growth(problem, timing, steps, order)


def alpha_pruning(grown: DecisionTree, cost: str, progress: Progress | None = None) -> AlphaPruning:
    problem, path = grown.problem, pruning_path(grown.tree, cost)
    steps, validation = _kept_from_the_end(len(path.alphas) - 1), None
    if folds := problem.folds():
        validation = validate_pruning(path, problem, folds, progress)
        steps = np.union1d(steps, [validation.best])
    timing = Timing.shrinking(grown.tree, steps.searchsorted(path.collapse_step), len(steps))
    return AlphaPruning(problem, timing, steps, path, validation)


def pessimistic_pruning(grown: DecisionTree) -> PessimisticPruning:
    tree, review = grown.tree, pessimistic_review(grown.tree)
    order = np.flatnonzero(~tree.is_leaf)[::-1]
    steps = _kept_from_the_end(len(order))
    end = np.full(tree.nodes, NEVER)
    end[order] = np.where(review.cut[order], steps.searchsorted(1 + np.arange(len(order))), NEVER)
    for level in tree.levels[1:]:
        end[level] = np.minimum(end[level], end[tree.parent[level]])
    timing = Timing.shrinking(tree, end, len(steps))
    return PessimisticPruning(grown.problem, timing, steps, review, order)


def _kept_from_the_end(last: int) -> Ints:
    """Pruning changes most at its end, when the tree is small."""
    return last - kept_steps(last, MOST_FRAMES)[::-1]
