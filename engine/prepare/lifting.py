"""Polynomial lifting: x, y becomes x, y, x², xy, y², and so on up to the degree.

A single product is enough for a picture in three dimensions, where the boundary is a flat plane.
"""

import math
from collections.abc import Iterator
from functools import cache
from itertools import combinations, combinations_with_replacement, product

import numpy as np

from ..arrays import Floats

MAX_DEGREE = 6
HEIGHTS = ("bowl", "saddle")


def monomial_count(features: int, degree: int) -> int:
    return math.comb(features + degree, degree) - 1


def monomials(features: tuple[int, ...], degree: int) -> Iterator[tuple[int, ...]]:
    """The factors of each product in the order of `lift`: (0,), (1,), (0, 0), (0, 1), (1, 1)."""
    for size in range(1, degree + 1):
        yield from combinations_with_replacement(features, size)


def lift(terms: Floats, features: int, degree: int) -> None:
    """Given the features in the first rows of `terms`, write their products in the next rows."""
    for first, others, products in _lifting_steps(features, degree):
        np.multiply(terms[first], terms[others], out=terms[products])


@cache
def _lifting_steps(features: int, degree: int) -> list[tuple[int, slice, slice]]:
    """Each feature multiplies the last terms of the degree below: those with no earlier feature."""
    steps, row = [], features
    for below in range(1, degree):
        end = row
        for first in range(features):
            count = math.comb(features - first + below - 1, below)
            steps.append((first, slice(end - count, end), slice(row, row + count)))
            row += count
    return steps


def with_height(points: Floats, height: str) -> Floats:
    """(rows, 2) becomes (rows, 3): the third column is u² + v² or u·v."""
    u, v = points.T
    return np.column_stack([u, v, u * u + v * v if height == "bowl" else u * v])


def plane_in_box(coefficients: Floats, low: Floats, high: Floats) -> Floats:
    """The corners (corners, 3), in order, of the polygon where b + w·x = 0 cuts a box."""
    intercept, normal = coefficients[0], coefficients[1:]
    corners = np.array(list(product(*zip(low, high, strict=True))))
    sides = intercept + corners @ normal
    cuts = np.array(
        [
            corners[i] + (corners[j] - corners[i]) * sides[i] / (sides[i] - sides[j])
            for i, j in combinations(range(8), 2)
            if (i ^ j).bit_count() == 1 and (sides[i] > 0) != (sides[j] > 0)
        ]
    ).reshape(-1, 3)
    if not len(cuts):
        return cuts
    # Seen along the axis that the plane faces most, the corners sort by their angle.
    a, b = np.delete(cuts - cuts.mean(axis=0), np.abs(normal).argmax(), axis=1).T
    return cuts[np.argsort(np.arctan2(b, a))]
