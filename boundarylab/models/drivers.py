"""What drives a model, found from its predictions alone, so that it works for any model."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints

from .model import Model

MOST_ROWS, FEWEST_ROWS = 1000, 20
QUICK_CELLS = 100_000_000  # rows × features, for each feature
BLOCK_CELLS = 2_000_000
QUANTILES = (0.1, 0.3, 0.5, 0.7, 0.9)
MOST_CATEGORIES = 8


@dataclass(frozen=True, eq=False)
class Drivers:
    """Measured on `X`, a sample of the training rows. Those of a small table are repeated."""

    model: Model
    X: Floats

    @classmethod
    def of(cls, model: Model) -> "Drivers":
        problem = model.problem
        rows = np.clip(QUICK_CELLS // len(problem.dataset.features) ** 2, FEWEST_ROWS, MOST_ROWS)
        shuffled = np.random.default_rng(problem.seed).permutation(problem.train)
        return cls(model, problem.dataset.X[np.resize(shuffled, rows)])

    def importances(self) -> Floats:
        """For each feature, how much probability changes class on average when it is shuffled."""
        X, features = self.X, np.arange(self.X.shape[1])
        others = np.random.default_rng(self.model.problem.seed).permutation(X)
        intact, moved = self.model.predict_proba(X), []
        blocks = min(len(features), 1 + X.size * len(features) // BLOCK_CELLS)
        for some in np.array_split(features, blocks):
            tables = np.where((features == some[:, None])[:, None], others, X)
            proba = self.model.predict_proba(np.concatenate(tables)).reshape(-1, *intact.shape)
            moved.append(np.abs(proba - intact).sum(axis=2).mean(axis=1) / 2)
        return np.concatenate(moved)

    def partial_dependence(self, feature: int) -> tuple[Floats, Floats]:
        """Some usual values, and each class's mean probability if every row had that value."""
        problem = self.model.problem
        known = problem.X_train[~np.isnan(problem.X_train[:, feature]), feature]
        if feature in problem.dataset.categorical:
            codes, counts = np.unique(known, return_counts=True)
            values = codes[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]]
        else:
            values = np.unique(np.quantile(known, QUANTILES, method="nearest"))
            if len(values) == 1:  # nearly every row has it
                values = np.array([known.min(), known.max()])
        is_set = np.arange(self.X.shape[1]) == feature
        proba = [self.model.predict_proba(np.where(is_set, value, self.X)) for value in values]
        return values, np.mean(proba, axis=1)

    def classes_near(self, feature: int, values: Floats, k: int) -> Ints:
        """Of the training rows in the category `values[k]`, or nearer to it than to the others."""
        problem = self.model.problem
        column = problem.X_train[:, feature]
        if feature in problem.dataset.categorical:
            return problem.y_train[column == values[k]]
        nearest = np.digitize(column, values[:-1] / 2 + values[1:] / 2)
        return problem.y_train[(nearest == k) & ~np.isnan(column)]
