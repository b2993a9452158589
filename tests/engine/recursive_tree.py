"""The textbook's recursive grower, one node and one split at a time, as an oracle for the engine.

It shares no code with the engine. Its weights are exact fractions of rows, where the engine rounds.
"""

from itertools import combinations, pairwise
from math import log2
from typing import NamedTuple

import numpy as np

CLOSE = 1e-7


class Split(NamedTuple):
    column: int
    question: object  # a threshold, or the codes in each branch
    branches: list  # a mask of the rows for each
    gain: float
    merit: float = 0.0


class Node(NamedTuple):
    counts: np.ndarray
    split: Split | None = None
    children: tuple = ()


def entropy(counts):
    return -sum(n / sum(counts) * log2(n / sum(counts)) for n in counts if n > 0)


def gini(counts):
    return 1 - sum((n / sum(counts)) ** 2 for n in counts)


class RecursiveGrower:
    def __init__(self, X, y, algorithm, categorical, criterion, min_leaf=1, max_depth=None):
        self.X, self.y, self.algorithm, self.categorical = X, y, algorithm, categorical
        self.min_leaf, self.max_depth, self.classes = min_leaf, max_depth, y.max() + 1
        self.impurity = gini if criterion == "gini" else entropy
        self.least = max(min_leaf, 2 if algorithm == "c45" else 1)

    def grow(self, weight, break_tie, depth=0, path=()):
        """`break_tie(path, splits)` picks among equally good splits, given leftmost first."""
        counts = self.counts(weight)
        negligible = 1e-6 if self.algorithm == "c45" else 0.5 - 1e-6
        is_pure = counts.sum() - counts.max() < negligible
        if is_pure or depth == self.max_depth or counts.sum() < 2 * self.least - 1e-6:
            return Node(counts)
        if not (splits := self.candidates(weight)):
            return Node(counts)
        top = max(split.merit for split in splits)
        split = break_tie(path, [split for split in splits if split.merit > top - CLOSE])
        missing = np.isnan(self.X[:, split.column])
        children = []
        for index, rows in enumerate(split.branches):
            share = weight[rows].sum() / weight[~missing].sum()
            part = weight * rows + weight * missing * share
            children.append(self.grow(part, break_tie, depth + 1, (*path, index)))
        return Node(counts, split, tuple(children))

    def counts(self, weight):
        return np.bincount(self.y, weight, self.classes)

    def candidates(self, weight):
        splits, in_mean = [], []
        for column in range(self.X.shape[1]):
            options = list(self.splits_on(column, weight))
            if not options:
                continue
            top = max(split.gain for split in options)
            penalty = 0
            if self.algorithm == "c45" and column not in self.categorical:
                penalty = log2(len(options)) / weight.sum()
                if top - penalty < CLOSE:
                    continue
            if self.counts_in_mean(column):
                in_mean.append(top - penalty)
            splits += [s._replace(gain=s.gain - penalty) for s in options if s.gain > top - CLOSE]
        if self.algorithm == "c45":
            least = max(np.mean(in_mean) - 0.001, CLOSE) if in_mean else np.inf
            splits = [split for split in splits if split.gain >= least]
        if self.algorithm in ("id3", "cart"):
            return [split._replace(merit=split.gain) for split in splits]
        # The ratio is that of each column's first best cut.
        firsts = {split.column: split for split in reversed(splits)}
        return [self.with_ratio(firsts[column], weight) for column in sorted(firsts)]

    def with_ratio(self, split, weight):
        parts = [*split.branches, np.isnan(self.X[:, split.column])]
        return split._replace(merit=split.gain / entropy([weight[rows].sum() for rows in parts]))

    def counts_in_mean(self, column):
        many = [
            c in self.categorical and 10 * len(set(x[~np.isnan(x)])) >= 3 * len(x)
            for c, x in enumerate(self.X.T)
        ]
        return all(many) or not many[column]

    def splits_on(self, column, weight):
        """Every split that leaves enough rows in its branches."""
        x = self.X[:, column]
        known = weight * ~np.isnan(x)
        values = sorted(set(x[known > 0]))
        least = self.least
        if column not in self.categorical:
            ways = [((a + b) / 2, [x <= a, x > a]) for a, b in pairwise(values)]
            if self.algorithm == "c45":
                least = max(least, min(0.1 * known.sum() / self.classes, 25))
        else:
            groupings = [[[value] for value in values]]
            if self.algorithm == "cart":
                rights = [s for n in range(1, len(values)) for s in combinations(values[1:], n)]
                groupings = [[sorted({*values} - {*right}), list(right)] for right in rights]
            ways = [(groups, [np.isin(x, group) for group in groups]) for groups in groupings]
        for question, branches in ways:
            sizes = [weight[rows].sum() for rows in branches]
            if sum(size >= least - 1e-6 for size in sizes) < 2:
                continue
            if self.min_leaf > 1 and min(sizes) < self.min_leaf - 1e-6:
                continue
            fall = known.sum() * self.impurity(self.counts(known))
            for rows, size in zip(branches, sizes, strict=True):
                fall -= size * self.impurity(self.counts(weight * rows))
            yield Split(column, question, branches, fall / weight.sum())
