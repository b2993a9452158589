"""The inner loops of stochastic descent, for several runs side by side.

A sweep takes coefficients (runs, outputs, width) through a stretch of updates, and returns a
function that gives the coefficients after any number of them.
"""

from collections.abc import Callable
from math import tanh
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from .descent import soft_threshold
from .link import activate
from .objective import Objective

Trail = Callable[[int], Floats]
BLOCK = 32  # rows whose effects on each other's scores are worked out in one product


class Stretch(NamedTuple):
    """Consecutive updates. A short last batch is filled up with rows of weight 0."""

    x: Floats  # (steps, runs, batch, width)
    targets: Floats  # (steps, runs, outputs, batch)
    weights: Floats  # (steps, runs, 1, batch): each row's share of its update's gradient
    rates: Floats  # (steps,)

    def gradient(self, objective: Objective, step: int, coefficients: Floats) -> Floats:
        x = self.x[step]
        errors = activate(coefficients @ x.mT, objective.softmax) - self.targets[step]
        gradient = (errors * self.weights[step]) @ x
        return gradient + objective.l2 * coefficients if objective.ridged else gradient


def plain_sweep(objective: Objective, start: Floats, stretch: Stretch, ledger: Floats) -> Trail:
    """One update after another, as the textbook has it.

    Noisy gradients would knock weights off zero at every step. So L1 keeps a `ledger` of the
    shrinkage that each weight has been due and has had, and collects the difference (Tsuruoka,
    Tsujii and Ananiadou, 2009). The ledger is updated in place.
    """
    trail, (due, had) = [start], ledger
    for step, rate in enumerate(stretch.rates.tolist()):
        new = moved = trail[-1] - rate * stretch.gradient(objective, step, trail[-1])
        if objective.sparse:
            due += rate * objective.l1
            new = soft_threshold(moved, np.maximum(due + np.sign(moved) * had, 0))
            had += new - moved
        trail.append(new)
    return trail.__getitem__


def blocked_sweep(objective: Objective, start: Floats, stretch: Stretch) -> Trail:
    """The same one-row updates as `plain_sweep`, without forming the coefficients in between.

    Within a block w = w₀ − Σ rateⱼ·errorⱼ·xⱼ, so row i's score is xᵢ·w₀ − Σ rateⱼ·errorⱼ·(xᵢ·xⱼ).
    All those dot products are taken at once, which leaves one short sum for each row.
    """
    runs, outputs, width = start.shape
    x, rates = _in_blocks(stretch.x[:, :, 0]), _in_blocks(stretch.rates[:, None, None])
    targets = _in_blocks(stretch.targets[..., 0])
    # L2 shrinks all weights by a known factor, which can be carried by the rows instead.
    shrunk = np.ones((len(x), 1, BLOCK + 1, 1))
    np.cumprod(1 - rates * objective.l2[-1], axis=2, out=shrunk[:, :, 1:])
    sizes = -rates * _in_blocks(stretch.weights[..., 0])

    # w = mixᵀ·parts, where the parts are the rows' moves and w₀, and the mix is their errors and 1.
    parts = np.empty((len(x), runs, BLOCK + outputs, width))
    mixes = np.zeros((len(x), runs, BLOCK + outputs, outputs))
    mixes[:, :, BLOCK:] = np.eye(outputs)
    np.multiply(x, sizes / shrunk[:, :, 1:], out=parts[:, :, :BLOCK])
    parts[:, :, :BLOCK, :1] = sizes
    if objective.ridged:
        x = x * shrunk[:, :, :-1]
        x[..., 0] = 1

    def within(block: int, done: int) -> Floats:
        mix = mixes[block]
        if done < BLOCK:
            mix = mix.copy()
            mix[:, done:BLOCK] = 0
        coefficients = mix.mT @ parts[block]
        if objective.ridged:
            coefficients[..., 1:] *= shrunk[block, 0, done, 0]
        return coefficients

    table = np.empty((runs, BLOCK, BLOCK + outputs))
    if objective.softmax:
        find_errors = _softmax_errors(table)
    else:
        find_errors = _lone_errors(table) if runs * outputs == 1 else _sigmoid_errors(table)
    for block in range(len(x)):
        parts[block, :, BLOCK:] = within(block - 1, BLOCK) if block else start
        np.matmul(x[block], parts[block].mT, out=table)
        find_errors(targets[block], mixes[block])

    def after(steps: int) -> Floats:
        block, done = divmod(steps - 1, BLOCK)
        return within(block, done + 1) if steps else start

    return after


def _in_blocks(values: Floats) -> Floats:
    """(steps, runs, n) as (blocks, runs, BLOCK, n), filled up with zeros."""
    if spare := -len(values) % BLOCK:
        values = np.concatenate([values, np.zeros((spare, *values.shape[1:]))])
    return values.reshape(-1, BLOCK, *values.shape[1:]).swapaxes(1, 2)


# Each of these makes a function that fills in a block's errors, row by row: row i's scores are
# table[i]·mix, in which the errors of row i and of later rows are still 0.
FindErrors = Callable[[Floats, Floats], None]


def _softmax_errors(table: Floats) -> FindErrors:
    rows = list(table.swapaxes(0, 1))

    def find(targets: Floats, mix: Floats) -> None:
        for row, target, error in zip(
            rows, targets.swapaxes(0, 1), mix.swapaxes(0, 1), strict=False
        ):
            z = np.vecmat(row, mix)
            z -= np.logaddexp.reduce(z, axis=1, keepdims=True)
            np.subtract(np.exp(z), target, error)

    return find


def _sigmoid_errors(table: Floats) -> FindErrors:
    """With t = tanh(z/2), error = (t + 1)/2 − y. Working in t leaves two calls a row."""
    runs, _, size = table.shape
    t = np.empty((runs, size - BLOCK, size))
    pairs = [(table[:, None, i], t[..., i]) for i in range(BLOCK)]

    def find(targets: Floats, mix: Floats) -> None:
        offsets = 1 - 2 * targets
        np.multiply(table, 0.25, out=table)
        table[..., BLOCK:] += table[..., :BLOCK] @ offsets / 2
        t[..., :BLOCK], t[..., BLOCK:] = -offsets.mT, 2 * mix[:, BLOCK:]
        for row, out in pairs:
            np.tanh(np.vecdot(row, t), out)
        mix[:, :BLOCK] = (t[..., :BLOCK].mT + offsets) / 2

    return find


def _lone_errors(table: Floats) -> FindErrors:
    """One run with one output, where Python's floats beat numpy. Four rows share each call."""
    effect: Any = table[0].data  # unlike an array, a memoryview gives plain floats
    groups = [(i, table[0, i : i + 4].dot) for i in range(0, BLOCK, 4)]

    def find(targets: Floats, mix: Floats) -> None:
        vector, offset = mix[0, :, 0], (0.5 - targets[0, :, 0]).tolist()
        errors: Any = vector.data
        for i, scores in groups:
            j, k, m = i + 1, i + 2, i + 3
            zi, zj, zk, zm = scores(vector).tolist()
            errors[i] = a = 0.5 * tanh(0.5 * zi) + offset[i]
            errors[j] = b = 0.5 * tanh(0.5 * (zj + a * effect[j, i])) + offset[j]
            zk += a * effect[k, i] + b * effect[k, j]
            errors[k] = c = 0.5 * tanh(0.5 * zk) + offset[k]
            zm += a * effect[m, i] + b * effect[m, j] + c * effect[m, k]
            errors[m] = 0.5 * tanh(0.5 * zm) + offset[m]

    return find
