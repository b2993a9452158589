"""Random numbers as a function of a key (SplitMix64).

Every tree and every node has its own key, so what it draws does not depend on which other trees
grow beside it, in what order or on which machine.
"""

from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..arrays import Ints

Keys = NDArray[np.uint64]

ROW_STREAM = 2**40  # a node's children take numbers 0, 1, ... of its key; rows are drawn from here


def derive(keys: Keys, index: Ints) -> Keys:
    """The `index`-th random 64-bit number of each key."""
    bits = keys + (index + 1).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    bits ^= bits >> np.uint64(30)
    bits *= np.uint64(0xBF58476D1CE4E5B9)
    bits ^= bits >> np.uint64(27)
    bits *= np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return bits


def tree_keys(seed: int, trees: int) -> Keys:
    state = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    return derive(state.astype(np.uint64), np.arange(trees))


def column_draws(keys: Keys, columns: int, features: int | None) -> list[Ints]:
    """The `features` columns that each node chooses from, then the rest in ever larger draws.

    Each is shaped (column, node). With None, all nodes share one draw of every column in order.
    """
    if features is None:
        return [np.arange(columns)[:, None]]
    order, ends = _shuffled_columns(keys, columns), [0, features]
    while ends[-1] < columns:
        ends.append(8 * ends[-1])
    return [order[start:stop] for start, stop in pairwise(ends)]


def _shuffled_columns(keys: Keys, columns: int) -> Ints:
    """A random order of the columns for each key, shaped (place, key)."""
    low = np.uint64(2 ** columns.bit_length() - 1)  # these bits carry the column through the sort
    bits = keys[:, None] * _multipliers(columns)
    bits &= ~low
    bits |= np.arange(columns, dtype=np.uint64)
    bits.sort(axis=1)
    bits &= low
    return bits.view(np.intp).T


@lru_cache(maxsize=8)
def _multipliers(columns: int) -> Keys:
    """A random key times each of these odd numbers gives unrelated leading bits."""
    return derive(np.zeros(1, np.uint64), np.arange(columns)) | np.uint64(1)


def bootstrap_counts(keys: Keys, rows: int, draws: int) -> Ints:
    """How often each row comes up in `draws` draws with replacement, shaped (key, row)."""
    bits = derive(keys[:, None], ROW_STREAM + np.arange(draws))
    drawn = ((bits >> np.uint64(11)) * (rows / 2**53)).astype(np.intp)
    drawn += rows * np.arange(len(keys))[:, None]
    return np.bincount(drawn.ravel(), minlength=len(keys) * rows).reshape(-1, rows)
