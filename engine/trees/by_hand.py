"""A tree built partly by hand: some splits are given, and the algorithm grows the rest."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Progress
from .candidate import Candidate
from .checks import CODE_LIMIT, checked_training_set
from .grow import grow_weighted
from .levelwise.ranks import rank_columns
from .playback import first_leaves
from .segments import spans
from .tree import Tree
from .worksheets import worksheet

Path = tuple[int, ...]  # the branch taken at each node from the root, counted from 0


class OwnSplit(NamedTuple):
    """As in `Worksheet.try_split`. A path names the node, as other splits would renumber it."""

    path: Path
    feature: int
    threshold: float | None = None
    left: tuple[int, ...] | None = None


class HandBuilt(NamedTuple):
    tree: Tree
    own: dict[int, OwnSplit]  # the given splits that were made, by node


def path_of(tree: Tree, node: int) -> Path:
    return tuple(int(each - tree.first_child[tree.parent[each]]) for each in tree.path_to(node)[1:])


def node_at(tree: Tree, path: Path) -> int | None:
    node = 0
    for branch in path:
        if not 0 <= branch < tree.branches[node]:
            return None
        node = int(tree.first_child[node]) + branch
    return node


def build_by_hand(
    tree: Tree,
    X: ArrayLike,
    y: ArrayLike,
    splits: Iterable[OwnSplit],
    progress: Progress | None = None,
) -> HandBuilt:
    """Make these splits in a tree from `grow_tree`, and grow it again below each of them.

    X and y are what it grew on. A given split need not pass the rules on gain and branch sizes.
    It is left out if its path leads nowhere, if it sends all known rows one way, or if the limit
    on depth or on leaves has no room for it.
    """
    rows = checked_training_set(X, y, tree.is_category.nonzero()[0].tolist(), tree.classes)
    table, settings = rank_columns(*rows), tree.settings
    deepest = len(rows.y) if settings.max_depth is None else settings.max_depth

    def grown(weights: Floats, depth: int) -> Tree:
        below = replace(settings, max_depth=deepest - depth, max_leaves=None)
        return grow_weighted(table, weights, below)

    if settings.max_leaves:  # other splits may now be the best ones, so that limit comes last
        deepest = min(deepest, settings.max_leaves - 1)
        tree = replace(grown(np.ones(len(rows.y)), 0), settings=settings)
    given, made = sorted({each.path: each for each in splits}.items()), []  # parents come first
    for done, (path, split) in enumerate(given):
        if len(path) >= deepest or (node := node_at(tree, path)) is None:
            continue
        sheet = worksheet(tree, rows.X, rows.y, node)
        tried = sheet.try_split(split.feature, split.threshold, split.left)
        if not tried.divides:
            continue
        values, subtrees = rows.X[sheet.rows, split.feature], []
        for branch, share in enumerate(tried.sizes / tried.sizes.sum()):
            if progress:
                progress((done + branch / len(tried.sizes)) / len(given))
            weights = np.zeros(len(rows.y))
            weights[sheet.rows] = sheet.weights * np.where(
                np.isnan(values), share, tried.takes(branch, values)
            )
            subtrees.append(grown(weights, len(path) + 1))
        tree = _with_subtrees(tree, node, tried, subtrees)
        made.append(split)
    if settings.max_leaves:
        tree = first_leaves(tree, settings.max_leaves)
    places = ((node_at(tree, split.path), split) for split in made)
    return HandBuilt(tree, {at: own for at, own in places if at is not None and tree.branches[at]})


def _with_subtrees(tree: Tree, node: int, split: Candidate, subtrees: list[Tree]) -> Tree:
    """The tree in which `node` makes this split, with one of the subtrees on each branch."""
    parts = [tree.keeping(np.arange(tree.nodes) != node), *subtrees]
    starts = np.cumsum([0, *(part.nodes for part in parts[:-1])])
    feature, threshold, branches, size, counts, parent = (
        np.concatenate([getattr(part, name) for part in parts])
        for name in ("feature", "threshold", "branches", "size", "counts", "parent")
    )
    parent += starts.repeat([part.nodes for part in parts])
    parent[starts[1:]] = node
    feature[node], branches[node] = split.feature, len(subtrees)
    threshold[node] = np.nan if split.threshold is None else split.threshold

    # Number the nodes level by level again.
    children, first = parent.argsort(kind="stable")[1:], branches.cumsum() - branches
    levels = [np.zeros(1, np.intp)]
    while branches[level := levels[-1]].any():
        levels.append(children[spans(first[level], branches[level])])
    order = np.concatenate(levels)

    keys = [part.category_key + CODE_LIMIT * at for part, at in zip(parts, starts, strict=True)]
    taken = [part.category_branch for part in parts]
    for branch, codes in enumerate(split.categories or ()):
        keys.append(node * CODE_LIMIT + np.array(codes))
        taken.append(np.full(len(codes), branch))
    owner, code = np.divmod(np.concatenate(keys), CODE_LIMIT)
    key = order.argsort()[owner] * CODE_LIMIT + code
    return replace(
        tree,
        feature=feature[order],
        threshold=threshold[order],
        first_child=1 + branches[order].cumsum() - branches[order],
        branches=branches[order],
        size=size[order],
        category_key=np.sort(key),
        category_branch=np.concatenate(taken)[key.argsort()],
        counts=counts[order],
        origin=np.arange(len(order)),
    )
