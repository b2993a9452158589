"""The models that can be taken away. Two descriptions of the same model compare equal."""

from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from boundarylab.datasets.problem import Prepared, Problem
from boundarylab.locale.formats import counted, number
from engine.arrays import Floats, Ints
from engine.linear import predictions, probabilities
from engine.trees import Forest, Tree
from engine.trees.impurity import most_likely


@dataclass(frozen=True)
class ShownLogistic:
    prepared: Prepared
    coefficients: Floats = field(compare=False)  # (outputs, 1 + width), for the scaled terms
    multiclass: str = "softmax"
    l1: float = 0.0
    l2: float = 0.0
    _: KW_ONLY
    optimum: bool = True  # False for a step on the way, or a run that did not converge
    threshold: float | None = None  # with two classes, the least probability that counts as yes
    about: str = ""
    _compared: bytes = field(init=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_compared", self.coefficients.tobytes())

    @property
    def problem(self) -> Problem:
        return self.prepared.problem

    @property
    def name(self) -> str:
        if self.threshold is None:
            return "logistic regression"
        return f"logistic regression with threshold {number(self.threshold, 12)}"

    @property
    def cells_a_row(self) -> int:
        return self.prepared.design.width + self.problem.classes

    def answer(self, X: Floats) -> tuple[Ints, Floats]:
        """Each row's class, and each class's probability."""
        terms = self.prepared.design.transform(X)
        proba = probabilities(self.coefficients, terms, self.multiclass)
        if self.threshold is None:
            return predictions(self.coefficients, terms), proba
        return (proba[:, 1] >= self.threshold).astype(np.intp), proba


@dataclass(frozen=True)
class ShownTree:
    """`tree` is already cut back, and holds its own growth settings. The rest says how."""

    problem: Problem
    tree: Tree
    _: KW_ONLY
    splits: int | None = None  # growth was halted after this many
    alpha: float | None = None  # in rows, as in `pruning_path`
    cost: str | None = None  # what α is set against, if not the criterion of growth
    pessimistic: bool = False
    about: str = ""

    @property
    def name(self) -> str:
        return f"tree with {self.tree.leaves:,} {'leaf' if self.tree.leaves == 1 else 'leaves'}"

    @property
    def cells_a_row(self) -> int:
        return self.tree.columns + self.tree.classes

    def answer(self, X: Floats) -> tuple[Ints, Floats]:
        proba = self.tree.predict_proba(X)
        return most_likely(proba), proba


@dataclass(frozen=True)
class ShownForest:
    problem: Problem
    forest: Forest
    _: KW_ONLY
    about: str = ""

    @property
    def name(self) -> str:
        return f"forest of {counted(self.forest.trees, 'tree')}"

    @property
    def cells_a_row(self) -> int:
        return self.forest.columns + self.forest.classes + self.forest.trees

    def answer(self, X: Floats) -> tuple[Ints, Floats]:
        shares = self.forest.predict_proba(X)
        return shares.argmax(axis=1), shares


Shown = ShownLogistic | ShownTree | ShownForest
