"""The states of a run that are kept for playing back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Floats, Ints

SINGLE_STEPS = 30
ALL_ROWS: Ints = np.empty(0, dtype=np.intp)


class Update(NamedTuple):
    step: int
    rows_seen: int
    coefficients: Floats
    previous: Floats
    gradient: Floats
    direction: Floats
    rate: float
    rows: Ints = ALL_ROWS

    @classmethod
    def at_start(cls, start: Floats) -> Self:
        return cls(0, 0, start, start, np.zeros_like(start), np.zeros_like(start), 0.0)


@dataclass(frozen=True, eq=False)
class History:
    """One entry a frame, with the update that led there:

        coefficients = previous − rate × direction − shrinkage

    Frame 0 is the start: its rate and gradient are 0. Where Newton abandons a saturated start
    for all zeros, that update's direction is `previous` itself.
    """

    steps: Ints  # updates made so far
    rows_seen: Ints
    coefficients: Floats  # (frames, outputs, 1 + features), as are the next three
    previous: Floats  # one update earlier, which need not be the previous frame
    gradients: Floats  # at `previous`, over the rows used, with the L2 term
    directions: Floats  # the gradient for descent; H⁻¹·gradient for Newton
    rates: Floats  # for Newton, the share of the full step that was taken
    rows: tuple[Ints, ...]  # the rows used; empty where an update uses them all

    @classmethod
    def of(cls, updates: Sequence[Update]) -> Self:
        *columns, rows = zip(*updates, strict=True)
        steps, seen, new, old, gradients, directions, rates = map(read_only, columns)
        return cls(steps, seen, new, old, gradients, directions, rates, rows)

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def shrinkage(self) -> Floats:
        """What L1 took off each weight after the gradient step; otherwise 0 up to rounding."""
        return self.previous - self.rates[:, None, None] * self.directions - self.coefficients


def read_only(values: object) -> np.ndarray:
    array = np.array(values)
    array.flags.writeable = False
    return array


def kept_steps(last: int, frames: int) -> list[int]:
    """At most `frames` steps from 0 to `last`: one by one at first, then with widening gaps."""
    if last < frames:
        return list(range(last + 1))
    single = min(SINGLE_STEPS, (frames - 1) // 2)
    gaps = frames - 1 - single
    # Every gap is 1 plus a geometrically growing part of the steps that are left over.
    spare = last - single - gaps
    growth = np.geomspace(single + 1, single + 1 + spare, gaps + 1)[1:] - (single + 1)
    later = single + np.arange(1, gaps + 1) + growth.round().astype(int)
    return [*range(single + 1), *later.tolist()]
