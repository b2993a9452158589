"""An exercise on one step of batch gradient descent for logistic regression."""

from operator import mul
from random import Random

import numpy as np

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import prepare, split
from boundarylab.locale import _
from boundarylab.locale.formats import listed, number
from boundarylab.topics.logistic.training import Hyperparameters, TrainingRun, train
from boundarylab.topics.logistic.worksheet import update_tables
from boundarylab.views.blocks import Block, Paragraph, TextTable
from engine.arrays import Floats, Ints
from engine.linear import scores, sigmoid

from .exercise import Exercise, Step

ROWS = 3
FEATURES = "x₁", "x₂"
COEFFICIENTS = "b", "w₁", "w₂"
VALUES = -2, -1, 1, 2, 3
WEIGHTS = -1, -0.5, -0.4, -0.2, 0.2, 0.3, 0.5, 1
LARGEST_SCORE = 3  # past it, a probability is all but 0 or 1


def _draw_rows(rng: Random) -> tuple[Floats, Ints, Floats]:
    """Rows of both classes, and coefficients that give each a score of its own."""
    while True:
        X = np.array([rng.sample(VALUES, ROWS) for _name in FEATURES], float).T
        y = np.array(rng.sample([0, 0, 1, 1], ROWS))
        start = np.array([rng.sample(WEIGHTS, len(COEFFICIENTS))], float)
        sizes = abs(scores(start, X)).ravel().round(1)
        if len(set(sizes)) == ROWS and sizes.min() > 0 and sizes.max() <= LARGEST_SCORE:
            return X, y, start


def _one_step(X: Floats, y: Ints, start: Floats, rate: float) -> TrainingRun:
    """As the logistic page would make it, so that its worksheet is the solution."""
    dataset = Dataset(X, y, tuple(map(Feature, FEATURES)), ("0", "1"), "y")
    settings = Hyperparameters(
        solver="batch",
        rate=rate,
        schedule="constant",
        epochs=1,
        batch_size=ROWS,
        tolerance=0.0,
        start="own",
        l1=0.0,
        l2=0.0,
        multiclass="softmax",
        own=tuple(enumerate(start[0].tolist())),
    )
    return train(prepare(split(dataset, test_share=0, seed=0), scaling="none"), settings)


def _row_steps(row: int, z: float, intercept: float) -> tuple[Step, Step]:
    p = float(sigmoid(np.array(z)))
    no_intercept = {_("The intercept b is missing from the score."): z - intercept}
    flipped = {_("That is 1 − p. Mind the sign in p = 1 / (1 + e⁻ᶻ)."): 1 - p}
    return (
        Step(_("Score z of row {row}", row=row), z, 1, slips=no_intercept),
        Step(_("Probability p of row {row}", row=row), p, slips=flipped),
    )


def _gradient_step(name: str, value: float, x: Floats, y: Ints, probabilities: list[Step]) -> Step:
    xs, offset = x.tolist(), float(x @ y)

    def mean(*p: float) -> float:
        return float(sum(map(mul, p, xs)) - offset) / ROWS

    slips = {
        _("That is a sum for a mean. Divide by the rows."): lambda *p: ROWS * mean(*p),
        _("The sign is wrong. The error is p − y, not y − p."): lambda *p: -mean(*p),
    }
    label = _("Gradient for {name}", name=name)
    return Step(label, value, inputs=probabilities, formula=mean, slips=slips)


def _update_step(name: str, old: float, new: float, rate: float, gradient: Step) -> Step:
    slips = {
        _("The sign is wrong. Descent subtracts rate × gradient."): lambda g: old + rate * g,
        _("The learning rate is missing. Multiply the gradient by it."): lambda g: old - g,
        _("That uses the gradient's sum for its mean."): lambda g: old - rate * ROWS * g,
    }
    label = _("New {name}", name=name)
    return Step(label, new, inputs=[gradient], formula=lambda g: old - rate * g, slips=slips)


def gradient_exercise(rng: Random) -> Exercise:
    X, y, start = _draw_rows(rng)
    rate = rng.choice([0.1, 0.2, 0.4, 0.5])
    run = _one_step(X, y, start, rate)
    [old], [new], [slopes] = start, run.fit.coefficients, run.fit.history.gradients[1]
    by_row = [_row_steps(i + 1, z, old[0]) for i, z in enumerate(scores(start, X).ravel())]
    probabilities, columns = [p for _z, p in by_row], [np.ones(ROWS), *X.T]
    gradients = [
        _gradient_step(name, slopes[j], columns[j], y, probabilities)
        for j, name in enumerate(COEFFICIENTS)
    ]
    updates = [
        _update_step(name, old[j], new[j], rate, gradients[j])
        for j, name in enumerate(COEFFICIENTS)
    ]

    def solution() -> list[Block]:
        return [each for block in update_tables(run, 1, 0) for each in block.walk()]

    equations = ["z = b + w₁x₁ + w₂x₂", *map("{} = {}".format, COEFFICIENTS, map(number, old))]
    score, *values = (each.replace(" ", "\N{NO-BREAK SPACE}") for each in equations)
    question = _(
        "A logistic regression has the score {score}, with {values}. Make one step of batch "
        "gradient descent on the mean log loss, with the learning rate {rate} and no penalty.",
        score=score,
        values=listed(values, quote=False),
        rate=number(rate),
    )
    rows = [[str(i + 1), *map(number, X[i]), str(y[i])] for i in range(ROWS)]
    return Exercise(
        [Paragraph(question), TextTable([_("row"), *FEATURES, "y"], rows)],
        [*(step for pair in by_row for step in pair), *gradients, *updates],
        solution,
    )
