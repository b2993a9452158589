"""The arithmetic of one node's split, from the code that the grower itself runs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Ints
from .candidate import Candidate, tabulate
from .categories import enough_rows
from .chance import derive
from .checks import checked_labels, checked_table, whole_number
from .groups import sum_by
from .impurity import ENTROPY, GINI, SLACK
from .lineup import Batch
from .ranks import Ranked, rank_columns
from .routes import rows_at
from .rules import Rules, Scores, columns_in_mean, judge
from .search import Routing, column_draws, contenders, score_columns
from .sorting import arranger
from .thresholds import allowed_cuts, gains_at
from .tree import Tree


class ThresholdCurve(NamedTuple):
    thresholds: Floats  # one between each two neighbouring values
    gain: Floats  # in bits
    gini_gain: Floats
    allowed: np.ndarray  # False where a side would be too small


@dataclass(frozen=True, eq=False)
class Worksheet:
    """Every column's best split of one node.

    `stop` is None where the node splits. At a leaf it is "pure", "max_depth", "too_few_rows",
    "no_candidate" (all are ruled out) or "cut_back" (by pruning, or the limit on leaves).
    """

    node: int
    rows: Ints
    weights: Floats
    counts: Floats  # (class,)
    score: str  # the Candidate property that decides: "gain", "gain_ratio" or "gini_gain"
    candidates: tuple[Candidate, ...]  # one a column
    winner: int | None  # the best column; at a leaf, the one that would have been
    mean_gain: float | None  # C4.5 only
    stop: str | None
    rules: Rules
    _data: Ranked

    def curve(self, feature: int) -> ThresholdCurve:
        """The gain at every threshold of a numeric column."""
        data, batch = self._data, _whole_batch(self.weights, self.counts)
        if data.is_category[self._checked(feature)]:
            raise ValueError(f"column {feature} holds categories, which have no thresholds")
        column, values = np.array([feature]), int(data.distinct_counts[feature])
        line = arranger(data, batch, values, by_class=False).line_up(column[:, None])
        place = allowed_cuts(line, 2 * SLACK).nonzero()[0]
        gain, gini_gain = (
            np.maximum(gains_at(line, place, np.array([len(place)]), criterion), 0)
            * (line.known / batch.size)
            for criterion in (ENTROPY, GINI)
        )
        thresholds = data.midway(column, line.rank[place - 1], line.rank[place])
        allowed = allowed_cuts(line, self.rules.least_side(line.known, data.classes))
        return ThresholdCurve(thresholds, gain, gini_gain, allowed[place])

    def try_split(
        self, feature: int, threshold: float | None = None, left: Iterable[int] | None = None
    ) -> Candidate:
        """Score a split of one's own: a number at `threshold`, or the categories in `left`
        against the rest, or with neither a branch for each category."""
        data, rules = self._data, self.rules
        groups: list[tuple[int, ...]] | None = None
        if data.is_category[self._checked(feature)]:
            if threshold is not None:
                raise ValueError(f"column {feature} holds categories, which have no thresholds")
            codes = _codes_present(data, feature)
            groups = [(code,) for code in codes]
            if left is not None:
                chosen = set(left)
                groups = [
                    tuple(c for c in codes if (c in chosen) == side) for side in (True, False)
                ]
        elif threshold is None or np.isnan(threshold) or left is not None:
            raise ValueError(f"column {feature} holds numbers, so it needs a threshold")
        tried = tabulate(data, self.weights, feature, threshold, groups)
        sizes = tried.sizes
        if groups is None:
            enough = sizes.min() >= rules.least_side(sizes.sum(keepdims=True), data.classes) - SLACK
        else:
            enough = enough_rows(np.zeros(len(sizes), np.intp), sizes, 1, rules)
        rival = self.candidates[feature]
        ruled_out = None if np.all(enough) else "too_few_rows"
        return replace(tried, penalty=rival.penalty, cuts=rival.cuts, ruled_out=ruled_out)

    def _checked(self, feature: int) -> int:
        return whole_number("feature", feature, 0, len(self.candidates) - 1)


def worksheet(
    tree: Tree, X: ArrayLike, y: ArrayLike, node: int = 0, weights: ArrayLike | None = None
) -> Worksheet:
    """Redo the search at a node. X, y and a forest's bootstrap `weights` are what it grew on."""
    table, rules = checked_table(X, tree.columns), tree.rules
    labels = checked_labels(y, len(table), tree.classes)
    rows, weight = rows_at(tree, table, node, weights)
    counts = tree.counts[node]
    if not np.allclose(sum_by(labels[rows], weight, tree.classes), counts, atol=1e-3):
        raise ValueError("these are not the rows and weights that the tree was grown on")
    data = rank_columns(table[rows], labels[rows], tree.is_category, tree.classes)
    batch, columns = _whole_batch(weight, counts), np.arange(tree.columns)[:, None]
    scores, routings = score_columns(data, batch, columns, rules)
    in_mean = (
        columns_in_mean(table, tree.is_category)[:, None] if rules.algorithm == "c45" else None
    )
    verdict = judge(scores, batch.size, in_mean, rules)

    drawn, tied = _drawn_and_best(tree, node, verdict.merit)
    barred = scores.gain[:, 0] == -np.inf
    shown, shown_routings = scores, routings
    if barred.any():
        lenient = Rules("cart" if rules.algorithm == "cart" else "id3", rules.criterion)
        shown, shown_routings = score_columns(data, batch, columns, lenient)

    candidates = []
    for feature in range(tree.columns):
        source, routing = (shown, shown_routings) if barred[feature] else (scores, routings)
        candidate = _best_split(data, weight, feature, source, routing)
        values = data.X[:, feature]
        reasons = {
            "not_drawn": feature not in drawn,
            "one_value": barred[feature] and len(np.unique(values[~np.isnan(values)])) < 2,
            "too_few_rows": barred[feature],
        } | {reason: out[feature, 0] for reason, out in verdict.ruled_out.items()}
        ruled_out = next((reason for reason, holds in reasons.items() if holds), None)
        candidate = replace(candidate, ruled_out=ruled_out, tied=len(tied) > 1 and feature in tied)
        if verdict.penalty is not None and verdict.counted is not None:
            candidate = replace(
                candidate,
                penalty=float(verdict.penalty[feature, 0]),
                cuts=int(scores.cuts[feature, 0]),
                in_mean=bool(verdict.counted[feature, 0]),
            )
        candidates.append(candidate)

    stop = None
    if tree.is_leaf[node]:
        stops = rules.stops(counts[None], batch.size, int(tree.depth[node]))
        otherwise = "cut_back" if tied else "no_candidate"
        stop = next((reason for reason, holds in stops.items() if holds), otherwise)
    by_impurity = "gini_gain" if rules.criterion == "gini" else "gain"
    return Worksheet(
        node=node,
        rows=rows,
        weights=weight,
        counts=counts,
        score="gain_ratio" if rules.uses_ratio else by_impurity,
        candidates=tuple(candidates),
        winner=tied[0] if tied else None,
        mean_gain=None if verdict.mean_gain is None else float(verdict.mean_gain[0]),
        stop=stop,
        rules=rules,
        _data=data,
    )


