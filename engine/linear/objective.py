"""What every solver minimises: mean log loss + l1·Σ|w| + l2/2·Σw², and its derivatives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from .checks import as_codes, as_shares, as_table, require_amount, require_choice
from .link import activate, row_losses, targets_of
from .model import BLOCK_CELLS, FEWEST_BLOCK_ROWS, MULTICLASS, row_blocks

LARGEST_HESSIAN = 2500  # coefficients; the matrix then takes 50 MB
GRAM_COLUMNS = 32  # wider tables get no shorter blocks, as each block adds to a whole matrix


@dataclass(eq=False)
class Objective:
    """Rows run along the last axis, where numpy is fastest. w may be a stack of coefficients.

    One-vs-rest minimises the sum of its two-class losses, so it is one objective too.
    """

    design: Floats  # (1 + features, rows): a row of ones, then Xᵀ
    targets: Floats  # (outputs, rows), 0 or 1
    shares: Floats  # (rows,), summing to 1
    softmax: bool
    l1: Floats  # (1 + features,), 0 for the intercept
    l2: Floats

    def __post_init__(self) -> None:
        self.shape = len(self.targets), len(self.design)  # of the coefficients
        self.size, self.rows = self.shape[0] * self.shape[1], len(self.shares)
        self.has_l1, self.has_l2 = np.count_nonzero(self.l1) > 0, np.count_nonzero(self.l2) > 0
        self.penalised = self.has_l1 or self.has_l2

    @classmethod
    def of(
        cls,
        X: ArrayLike,
        y: ArrayLike,
        l1: float = 0.0,
        l2: float = 0.0,
        multiclass: str = "softmax",
        sample_weight: ArrayLike | None = None,
        classes: int | None = None,
    ) -> Self:
        require_amount(l1=l1, l2=l2)
        require_choice("multiclass", multiclass, MULTICLASS)
        table = as_table(X)
        rows, features = table.shape
        codes, shares = as_codes(y, rows, classes), as_shares(sample_weight, rows)
        totals = np.bincount(codes, shares, classes or 0)
        if np.count_nonzero(totals) < 2:
            raise ValueError("All rows are of one class. A model needs at least two.")
        design = np.empty((1 + features, rows))
        design[0] = 1
        for block in row_blocks(rows, len(design)):
            design[1:, block] = table[block].T
        is_weight, targets = np.sign(np.arange(1.0 + features)), targets_of(codes, len(totals))
        softmax = len(targets) > 1 and multiclass == "softmax"
        return cls(design, targets, shares, softmax, float(l1) * is_weight, float(l2) * is_weight)

    def scores(self, w: Floats) -> Floats:
        """z = intercept + weights · x, shaped (..., outputs, rows)."""
        return _product(w, self.design)

    def predict(self, w: Floats) -> Floats:
        """Each output's probability p, shaped (..., outputs, rows)."""
        return activate(_product(w, self.design), self.softmax)

    def loss(self, w: Floats, of_rows: Callable[..., Floats] = row_losses) -> Floats:
        """Mean log loss, shaped (...)."""
        if parts := self._parts(w):
            return np.sum([part.loss(w, of_rows) for part in parts], axis=0)
        return of_rows(self.scores(w), self.targets, self.softmax) @ self.shares

    def penalty(self, w: Floats) -> Floats:
        """l1·Σ|w| + l2/2·Σw², shaped (...)."""
        return (np.abs(w).dot(self.l1) + (w * w).dot(self.l2) / 2).sum(axis=-1)

    def value(self, w: Floats) -> Floats:
        return self.loss(w) + self.penalty(w)

    def loss_gradient(self, p: Floats) -> Floats:
        """Xᵀ(p − y)/m."""
        errors = p - self.targets
        errors *= self.shares[None]
        return _product(errors, self.design.T)

    def gradient(self, w: Floats, p: Floats | None = None) -> Floats:
        """Xᵀ(p − y)/m + l2·w. The L1 term has no gradient at 0, and is handled apart."""
        if p is None and (parts := self._parts(w)):
            slope = np.sum([part.loss_gradient(part.predict(w)) for part in parts], axis=0)
        else:
            slope = self.loss_gradient(self.predict(w) if p is None else p)
        return slope + self.l2 * w if self.has_l2 else slope

    def _parts(self, w: Floats) -> list[Self]:
        """The rows in parts, if the scores of a large stack w would otherwise fill the memory."""
        cells_a_row = w.size // len(self.design)
        if w.ndim == 2 or self.rows <= FEWEST_BLOCK_ROWS or self.rows * cells_a_row <= BLOCK_CELLS:
            return []
        blocks = row_blocks(self.rows, cells_a_row)
        x, y, shares = self.design, self.targets, self.shares
        return [replace(self, design=x[:, b], targets=y[:, b], shares=shares[b]) for b in blocks]

    def hessian(self, p: Floats, chosen: Bools | None = None) -> Floats:
        """Xᵀ diag(p(1 − p)) X/m + l2·I over the flattened coefficients, or the `chosen` ones.

        Sigmoid outputs do not interact. Softmax classes j and k do, with row weights −pⱼpₖ.
        """
        if len(p) == 1 and chosen is None:
            return gram(self.design, self.shares * p[0] * (1 - p[0])) + np.diag(self.l2)
        if self.softmax and chosen is None:
            hessian = pairwise_gram(self.design, len(p), lambda j, k: self.shares * p[j] * p[k])
            return hessian + np.diag(np.tile(self.l2, len(p)))
        columns = [slice(None)] * len(p) if chosen is None else list(chosen)
        ridges = [self.l2[own] for own in columns]
        spans = [slice(*ends) for ends in pairwise(np.cumsum([0, *map(len, ridges)]))]
        hessian = np.diag(np.concatenate(ridges))
        for block in row_blocks(self.rows, GRAM_COLUMNS):
            x, q, shares = [self.design[c, block] for c in columns], p[:, block], self.shares[block]
            for j, own in enumerate(spans):
                hessian[own, own] += gram(x[j], shares * q[j] * (1 - q[j]))
                for k, other in enumerate(spans[:j] if self.softmax else []):
                    hessian[own, other] -= (x[j] * (shares * q[j] * q[k])) @ x[k].T
                    hessian[other, own] = hessian[own, other].T
        return hessian

    def invertible_hessian(self, p: Floats, chosen: Bools | None = None) -> Floats:
        """The Hessian, raised in the directions where it is flat."""
        hessian = self.hessian(p, chosen)
        diagonal = hessian.reshape(-1)[:: len(hessian) + 1]
        if self.softmax:
            # Adding one amount to every class changes nothing. The gradient has no part in that
            # direction, so curvature put there leaves Newton's step as it was.
            columns = np.nonzero(np.ones(self.shape) if chosen is None else chosen)[1]
            free = ((self.l1 == 0) & (self.l2 == 0))[columns]
            typical = np.bincount(columns, diagonal)[columns] * free / len(p) ** 2
            hessian += (columns == columns[:, None]) * typical
        diagonal += (1e-12 if self.has_l1 else 1e-14) * diagonal + 1e-18
        return hessian


