"""The models that are compared. Each learns all it needs from a problem's training rows alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.linear import LogisticModel, fit_path, loss_and_errors
from engine.metrics import baseline_proba
from engine.prepare import Design, design_width, stratified_folds
from engine.trees import Forest, Tree, cross_validate_alpha, grow_forest, grow_tree, pruning_path
from engine.trees.impurity import most_likely

from ...errors import DataError
from ...pipeline import Problem, prepare
from ...wording import counted, number

INNER_FOLDS = 3
STRENGTHS = np.array([1, 0.1, 0.01, 0.001, 0.0001])
UNTUNED = 2  # the strength to use where there are too few rows to try any
MOST_LIFTED_WEIGHTS = 2000
MOST_LIFTED_CELLS = 20_000_000  # rows times weights
MOST_FOREST_ROWS = 2_500_000  # rows times trees, since every fold's forest is kept


@dataclass(frozen=True, eq=False)
class Fitted:
    model: LogisticModel | Tree | Forest | None  # None guesses the majority
    problem: Problem
    chosen: str = ""  # what tuning chose
    design: Design | None = None

    def predict_proba(self, X: Floats) -> Floats:
        if self.model is None:
            return baseline_proba(self.problem.y_train, len(X), self.problem.classes)
        return self.model.predict_proba(self.design.transform(X) if self.design else X)

    def decide(self, proba: Floats) -> Ints:
        """Ties are broken as on each model's own page."""
        if isinstance(self.model, LogisticModel) and self.model.classes == 2:
            return (proba[:, 1] >= 0.5).astype(np.intp)
        return most_likely(proba)


Learner = Callable[[Problem, int], Fitted]  # the number is the degree, or how many trees


def majority(problem: Problem, _: int) -> Fitted:
    return Fitted(None, problem)


def logistic(problem: Problem, degree: int) -> Fitted:
    """Standardised, with the L2 strength that has the least log loss in inner folds."""
    if degree > 1:
        _check_lift(problem, degree)
    losses = []
    for kept, held_out in _inner_folds(problem):
        inner = replace(problem, train=problem.train[kept], test=problem.train[held_out])
        prepared = prepare(inner, degree)
        path = fit_path(prepared.X_train, inner.y_train, 0.0, STRENGTHS, classes=problem.classes)
        losses.append(loss_and_errors(path.coefficients, prepared.X_judged, inner.y_judged)[0])
    best = int(np.mean(losses, axis=0).argmin()) if losses else UNTUNED
    prepared, strengths = prepare(problem, degree), STRENGTHS[: best + 1]
    path = fit_path(prepared.X_train, problem.y_train, 0.0, strengths, classes=problem.classes)
    return Fitted(path.at(best), problem, f"λ = {number(STRENGTHS[best])}", prepared.design)


def _lifted_weights(problem: Problem, degree: int) -> int:
    outputs = problem.classes if problem.classes > 2 else 1
    return outputs * design_width(problem.X_train, problem.dataset.categorical, degree)


def _check_lift(problem: Problem, degree: int) -> None:
    if len(problem.dataset.categorical) == len(problem.dataset.features):
        raise DataError("There are no number features to lift.")
    most = min(MOST_LIFTED_WEIGHTS, MOST_LIFTED_CELLS // len(problem.train))
    if (weights := _lifted_weights(problem, degree)) > most:
        raise DataError(
            f"Degree {degree} would need {weights:,} weights, and this page fits at most "
            f"{most:,} to these rows. {'Lower the degree or use' if degree > 2 else 'Use'} "
            "fewer features."
        )


def pruned_tree(problem: Problem, _: int) -> Fitted:
    """CART, cut back to the α that is most accurate in inner folds."""
    X, y = problem.X_train, problem.y_train
    full = grow_tree(X, y, "cart", problem.dataset.categorical, classes=problem.classes)
    path, folds = pruning_path(full), _inner_folds(problem)
    alpha = cross_validate_alpha(path, X, y, folds).best_alpha if folds else 0.0
    tree = path.tree_at(alpha)
    leaves = "1 leaf" if tree.leaves == 1 else f"{tree.leaves:,} leaves"
    return Fitted(tree, problem, f"α = {number(alpha, 3)}, {leaves}")


def forest(problem: Problem, trees: int) -> Fitted:
    if trees * len(problem.train) > MOST_FOREST_ROWS:
        raise DataError(
            f"{trees:,} trees on this many rows would need too much memory. Use fewer trees, or "
            "lower “Most rows”."
        )
    grown = grow_forest(
        problem.X_train,
        problem.y_train,
        trees,
        problem.seed,
        categorical=problem.dataset.categorical,
        classes=problem.classes,
    )
    return Fitted(grown, problem, counted(trees, "tree"))


def _inner_folds(problem: Problem) -> list[tuple[Ints, Ints]]:
    return stratified_folds(problem.y_train, INNER_FOLDS, problem.seed)
