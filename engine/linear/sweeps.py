"""The inner loops of stochastic descent, for several runs side by side.

A sweep takes coefficients (runs, outputs, width) through a stretch of updates, and returns a
function that gives them as they were after any counts of updates, (counts, runs, outputs, width).
"""

from collections.abc import Callable
from math import exp, tanh
from struct import Struct
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .descent import soft_threshold
from .link import activate
from .objective import Objective
from .settings import RUNAWAY

Trail = Callable[[Ints], Floats]

BLOCK = 64  # rows whose effects on each other's scores are worked out in one product


class Stretch(NamedTuple):
    """Consecutive updates. A short last batch is filled up with rows of weight 0."""

    first: int  # the number of updates made before these
    rows: Ints  # (steps, runs, batch)
    x: Floats  # (steps, runs, batch, width)
    targets: Floats  # (steps, runs, outputs, batch)
    weights: Floats  # (steps, runs, 1, batch): each row's share of its update's gradient
    rates: Floats  # (steps,)

    def gradient(self, objective: Objective, step: int | Ints, coefficients: Floats) -> Floats:
        x = self.x[step]
        errors = activate(coefficients @ x.mT, objective.softmax) - self.targets[step]
        gradient = (errors * self.weights[step]) @ x
        return gradient + objective.l2 * coefficients if objective.ridged else gradient


def plain_sweep(objective: Objective, start: Floats, stretch: Stretch, ledger: Floats) -> Trail:
    """One update after another, as the textbook has it.

    Noisy gradients would knock weights off zero at every step. So L1 keeps a `ledger` of the
    shrinkage that each weight has been due and has had, and collects the difference (Tsuruoka,
    Tsujii and Ananiadou, 2009). The ledger is updated in place.

    A run that grows out of range is NaN from there on.
    """
    trail, (due, had) = [start], ledger
    for step, rate in enumerate(stretch.rates.tolist()):
        new = moved = trail[-1] - rate * stretch.gradient(objective, step, trail[-1])
        if objective.sparse:
            due += rate * objective.l1
            new = soft_threshold(moved, np.maximum(due + np.sign(moved) * had, 0))
            had += new - moved
        trail.append(new)
    states = np.array(trail)
    lost = ~(np.abs(states).max(axis=(2, 3)) < RUNAWAY)
    states[np.logical_or.accumulate(lost)] = np.nan
    return states.__getitem__


def blocked_sweep(objective: Objective, start: Floats, stretch: Stretch) -> Trail:
    """The same one-row updates as `plain_sweep`, without forming the coefficients in between.

    Within a block w = w₀ − Σ rateⱼ·(pⱼ − yⱼ)·xⱼ, so row i's score is a sum over the dot products
    xᵢ·xⱼ. They are all taken at once, which leaves one short sum and one sigmoid for each row.
    Written as w = parts·mix, the parts are the rows' moves and a base, and the mix is their
    predictions and 1. Until a row's turn its "prediction" is y, which moves nothing.
    """
    runs, outputs, width = start.shape
    size = BLOCK if runs == 1 else BLOCK // 2
    x, rates, weights, blanks = (
        _in_blocks(values, size)
        for values in (
            stretch.x[:, :, 0],
            stretch.rates[:, None, None],
            stretch.weights[..., 0],
            stretch.targets[..., 0],
        )
    )
    # A sigmoid costs one call as 2p − 1 = tanh(z/2), so it works with w/2, 2p − 1 and 2y − 1.
    unit, blanks = (1.0, blanks) if objective.softmax else (2.0, 2 * blanks - 1)
    lengths = weights * (-rates / unit**2)
    parts = np.empty((len(x), runs, width, size + outputs))
    moves, bases = parts[..., :size], parts[..., size:]
    np.einsum("...iw,...i->...wi", x, lengths[..., 0], out=moves)
    # L2 shrinks the weights by a known factor at each step, which the rows can carry instead.
    shrunk = np.ones((len(x), 1, size + 1, width if objective.ridged else 1))
    if objective.ridged:
        shrunk[:, :, 1:, 1:] = np.cumprod(1 - rates * objective.l2[-1], axis=2)
        moves *= 1 / shrunk[:, :, 1:].mT
        x = x * shrunk[:, :, :-1]
    blank_moves = moves @ blanks
    mixes = np.empty((len(x), runs, size + outputs, outputs))
    mixes[:, :, :size], mixes[:, :, size:] = blanks, np.eye(outputs)

    table, mix = np.empty((runs, size, size + outputs)), np.empty(mixes.shape[1:])
    if objective.softmax:
        predict_rows = (_lone_softmax if runs == 1 and outputs < 10 else _softmax_rows)(table, mix)
    else:
        predict_rows = (_lone_tanh if runs == outputs == 1 else _tanh_rows)(table, mix)
    w = start.mT / unit
    for block, (own, own_mix) in enumerate(zip(parts, mixes, strict=True)):
        np.subtract(w, blank_moves[block], bases[block])
        np.matmul(x[block], own, table)
        mix[...] = own_mix
        predict_rows()
        own_mix[...], w = mix, own @ mix
        if objective.ridged:
            w *= shrunk[block, :, size:].mT

    def after(counts: Ints) -> Floats:
        block = np.maximum(counts - 1, 0) // size
        done, so_far = counts - block * size, mixes[block]
        waiting = np.arange(size)[:, None] >= done[:, None, None, None]
        np.copyto(so_far[:, :, :size], blanks[block], where=waiting)
        found = (parts[block] @ so_far).mT * (unit * shrunk[block, :, None, done])
        found[counts == 0] = start
        return found

    return after


