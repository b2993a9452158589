"""Seeded splits that keep the classes' proportions, and every class in training."""

import numpy as np

from ..arrays import Ints


def stratified_split(y: Ints, test_share: float, seed: int = 0) -> tuple[Ints, Ints]:
    """Training and test row numbers, each in rising order. Every class keeps a training row."""
    if not 0 <= test_share < 1:
        raise ValueError(f"The test share must be at least 0 and below 1, not {test_share}.")
    rng = np.random.default_rng(seed)
    counts = np.bincount(y)
    order = _shuffled_within_classes(y, rng)
    place_in_class = np.arange(len(y)) - np.repeat(counts.cumsum() - counts, counts)
    is_test = place_in_class < np.repeat(_test_counts(counts, test_share, rng), counts)
    return _kept_and_held_out(len(y), order[is_test])


def stratified_folds(y: Ints, folds: int, seed: int = 0) -> list[tuple[Ints, Ints]]:
    """Training and held-out row numbers for each fold.

    Each row is held out once, except the only row of a class, which always trains. No fold is
    empty, so a tiny table gets fewer folds, and none at all if no class has two rows.
    """
    if folds < 2:
        raise ValueError(f"Cross-validation needs at least 2 folds, not {folds}.")
    order = _shuffled_within_classes(y, np.random.default_rng(seed))
    in_turn = order[np.bincount(y)[y[order]] > 1]
    # Giving the rows to each fold in turn balances both the folds and each class among them.
    return [
        _kept_and_held_out(len(y), in_turn[fold::folds]) for fold in range(min(folds, len(in_turn)))
    ]


def stratified_head(y: Ints, count: int, least: int = 1) -> Ints:
    """About `count` row numbers: the first of each class, in proportion, but at least `least`."""
    counts = np.bincount(y)
    wanted = np.maximum(np.round(counts * count / len(y)), least).astype(np.intp)
    return np.sort(np.concatenate([np.flatnonzero(y == k)[:n] for k, n in enumerate(wanted)]))


def stratified_bootstrap(y: Ints, rng: np.random.Generator) -> Ints:
    """As many row numbers as there are rows, drawn with replacement within each class."""
    classes = (np.flatnonzero(y == code) for code in np.unique(y))
    return np.sort(np.concatenate([rng.choice(rows, len(rows)) for rows in classes]))


def _test_counts(counts: Ints, share: float, rng: np.random.Generator) -> Ints:
    """Each class's share rounded down; the rows left over go to the largest remainders."""
    exact = counts * share
    taken = exact.astype(np.intp)
    by_remainder = np.lexsort((rng.random(len(counts)), taken - exact))
    can_spare = (taken < counts - 1) & (taken < exact)
    left_over = int(counts.sum() * share + 0.5) - taken.sum()
    taken[by_remainder[can_spare[by_remainder]][:left_over]] += 1
    return taken


def _shuffled_within_classes(y: Ints, rng: np.random.Generator) -> Ints:
    shuffled = rng.permutation(len(y))
    # numpy sorts narrow integers in linear time.
    codes = y.astype(np.min_scalar_type(y.max(initial=0)))
    return shuffled[np.argsort(codes[shuffled], kind="stable")]


def _kept_and_held_out(rows: int, held_out: Ints) -> tuple[Ints, Ints]:
    is_held_out = np.zeros(rows, dtype=bool)
    is_held_out[held_out] = True
    return np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out)
