"""What every model can do, and how a page that takes any model gets one fitted."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import Problem
from boundarylab.figures.maps import score_regions
from boundarylab.figures.marks import Mark
from boundarylab.figures.plane import Plane
from boundarylab.locale import _
from boundarylab.locale.formats import number, percent, quoted
from boundarylab.views.settings import Setting
from engine.arrays import Floats, Ints, Progress, stage
from engine.metrics.scores import EPSILON
from engine.trees.checks import TrainingSet, checked_training_set
from engine.trees.impurity import most_likely
from engine.trees.segments import runs_up_to

from .flexibility import Flexibility
from .script import Recipe

BATCH_CELLS = 20_000  # of the training rows that are fitted together
BLOCK_ROWS = 5000
GRID_SIDE = 97
INNER_FOLDS = 3
MANY_ROWS = 1500  # with more, one of the inner folds is enough to tune by


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """Fitted to a problem's training rows. It takes rows as the dataset holds them."""

    problem: Problem

    @property
    @abstractmethod
    def description(self) -> str:
        """A label such as "a tree with 5 leaves"."""

    @abstractmethod
    def probabilities(self, X: Floats) -> Floats:
        """(rows, classes), for a block of rows."""

    @abstractmethod
    def recipe(self) -> Recipe:
        """Its part of a scikit-learn script."""

    @property
    def tuning(self) -> str:
        """What was chosen for it, as in "λ = 0.1"."""
        return ""

    @property
    def caveats(self) -> Sequence[str]:
        """What anyone who relies on it should be told."""
        return ()

    @property
    def pools_categories(self) -> bool:
        """Whether rare categories are merged before it sees them."""
        return False

    @property
    def evidence(self) -> float:
        """How many rows or votes a probability is counted from; infinite if it is no count."""
        return np.inf

    def predict_proba(self, X: Floats, progress: Progress | None = None) -> Floats:
        parts, blocks = [], np.array_split(X, 1 + len(X) // BLOCK_ROWS)
        for done, block in enumerate(blocks):
            if progress:
                progress(done / len(blocks))
            parts.append(self.probabilities(block))
        return np.concatenate(parts)

    def decide(self, proba: Floats) -> Ints:
        return most_likely(proba)

    def predict(self, X: Floats) -> Ints:
        return self.decide(self.predict_proba(X))

    def regions(self, plane: Plane) -> list[Mark]:
        """Itself on the plane, for `maps.regions`. A subclass may do better than this grid."""
        return [score_regions(plane, self.log_probabilities(plane))]

    def log_probabilities(self, plane: Plane) -> Floats:
        """(classes, y, x) over the plane."""
        proba = self.predict_proba(plane.grid(GRID_SIDE)).clip(EPSILON)
        return np.log(proba).T.reshape(-1, GRID_SIDE, GRID_SIDE)

    def probability_heading(self, name: str) -> str:
        return _("probability of {name}", name=name)

    def answer(self, proba: Floats) -> str:
        """A sentence on one row's probabilities."""
        code = self.decide(proba[None])[0]
        name = quoted(self.problem.dataset.classes[code])
        return _(
            "Predicted: {name}, with probability {share}.", name=name, share=percent(proba[code])
        )


@dataclass(frozen=True, eq=False)
class Thresholded(Model):
    """A two-class model that says yes from a probability of `threshold` up."""

    model: Model
    threshold: float

    @property
    def description(self) -> str:
        threshold = number(self.threshold, 12)
        return _("{model}, at threshold {value}", model=self.model.description, value=threshold)

    @property
    def caveats(self) -> Sequence[str]:
        return self.model.caveats

    @property
    def pools_categories(self) -> bool:
        return self.model.pools_categories

    def probabilities(self, X: Floats) -> Floats:
        return self.model.probabilities(X)

    def decide(self, proba: Floats) -> Ints:
        return (proba[:, 1] >= self.threshold).astype(np.intp)

    def recipe(self) -> Recipe:
        return replace(self.model.recipe(), threshold=self.threshold)

    def probability_heading(self, name: str) -> str:
        return self.model.probability_heading(name)

    def answer(self, proba: Floats) -> str:
        no, yes = map(quoted, self.problem.dataset.classes)
        if proba[1] >= self.threshold:
            text = _("Predicted: {yes}. Its probability, {share}, reaches the threshold.")
        else:
            text = _("Predicted: {no}. The probability of {yes}, {share}, is below the threshold.")
        return text.format(no=no, yes=yes, share=percent(proba[1], 2))


@dataclass(frozen=True)
class Learner:
    """A way to get a model for any problem. Whatever it tunes, it tunes on training rows alone."""

    code: str  # in links
    name: str
    complexity: int  # of models that do equally well, the lowest is recommended
    settings: Callable[[Problem], Sequence[Setting[Any]]]  # with defaults that suit the problem
    fit: Callable[..., Model]  # takes the problem, the settings' values and `progress`
    _: KW_ONLY
    # Its peak memory in bytes, from the problem and the settings' values.
    size: Callable[..., int] = lambda problem, *values: sizes.linear(problem)
    # As `fit`, but from a batch of problems to their models, if it is quicker so.
    fit_together: Callable[..., Sequence[Model]] | None = None
    takes_weights: bool = False  # whether `fit` also takes `weights`, one a training row
    is_quick: bool = False  # its folds are done before a worker process could start
    variants: "tuple[Learner, ...]" = ()  # stand in for it where models are compared
    flexibility: tuple[Flexibility, ...] = ()  # the axes along which it can overfit

    @property
    def fit_batch(self) -> Callable[..., Sequence[Model]]:
        return self.fit_together or partial(_in_turn, self.fit)


def _in_turn(
    fit: Callable[..., Model], batch: Sequence[Problem], *values: Any, progress: Progress | None
) -> list[Model]:
    return [fit(p, *values, progress=stage(progress, k, len(batch))) for k, p in enumerate(batch)]


def batches(problems: Sequence[Problem]) -> list[Sequence[Problem]]:
    """Small problems together, and each large one alone."""
    return [problems[run] for run in runs_up_to(np.array([p.cells for p in problems]), BATCH_CELLS)]


def training_sets(problems: Sequence[Problem]) -> list[TrainingSet]:
    """As trees take them. A problem would keep its `X_train`, so that is not asked for."""
    return [
        checked_training_set(p.dataset.X[p.train], p.y_train, p.dataset.categorical, p.classes)
        for p in problems
    ]


def inner_folds(problem: Problem) -> list[Problem]:
    folds = problem.folds(INNER_FOLDS)
    return folds[:1] if len(problem.train) > MANY_ROWS else folds
