"""Scores, each beside its baseline and saying which rows it is from."""

from collections.abc import Sequence

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.locale import _
from boundarylab.locale.formats import percent, quoted, shorten
from engine.arrays import Ints

from .scene import Score


def accuracy_scores(problem: Problem, scored_errors: Ints, training_errors: Ints) -> list[Score]:
    """The headline of a model page, from the number of wrong rows in each frame."""
    training = accuracy_score(_("training accuracy"), training_errors, len(problem.train))
    if not len(problem.test):
        return [training, baseline_score(problem)]
    test = accuracy_score(_("test accuracy"), scored_errors, len(problem.test))
    return [test, baseline_score(problem), training]


def accuracy_score(label: str, errors: Ints, rows: int) -> Score:
    wrong = np.atleast_1d(errors).tolist()
    details = [_("{wrong} wrong of {rows}", wrong=n, rows=rows) for n in wrong]
    return Score(label, [percent(1 - each / rows) for each in wrong], details)


def guess_label(problem: Problem) -> str:
    majority = shorten(problem.dataset.classes[problem.majority], 20)
    return _("always guessing {name}", name=quoted(majority))


def baseline_score(problem: Problem) -> Score:
    wrong = round(len(problem.scored) * (1 - problem.baseline))
    detail = _("{wrong} wrong of {rows}", wrong=wrong, rows=problem.scored_rows)
    return Score(guess_label(problem), percent(problem.baseline), detail)


def confusion_rows(matrix: Ints, classes: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """A header and rows: the true class down the side, the predicted one along the top."""
    rows = [
        [name, *(f"{cell:,}" for cell in cells)]
        for name, cells in zip(classes, matrix.tolist(), strict=True)
    ]
    return [_("true ↓  predicted →"), *classes], rows
