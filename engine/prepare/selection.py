"""The few columns, rows and numbers that stand for a large table in a picture."""

from collections.abc import Sequence

import numpy as np

from ..arrays import Bools, Floats, Ints

SAMPLE_ROWS = 2000


def typical_row(X: Floats, categorical: Sequence[int]) -> Floats:
    """Each number's median and each category column's commonest code, which may be a gap."""
    row = np.full(X.shape[1], np.nan)
    for j, column in enumerate(X.T):
        known = column[~np.isnan(column)]
        if known.size and j in categorical:
            counts = np.bincount(known.astype(np.intp))
            row[j] = counts.argmax() if counts.max() >= len(column) - known.size else np.nan
        elif known.size:
            row[j] = np.median(known)
    return row


def telling_columns(X: Floats, y: Ints, categorical: Sequence[int]) -> list[int]:
    """Two columns (or the only one) in which the classes lie well apart.

    The first has the largest share of its variance between classes. The second is also scored by
    what is left of it once the first is regressed out. Columns with many gaps come last, and before
    them those that would draw as stripes.
    """
    if X.shape[1] <= 2:
        return list(range(X.shape[1]))
    rows = thinned_rows(y, SAMPLE_ROWS)
    sample, members = X[rows], np.eye(y.max() + 1)[y[rows]]
    ordered = np.sort(sample, axis=0)
    smooth = (ordered[1:] > ordered[:-1]).sum(axis=0) >= min(10, len(rows) // 2)
    complete = np.isnan(sample).mean(axis=0) < 0.25
    is_number = ~np.isin(np.arange(X.shape[1]), categorical)
    preference = 1.0 * is_number + 2 * (is_number & smooth) + 4 * complete

    sample = np.nan_to_num(np.where(np.isnan(sample), typical_row(sample, ()), sample))
    sample /= np.maximum(np.abs(sample).max(axis=0), 1e-300)
    sample -= sample.mean(axis=0)

    def share_between_classes(columns: Floats) -> Floats:
        between = (members.T @ columns) ** 2 / np.maximum(members.sum(axis=0), 1)[:, None]
        return between.sum(axis=0) / ((columns**2).sum(axis=0) + 1e-9)

    alone = share_between_classes(sample)
    first = int((preference + alone).argmax())
    taken = sample[:, first]
    left = sample - np.outer(taken, taken @ sample) / (taken @ taken + 1e-300)
    is_new = (left**2).sum(axis=0) > 0.05 * (sample**2).sum(axis=0)
    merit = preference + is_new * (alone + share_between_classes(left)) / 2
    merit[first] = -1
    return [first, int(merit.argmax())]


def thinned_rows(y: Ints, most: int) -> Ints:
    """About `most` rising row numbers, in the classes' proportions, but sparing rare classes."""
    if len(y) <= most:
        return np.arange(len(y))
    counts = np.bincount(y)
    wanted = np.clip(counts * most // len(y), most // (4 * len(counts)) + 1, None)
    rng = np.random.default_rng(0)
    picks = [
        rng.choice(np.flatnonzero(y == code), min(wanted[code], counts[code]), replace=False)
        for code in np.flatnonzero(counts)
    ]
    return np.sort(np.concatenate(picks))


def binned_shares(x: Floats, hits: Bools, bins: int) -> tuple[Floats, Floats, Ints]:
    """The mean x, the share of hits and the rows, in each bin of equal width that has any.

    With no more distinct values than bins, each value is a bin.
    """
    values, places = np.unique(x, return_inverse=True)
    if len(values) > bins:
        places = np.digitize(x, np.linspace(values[0], values[-1], bins + 1)[1:-1])
    rows = np.bincount(places)
    means, shares = (np.bincount(places, each)[rows > 0] / rows[rows > 0] for each in (x, hits))
    return means, shares, rows[rows > 0]


def round_amount(column: Floats) -> float:
    """A change to quote an effect for: the power of ten just below the standard deviation.

    It is 1 instead of less where the values span 1 or more, as a count or a grade does.
    """
    known = column[np.isfinite(column)]
    if not known.size or not (span := np.ptp(known)):
        return 1.0
    power = np.floor(np.log10(span) + np.log10(np.std(known / span)))
    return float(10.0 ** (max(power, 0) if span >= 1 else power))
