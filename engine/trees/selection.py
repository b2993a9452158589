"""What tells ID3, C4.5 and CART apart: how each scores a node's candidate splits."""

from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats
from .impurity import TIE, gain_ratio
from .levelwise.batch import Batch
from .levelwise.search import Scores
from .settings import TreeSettings


class MeanGainRule(NamedTuple):
    """C4.5's working, shaped (column, node)."""

    penalty: Floats
    in_mean: Bools
    mean_gain: Floats  # (node,)


class Ranking(NamedTuple):
    merit: Floats  # (column, node): what the algorithm maximises; −inf where ruled out
    ruled_out: dict[str, Bools]
    c45: MeanGainRule | None


def rank_candidates(scores: Scores, batch: Batch, settings: TreeSettings) -> Ranking:
    """ID3 and CART go by the gain. C4.5 goes by the ratio, among columns of at least mean gain."""
    gain, c45 = scores.gain, None
    ruled_out = {"min_gain": gain < settings.min_gain - TIE} if settings.min_gain else {}
    if settings.algorithm == "c45":
        # A number has many thresholds to choose from, and pays for that advantage.
        penalty = np.log2(np.maximum(scores.cuts, 1)) / batch.size
        gain = gain - penalty
        ruled_out["threshold_penalty"] = (scores.cuts > 0) & (gain <= TIE)
        in_mean = (gain > -np.inf) & ~ruled_out["threshold_penalty"] & ~_many_categories(batch)
        mean = gain.sum(axis=0, where=in_mean) / np.maximum(in_mean.sum(axis=0), 1)
        ruled_out["no_gain"] = gain <= TIE
        ruled_out["many_categories"] = np.broadcast_to(~in_mean.any(axis=0), gain.shape)
        ruled_out["below_mean_gain"] = gain < mean - 0.001
        c45 = MeanGainRule(penalty, in_mean, mean)
    merit = gain
    if settings.uses_ratio:
        merit = gain_ratio(np.maximum(gain, -1), scores.split_information)
        merit[gain == -np.inf] = -np.inf
    for out in ruled_out.values():
        merit = np.where(out, -np.inf, merit)
    return Ranking(merit, ruled_out, c45)


def _many_categories(batch: Batch) -> Bools:
    """The columns that stay out of C4.5's mean gain, shaped (column, 1)."""
    table = batch.table
    many = table.is_category & (10 * table.value_counts >= 3 * len(table.y))
    return (many & ~many.all())[:, None]


def best_columns(merit: Floats) -> Bools:
    """Each node's candidates of top merit, of which the first wins."""
    return merit >= merit.max(axis=0, initial=-1.0) - TIE
