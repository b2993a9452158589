"""The order of the steps, for every page: split, then prepare, learning from training rows only."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.errors import DataError
from boundarylab.limits import MAX_CELLS, MAX_LIFTED_COLUMNS
from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import listed
from engine.arrays import Floats, Ints
from engine.metrics import baseline_accuracy
from engine.prepare import (
    Design,
    design_width,
    learn_design,
    stratified_folds,
    stratified_split,
)
from engine.prepare.lifting import monomial_count

FOLDS = 5
FEW_FOLDS = 3  # where fits are slow, and rows so many that more folds would tell little more


@dataclass(frozen=True, eq=False)
class Problem:
    """A dataset with its rows divided. There may be no test rows."""

    dataset: Dataset
    train: Ints
    test: Ints
    seed: int
    # Taken out of the training rows, to prune a tree by.
    validation: Ints = field(default_factory=lambda: np.empty(0, np.intp))

    @cached_property
    def X_train(self) -> Floats:
        return self.dataset.X[self.train]

    @cached_property
    def y_train(self) -> Ints:
        return self.dataset.y[self.train]

    @property
    def classes(self) -> int:
        return len(self.dataset.classes)

    @property
    def outputs(self) -> int:
        """A linear model's scores a row: one for two classes, otherwise one a class."""
        return self.classes if self.classes > 2 else 1

    @property
    def cells(self) -> int:
        """Of the training rows."""
        return len(self.train) * len(self.dataset.features)

    def width(self, degree: int = 1) -> int:
        """The columns that a linear model gets, after encoding and lifting."""
        numbers = len(self.dataset.features) - len(self.dataset.categorical)
        return monomial_count(numbers, degree) + self._indicators

    @cached_property
    def _indicators(self) -> int:
        columns = self.dataset.categorical
        return design_width(self.X_train, columns) - (len(self.dataset.features) - len(columns))

    @property
    def scored(self) -> Ints:
        """The rows that scores are from: the test rows or, failing those, the training rows."""
        return self.test if len(self.test) else self.train

    @property
    def scored_rows(self) -> str:
        """As in "50 test rows"."""
        count = quantities.test_rows if len(self.test) else quantities.training_rows
        return count(len(self.scored))

    @property
    def accuracy_label(self) -> str:
        return _("test accuracy") if len(self.test) else _("training accuracy")

    @cached_property
    def X_scored(self) -> Floats:
        return self.dataset.X[self.scored]

    @cached_property
    def y_scored(self) -> Ints:
        return self.dataset.y[self.scored]

    @cached_property
    def majority(self) -> int:
        return int(np.bincount(self.y_train).argmax())

    @cached_property
    def baseline(self) -> float:
        """The accuracy of always guessing the majority, on the scored rows."""
        return baseline_accuracy(self.y_train, self.y_scored) or 0.0

    def folds(self, count: int = FOLDS) -> list["Problem"]:
        """The training rows divided again, to choose settings without touching the test rows."""
        rows = np.unique(self.train)  # copies of a row stay together, or it would predict itself
        folds = stratified_folds(self.dataset.y[rows], count, self.seed)
        sides = (np.isin(self.train, rows[held_out]) for _kept, held_out in folds)
        return [replace(self, train=self.train[~held], test=self.train[held]) for held in sides]

    @cached_property
    def notes(self) -> tuple[str, ...]:
        tested = np.bincount(self.dataset.y[self.test], minlength=self.classes)
        untested = [self.dataset.classes[code] for code in np.flatnonzero(tested == 0)]
        if not len(self.test) or not untested:
            return ()
        if self.dataset.is_test is not None:
            return (_("The test file has no row of {classes}.", classes=listed(untested)),)
        note = ngettext(
            "{classes} has too few rows to split, so it stays in training, and the test score "
            "leaves it out.",
            "{classes} have too few rows to split, so they stay in training, and the test score "
            "leaves them out.",
            len(untested),
            classes=listed(untested),
        )
        return (note,)


def split(dataset: Dataset, test_share: float, seed: int) -> Problem:
    if dataset.is_test is None:
        return Problem(dataset, *stratified_split(dataset.y, test_share, seed), seed)
    return Problem(dataset, np.flatnonzero(~dataset.is_test), np.flatnonzero(dataset.is_test), seed)


def keep_columns(problem: Problem, columns: Sequence[int]) -> Problem:
    dataset = problem.dataset
    features = tuple(dataset.features[j] for j in columns)
    narrowed = replace(dataset, X=dataset.X[:, list(columns)], features=features)
    return replace(problem, dataset=narrowed)


@dataclass(frozen=True, eq=False)
class Prepared:
    """A problem as a linear model takes it: encoded, imputed, lifted and scaled."""

    problem: Problem
    design: Design

    @cached_property
    def X_train(self) -> Floats:
        return self.design.transform(self.problem.X_train)

    @cached_property
    def X_scored(self) -> Floats:
        if not len(self.problem.test):
            return self.X_train
        return self.design.transform(self.problem.X_scored)


def prepare(
    problem: Problem,
    degree: int = 1,
    scaling: str = "standard",
    references: Sequence[tuple[int, int]] = (),
) -> Prepared:
    """`references` pairs a category column with the code that its others are compared with."""
    dataset = problem.dataset
    width = problem.width(degree)
    way_out = (
        _("Lower the degree or use fewer features.") if degree > 1 else _("Use fewer features.")
    )
    if width * len(dataset.y) > MAX_CELLS:
        raise DataError(
            _(
                "The model would need {columns} columns of {rows} rows, past the limit of "
                "{limit} cells. {way_out}",
                columns=width,
                rows=len(dataset.y),
                limit=MAX_CELLS,
                way_out=way_out,
            )
        )
    if degree > 1 and width > MAX_LIFTED_COLUMNS:
        raise DataError(
            _(
                "Degree {degree} would make {columns} polynomial features, past the limit of "
                "{limit}. {way_out}",
                degree=degree,
                columns=width,
                limit=MAX_LIFTED_COLUMNS,
                way_out=way_out,
            )
        )
    if not width:
        raise DataError(
            _(
                "No feature is left to learn from: in the training rows each category column has "
                "one value, or only rare ones. Choose other features."
            )
        )
    design = learn_design(problem.X_train, dataset.categorical, degree, scaling, dict(references))
    return Prepared(problem, design)
