"""Logistic regression, with a given L2 penalty or with one that is tuned."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import Problem, prepare
from boundarylab.errors import DataError
from boundarylab.figures.linear import linear_regions
from boundarylab.figures.marks import Mark
from boundarylab.figures.plane import Plane
from boundarylab.limits import MAX_COMPARED_CELLS, MAX_COMPARED_WEIGHTS
from boundarylab.locale import N_, _
from boundarylab.locale.formats import number
from boundarylab.views.model_settings import DEGREE
from boundarylab.views.settings import Number, Slider
from engine.arrays import Floats, Ints, Progress, stage
from engine.linear import fit_logistic, probabilities
from engine.linear.tuning import best_ridge
from engine.prepare import Design

from .logistic_families import AXES, decide
from .logistic_script import logistic_recipe
from .model import Learner, Model, inner_folds
from .script import Recipe

RIDGE = Slider(
    "ridge",
    N_("L2 penalty × rows"),
    N_("λ is this number divided by the rows trained on. It keeps the weights finite."),
    1.0,
    (0.0, 0.01, 0.1, 1.0, 10.0, 100.0, 1000.0),
)
STRENGTHS = np.array([1, 0.1, 0.01, 0.001, 0.0001])
UNTUNED = 0.01  # the strength to use where there are too few rows to try any
TOLERANCE = 1e-4  # Newton's decrement before its last step; no printed digit depends on more
FEW_NUMBERS = 4  # with more number features than this, the usual degree is 2


@dataclass(frozen=True, eq=False)
class Logistic(Model):
    design: Design
    coefficients: Floats  # (outputs, 1 + width), for the scaled terms
    multiclass: str = "softmax"
    l1: float = 0.0
    l2: float = 0.0
    _: KW_ONLY
    optimum: bool = True  # False for a step on the way, or a run that did not converge
    label: str = ""
    separation: str = ""  # a note on classes that it separates perfectly

    @property
    def description(self) -> str:
        return self.label or _("logistic regression")

    @property
    def tuning(self) -> str:
        return f"λ = {number(self.l1 + self.l2)}"

    @property
    def caveats(self) -> list[str]:
        unfinished = _("The weights are not a converged optimum, so more steps would change them.")
        return list(filter(None, [self.separation, "" if self.optimum else unfinished]))

    @property
    def pools_categories(self) -> bool:
        return True

    def probabilities(self, X: Floats) -> Floats:
        return probabilities(self.coefficients, self.design.transform(X), self.multiclass)

    def decide(self, proba: Floats) -> Ints:
        return decide(proba)

    def regions(self, plane: Plane) -> list[Mark]:
        return [linear_regions(plane, self.design, self.coefficients)]

    def recipe(self) -> Recipe:
        return logistic_recipe(self)


def with_ridge(
    problem: Problem,
    degree: int,
    ridge: float,
    progress: Progress | None = None,
    weights: Floats | None = None,
) -> Logistic:
    """`ridge` is λ × rows, which is scikit-learn's 1 / C."""
    prepared, l2 = prepare(problem, degree), ridge / len(problem.train)
    X, y = prepared.X_train, problem.y_train
    fit = fit_logistic(
        X, y, l2=l2, sample_weight=weights, classes=problem.classes, progress=progress
    )
    converged = fit.stop == "converged"
    return Logistic(problem, prepared.design, fit.coefficients, l2=l2, optimum=converged)


def tuned(problem: Problem, degree: int = 1, progress: Progress | None = None) -> Logistic:
    """The L2 penalty is weakened for as long as the log loss in inner folds falls."""
    if degree > 1:
        _check_size(problem, degree)
    strength = UNTUNED
    if folds := inner_folds(problem):
        prepared_folds = (prepare(fold, degree) for fold in folds)
        splits = (
            (each.X_train, each.problem.y_train, each.X_scored, each.problem.y_scored)
            for each in prepared_folds
        )
        strength = best_ridge(splits, STRENGTHS, problem.classes, stage(progress, 0, 2))
    prepared = prepare(problem, degree)
    fit = fit_logistic(
        prepared.X_train,
        problem.y_train,
        l2=strength,
        tolerance=TOLERANCE,
        classes=problem.classes,
        progress=stage(progress, 1, 2),
    )
    label = _(
        "logistic regression of degree {degree}, with an L2 penalty of λ = {strength}",
        degree=degree,
        strength=number(strength),
    )
    return Logistic(problem, prepared.design, fit.coefficients, l2=strength, label=label)


def _check_size(problem: Problem, degree: int) -> None:
    if len(problem.dataset.categorical) == len(problem.dataset.features):
        raise DataError(_("Polynomial features need number columns, and there are none."))
    most = min(MAX_COMPARED_WEIGHTS, MAX_COMPARED_CELLS // len(problem.train))
    weights = problem.outputs * problem.width(degree)
    if weights > most:
        raise DataError(
            _(
                "Degree {degree} would need {weights} weights, and at most {most} are fitted to "
                "these rows. Use a lower degree or fewer features.",
                degree=degree,
                weights=weights,
                most=most,
            )
        )


def _usual_degree(problem: Problem) -> list[Number[int]]:
    numbers = len(problem.dataset.features) - len(problem.dataset.categorical)
    return [DEGREE.but(low=2, default=2 if numbers > FEW_NUMBERS else 3)]


def _size(problem: Problem, degree: int, ridge: float) -> int:
    return sizes.linear(problem, degree)


def _compared_size(problem: Problem, degree: int) -> int:
    """One that is too large is refused before it takes any memory."""
    try:
        _check_size(problem, degree)
    except DataError:
        return 0
    return sizes.linear(problem, degree)


LEARNER = Learner(
    "logistic",
    N_("Logistic"),
    0,
    lambda problem: [DEGREE, RIDGE],
    with_ridge,
    takes_weights=True,
    size=_size,
    flexibility=AXES,
    variants=(
        Learner("plain", N_("Logistic"), 0, lambda problem: [], tuned, is_quick=True),
        Learner("polynomial", N_("Polynomial"), 2, _usual_degree, tuned, size=_compared_size),
    ),
)
