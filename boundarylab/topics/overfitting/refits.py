"""Twenty refits: on fresh samples of generated data, and otherwise on bootstrap samples."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boundarylab.datasets.builtin import Population
from boundarylab.datasets.problem import Problem
from boundarylab.models.flexibility import Fitted
from engine.arrays import Floats, Progress
from engine.parallel import Halves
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


class _Answers(NamedTuple):
    """Of some of the refits."""

    outlines: list[NDArray[np.uint8]]
    decided: list[NDArray[np.uint8]]  # each is (steps, scored rows)
    spread: Spread  # on the scored rows
    on_map: Floats  # the sum of their probabilities


def refit(
    grid: MapGrid,
    population: Population | None,
    progress: Progress | None = None,
    spare_core: Executor | None = None,
) -> Refits:
    problem = grid.study.problem
    samples, scored = _samples(problem, population)
    halves = Halves(partial(_answers, grid, scored), samples, spare_core)
    # The truth comes first, as the spare core is the later to finish.
    X, rows = np.concatenate([scored, grid.X]), len(problem.train)
    true_proba = population.true_probabilities(X, rows) if population else None
    parts = halves.results(progress)
    outlines, spread, known = [each for part in parts for each in part.outlines], Spread(), None
    for part in parts:
        spread.merge(part.spread)
    if true_proba is not None:
        truth, on_map = np.split(true_proba, [len(scored)])
        decided = np.concatenate([part.decided for part in parts])
        known = TrueErrors(
            spread.against(truth),
            expected_error(decided, truth).mean(axis=0),
            float(expected_error(truth.argmax(axis=1), truth)),
            grid.outline(on_map[None])[0],
        )
    average = np.sum([part.on_map for part in parts], axis=0) / REFITS
    return Refits(outlines, average, spread.variance, known)


def _samples(problem: Problem, population: Population | None) -> tuple[list[Problem], Floats]:
    """What each refit trains on, and the rows on which all are scored."""
    rng, rows = np.random.default_rng([problem.seed, REFITS]), len(problem.train)
    if population:
        seeds = rng.integers(2**62, size=REFITS + ceil(SCORED_ROWS / rows)).tolist()
        drawn = [population.draw(rows, seed) for seed in seeds]
        samples = [
            Problem(replace(problem.dataset, X=X, y=y), np.arange(rows), np.arange(0), seed)
            for (X, y), seed in zip(drawn[:REFITS], seeds, strict=False)
        ]
        return samples, np.concatenate([X for X, _y in drawn[REFITS:]])
    seeds = rng.integers(2**62, size=REFITS).tolist()
    draws = ((problem.train[stratified_bootstrap(problem.y_train, rng)], s) for s in seeds)
    samples = [replace(problem, train=train, seed=seed) for train, seed in draws]
    return samples, problem.dataset.X[rng.permutation(problem.scored)[:SCORED_ROWS]]


def _answers(
    grid: MapGrid, scored: Floats, samples: Sequence[Problem], progress: Progress | None
) -> _Answers:
    study, spread, X = grid.study, Spread(), np.concatenate([scored, grid.X])
    on_map = np.zeros((study.steps, study.problem.classes, len(grid.X))).mT

    def evaluate(_sample: Problem, fitted: Fitted) -> tuple[NDArray[np.uint8], ...]:
        proba, mapped = np.split(fitted(X), [len(scored)], axis=1)
        spread.add(proba)
        on_map[:] += mapped
        return grid.outline(mapped), study.family.decide(proba).astype(np.uint8)

    outlines, decided = map(list, zip(*study.each_fit(evaluate, samples, progress), strict=True))
    return _Answers(outlines, decided, spread, on_map)
