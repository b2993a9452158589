"""Fewer training rows, for pages that fit many models at once."""

from dataclasses import replace

from engine.prepare import stratified_split

from .pipeline import Problem


def with_fewer_rows(problem: Problem, most: int) -> Problem:
    """About `most` of the training rows, in the classes' proportions, and with every class."""
    if len(problem.train) <= most:
        return problem
    kept, _ = stratified_split(problem.y_train, 1 - most / len(problem.train), problem.seed)
    return replace(problem, train=problem.train[kept])
