"""Which steps of a long run to keep as the frames of an animation."""

import numpy as np

from .arrays import Ints


def kept_steps(last: int, frames: int, one_by_one: int = 30, even: bool = False) -> Ints:
    """At most `frames` steps from 0 to `last`, both included.

    A run changes most at its start, so steps 0 to `one_by_one` are all kept, as long as they fill
    no more than half of the frames. After them the gaps widen geometrically. With `even`, for a
    sweep that has no such start, all gaps are alike.
    """
    if last < frames:
        return np.arange(last + 1)
    if even:
        return np.linspace(0, last, frames).round().astype(np.intp)
    single = min(one_by_one, (frames - 1) // 2)
    gaps = frames - 1 - single
    # Every gap is 1 plus a growing part of the steps that are left over.
    spare = last - single - gaps
    growth = (single + 1) * ((1 + spare / (single + 1)) ** (np.arange(1, gaps + 1) / gaps) - 1)
    later = single + np.arange(1, gaps + 1) + growth.round().astype(np.intp)
    return np.concatenate([np.arange(single + 1), later])
