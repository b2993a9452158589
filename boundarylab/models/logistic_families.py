"""Logistic regression made more flexible: by a higher degree, or by a weaker penalty."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import Problem, prepare
from boundarylab.errors import DataError
from boundarylab.limits import MAX_PENALISED_CELLS, MAX_REFITTED_CELLS, MAX_REFITTED_WEIGHTS
from boundarylab.locale import N_, _
from boundarylab.locale.formats import number
from engine.arrays import Floats, Ints
from engine.linear import probabilities
from engine.linear.refits import refit_ridges
from engine.prepare import Design
from engine.prepare.lifting import MAX_DEGREE, monomial_count
from engine.trees.impurity import most_likely

from .flexibility import Family, Fitted, Flexibility

STRENGTHS = (1.0, 0.1, 0.01, 0.001, 1e-4, 1e-5, 1e-6, 1e-7)
SLIGHT = 1e-7  # keeps the weights finite where a high degree separates the classes
BATCH_CELLS = 200_000  # of the design matrices that are fitted together
QUICK_CELLS = 300_000  # training rows × weights, where the degree is ours to choose


def by_degree(problem: Problem) -> Family:
    degrees = list(range(1, _highest_degree(problem, MAX_REFITTED_CELLS) + 1))
    if len(degrees) < 2:
        raise DataError(
            _(
                "The degree cannot be raised here: that needs number columns, and at most {most} "
                "weights. Choose another model, or other features.",
                most=_most_weights(problem, MAX_REFITTED_CELLS),
            )
        )
    labels = [_("degree {degree}", degree=degree) for degree in degrees]
    description = _(
        "Logistic regression on standardised polynomial features. A slight L2 penalty, "
        "λ = {strength}, keeps the weights finite.",
        strength=number(SLIGHT),
    )
    fit = partial(_fit, degrees, [SLIGHT] * len(degrees))
    return Family(
        degrees, labels, description, fit, _size(problem, degrees[-1]), decide, is_smooth=True
    )


def by_penalty(problem: Problem) -> Family:
    degree = _highest_degree(problem, QUICK_CELLS)
    weights = problem.outputs * problem.width(degree)
    if weights > (most := MAX_PENALISED_CELLS // len(problem.train)):
        raise DataError(
            _(
                "Logistic regression would need {weights} weights, and at most {most} are refitted "
                "to these rows. Choose another model, or fewer features.",
                weights=weights,
                most=most,
            )
        )
    # A weak penalty takes many more steps, which a large model cannot afford.
    is_large = weights > _most_weights(problem, MAX_REFITTED_CELLS // 2)
    strengths = STRENGTHS[:4] if is_large else STRENGTHS
    labels = [f"λ = {number(strength)}" for strength in strengths]
    description = _(
        "Logistic regression of degree {degree} on standardised features, with an L2 penalty λ.",
        degree=degree,
    )
    fit = partial(_fit, [degree] * len(strengths), strengths)
    return Family(
        strengths, labels, description, fit, _size(problem, degree), decide, is_smooth=True
    )


def _most_weights(problem: Problem, cells: int) -> int:
    return min(MAX_REFITTED_WEIGHTS, cells // len(problem.train))


def _highest_degree(problem: Problem, cells: int) -> int:
    room = _most_weights(problem, cells) // problem.outputs
    if len(problem.dataset.categorical) == len(problem.dataset.features):
        return 1
    return max(
        (each for each in range(1, MAX_DEGREE + 1) if problem.width(each) <= room), default=1
    )


def _size(problem: Problem, degree: int) -> int:
    share = len(problem.train) / len(problem.dataset.y)
    return int(share * sizes.linear(problem, degree, copies=6)) + 5 * sizes.FLOAT * BATCH_CELLS


def decide(proba: Floats) -> Ints:
    """With two classes, a probability of exactly ½ counts as positive."""
    return (proba[..., 1] >= 0.5).astype(np.intp) if proba.shape[-1] == 2 else most_likely(proba)


def _fit(
    degrees: Sequence[int], strengths: Sequence[float], problems: Sequence[Problem]
) -> Iterator[Fitted]:
    """A lower degree's terms are among the highest's, so one design serves a whole family."""
    designs = [prepare(problem, degrees[-1]).design for problem in problems]
    width, numbers = max(design.width for design in designs), len(designs[0].numbers)
    indicators = np.arange(monomial_count(numbers, degrees[-1]), width)
    columns = [np.append(np.arange(monomial_count(numbers, each)), indicators) for each in degrees]
    step = max(1, BATCH_CELLS // (width * max(len(problem.train) for problem in problems)))
    for first in range(0, len(problems), step):
        batch = list(zip(designs, problems, strict=True))[first : first + step]
        samples = [(_terms(design, width, each.X_train), each.y_train) for design, each in batch]
        fits = refit_ridges(samples, columns, strengths, problems[0].classes)
        for (design, _problem), coefficients in zip(batch, fits, strict=True):
            yield partial(_probabilities, design, coefficients[..., : 1 + design.width])


def _terms(design: Design, width: int, X: Floats) -> Floats:
    """A sample that lacks a category gets a column of zeros, to be as wide as the others."""
    terms = design.transform(X)
    return terms if design.width == width else np.pad(terms, [(0, 0), (0, width - design.width)])


def _probabilities(design: Design, coefficients: Floats, X: Floats) -> Floats:
    return probabilities(coefficients, design.transform(X))


AXES = (
    Flexibility("degree", N_("Logistic regression, by degree"), N_("Degree"), by_degree),
    Flexibility("penalty", N_("Logistic regression, by penalty"), N_("Penalty λ"), by_penalty),
)
