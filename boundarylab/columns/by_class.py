"""How one column relates to the classes. `y` holds class codes, and NO_CODE for no target."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from boundarylab.columns.profile import Column
from boundarylab.columns.values import (
    EPOCH,
    NO_CODE,
    as_categories,
    as_numbers,
    holds_numbers,
)
from boundarylab.locale import _, ngettext
from boundarylab.tables.parsing import holds_dates
from engine.arrays import Floats, Ints

ALMOST_PERFECT = 0.96
FEWEST_ROWS = 20
FEWEST_IN_CLASS = 5
ROWS_A_CLASS = 5_000


@dataclass(frozen=True, eq=False)
class Distribution:
    labels: tuple[str, ...]
    counts: Ints  # (bars, classes); missing cells are left out
    edges: Floats | None = None  # (bars + 1,), for a histogram


@dataclass(frozen=True)
class Giveaway:
    name: str
    balanced_accuracy: float


def distribution_by_class(column: pd.Series, y: Ints, bars: int = 12) -> Distribution:
    """A histogram of numbers or dates; else a bar a category, the rarest sharing the last."""
    classes = y.max() + 1
    dated = holds_dates(column)
    if (dated or holds_numbers(column)) and column.nunique() > bars:
        values = as_numbers(column)
        known = ~np.isnan(values)
        share = np.linspace(0, 1, bars + 1)
        edges = np.nanmin(values) * (1 - share) + np.nanmax(values) * share
        codes = np.where(known, np.searchsorted(edges[1:-1], values, side="right"), NO_CODE)
        ends = [str(EPOCH + int(edge)) if dated else f"{edge:.4g}" for edge in edges]
        labels = tuple(_("{low} to {high}", low=low, high=high) for low, high in pairwise(ends))
        return Distribution(labels, _count(codes, y, bars, classes), edges)

    codes, labels = as_categories(column)
    counts = _count(codes, y, len(labels), classes)
    if len(labels) > bars:
        order = np.argsort(-counts.sum(axis=1), kind="stable")
        shown, rest = order[: bars - 1], order[bars - 1 :]
        counts = np.vstack([counts[shown], counts[rest].sum(axis=0)])
        labels = (
            *(labels[code] for code in shown),
            ngettext("{count} other", "{count} others", len(rest)),
        )
    return Distribution(labels, counts)


def find_giveaway(
    frame: pd.DataFrame, columns: tuple[Column, ...], target: str, y: Ints
) -> Giveaway | None:
    """The column, if any, that alone predicts the target almost perfectly.

    Each row is predicted from the other rows, so an ID scores nothing, and each class counts
    equally, so always guessing a large majority scores a half.
    """
    sizes = np.bincount(y[y != NO_CODE])
    scored = np.flatnonzero(sizes >= FEWEST_IN_CLASS)
    if len(scored) < 2 or sizes.sum() < FEWEST_ROWS:
        return None
    rows = np.concatenate(
        [np.flatnonzero(y == code)[:: 1 + sizes[code] // ROWS_A_CLASS] for code in scored]
    )
    sample, y = frame.iloc[rows], np.searchsorted(scored, y[rows])
    scores = [
        Giveaway(column.name, _leave_one_out(_groups(sample[column.name], y), y))
        for column in columns
        if column.name != target and column.role != "ignored"
    ]
    best = max(scores, key=lambda score: score.balanced_accuracy, default=None)
    return best if best and best.balanced_accuracy >= ALMOST_PERFECT else None


def _count(codes: Ints, y: Ints, groups: int, classes: int) -> Ints:
    known = (codes != NO_CODE) & (y != NO_CODE)
    cells = codes[known] * classes + y[known]
    return np.bincount(cells, minlength=groups * classes).reshape(groups, classes)


def _groups(column: pd.Series, y: Ints) -> Ints:
    """A group for each category, or for each stretch between the classes' ranges; 0 if missing."""
    if not holds_numbers(column) or column.nunique() <= 2 * (y.max() + 1):
        return pd.factorize(column)[0] + 1
    values = as_numbers(column)
    known = ~np.isnan(values)
    edges = []
    for code in np.unique(y[known]):
        own = np.sort(values[known & (y == code)])
        trim = len(own) // 50
        edges += [own[trim], np.nextafter(own[-1 - trim], np.inf)]
        edges += [own[0], np.nextafter(own[-1], np.inf)]
    return np.where(known, np.searchsorted(np.unique(edges), values, side="right") + 1, 0)


def _leave_one_out(groups: Ints, y: Ints) -> float:
    """Balanced accuracy of giving each row the likeliest class among the rest of its group."""
    sizes = np.bincount(y)
    counts = _count(groups, y, groups.max() + 1, len(sizes))
    shares = counts / sizes
    runner_up, best = np.sort(shares, axis=1)[:, -2:].T[:, :, None]
    rival = np.where(shares == best, runner_up, best)
    right = (counts - 1) / sizes > rival
    return float(((counts * right).sum(axis=0) / sizes).mean())
