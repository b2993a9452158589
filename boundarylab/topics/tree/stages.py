"""The stages of a tree: as it grows, or as one of the kinds of pruning goes through it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.figures.tree_timing import NEVER, Timing
from boundarylab.figures.tree_words import TreeWords
from boundarylab.locale import quantities
from boundarylab.models.tree import DecisionTree, validate_pruning
from engine.arrays import Bools, Floats, Ints, Progress
from engine.frames import kept_steps
from engine.trees import (
    AlphaValidation,
    Decision,
    PessimisticReview,
    PruningPath,
    Tree,
    ValidationReview,
    accuracy_by_step,
    pessimistic_review,
    post_prune,
    pre_prune,
    predictions_by_step,
    prune_pessimistic,
    pruning_path,
    split_steps,
)

MOST_FRAMES = 64


@dataclass(frozen=True, eq=False)
class Stages:
    grown: DecisionTree
    timing: Timing
    steps: Ints  # the step that each frame shows; a long run skips some

    @property
    def problem(self) -> Problem:
        return self.grown.problem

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

    @cached_property
    def compared(self) -> tuple[Tree, Tree]:
        """This tree and the one grown without any splits by hand, as they end up."""
        return self._finished(self.tree), self._finished(self.grown.unaided or self.tree)

    @property
    def scored_on(self) -> tuple[Ints, str]:
        """The fairest rows that there are, and their count in words."""
        problem = self.problem
        if len(problem.test) or not len(problem.validation):
            return problem.scored, problem.scored_rows
        return problem.validation, quantities.validation_rows(len(problem.validation))

    def wrong(self, tree: Tree, rows: Ints) -> int:
        dataset = self.problem.dataset
        return int((tree.predict(dataset.X[rows]) != dataset.y[rows]).sum())

    def _finished(self, tree: Tree) -> Tree:
        return tree

    def predictions(self, X: Floats) -> Ints:
        """(frames, rows)."""
        return self._by_frame(predictions_by_step, X)

    def _errors(self, X: Floats, y: Ints) -> Ints:
        return np.asarray(np.rint(len(y) * (1 - self._by_frame(accuracy_by_step, X, y))), np.intp)

    def _by_frame(self, work: Callable[..., Any], *rows: Floats | Ints) -> Any:
        timing, frames = self.timing, self.timing.frames
        if timing.start.any():
            return work(timing.tree, timing.start, frames, *rows)
        # Pruning is growth played backwards.
        return work(timing.tree, frames - np.minimum(timing.end, frames), frames, *rows)[::-1]


@dataclass(frozen=True, eq=False)
class Growth(Stages):
    """A step is a number of splits."""

    order: Ints  # the nodes, in the order in which they split


@dataclass(frozen=True, eq=False)
class AlphaPruning(Stages):
    """A step is a place in the path's α sequence."""

    path: PruningPath
    validation: AlphaValidation | None  # None with too few rows for folds, or splits by hand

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

    def _finished(self, tree: Tree) -> Tree:
        return prune_pessimistic(tree)


@dataclass(frozen=True, eq=False)
class ValidatedPruning(Stages):
    """A step is a number of decisions, each made by the validation rows."""

    review: ValidationReview

    @property
    def shown(self) -> list[Decision]:
        """The latest decision in each frame after the first."""
        return [self.review.decisions[step - 1] for step in self.steps[1:].tolist()]

    @property
    def validation_errors(self) -> Ints:
        return len(self.problem.validation) - self.review.right[self.steps]

    @cached_property
    def is_tied(self) -> Bools:
        """The nodes without a single largest class."""
        shares = self.tree.frequencies
        return np.asarray((shares >= shares.max(axis=1, keepdims=True) - 1e-9).sum(axis=1) > 1)

    def _finished(self, tree: Tree) -> Tree:
        return post_prune(tree, *_validation_rows(self.problem)).tree


class PrePruning(ValidatedPruning):
    def _finished(self, tree: Tree) -> Tree:
        return pre_prune(tree, *_validation_rows(self.problem)).tree


def growth(grown: DecisionTree) -> Growth:
    problem, tree, step_of = grown.problem, grown.tree, split_steps(grown.tree)
    order = step_of.argsort()[: tree.nodes - tree.leaves]
    accuracy = accuracy_by_step(tree, step_of, len(order) + 1, problem.X_scored, problem.y_scored)
    steps = np.union1d(kept_steps(len(order), MOST_FRAMES), [accuracy.argmax()])
    timing = Timing.growing(tree, steps.searchsorted(step_of), len(steps))
    return Growth(grown, timing, steps, order)


def alpha_pruning(grown: DecisionTree, cost: str, progress: Progress | None = None) -> AlphaPruning:
    problem, path = grown.problem, pruning_path(grown.tree, cost)
    steps, validation = _kept_from_the_end(len(path.alphas) - 1), None
    if not grown.own and (folds := problem.folds()):  # a fold cannot repeat a split made by hand
        validation = validate_pruning(path, problem, folds, progress)
        steps = np.union1d(steps, [validation.best])
    timing = Timing.shrinking(grown.tree, steps.searchsorted(path.collapse_step), len(steps))
    return AlphaPruning(grown, timing, steps, path, validation)


def pessimistic_pruning(grown: DecisionTree) -> PessimisticPruning:
    tree, review = grown.tree, pessimistic_review(grown.tree)
    order = np.flatnonzero(~tree.is_leaf)[::-1]
    steps = _kept_from_the_end(len(order))
    timing = _cutting(tree, _frames_of(tree, order, review.cut[order], steps), len(steps))
    return PessimisticPruning(grown, timing, steps, review, order)


def pre_pruning(grown: DecisionTree) -> PrePruning:
    tree, review = grown.tree, pre_prune(grown.tree, *_validation_rows(grown.problem))
    steps = kept_steps(len(review.decisions), MOST_FRAMES)
    timing = Timing.growing(tree, _frames_of(tree, review.nodes, review.splits, steps), len(steps))
    return PrePruning(grown, timing, steps, review)


def post_pruning(grown: DecisionTree) -> ValidatedPruning:
    tree, review = grown.tree, post_prune(grown.tree, *_validation_rows(grown.problem))
    steps = _kept_from_the_end(len(review.decisions))
    timing = _cutting(tree, _frames_of(tree, review.nodes, ~review.splits, steps), len(steps))
    return ValidatedPruning(grown, timing, steps, review)


def _validation_rows(problem: Problem) -> tuple[Floats, Ints]:
    return problem.dataset.X[problem.validation], problem.dataset.y[problem.validation]


def _frames_of(tree: Tree, order: Ints, changes: Bools, steps: Ints) -> Ints:
    """The frame in which each node changes, if `order` has one node a step."""
    frames = np.full(tree.nodes, NEVER)
    frames[order[changes]] = steps.searchsorted(1 + np.flatnonzero(changes))
    return frames


def _cutting(tree: Tree, end: Ints, frames: int) -> Timing:
    """A cut takes all the splits below it too."""
    for level in tree.levels[1:]:
        end[level] = np.minimum(end[level], end[tree.parent[level]])
    return Timing.shrinking(tree, end, frames)


def _kept_from_the_end(last: int) -> Ints:
    """Pruning changes most at its end, when the tree is small."""
    return last - kept_steps(last, MOST_FRAMES)[::-1]
