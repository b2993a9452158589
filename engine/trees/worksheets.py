"""The arithmetic of one node's split, from the code that the grower itself runs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Ints
from .candidate import Candidate
from .checks import checked_labels, checked_rows, whole_number
from .impurity import entropy, gini, information_gain
from .levelwise.batch import Batch
from .levelwise.ranks import MISSING, rank_columns
from .levelwise.search import Scores
from .levelwise.sorting import SortedRows
from .routes import rows_at
from .segments import sum_by
from .selection import best_columns, rank_candidates
from .settings import TreeSettings
from .splits import walk
from .tree import Tree


class ThresholdCurve(NamedTuple):
    thresholds: Floats  # one between each two neighbouring values
    gain: Floats  # in bits
    gini_gain: Floats
    allowed: Bools  # False where a side would be too small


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
    settings: TreeSettings
    _batch: Batch

    def curve(self, feature: int) -> ThresholdCurve:
        """The gain at every threshold of a numeric column."""
        batch, column = self._batch, np.array([self._checked(feature)])
        if batch.table.is_category[feature]:
            raise ValueError(f"column {feature} holds categories, which have no thresholds")
        rows = SortedRows(batch, column[:, None])
        edges = rows.is_new_value.nonzero()[0]
        before, is_cut = rows.counts_before(edges), rows.rank[edges[1:-1] - 1] != MISSING
        place, left = edges[1:-1][is_cut], before[:, 1:-1][:, is_cut]
        sides = np.stack([left, before[:, -1:] - left], axis=1)
        gain, gini_gain = (
            information_gain(sides, batch.size, by).clip(0) for by in (entropy, gini)
        )
        thresholds = batch.table.midway(column, rows.rank[[place - 1, place]])
        allowed = self.settings.allows_cut(sides.sum(axis=0), len(sides))
        return ThresholdCurve(thresholds, gain, gini_gain, allowed)

    def try_split(
        self, feature: int, threshold: float | None = None, left: Iterable[int] | None = None
    ) -> Candidate:
        """Score a split of one's own: a number at `threshold`, or the categories in `left`
        against the rest, or with neither a branch for each category."""
        batch, settings = self._batch, self.settings
        if batch.table.is_category[self._checked(feature)]:
            if threshold is not None:
                raise ValueError(f"column {feature} holds categories, which have no thresholds")
            codes = _values_present(batch, feature).astype(int).tolist()
            groups: list[tuple[int, ...]] = [(code,) for code in codes]
            if left is not None:
                chosen = set(left)
                groups = [
                    tuple(c for c in codes if (c in chosen) == side) for side in (True, False)
                ]
            tried = _tabulate(batch, feature, None, groups)
            enough = settings.allows_branches(tried.sizes)
        elif threshold is None or np.isnan(threshold) or left is not None:
            raise ValueError(f"column {feature} holds numbers, so it needs a threshold")
        else:
            tried = _tabulate(batch, feature, threshold, None)
            enough = settings.allows_cut(tried.sizes, len(self.counts))
        rival = self.candidates[feature]
        ruled_out = None if enough.all() else "too_few_rows"
        return replace(tried, penalty=rival.penalty, cuts=rival.cuts, ruled_out=ruled_out)

    def _checked(self, feature: int) -> int:
        return whole_number("feature", feature, 0, len(self.candidates) - 1)


def worksheet(tree: Tree, X: ArrayLike, y: ArrayLike, node: int = 0) -> Worksheet:
    """Redo the search at a node of a tree from `grow_tree`. X and y are what it grew on."""
    table, settings = checked_rows(X, tree.is_category), tree.settings
    labels = checked_labels(y, len(table), tree.classes)
    rows, weight = rows_at(tree, table, node)
    counts = tree.counts[node]
    if not np.allclose(sum_by(labels[rows], weight, tree.classes), counts, atol=1e-3):
        raise ValueError("these are not the rows that the tree was grown on")
    ranked = rank_columns(table, labels, tree.is_category, tree.classes)
    batch = Batch(ranked, rows, ranked.y[rows], weight, np.array([len(rows)]), counts[:, None])

    columns = np.arange(tree.columns)[:, None]
    scores = Scores(batch, columns, settings)
    merit, ruled_out, c45 = rank_candidates(scores, batch, settings)
    tied = np.flatnonzero(best_columns(merit[:, 0])).tolist()
    # A column whose branches are too small still shows its best split, without the limits on size.
    barred = scores.gain[:, 0] == -np.inf
    lenient = TreeSettings("cart" if settings.algorithm == "cart" else "id3", settings.criterion)
    regardless = Scores(batch, columns, lenient) if barred.any() else scores

    candidates = []
    for feature in range(tree.columns):
        reasons = {
            "one_value": barred[feature] and len(_values_present(batch, feature)) < 2,
            "too_few_rows": barred[feature],
        } | {reason: out[feature, 0] for reason, out in ruled_out.items()}
        candidate = replace(
            _best_split(batch, feature, regardless if barred[feature] else scores),
            ruled_out=next((reason for reason, holds in reasons.items() if holds), None),
            tied=len(tied) > 1 and feature in tied,
        )
        if c45:
            candidate = replace(
                candidate,
                penalty=float(c45.penalty[feature, 0]),
                cuts=int(scores.cuts[feature, 0]),
                in_mean=bool(c45.in_mean[feature, 0]),
            )
        candidates.append(candidate)

    stop = None
    if tree.is_leaf[node]:
        stops = settings.stops(counts, int(tree.depth[node]))
        otherwise = "cut_back" if tied else "no_candidate"
        stop = next((reason for reason, holds in stops.items() if holds), otherwise)
    by_impurity = "gini_gain" if settings.criterion == "gini" else "gain"
    return Worksheet(
        node=node,
        rows=rows,
        weights=weight,
        counts=counts,
        score="gain_ratio" if settings.uses_ratio else by_impurity,
        candidates=tuple(candidates),
        winner=tied[0] if tied else None,
        mean_gain=float(c45.mean_gain[0]) if c45 else None,
        stop=stop,
        settings=settings,
        _batch=batch,
    )


def split_gains(tree: Tree, X: Floats, y: Ints, nodes: Iterable[int]) -> list[float]:
    """The gain of each node's split, as on its worksheet, without redoing the search.

    A split is scored on the rows whose value is known, so the others leave the children's counts.
    """
    missing, gaps = np.zeros_like(tree.counts), np.flatnonzero(np.isnan(X).any(axis=1))
    for walker, at, weight in walk(tree, X, gaps, np.zeros_like(gaps), passing=True):
        row = gaps[walker]
        np.add.at(missing, (at, y[row]), weight * np.isnan(X[row, tree.feature[at]]))
    gains = []
    for node in nodes:
        children, size = tree.children(node), tree.size[node]
        divided = np.outer(tree.size[children] / size, missing[node])
        known = (tree.counts[children] - divided).clip(0)
        gains.append(max(0.0, float(information_gain(known.T, size, tree.settings.impurity))))
    return gains


def _tabulate(
    batch: Batch, feature: int, threshold: float | None, groups: list[tuple[int, ...]] | None
) -> Candidate:
    """Count the classes in each branch. With no threshold or groups there is one branch."""
    values, classes = _values(batch, feature), batch.table.classes
    labels, weight = batch.label, batch.weight
    known = ~np.isnan(values)
    branch, branches = np.zeros(known.sum(), np.intp), 1
    if groups is not None:
        codes = np.array([code for group in groups for code in group])
        order, branches = codes.argsort(), len(groups)
        branch_of = np.arange(branches).repeat([len(group) for group in groups])
        branch = branch_of[order[codes[order].searchsorted(values[known])]]
    elif threshold is not None:
        threshold = float(threshold)
        branch, branches = (values[known] > threshold).astype(np.intp), 2
    cells = sum_by(branch * classes + labels[known], weight[known], branches * classes)
    missing = sum_by(labels[~known], weight[~known], classes)
    categories = None if groups is None else tuple(groups)
    return Candidate(feature, threshold, categories, cells.reshape(branches, classes), missing)


def _values(batch: Batch, feature: int) -> Floats:
    rank = batch.table.ranks[feature].take(batch.row)
    known, values = rank != MISSING, np.full(len(rank), np.nan)
    values[known] = batch.table.value(np.array(feature), rank[known])
    return values


def _values_present(batch: Batch, feature: int) -> Floats:
    values = _values(batch, feature)
    return np.unique(values[~np.isnan(values)])


def _best_split(batch: Batch, feature: int, scores: Scores) -> Candidate:
    winner = np.where(scores.gain[feature] > -np.inf, feature, -1)
    split = scores.questions(winner).in_values(batch.table, batch.size, roots=1)
    if not batch.table.is_category[feature]:
        threshold = None if np.isnan(split.threshold[0]) else split.threshold[0]
        return _tabulate(batch, feature, threshold, None)
    groups: dict[int, list[int]] = {}
    for code, branch in zip(split.category_key, split.category_branch, strict=True):
        groups.setdefault(branch, []).append(int(code))
    present = tuple(_values_present(batch, feature).astype(int).tolist())
    unsplit = [present] if present else []
    return _tabulate(batch, feature, None, [tuple(group) for group in groups.values()] or unsplit)
