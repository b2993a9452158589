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

from .maps import MapGrid

REFITS = 20
SCORED_ROWS = 1000


@dataclass(frozen=True, eq=False)
class TrueErrors:
    """What is known only of generated data."""

    parts: BiasVariance
    error: Floats  # (steps,): of the refits on new rows, on average
    bayes_error: float
    outline: NDArray[np.uint8]  # of the Bayes boundary


@dataclass(frozen=True, eq=False)
class Refits:
    outlines: list[NDArray[np.uint8]]  # as `MapGrid.outline` gives them
    average: Floats  # (steps, the grid's points, classes)
    variance: Floats  # (steps,)
    truth: TrueErrors | None


def refit(grid: MapGrid, population: Population | None, progress: Progress | None = None) -> Refits:
    study = grid.study
    problem, rng = study.problem, np.random.default_rng([study.problem.seed, REFITS])
    rows, truth = len(problem.train), None
    if population:
        seeds = rng.integers(2**62, size=REFITS + ceil(SCORED_ROWS / rows)).tolist()
        drawn = [population.draw(rows, seed) for seed in seeds]
        samples = [
            Problem(replace(problem.dataset, X=X, y=y), np.arange(rows), np.arange(0), seed)
            for (X, y), seed in zip(drawn[:REFITS], seeds, strict=False)
        ]
        scored = np.concatenate([X for X, _y in drawn[REFITS:]])
        truth = population.true_probabilities(scored, rows)
    else:
        seeds = rng.integers(2**62, size=REFITS).tolist()
        draws = ((problem.train[stratified_bootstrap(problem.y_train, rng)], s) for s in seeds)
        samples = [replace(problem, train=train, seed=seed) for train, seed in draws]
        scored = problem.dataset.X[rng.permutation(problem.scored)[:SCORED_ROWS]]

    spread, on_map, errors = Spread(), Spread(), []
    X = np.concatenate([scored, grid.X])

    def evaluate(_sample: Problem, fitted: Fitted) -> NDArray[np.uint8]:
        proba, mapped = np.split(fitted(X), [len(scored)], axis=1)
        spread.add(proba)
        on_map.add(mapped)
        if truth is not None:
            errors.append(expected_error(study.family.decide(proba), truth))
        return grid.outline(mapped)

    outlines, known = study.each_fit(evaluate, samples, progress), None
    if population and truth is not None:
        known = TrueErrors(
            spread.against(truth),
            np.mean(errors, axis=0),
            float(expected_error(truth.argmax(axis=1), truth)),
            grid.outline(population.true_probabilities(grid.X, rows)[None])[0],
        )
    return Refits(outlines, on_map.mean, spread.variance, known)
