"""The models that are compared. Each learns all it needs from a problem's training rows alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from boundarylab.datasets.problem import Problem, prepare
from boundarylab.errors import DataError
from boundarylab.locale.formats import counted, number
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import LogisticModel, fit_logistic
from engine.linear.tuning import best_ridge
from engine.metrics import baseline_proba
from engine.prepare import Design, design_width, stratified_folds
from engine.trees import (
    Forest,
    PruningPath,
    Tree,
    cross_validate_alpha,
    grow_forest,
    grow_tree,
    pruning_path,
)
from engine.trees.impurity import most_likely

INNER_FOLDS = 3
MANY_ROWS = 1500  # with more, one of the inner folds is enough to tune by
STRENGTHS = np.array([1, 0.1, 0.01, 0.001, 0.0001])
TOLERANCE = 1e-4  # Newton's decrement before its last step; no printed digit depends on more
UNTUNED = 0.01  # the strength to use where there are too few rows to try any
MOST_LIFTED_WEIGHTS = 2000
MOST_LIFTED_CELLS = 50_000_000  # rows times weights
MOST_FOREST_ROWS = 40_000_000  # rows times trees in all rounds, since every forest is kept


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


Learner = Callable[..., Fitted]  # takes a problem, its own settings and `progress`


def majority(problem: Problem, progress: Progress | None = None) -> Fitted:
    return Fitted(None, problem)


def logistic(problem: Problem, degree: int, progress: Progress | None = None) -> Fitted:
    """Standardised, with the L2 strength weakened while the log loss in inner folds falls."""
    if degree > 1:
        _check_lift(problem, degree)
    folds, strength = _inner_folds(problem), UNTUNED
    report = progress or (lambda share: None)

    def splits() -> Iterator[tuple[Floats, Ints, Floats, Ints]]:
        for kept, held_out in folds:
            inner = replace(problem, train=problem.train[kept], test=problem.train[held_out])
            prepared = prepare(inner, degree)
            report(0)
            yield prepared.X_train, inner.y_train, prepared.X_judged, inner.y_judged

    if folds:
        strength = best_ridge(splits(), STRENGTHS, problem.classes, stage(progress, 0, 2))
    prepared = prepare(problem, degree)
    report(0.5)
    model = fit_logistic(
        prepared.X_train,
        problem.y_train,
        l2=strength,
        tolerance=TOLERANCE,
        classes=problem.classes,
        progress=stage(progress, 1, 2),
    )
    return Fitted(model, problem, f"λ = {number(strength)}", prepared.design)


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


def pruned_tree(problem: Problem, min_leaf: int, progress: Progress | None = None) -> Fitted:
    """CART, cut back to the α that is most accurate in inner folds."""
    X, y, folds = problem.X_train, problem.y_train, _inner_folds(problem)

    def grown(rows: Ints | slice, part: int, depth: int | None = None) -> PruningPath:
        categorical, report = problem.dataset.categorical, stage(progress, part, 2)
        return pruning_path(
            grow_tree(
                X[rows],
                y[rows],
                "cart",
                categorical,
                depth,
                min_leaf=min_leaf,
                classes=problem.classes,
                progress=report,
            )
        )

    if len(folds) == 1:
        # The tuned tree's depth is a limit too, which saves growing what would be cut off.
        kept, held_out = folds[0]
        alpha, depth = _best_pruning(grown(kept, 0), X[held_out], y[held_out])
        path, alpha = grown(slice(None), 1, max(depth, 1)), alpha * len(y) / len(kept)
    else:
        path, alpha = grown(slice(None), 0), 0.0
        if folds:
            alpha = cross_validate_alpha(path, X, y, folds, stage(progress, 1, 2)).best_alpha
    tree = path.tree_at(alpha)
    leaves = "1 leaf" if tree.leaves == 1 else f"{tree.leaves:,} leaves"
    return Fitted(tree, problem, f"α = {number(alpha, 3)}, {leaves}")


def _best_pruning(path: PruningPath, X: Floats, y: Ints) -> tuple[float, int]:
    """An α in the middle of the most accurate step's range, and that tree's depth."""
    accuracy = path.accuracy(X, y)
    best = np.flatnonzero(accuracy >= accuracy.max() - 1e-12)[-1]
    # At twice the root's cost, no split survives.
    ends = np.append(path.alphas, 2 * path.node_costs[0])[best : best + 2]
    return float(np.sqrt(ends.prod())), len(path.tree_at(ends[0]).levels) - 1


def forests_too_large(problems: Sequence[Problem], trees: int) -> str:
    """Why a forest for each of the problems cannot be kept; empty if they can."""
    most = MOST_FOREST_ROWS // sum(len(problem.train) for problem in problems)
    return (
        f"With these rows and folds, at most {counted(most, 'tree')} fit in memory. Use fewer "
        "trees or fewer folds."
    ) * (trees > most)


def forest(problem: Problem, trees: int, min_leaf: int, progress: Progress | None = None) -> Fitted:
    grown = grow_forest(
        problem.X_train,
        problem.y_train,
        trees,
        problem.seed,
        categorical=problem.dataset.categorical,
        min_leaf=min_leaf,
        classes=problem.classes,
        progress=progress,
    )
    return Fitted(grown, problem, counted(trees, "tree"))


def _inner_folds(problem: Problem) -> list[tuple[Ints, Ints]]:
    folds = stratified_folds(problem.y_train, INNER_FOLDS, problem.seed)
    return folds[:1] if len(problem.train) > MANY_ROWS else folds
