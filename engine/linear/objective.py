"""What every solver minimises: mean log loss + l1·Σ|w| + l2/2·Σw², and its derivatives."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, combinations, pairwise
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from .checks import as_codes, as_shares, as_table, require_amount, require_choice, require_count
from .link import activate, log_losses, row_losses, targets_of
from .model import BLOCK_CELLS, MULTICLASS

LARGEST_HESSIAN = 2500  # coefficients; the matrix then takes 50 MB


@dataclass(frozen=True, eq=False)
class Objective:
    """Rows run along the last axis, where numpy is fastest.

    One-vs-rest minimises the sum of its two-class losses, so it is one objective too.
    """

    design: Floats  # (1 + features, rows): a row of ones, then Xᵀ
    targets: Floats  # (outputs, rows), 0 or 1
    shares: Floats  # (rows,), summing to 1
    softmax: bool
    l1: Floats  # (1 + features,), 0 for the intercept
    l2: Floats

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
        require_amount("l1", l1)
        require_amount("l2", l2)
        require_choice("multiclass", multiclass, MULTICLASS)
        if classes is not None:
            require_count("classes", classes, 2)
        table = as_table(X)
        rows, features = table.shape
        codes = as_codes(y, rows, classes)
        shares = as_shares(sample_weight, rows)
        totals = np.bincount(codes, shares, classes or 0)
        if np.count_nonzero(totals) < 2:
            raise ValueError("All rows are of one class. A model needs at least two.")
        design = np.empty((1 + features, rows))
        design[0] = 1
        for block in row_blocks(design):
            design[1:, block] = table[block].T
        is_weight = np.sign(np.arange(1.0 + features))
        targets = targets_of(codes, len(totals))
        softmax = len(targets) > 1 and multiclass == "softmax"
        return cls(design, targets, shares, softmax, float(l1) * is_weight, float(l2) * is_weight)

    @property
    def shape(self) -> tuple[int, int]:
        """The coefficients' shape, (outputs, 1 + features)."""
        return len(self.targets), len(self.design)

    @cached_property
    def size(self) -> int:
        return len(self.targets) * len(self.design)

    @property
    def rows(self) -> int:
        return len(self.shares)

    @cached_property
    def has_l1(self) -> bool:
        return bool(np.count_nonzero(self.l1))

    @cached_property
    def has_l2(self) -> bool:
        return bool(np.count_nonzero(self.l2))

    @property
    def penalised(self) -> bool:
        return self.has_l1 or self.has_l2

    @cached_property
    def smallest_share(self) -> float:
        return float(self.shares[self.shares > 0].min())

    def on_rows(self, rows: slice) -> Self:
        """The estimate of this objective that some of the rows give."""
        shares = self.shares[rows]
        return replace(
            self,
            design=np.ascontiguousarray(self.design[:, rows]),
            targets=np.ascontiguousarray(self.targets[:, rows]),
            shares=shares * (self.rows / len(shares)),
        )

    def scores(self, w: Floats) -> Floats:
        """z = intercept + weights · x, shaped (..., outputs, rows)."""
        return _product(w, self.design)

    def predict(self, w: Floats) -> Floats:
        """Each output's probability p, shaped (..., outputs, rows)."""
        return activate(_product(w, self.design), self.softmax)

    def penalty(self, w: Floats) -> Floats:
        """l1·Σ|w| + l2/2·Σw², shaped (...)."""
        total = (w * w).dot(self.l2) / 2
        return (total + np.abs(w).dot(self.l1) if self.has_l1 else total).sum(axis=-1)

    def value(self, w: Floats, z: Floats | None = None) -> Floats:
        """Mean log loss + penalty, shaped (...). Give the scores z if they are known already."""
        if z is not None:
            return row_losses(z, self.targets, self.softmax) @ self.shares + self.penalty(w)
        total = self.penalty(w)
        for part in self._parts(w):
            total = total + row_losses(part.scores(w), part.targets, self.softmax) @ part.shares
        return total

    def training_loss(self, w: Floats) -> Floats:
        """Mean log loss of the predicted probabilities. One-vs-rest divides them by their sum."""
        total = np.zeros(w.shape[:-2])
        for part in self._parts(w):
            total += log_losses(part.scores(w), part.targets, self.softmax) @ part.shares
        return total

    def loss_gradient(self, p: Floats) -> Floats:
        """Xᵀ(p − y)/m."""
        errors = p - self.targets
        errors *= self.shares[None]
        return _product(errors, self.design.T)

    def gradient(self, w: Floats, p: Floats | None = None) -> Floats:
        """Xᵀ(p − y)/m + l2·w. The L1 term has no gradient at 0, and is handled apart."""
        if p is not None or w.ndim == 2:
            gradient = self.loss_gradient(self.predict(w) if p is None else p)
        else:
            first, *others = (part.loss_gradient(part.predict(w)) for part in self._parts(w))
            gradient = sum(others, first)
        return gradient + self.l2 * w if self.has_l2 else gradient

    def batch_gradient(self, w: Floats, rows: Ints) -> Floats:
        """The same over a few rows, shaped (runs, batch): each run in the stack w has its own."""
        by_row, width = self._by_row.take(rows, axis=0), len(self.design)
        x, y, weights = by_row[..., :width], by_row[..., width:-1], by_row[..., -1:]
        errors = activate(w @ x.mT, self.softmax) - y.mT
        gradient = (errors * weights.mT) @ x / rows.shape[1]
        return gradient + self.l2 * w if self.has_l2 else gradient

    @cached_property
    def _by_row(self) -> Floats:
        """Each row's features, targets and weight (1 on average), next to each other in memory."""
        return np.ascontiguousarray(
            np.vstack([self.design, self.targets, self.shares * self.rows]).T
        )

    def _parts(self, w: Floats) -> list[Self]:
        """The rows in parts, so that the scores of a large stack w never fill the memory."""
        size = max(64, 2 * BLOCK_CELLS * len(self.design) // w.size)
        if self.rows <= size or w.ndim == 2:
            return [self]
        blocks = (slice(first, first + size) for first in range(0, self.rows, size))
        return [
            replace(
                self, design=self.design[:, b], targets=self.targets[:, b], shares=self.shares[b]
            )
            for b in blocks
        ]

    def violation(self, w: Floats, gradient: Floats) -> Floats:
        return violation(w, gradient, self.l1) if self.has_l1 else np.abs(gradient)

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
        spans = [slice(*pair) for pair in pairwise(accumulate(map(len, ridges), initial=0))]
        hessian = np.zeros((spans[-1].stop,) * 2)
        hessian.reshape(-1)[:: len(hessian) + 1] = np.concatenate(ridges)
        for block in row_blocks(self.design):
            parts = [self.design[own, block] for own in columns]
            for j, q in enumerate(p[:, block]):
                weighted = self.shares[block] * q
                hessian[spans[j], spans[j]] += _square(parts[j], weighted * (1 - q))
                for k in range(j if self.softmax else 0):
                    shared = (parts[j] * (weighted * p[k, block])) @ parts[k].T
                    hessian[spans[j], spans[k]] -= shared
                    hessian[spans[k], spans[j]] -= shared.T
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
        diagonal *= 1 + (1e-12 if self.has_l1 else 1e-14)
        diagonal += 1e-18
        return hessian


def model_objective(
    coefficients: Floats,
    X: ArrayLike,
    y: ArrayLike,
    l1: float,
    l2: float,
    multiclass: str,
    sample_weight: ArrayLike | None,
) -> Objective:
    """The objective on rows that have to suit existing coefficients."""
    outputs, width = coefficients.shape
    table = as_table(X, width - 1)
    return Objective.of(table, y, l1, l2, multiclass, sample_weight, max(2, outputs))


def soft_threshold(w: Floats, amount: Floats) -> Floats:
    """What L1 does in one step: move each weight towards zero by `amount`, and stop at zero."""
    return w - np.maximum(np.minimum(w, amount), -amount)


def violation(w: Floats, gradient: Floats, l1: Floats) -> Floats:
    """How far each coefficient is from its optimality condition; 0 or less where it is met.

    A non-zero weight needs gradient = −l1·sign(w), and a zero one needs |gradient| ≤ l1.
    """
    held = l1 * np.sign(w)
    return np.abs(gradient + held) - (l1 - np.abs(held))


def row_blocks(design: Floats) -> list[slice]:
    size = max(1024, BLOCK_CELLS * 5 // 8 // len(design))
    return [slice(first, first + size) for first in range(0, design.shape[1], size)]


def gram(design: Floats, row_weights: Floats) -> Floats:
    """Σ weight·x·xᵀ over the rows."""
    total = np.zeros((len(design), len(design)))
    for block in row_blocks(design):
        total += _square(design[:, block], row_weights[block])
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


def _square(design: Floats, row_weights: Floats) -> Floats:
    root = design * np.sqrt(row_weights)
    return root @ root.T  # numpy sees the symmetry, and computes only half


def _product(stack: Floats, matrix: Floats) -> Floats:
    """stack @ matrix, arranged in the way that is quickest for the number of rows in the stack."""
    if stack.size == len(matrix) and stack.ndim == 2:
        return stack.dot(matrix)
    if stack.size <= 4 * len(matrix):
        return np.matvec(matrix.T, stack)
    return (stack.reshape(-1, len(matrix)) @ matrix).reshape(*stack.shape[:-1], -1)
