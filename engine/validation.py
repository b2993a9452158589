"""Cross-validation: fit on all folds but one, judge on that one, and repeat for each fold."""

from collections.abc import Callable, Iterable, Sized
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle
from typing import TypeVar

import numpy as np

from .arrays import Floats, Progress, stage
from .parallel import run_on

Fold = TypeVar("Fold")
Result = TypeVar("Result")


def cross_validate(
    fit_and_judge: Callable[[Fold, Progress | None], Result],
    folds: Iterable[Fold],
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> list[Result]:
    """Each fold's result. A generator keeps one fold in memory, and its progress is per fold."""
    if executor:
        return run_on(executor, fit_and_judge, folds, progress)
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
