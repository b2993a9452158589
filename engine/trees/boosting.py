"""AdaBoost (SAMME): small trees, each grown with more weight on the rows that the last one missed.

error   e = the weight of the rows that the tree gets wrong, out of a total of 1
vote    α = ln((1 − e) / e) + ln(K − 1), with K classes
update  the weight of each wrong row is multiplied by exp(α), and all are scaled to sum to 1
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import exp, log
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats, Progress, stage
from .checks import TrainingSet, checked_labels, checked_training_set, whole_number
from .ensemble import Ensemble, classify, importances_by_tree
from .grow import grow_nodes
from .impurity import SLACK, TIE
from .levelwise.ranks import rank_columns
from .packing import PackedNodes, merge, pack
from .segments import Numbers
from .settings import TreeSettings
from .side_by_side import stacked
from .tree import shares_of

LEAST_WEIGHT = float(np.finfo(float).eps)  # so that no row is lost for good, as in scikit-learn


def vote_weight(error: float, classes: int) -> float:
    """α. It is 0 for a tree that is no better than chance.

    At e = 0 the formula has no value, and the vote is 1, as in scikit-learn.
    """
    if error == 0:
        return 1.0
    if error >= 1 - 1 / classes - TIE:
        return 0.0
    return log((1 - error) / error) + log(classes - 1)


def reweighted(weights: Floats, wrong: Bools, error: float, vote: float) -> Floats:
    """The next round's weights. Those of all the rows sum to 1, before and after."""
    total = (1 - error) + error * exp(vote)
    return np.maximum(weights * np.where(wrong, exp(vote), 1.0) / total, LEAST_WEIGHT)


@dataclass(frozen=True, eq=False)
class Boosting(Ensemble):
    """One tree a round. `vote_weights` holds each one's α."""

    errors: Floats  # (tree,): each one's weighted error
    is_present: Bools  # (class,): the K classes that have training rows

    def first(self, trees: int) -> Self:
        return replace(super().first(trees), errors=self.errors[:trees])

    def tally(self, X: ArrayLike, progress: Progress | None = None) -> Floats:
        """The sum of the votes for each class, shaped (rows, classes)."""
        votes = self.votes(X, progress)
        tally, rows = np.zeros((votes.shape[1], self.classes)), np.arange(votes.shape[1])
        for label, weight in zip(votes, self.vote_weights, strict=True):
            tally[rows, label] += weight
        return tally

    def predict_proba(self, X: ArrayLike, progress: Progress | None = None) -> Floats:
        """The softmax of the shares of the vote × K / (K − 1)², as in scikit-learn.

        They rank the rows as the vote does, but stay nearer to 1 / K than true probabilities.
        """
        return self._probabilities(self.tally(X, progress))

    def staged_predict_proba(self, X: ArrayLike, rounds: Sequence[int]) -> Floats:
        """`predict_proba` after each of these numbers of rounds: (rounds, rows, classes)."""
        votes = self.votes(X)
        weights = self.vote_weights * np.less.outer(range(self.trees), rounds).T
        tallies = [weights @ (votes == label) for label in range(self.classes)]
        return self._probabilities(np.stack(tallies, axis=1).mT)

    def _probabilities(self, tally: Floats) -> Floats:
        K = self.is_present.sum()
        scores = shares_of(tally) * K / max(K - 1, 1) ** 2
        return shares_of(np.exp(scores) * self.is_present)

    def staged_predict(self, X: ArrayLike, progress: Progress | None = None) -> Numbers:
        """The prediction after each round, shaped (round, row)."""
        votes = self.votes(X, progress)
        tally, rows = np.zeros((votes.shape[1], self.classes)), np.arange(votes.shape[1])
        leader = np.full(len(rows), self.is_present.argmax())
        for label, weight in zip(votes, self.vote_weights, strict=True):
            tally[rows, label] += weight
            lead = tally[rows, label] - tally[rows, leader]  # no other class can have overtaken
            label[:] = leader = np.where(lead > np.where(label < leader, -TIE, TIE), label, leader)
        return votes

    def staged_weights(self, X: ArrayLike, y: ArrayLike) -> Iterator[Floats]:
        """The weights of some or all training rows in each round, and after the last."""
        votes = self.votes(X)
        missed = votes != checked_labels(y, votes.shape[1], self.classes)
        yield (weights := np.full(votes.shape[1], 1 / self.training_rows))
        for wrong, error, vote in zip(missed, self.errors, self.vote_weights, strict=True):
            yield (weights := reweighted(weights, wrong, error, vote))