def gram(design: Floats, row_weights: Floats) -> Floats:
    """Σ weight·x·xᵀ over the rows."""
    total = np.zeros((len(design), len(design)))
    for block in row_blocks(len(row_weights), min(len(design), GRAM_COLUMNS)):
        root = design[:, block] * np.sqrt(row_weights[block])
        total += root @ root.T  # numpy sees the symmetry, and computes only half
    return total


def pairwise_gram(design: Floats, classes: int, weights: Callable[[int, int], Floats]) -> Floats:
    """The same for the difference between two classes' scores, summed over the pairs j, k."""
    total = np.zeros((classes, len(design), classes, len(design)))
    for j, k in combinations(range(classes), 2):
        block = gram(design, weights(j, k))
        total[j, :, j] += block
        total[k, :, k] += block
        total[j, :, k] = total[k, :, j] = -block
    return total.reshape(classes * len(design), -1)


def _product(stack: Floats, matrix: Floats) -> Floats:
    """stack @ matrix, arranged in the way that is quickest for the number of rows in the stack."""
    if stack.size == len(matrix) and stack.ndim == 2:
        return stack.dot(matrix)
    if stack.size <= 8 * len(matrix):
        return np.matvec(matrix.T, stack)
    return stack.reshape(-1, len(matrix)).dot(matrix).reshape((*stack.shape[:-1], -1))