def _whole_batch(weight: Floats, counts: Floats) -> Batch:
    rows = np.arange(len(weight))
    return Batch(rows, weight, np.array([len(rows)]), counts[None].sum(axis=1))


def _drawn_and_best(tree: Tree, node: int, merit: Floats) -> tuple[list[int], list[int]]:
    """The columns that the grower looked at, and the best of them; it took the first."""
    key = np.array([tree.key], np.uint64)
    for step in tree.path_to(node)[1:]:
        key = derive(key, np.array([step - tree.first_child[tree.parent[step]]]))
    drawn: list[int] = []
    for draw in column_draws(key, tree.columns, tree.rules):
        redrawn, columns = bool(drawn), draw[:, 0]
        best = columns[contenders(merit[columns, 0], redrawn)].tolist()
        drawn += columns.tolist()
        if best:
            return (drawn[: drawn.index(best[0]) + 1], best[:1]) if redrawn else (drawn, best)
    return drawn, []


def _codes_present(data: Ranked, feature: int) -> list[int]:
    values = data.X[:, feature]
    return np.unique(values[~np.isnan(values)]).astype(int).tolist()


def _best_split(
    data: Ranked, weight: Floats, feature: int, scores: Scores, routings: list[Routing]
) -> Candidate:
    if not data.is_category[feature]:
        low, high = scores.low[feature], scores.high[feature]
        threshold = None if np.isnan(low[0]) else data.midway(np.array([feature]), low, high)[0]
        return tabulate(data, weight, feature, threshold, None)
    groups: dict[int, list[int]] = {}
    for routing in routings:
        mine = routing.slot == feature
        codes = data.value(np.array([feature]), routing.rank[mine])
        for code, branch in zip(codes, routing.branch[mine], strict=True):
            groups.setdefault(int(branch), []).append(int(code))
    return tabulate(data, weight, feature, None, [tuple(groups[b]) for b in sorted(groups)])