@dataclass(frozen=True)
class WeightedCart(TreeSettings):
    """CART whose limits on size count the lightest row as one, so that no row is too light."""

    lightest: float = 1.0

    def least_side(self, known: Floats, classes: int) -> float:
        return self.lightest

    def allows_cut(self, sizes: Floats, classes: int) -> Bools:
        return np.minimum(*sizes) >= self.lightest * (1 - SLACK)

    def stops(self, counts: Floats, depth: int) -> dict[str, Bools | bool]:
        return super().stops(counts / self.lightest, depth)


class Reweighting:
    """AdaBoost on one sample: its rows' weights, and each round's error and vote so far."""

    def __init__(self, sample: TrainingSet) -> None:
        self.is_present = np.bincount(sample.y, minlength=sample.classes) > 0
        self.weights = np.full(len(sample.y), 1 / len(sample.y))
        self.errors: list[float] = []
        self.votes: list[float] = []
        self.has_ended = False

    def add_round(self, wrong: Bools) -> None:
        """`wrong` marks the mistakes of the tree that was grown on these weights."""
        error = float(self.weights @ wrong / self.weights.sum())
        vote = vote_weight(error, int(self.is_present.sum()))
        self.weights = reweighted(self.weights, wrong, error, vote)
        if vote or not self.votes:
            self.errors.append(error)
            self.votes.append(vote)
        self.has_ended = not (vote and error)


def boost_trees(
    X: ArrayLike,
    y: ArrayLike,
    rounds: int = 50,
    max_depth: int | None = 1,
    *,
    categorical: Iterable[int] = (),
    classes: int | None = None,
    progress: Progress | None = None,
) -> Boosting:
    """Boost CART trees. NaN in X is a missing value; `categorical` columns hold codes.

    It stops early after a tree with no error, or before one that is no better than chance. If the
    first is such, it stays, with a vote of 0.
    """
    data = checked_training_set(X, y, categorical, classes)
    return boost_each([data], whole_number("rounds", rounds, 1), max_depth, progress)[0]


def boost_each(
    samples: Sequence[TrainingSet],
    rounds: int,
    max_depth: int | None,
    progress: Progress | None = None,
) -> list[Boosting]:
    """Each sample is boosted as if alone, but a round's trees grow side by side."""
    data, is_own = stacked(samples)
    settings, table = TreeSettings(max_depth=max_depth), rank_columns(*data)
    if len(samples) > 1 and table.has_gaps and max_depth != 1:
        # Below the root there are fractions of rows, which each sample's own lightest row limits.
        turns = [stage(progress, k, len(samples)) for k in range(len(samples))]
        return [boost_each([s], rounds, max_depth, turns[k])[0] for k, s in enumerate(samples)]
    runs, packed, shares = [Reweighting(each) for each in samples], [], []
    rows, owner = np.arange(len(data.y)), is_own.argmax(axis=0)
    for index in range(rounds):
        if progress:
            progress(index / rounds)
        counted = np.concatenate([len(run.weights) * run.weights for run in runs])  # in rows
        limits = WeightedCart(max_depth=max_depth, lightest=counted.min())
        nodes = grow_nodes(table, counted * is_own, np.zeros(len(runs), np.uint64), limits, None)
        packed.append(pack(nodes))
        shares.append(importances_by_tree(nodes, len(runs), len(data.is_category), settings))
        wrong = classify(packed[-1], data.X, rows, owner, data.classes) != data.y
        for run, own in zip(runs, is_own, strict=True):
            if not run.has_ended:
                run.add_round(wrong[own])
        if all(run.has_ended for run in runs):
            break
    if progress:
        progress(1.0)
    return list(_models(runs, packed, np.array(shares), data, settings))


def _models(
    runs: list[Reweighting],
    packed: list[PackedNodes],
    importances: Floats,
    data: TrainingSet,
    settings: TreeSettings,
) -> Iterator[Boosting]:
    """All share the rounds' nodes. To one model, the others' trees come after its last."""
    nodes, roots = merge(packed)
    number, owner = np.divmod(nodes.tree.astype(np.intp), len(runs))
    for k, run in enumerate(runs):
        tree = np.where(owner == k, number, len(packed)).astype(
            np.min_scalar_type(-len(packed) - 1)
        )
        count, votes, errors = len(run.votes), np.array(run.votes), np.array(run.errors)
        trees = (
            replace(nodes, tree=tree),
            roots[k :: len(runs)][:count],
            votes,
            importances[:count, k],
        )
        about = data.is_category, data.classes, settings, len(run.weights)
        yield Boosting(*trees, *about, errors, run.is_present)
