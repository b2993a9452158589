"""Scores, each beside its baseline and saying which rows it is from."""

from collections.abc import Sequence

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.locale.formats import counted, percent, shorten
from engine.arrays import Ints

from .scene import Score


def accuracy_scores(problem: Problem, judged_errors: Ints, training_errors: Ints) -> list[Score]:
    """The headline of a model page, from the number of wrong rows in each frame."""

    def score(name: str, errors: Ints, rows: int) -> Score:
        wrong = np.atleast_1d(errors).tolist()
        values = [percent(1 - each / rows) for each in wrong]
        return Score(f"{name} accuracy", values, [f"{each:,} wrong of {rows:,}" for each in wrong])

    scores = [score(problem.judged_on, judged_errors, len(problem.judged)), baseline_score(problem)]
    if len(problem.test):
        scores.append(score("training", training_errors, len(problem.train)))
    return scores


def baseline_score(problem: Problem) -> Score:
    majority = shorten(problem.dataset.classes[problem.majority], 20)
    rows = len(problem.judged)
    wrong = f"{round(rows * (1 - problem.baseline)):,} wrong of "
    return Score(
        f"always guessing “{majority}”",
        percent(problem.baseline),
        wrong + counted(rows, f"{problem.judged_on} row"),
    )


def confusion_rows(matrix: Ints, classes: Sequence[str]) -> tuple[list[str], list[list[str]]]:
    """A header and rows: the true class down the side, the predicted one along the top."""
    rows = [
        [name, *(f"{cell:,}" for cell in cells)]
        for name, cells in zip(classes, matrix.tolist(), strict=True)
    ]
    return ["true ↓  predicted →", *classes], rows
