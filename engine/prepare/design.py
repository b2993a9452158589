"""The design matrix of a linear model: impute, lift and encode, then scale."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Floats, Ints
from .encoding import MISSING, Encoding, learn_encoding
from .lifting import MAX_DEGREE, lift, monomial_count, monomials
from .scaling import SCALINGS, learn_scaling

LARGEST_CELL = 1e100  # a model can still square and sum such cells


@dataclass(frozen=True)
class Term:
    """One column of the design matrix, in terms of the table's columns.

    A "number" is the product of `columns` raised to `powers`. The other kinds indicate that
    their one column holds any of `codes`.
    """

    kind: Literal["number", "category", "missing", "pooled"]
    columns: tuple[int, ...]
    powers: tuple[int, ...] = ()
    codes: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Design:
    """All that was learnt from training rows. Products of numbers come first, then indicators."""

    numbers: tuple[int, ...]  # the table's number columns
    medians: Floats  # (numbers,): stand in for missing cells
    # (numbers,): before lifting, each column is divided by 2 to this power, so that products
    # neither overflow nor vanish. That loses no digit, and the scaling cancels it.
    exponents: Ints
    degree: int
    encodings: tuple[Encoding, ...]
    scaling: str
    centre: Floats  # (width,): of the terms after that division
    factor: Floats  # (width,): 1/spread, or 0 for a constant term

    @property
    def width(self) -> int:
        return len(self.factor)

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        terms = []
        for factors in monomials(self.numbers, self.degree):
            powers = Counter(factors)
            terms.append(Term("number", tuple(powers), tuple(powers.values())))
        for encoding in self.encodings:
            column = (encoding.column,)
            for code in encoding.kept:
                terms.append(
                    Term("missing" if code == MISSING else "category", column, (), (code,))
                )
            if encoding.width > len(encoding.kept):
                terms.append(Term("pooled", column, (), encoding.pooled))
        return tuple(terms)

    def transform(self, X: Floats) -> Floats:
        """The design matrix, (rows, width), finite whatever `X` holds."""
        terms = self._expand(X)
        if self.scaling != "none":
            terms -= self.centre[:, None]
            with np.errstate(over="ignore"):
                terms *= self.factor[:, None]
            terms.clip(-LARGEST_CELL, LARGEST_CELL, out=terms)
        return terms.T

    def coefficients_in_own_units(self, coefficients: Floats) -> Floats:
        """Coefficients (..., 1 + width), intercept first, for the terms before scaling.

        b + Σ w·(x − centre)/spread = (b − Σ w·centre/spread) + Σ (w/spread)·x
        """
        with np.errstate(over="ignore", invalid="ignore"):
            weights = np.where(self.factor == 0, 0.0, coefficients[..., 1:] * self.factor)
            intercept = coefficients[..., :1] - (weights @ self.centre)[..., None]
            return np.concatenate([intercept, np.ldexp(weights, -self._term_exponents)], axis=-1)

    def coefficients_from_own_units(self, own: Floats) -> Floats:
        """The inverse of `coefficients_in_own_units`. A constant term gets no weight."""
        with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
            weights = np.ldexp(own[..., 1:], self._term_exponents)
            intercept = own[..., :1] + (weights @ self.centre)[..., None]
            scaled = np.where(self.factor == 0, 0.0, weights / self.factor)
        return np.concatenate([intercept, scaled], axis=-1)

    def covariance_in_own_units(self, covariance: Floats) -> Floats:
        """A·C·Aᵀ, where A is the linear map of `coefficients_in_own_units`.

        `covariance` is (..., n, n), where n is 1 + width, or a multiple for outputs end to end.
        """
        for _ in range(2):
            by_output = covariance.reshape(*covariance.shape[:-1], -1, 1 + self.width)
            mapped = self.coefficients_in_own_units(by_output)
            covariance = mapped.reshape(covariance.shape).swapaxes(-1, -2)
        return covariance

    @cached_property
    def _term_exponents(self) -> Ints:
        products = [sum(each) for each in monomials(tuple(self.exponents.tolist()), self.degree)]
        return np.array(products + [0] * (self.width - len(products)), dtype=np.intp)

    def _expand(self, X: Floats) -> Floats:
        """The unscaled terms as (width, rows), a layout in which each term is contiguous."""
        terms = np.empty((self.width, len(X)))
        numbers = terms[: len(self.numbers)]
        numbers[:] = X.T[list(self.numbers)] if self.encodings else X.T
        np.copyto(numbers, self.medians[:, None], where=~np.isfinite(numbers))
        with np.errstate(over="ignore"):
            numbers *= np.ldexp(1.0, -self.exponents)[:, None]
        limit = LARGEST_CELL ** (1 / self.degree)
        numbers.clip(-limit, limit, out=numbers)
        lift(terms, len(numbers), self.degree)
        start = monomial_count(len(numbers), self.degree)
        for encoding in self.encodings:
            terms[start : start + encoding.width] = encoding.indicators(X[:, encoding.column])
            start += encoding.width
        return terms


def design_width(X: Floats, categorical: Sequence[int] = (), degree: int = 1) -> int:
    """How many columns `learn_design` would give, found without building them."""
    indicators = sum(learn_encoding(X, column).width for column in categorical)
    return monomial_count(X.shape[1] - len(categorical), degree) + indicators


def learn_design(
    X: Floats,
    categorical: Sequence[int] = (),
    degree: int = 1,
    scaling: str = "standard",
    references: Mapping[int, int] | None = None,
) -> Design:
    """Learn the preparation from training rows. `categorical` lists the columns that hold codes.

    `references` gives, for some of those, the code that the others are to be compared with.
    """
    if scaling not in SCALINGS:
        raise ValueError(f"The scaling must be one of {', '.join(SCALINGS)}, not {scaling!r}.")
    if not 1 <= degree <= MAX_DEGREE:
        raise ValueError(f"The degree must be from 1 to {MAX_DEGREE}, not {degree}.")
    if len(X) == 0:
        raise ValueError("There are no training rows.")

    numbers = tuple(sorted(set(range(X.shape[1])) - set(categorical)))
    medians, largest = _medians_and_magnitudes(X, numbers)
    exponents = np.maximum(np.frexp(largest)[1], np.finfo(float).minexp).astype(np.intp)

    encodings = tuple(learn_encoding(X, j, (references or {}).get(j)) for j in sorted(categorical))
    width = monomial_count(len(numbers), degree) + sum(encoding.width for encoding in encodings)
    unscaled = Design(
        numbers, medians, exponents, degree, encodings, scaling, np.zeros(width), np.ones(width)
    )
    if scaling == "none":
        return replace(unscaled, exponents=np.zeros_like(exponents))
    centre, factor = learn_scaling(unscaled._expand(X), scaling)
    return replace(unscaled, centre=centre, factor=factor)


def _medians_and_magnitudes(X: Floats, numbers: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The median and the largest |value| of each column's finite cells; 0 where there are none."""
    medians, largest = np.zeros((2, len(numbers)))
    for index, column in enumerate(X.T[list(numbers)]):
        known = column[np.isfinite(column)]
        if len(known):
            middle = len(known) // 2
            known.partition(middle)
            # Halving first keeps the sum of two huge values finite.
            medians[index] = known[: len(known) - middle].max() / 2 + known[middle] / 2
            largest[index] = abs(known).max()
    return medians, largest
