"""How a learner is made more or less flexible. The Overfitting page plays along any such axis."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from boundarylab.datasets.problem import Problem
from boundarylab.locale import _
from engine.arrays import Floats, Ints
from engine.trees.impurity import most_likely

# A fitted family: from rows as the dataset holds them, to probabilities (models, rows, classes).
Fitted = Callable[[Floats], Floats]

DEPTHS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16)


@dataclass(frozen=True, eq=False)
class Family:
    """Models from the least flexible to the most, which are fitted together to share the work."""

    values: Sequence[float]  # as links and the chart's axis give them
    labels: Sequence[str]  # as in "depth 3"
    description: str  # a sentence on what all of them have in common
    fit: Callable[[Sequence[Problem]], Iterable[Fitted]]  # to each problem's training rows in turn
    size: int  # the peak memory of that, in bytes
    decide: Callable[[Floats], Ints] = most_likely
    is_smooth: bool = False  # its probabilities have no steps, so a coarse grid can draw them


@dataclass(frozen=True)
class Flexibility:
    code: str  # in links; no two learners share one
    title: str  # names the model and the axis
    name: str  # the axis alone
    family: Callable[[Problem], Family]  # with values that suit the problem


def depths_for(problem: Problem) -> tuple[list[int], list[str]]:
    """With their labels. They go about as deep as a tree needs to isolate every training row."""
    deepest = max(1.5 * np.log2(len(problem.train)), 3)
    depths = [depth for depth in DEPTHS if depth <= deepest]
    return depths, [_("depth {depth}", depth=depth) for depth in depths]
