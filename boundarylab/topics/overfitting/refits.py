"""Twenty refits: on fresh samples of generated data, and otherwise on bootstrap samples."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from numpy.typing import NDArray

from boundarylab.datasets.builtin import Population
from boundarylab.datasets.problem import Problem
from boundarylab.models.flexibility import Fitted
from engine.arrays import Floats, Progress
from engine.prepare.splitting import stratified_bootstrap
from engine.validation import BiasVariance, Spread, expected_error

from .maps import Canvas

REFITS = 20
JUDGED_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Truth:
    """What is known only of generated data."""

    parts: BiasVariance
    error: Floats  # (steps,): of the refits on new rows, on average
    bayes_error: float
    outline: NDArray[np.uint8]  # of the Bayes boundary


@dataclass(frozen=True, eq=False)
class Refits:
    outlines: list[NDArray[np.uint8]]  # as `Canvas.outline` gives them
    average: Floats  # (steps, the canvas's points, classes)
    variance: Floats  # (steps,)
    truth: Truth | None


def refit(
    canvas: Canvas, population: Population | None, progress: Progress | None = None
) -> Refits:
    study = canvas.study
    problem, rng = study.problem, np.random.default_rng([study.problem.seed, REFITS])
    rows, truth = len(problem.train), None
    if population:
        seeds = rng.integers(2**62, size=REFITS + ceil(JUDGED_ROWS / rows)).tolist()
        drawn = [population.draw(rows, seed) for seed in seeds]
        samples = [
            Problem(replace(problem.dataset, X=X, y=y), np.arange(rows), np.arange(0), seed)
            for (X, y), seed in zip(drawn[:REFITS], seeds, strict=False)
        ]
        judged = np.concatenate([X for X, _y in drawn[REFITS:]])
        truth = population.true_probabilities(judged, rows)
    else:
        samples = [
            replace(
                problem, train=problem.train[stratified_bootstrap(problem.y_train, rng)], seed=seed
            )
            for seed in rng.integers(2**62, size=REFITS).tolist()
        ]
        judged = problem.dataset.X[rng.permutation(problem.scored)[:JUDGED_ROWS]]

    spread, on_map, errors = Spread(), Spread(), []
    X = np.concatenate([judged, canvas.X])

    def judge(_sample: Problem, fitted: Fitted) -> NDArray[np.uint8]:
        proba, mapped = np.split(fitted(X), [len(judged)], axis=1)
        spread.add(proba)
        on_map.add(mapped)
        if truth is not None:
            errors.append(expected_error(study.family.decide(proba), truth))
        return canvas.outline(mapped)

    outlines, known = study.each_fit(judge, samples, progress), None
    if population and truth is not None:
        known = Truth(
            spread.against(truth),
            np.mean(errors, axis=0),
            float(expected_error(truth.argmax(axis=1), truth)),
            canvas.outline(population.true_probabilities(canvas.X, rows)[None])[0],
        )
    return Refits(outlines, on_map.mean, spread.variance, known)
