"""Polynomial lifting: x, y becomes x, y, x², xy, y², and so on up to the degree."""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from ..arrays import Floats

MAX_DEGREE = 6


def monomial_count(features: int, degree: int) -> int:
    return math.comb(features + degree, degree) - 1


def monomials(features: tuple[int, ...], degree: int) -> Iterator[tuple[int, ...]]:
    """The factors of each product in the order of `lift`: (0,), (1,), (0, 0), (0, 1), (1, 1)."""
    for size in range(1, degree + 1):
        yield from combinations_with_replacement(features, size)


def lift(terms: Floats, features: int, degree: int) -> None:
    """Given the features in the first rows of `terms`, write their products in the next rows."""
    # starts[j] is the first product of the previous degree with no factor before feature j.
    starts = list(range(features))
    end = features
    for _ in range(1, degree):
        previous_end = end
        for feature in range(features):
            previous = terms[starts[feature] : previous_end]
            starts[feature], end = end, end + len(previous)
            np.multiply(previous, terms[feature], out=terms[starts[feature] : end])