def _in_blocks(values: Floats, size: int) -> Floats:
    """(steps, runs, n) as (blocks, runs, size, n), filled up with zeros."""
    if spare := -len(values) % size:
        values = np.concatenate([values, np.zeros((spare, *values.shape[1:]))])
    return values.reshape(-1, size, *values.shape[1:]).swapaxes(1, 2)


# Each of these makes the function that goes through a block: row i's scores are table[i]·mix,
# and its prediction then goes into mix[i]. Views are made once, since they cost as much as sums.


def _softmax_rows(table: Floats, mix: Floats) -> Callable[[], None]:
    pairs = [(table[:, i], mix[:, i].T) for i in range(table.shape[1])]

    def predict() -> None:
        for row, slot in pairs:
            z = np.vecmat(row, mix).T
            np.exp(z - np.logaddexp.reduce(z), slot)

    return predict


def _lone_softmax(table: Floats, mix: Floats) -> Callable[[], None]:
    """One run with few classes, where Python's floats beat numpy."""
    whole, rows = mix[0], [row.dot for row in table[0]]
    slots: Any = mix.reshape(-1).data  # a memoryview is quicker to write to than an array

    def predict() -> None:
        slot = 0
        for scores in rows:
            zs, total = scores(whole).tolist(), 0.0
            top = max(zs)
            for z in zs:
                total += exp(z - top)
            for z in zs:
                slots[slot] = exp(z - top) / total
                slot += 1

    return predict


def _tanh_rows(table: Floats, mix: Floats) -> Callable[[], None]:
    if mix.shape[2] == 1:
        rows, whole = table.swapaxes(0, 1), mix[..., 0]
    else:
        rows, whole = table.swapaxes(0, 1)[:, :, None], mix.mT
    pairs = [(row, whole[..., i]) for i, row in enumerate(rows)]
    z, vecdot, tanh = np.empty(whole.shape[:-1]), np.vecdot, np.tanh

    def predict() -> None:
        for row, slot in pairs:
            tanh(vecdot(row, whole, z), slot)

    return predict


def _lone_tanh(table: Floats, mix: Floats) -> Callable[[], None]:
    """One run with one output, in Python's floats. Four rows, a to d, share each numpy call."""
    vector, firsts = mix[0, :, 0], range(0, table.shape[1], 4)
    z, four = np.empty(4), Struct("4d")
    # Reading and writing an array's bytes is quicker than indexing it.
    read, write, z_bytes, slots = four.unpack, four.pack_into, z.data, vector.data
    places = [i * vector.itemsize for i in firsts]
    products = [table[0, i : i + 4].dot for i in firsts]
    later, earlier = np.add.outer(firsts, np.tril_indices(4, -1)).swapaxes(0, 1)
    within_groups = later * table.shape[2] + earlier
    six, blanks_of = Struct("6d").iter_unpack, four.iter_unpack

    def predict() -> None:
        effects, blanks = six(table.take(within_groups).data), blanks_of(slots[:-1])
        for place, scores, (ba, ca, cb, da, db, dc), (ya, yb, yc, _) in zip(
            places, products, effects, blanks, strict=True
        ):
            scores(vector, z)
            za, zb, zc, zd = read(z_bytes)
            a = (pa := tanh(za)) - ya
            b = (pb := tanh(zb + ba * a)) - yb
            c = (pc := tanh(zc + ca * a + cb * b)) - yc
            write(slots, place, pa, pb, pc, tanh(zd + da * a + db * b + dc * c))

    return predict
