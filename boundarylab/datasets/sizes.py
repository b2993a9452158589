"""Estimates of peak memory in bytes, made before it is allocated. A test measures each."""

import numpy as np

from boundarylab.limits import MAX_CELLS, MAX_LIFTED_COLUMNS
from engine.linear.objective import LARGEST_HESSIAN

from .problem import Problem

FLOAT = 8
ANY_VIEW = 2**20  # scenes and small results
NEIGHBOUR_MAP = 10_000  # for each drawn row
SPLIT_SEARCH_CELLS = 2**18  # the grower works through its columns in blocks


def table(cells: int) -> int:
    return 12 * cells


def dataset(rows: int, features: int) -> int:
    """With its training and scored rows, and its map."""
    return ANY_VIEW + rows * (2 * FLOAT * features + 80) + neighbour_map(rows) * (features > 2)


def neighbour_map(rows: int) -> int:
    return NEIGHBOUR_MAP * min(rows, 700)


def linear(problem: Problem, degree: int = 1, copies: float = 3, more_columns: int = 0) -> int:
    """A logistic fit that holds this many copies of its design matrix at once."""
    dataset = problem.dataset
    width = problem.width(degree) + more_columns
    if width * len(dataset.y) > MAX_CELLS or (degree > 1 and width > MAX_LIFTED_COLUMNS):
        return 0  # it is refused with a message that says more
    hessian = min(width * problem.outputs, LARGEST_HESSIAN) ** 2
    return int(FLOAT * (len(dataset.y) * (copies * width + 8 * problem.outputs) + 4 * hessian))


def trees(
    problem: Problem, count: int = 1, rows: int = 0, min_leaf: int = 1, depth: int | None = None
) -> int:
    """Growing and keeping some trees, each on `rows` rows, or else on all the training rows."""
    dataset, rows = problem.dataset, rows or len(problem.train)
    nodes = min(rows // min_leaf, np.inf if depth is None else 2.0 ** (depth + 2))
    kept = count * (nodes * (60 + 2 * FLOAT * problem.classes) + 4 * len(dataset.y))
    cells = problem.cells
    search = min(count * cells, SPLIT_SEARCH_CELLS) * (30 + 4 * problem.classes)
    return int(kept + search + 2 * FLOAT * cells + 80 * len(problem.train))


def boosting(problem: Problem, rounds: int, depth: int) -> int:
    """The columns stay sorted between rounds, and weights take more room than counts."""
    cells = problem.cells
    return trees(problem, rounds, depth=depth) + 10 * cells + 60 * min(cells, SPLIT_SEARCH_CELLS)
