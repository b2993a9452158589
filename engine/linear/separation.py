"""Separation: when the unpenalised loss has no finite minimum, and which weights that affects.

A row has one margin for each rival class: its own score less the rival's. The classes are
separated when some direction raises a margin and lowers none (Albert and Anderson, 1984). The
loss then falls for ever along it. Separation is complete if every margin can be raised, and
otherwise quasi-complete, as when all rows of one rare category are of one class.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Bools, Floats, Ints
from .coordinates import Coordinates
from .objective import LARGEST_HESSIAN, Objective, pairwise_gram


@dataclass(frozen=True, eq=False)
class Separation:
    """The weights that are not `infinite` have an optimum: that of the rows not separated."""

    complete: bool
    saturated: Bools  # (outputs, rows): the probabilities that tend to exactly 0 or 1
    infinite: Bools  # (outputs, 1 + features); under softmax, as differences from class 0's
    directions: Floats  # (count, outputs, 1 + features): ways in which the weights can grow

    @property
    def rows(self) -> Ints:
        """The rows for which some class is ruled out. With two classes, that decides them."""
        return np.flatnonzero(self.saturated.any(axis=0))

    @property
    def certain_rows(self) -> Ints:
        """The rows for which every class but their own is ruled out."""
        return np.flatnonzero(self.saturated.all(axis=0))

    @property
    def columns(self) -> Ints:
        """The columns of X that have a weight with no finite optimum."""
        return np.flatnonzero(self.infinite[:, 1:].any(axis=0))

    def infinite_at(self, x: Floats) -> Bools:
        """(outputs,): has the score of the row x no finite optimum?

        The intercept is the score at 0. If X was centred, the uncentred intercept is the score of
        another row, and may be finite where this one is not.
        """
        terms = self.directions * np.append(1.0, x)
        rounding = 1e-6 * np.abs(terms).max(axis=(1, 2))
        rounding += 1e-9 * np.abs(self.directions).max(axis=(1, 2))
        return np.asarray((np.abs(terms.sum(axis=2)) > rounding[:, None]).any(axis=0))

    def is_achieved(self, objective: Objective, w: Floats) -> bool:
        """Are all the margins that can be raised for ever positive under these coefficients?"""
        z, targets = objective.scores(w), objective.targets
        if objective.softmax:
            return bool((_margins(z, targets) > 0)[self.saturated & (targets == 0)].all())
        return bool((z * (2 * targets - 1) > 0)[self.saturated].all())


def find_separation(white: Coordinates, theta: Floats) -> Separation | None:
    """Decide from where Newton's method came to rest, in whitened coordinates."""
    objective = white.objective
    saturated = np.zeros(objective.targets.shape, dtype=bool)
    infinite = np.zeros((len(theta), white.outward.shape[1]), dtype=bool)
    directions = [np.empty((0, *theta.shape))]
    # Softmax is one model. Without it, each output is a two-class model of its own.
    models = [slice(None)] if objective.softmax else [slice(k, k + 1) for k in range(len(theta))]
    for outputs in models:
        model = replace(objective, targets=objective.targets[outputs])
        targets, p = model.targets, model.predict(theta[outputs])
        if not model.softmax:
            targets, p = np.vstack([1 - targets, targets]), np.vstack([1 - p, p])
        rivals = (targets == 0) & (model.shares > 0)
        raised = _raisable_margins(model, targets, p, rivals)
        if not raised.any():
            continue
        certain = (raised == rivals).all(axis=0) & (model.shares > 0)
        saturated[outputs] = raised | certain if model.softmax else certain
        if (raised == rivals).all():
            infinite[outputs] = True
            free = (theta[outputs] - model.softmax * theta[0])[None]  # one of very many
        else:
            free = _directions_that_keep(model.design, targets, rivals & ~raised)
            free = free if model.softmax else free[:, 1:]
        directions.append(np.zeros((len(free), *theta.shape)))
        directions[-1][:, outputs] = free
        infinite |= white.moved_by(directions[-1])
    if not saturated.any():
        return None
    complete = bool(saturated[:, objective.shares > 0].all())
    return Separation(complete, saturated, infinite, np.concatenate(directions) @ white.outward)


def _margins(z: Floats, targets: Floats) -> Floats:
    return (z * targets).sum(axis=0) - z


def _raisable_margins(model: Objective, targets: Floats, p: Floats, rivals: Bools) -> Bools:
    """The margins, shaped (classes, rows), that some direction raises while it lowers none."""
    if (_margins(p, targets) > 0)[rivals].all():
        return rivals
    # A separating direction has already driven its rivals' probabilities to nothing, so it
    # must leave the margins that are still contested exactly as they are.
    candidates, raised = rivals & (p * model.shares < 1e-9), np.zeros_like(rivals)
    if not candidates.any() or model.size > LARGEST_HESSIAN:
        return raised
    free = _directions_that_keep(model.design, targets, rivals & ~candidates)
    # A margin that one direction raises binds no other: enough of the first makes up for it.
    while len(free) and (more := _raise_some(model.design, targets, candidates, free)).any():
        raised, candidates = raised | more, candidates & ~more
    return raised


def _directions_that_keep(design: Floats, targets: Floats, pairs: Bools) -> Floats:
    """An orthonormal basis (directions, classes, width) that changes no margin in `pairs`."""
    classes, width = len(targets), len(design)
    squares = pairwise_gram(
        design, classes, lambda j, k: pairs[j] * targets[k] + pairs[k] * targets[j]
    )
    # Only differences between classes matter, so class 0 stays where it is.
    values, vectors = np.linalg.eigh(squares[width:, width:])
    free = vectors[:, values <= 1e-14 * max(values[-1], 1.0)].T
    return np.pad(free, ((0, 0), (width, 0))).reshape(-1, classes, width)


def _raise_some(design: Floats, targets: Floats, pairs: Bools, free: Floats) -> Bools:
    """The margins in `pairs` that one mix of the `free` directions raises, lowering none.

    Each margin has a gradient a. The shortest Σ λ·a with every λ ≥ 1 is either zero or such a
    direction (Stiemke's lemma). Lawson and Hanson's non-negative least squares finds it.
    """
    flat = free.reshape(len(free), -1)
    total = flat @ ((targets * pairs.sum(axis=0) - pairs) @ design.T).ravel()
    noise = 1e-9 * np.abs(design).max() + 1e-10 * np.linalg.norm(total)
    normals, extra = np.empty((len(free), 0)), np.empty(0)
    for _ in range(10 * len(free) + 10):
        direction = total + normals @ extra
        if np.linalg.norm(direction) <= noise:
            break
        z = (direction @ flat).reshape(free.shape[1:]) @ design
        margins = _margins(z, targets) * pairs
        if margins.min() >= -1e-9 * margins.max():
            return margins > 1e-7 * max(np.linalg.norm(direction), margins.max())
        rival, row = np.unravel_index(margins.argmin(), margins.shape)
        normal = (free[:, targets[:, row].argmax()] - free[:, rival]) @ design[:, row]
        normals, extra = np.column_stack([normals, normal]), np.append(extra, 0.0)
        while (best := np.linalg.lstsq(normals, -total)[0]).min(initial=0) < 0:
            reach = np.divide(extra, extra - best, out=np.full(len(best), np.inf), where=best < 0)
            extra = np.delete(extra + reach.min() * (best - extra), reach.argmin())
            normals = np.delete(normals, reach.argmin(), axis=1)
        extra = best
    return np.zeros_like(pairs)
