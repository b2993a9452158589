"""What every solver minimises: mean log loss + l1·Σ|w| + l2/2·Σw², and its derivatives."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from .checks import as_codes, as_shares, as_table, require_amount, require_choice, require_count
from .link import activate, row_losses
from .model import BLOCK_CELLS, MULTICLASS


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
        outputs = np.arange(len(totals)) if len(totals) > 2 else np.array([1])
        design = np.empty((1 + features, rows))
        design[0] = 1
        for block in row_blocks(design):
            design[1:, block] = table[block].T
        is_weight = np.sign(np.arange(1.0 + features))
        targets = (codes == outputs[:, None]).astype(float)
        softmax = len(outputs) > 1 and multiclass == "softmax"
        return cls(design, targets, shares, softmax, float(l1) * is_weight, float(l2) * is_weight)

    @property
    def shape(self) -> tuple[int, int]:
        """The coefficients' shape, (outputs, 1 + features)."""
        return len(self.targets), len(self.design)

    @property
    def rows(self) -> int:
        return len(self.shares)

    @property
    def penalised(self) -> bool:
        return bool(self.l1.any() or self.l2.any())

    def on_rows(self, rows: Ints | slice) -> Self:
        """The estimate of this objective that some of the rows give."""
        shares = self.shares[rows]
        return replace(
            self,
            design=np.ascontiguousarray(self.design[:, rows]),
            targets=np.ascontiguousarray(self.targets[:, rows]),
            shares=shares * (self.rows / len(shares)),
        )

    def penalty(self, coefficients: Floats) -> Floats:
        return (np.abs(coefficients) * (self.l1 + self.l2 / 2 * np.abs(coefficients))).sum((-2, -1))

    def value(self, coefficients: Floats) -> float:
        losses = row_losses(coefficients @ self.design, self.targets, self.softmax)
        return float(losses @ self.shares + self.penalty(coefficients))

    def predict(self, coefficients: Floats) -> Floats:
        """Each output's probability p, shaped (..., outputs, rows)."""
        return activate(coefficients @ self.design, self.softmax)

    def gradient(self, coefficients: Floats, p: Floats | None = None) -> Floats:
        """Xᵀ(p − y)/m + l2·w. The L1 term has no gradient at 0, and is handled apart."""
        errors = (self.predict(coefficients) if p is None else p) - self.targets
        errors *= self.shares
        return errors @ self.design.T + self.l2 * coefficients

    def violation(self, coefficients: Floats, gradient: Floats) -> Floats:
        """How far each coefficient is from its optimality condition; |gradient| without L1."""
        pull = np.abs(gradient + self.l1 * np.sign(coefficients))
        return np.maximum(pull - self.l1 * (coefficients == 0), 0)

    def hessian(self, p: Floats) -> Floats:
        """Xᵀ diag(p(1 − p)) X/m + l2·I, shaped (blocks, size, size).

        Sigmoid outputs do not interact, so each has a block. Softmax has one block for all
        outputs, in which classes j and k meet with the row weights −pⱼpₖ.
        """
        outputs, width = self.shape
        own = np.stack([gram(self.design, self.shares * q * (1 - q)) for q in p])
        own += np.diag(self.l2)
        if not self.softmax:
            return own
        joint = np.empty((outputs, width, outputs, width))
        for j in range(outputs):
            joint[j, :, j] = own[j]
            for k in range(j):
                joint[j, :, k] = joint[k, :, j] = -gram(self.design, self.shares * p[j] * p[k])
        return joint.reshape(1, outputs * width, outputs * width)


def row_blocks(design: Floats) -> list[slice]:
    size = max(256, BLOCK_CELLS // max(1, len(design)))
    return [slice(first, first + size) for first in range(0, design.shape[1], size)]


def gram(design: Floats, row_weights: Floats) -> Floats:
    """Σ weight·x·xᵀ over the rows."""
    total = np.zeros((len(design), len(design)))
    for block in row_blocks(design):
        total += (design[:, block] * row_weights[block]) @ design[:, block].T
    return total
