"""How well models do on rows they have not seen: cross-validation, and bias and variance."""

from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass, field
from functools import cached_property
from itertools import cycle
from typing import TypeVar

import numpy as np

from .arrays import Floats, Ints, Progress, stage

Fold = TypeVar("Fold")
Result = TypeVar("Result")


def cross_validate(
    fit_and_judge: Callable[[Fold, Progress | None], Result],
    folds: Iterable[Fold],
    progress: Progress | None = None,
) -> list[Result]:
    """Fit on all folds but one, judge on that one, and repeat for each fold.

    A generator keeps one fold in memory, and its progress is per fold.
    """
    count = len(folds) if isinstance(folds, Sized) else 1
    # Unlike a loop's variable, `map` lets go of each fold before the next one is made.
    return list(map(fit_and_judge, folds, cycle(stage(progress, k, count) for k in range(count))))


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """Held-out losses along a path of models, such as the strengths of a penalty."""

    losses: Floats  # (folds, models)
    complexity: Floats  # (models,): anything that rises as the models get more flexible

    @cached_property
    def mean(self) -> Floats:
        return self.losses.mean(axis=0)

    @cached_property
    def standard_error(self) -> Floats:
        return self.losses.std(axis=0) / np.sqrt(max(len(self.losses) - 1, 1))

    @cached_property
    def best(self) -> int:
        """The model with the lowest mean loss; of equals, the simplest."""
        return self._simplest_within(1e-12)

    @cached_property
    def one_standard_error(self) -> int:
        """The simplest model within one standard error of the best."""
        return self._simplest_within(self.standard_error[self.best] + 1e-12)

    def _simplest_within(self, margin: float) -> int:
        good = np.flatnonzero(self.mean <= self.mean.min() + margin)
        return int(good[self.complexity[good].argmin()])


@dataclass(frozen=True, eq=False)
class BiasVariance:
    """The expected squared error of a predicted probability, as bias² + variance + noise.

    With two classes the error is (prediction − label)². With more it is half the sum of that over
    the classes, which is the same thing for two.
    """

    bias_squared: Floats  # (models,): (mean prediction − true probability)²
    variance: Floats  # (models,): of the predictions, from one refit to the next
    noise: float  # p(1 − p), which no model can avoid

    @property
    def total(self) -> Floats:
        return self.bias_squared + self.variance + self.noise


@dataclass(eq=False)
class Spread:
    """The mean and variance of predictions (models, rows, classes) over refits, one at a time."""

    count: int = 0
    mean: Floats = field(default_factory=lambda: np.zeros(1))
    squares: Floats | float = 0.0  # (models,): Σ (prediction − mean)² over the refits

    def add(self, proba: Floats) -> None:
        self.merge(Spread(1, proba))

    def merge(self, other: "Spread") -> None:
        """Take in other refits. This is Welford's update, in which nothing large cancels."""
        change, share = other.mean - self.mean, other.count / (self.count + other.count)
        self.squares = self.squares + other.squares + _mean_square(change) * self.count * share
        self.count, self.mean = self.count + other.count, self.mean + change * share

    @property
    def variance(self) -> Floats:
        return np.divide(self.squares, self.count)

    def against(self, truth: Floats) -> BiasVariance:
        """`truth` holds the rows' true probabilities, shaped (rows, classes)."""
        noise = float((truth * (1 - truth)).sum(axis=1).mean() / 2)
        return BiasVariance(_mean_square(self.mean - truth), self.variance, noise)


def _mean_square(differences: Floats) -> Floats:
    return np.einsum("mrc,mrc->m", differences, differences) / (2 * differences.shape[1])


def expected_error(predicted: Ints, truth: Floats) -> Floats:
    """The chance that classes (..., rows) are wrong, given true probabilities (rows, classes).

    Predicting each row's likeliest class gives the least that is possible: the Bayes error.
    """
    return 1 - truth[np.arange(len(truth)), predicted].mean(axis=-1)
