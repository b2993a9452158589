"""Trees with splits made by hand, and pruning against validation rows."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from engine.trees import (
    OwnSplit,
    build_by_hand,
    grow_tree,
    path_of,
    post_prune,
    pre_prune,
    rows_at,
    worksheet,
)
from tests.engine.tree_samples import ALGORITHMS, messy, watermelons


def as_given(tree, node, candidate):
    groups = candidate.categories or ()
    left = groups[0] if len(groups) == 2 else None
    return OwnSplit(path_of(tree, node), candidate.feature, candidate.threshold, left)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("limits", [{}, {"max_depth": 3}, {"max_leaves": 9}])
@pytest.mark.parametrize("seed", range(3))
def test_making_the_algorithms_own_splits_by_hand_changes_nothing(algorithm, limits, seed):
    X, y = messy(seed, gaps=0.1 * (seed > 0))
    tree = grow_tree(X, y, algorithm, [2, 3], **limits)
    nodes = np.flatnonzero(tree.branches)[::2][:4].tolist()
    sheets = [worksheet(tree, X, y, node) for node in nodes]
    given = [as_given(tree, each.node, each.candidates[each.winner]) for each in sheets]
    built, own = build_by_hand(tree, X, y, given[::-1])
    assert sorted(own) == nodes
    for name in ("feature", "threshold", "first_child", "category_key", "category_branch"):
        np.testing.assert_array_equal(getattr(built, name), getattr(tree, name))
    np.testing.assert_allclose(built.counts, tree.counts, atol=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_below_a_split_by_hand_grows_scikit_learns_tree_of_that_side(seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(600, 3)).astype(np.float32).astype(float)
    y = (X[:, 0] + X[:, 1] + random.normal(size=600) > 0).astype(int)
    built = build_by_hand(grow_tree(X, y, max_depth=3), X, y, [OwnSplit((), 2, 0.25)]).tree
    for side in (X[:, 2] <= 0.25, X[:, 2] > 0.25):
        theirs = DecisionTreeClassifier(max_depth=2).fit(X[side], y[side])
        np.testing.assert_allclose(built.predict_proba(X[side]), theirs.predict_proba(X[side]))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("seed", range(3))
def test_every_node_holds_its_rows_and_all_other_splits_are_the_winners(algorithm, seed):
    X, y = messy(seed)
    given = [OwnSplit((), 3, left=(0, 4)), OwnSplit((1,), 2), OwnSplit((1, 0), 1, 3.5)]
    tree, own = build_by_hand(grow_tree(X, y, algorithm, [2, 3], 5), X, y, given)
    assert list(own.values()) == given
    for node in range(min(tree.nodes, 25)):
        rows, weights = rows_at(tree, X, node)
        np.testing.assert_allclose(np.bincount(y[rows], weights, 3), tree.counts[node], atol=1e-6)
        if tree.branches[node] and node not in own:
            assert worksheet(tree, X, y, node).winner == tree.feature[node]


def test_splits_without_a_place_are_left_out():
    X, y = messy(0)
    tree = grow_tree(X, y, max_depth=1)
    given = [OwnSplit((), 0, 99.0), OwnSplit((0,), 1, 3.5), OwnSplit((7, 0), 1, 3.5)]
    built, own = build_by_hand(tree, X, y, given)
    assert not own and built.nodes == tree.nodes


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("prune", [pre_prune, post_prune])
@pytest.mark.parametrize("seed", range(4))
def test_each_decision_equals_scoring_the_two_whole_trees(algorithm, prune, seed):
    X, y = messy(seed, rows=110, gaps=0.15 * (seed % 2))
    tree = grow_tree(X[:60], y[:60], algorithm, [2, 3], classes=3)
    review, split = prune(tree, X[60:], y[60:]), np.full(tree.nodes, prune is post_prune)

    def right(node, splits):
        split[node] = splits
        return (tree.keeping(split).predict(X[60:]) == y[60:]).sum()

    assert review.right[0] == right(0, split[0])
    for each, after in zip(review.decisions, review.right[1:], strict=True):
        as_leaf, as_split = right(each.node, False), right(each.node, True)
        assert (each.right_as_leaf, each.right_as_split) == (as_leaf, as_split)
        assert each.splits == (as_split > as_leaf if prune is pre_prune else as_split >= as_leaf)
        assert after == right(each.node, each.splits)
    np.testing.assert_array_equal(review.tree.origin, tree.keeping(split).origin)
    due = tree if prune is post_prune else review.tree
    assert sorted(review.nodes) == [node for node in due.origin if tree.branches[node]]


def test_zhous_pruning_example():
    X, y = watermelons()
    held = np.isin(np.arange(1, 18), [4, 5, 8, 9, 11, 12, 13])
    grown = grow_tree(X[~held], y[~held], "id3", range(6))
    tree = build_by_hand(grown, X[~held], y[~held], [OwnSplit((), 4)]).tree
    assert grown.feature[0] == 0 and tree.feature[~tree.is_leaf].tolist() == [4, 0, 1, 0, 3]
    before, after = (prune(tree, X[held], y[held]) for prune in (pre_prune, post_prune))
    counts = [[(d.right_as_leaf, d.right_as_split) for d in r.decisions] for r in (before, after)]
    assert counts == [[(3, 5), (5, 4), (5, 5)], [(4, 3), (4, 4), (5, 4), (5, 5), (3, 5)]]
    assert (before.right.tolist(), after.right.tolist()) == ([3, 5, 5, 5], [3, 4, 4, 5, 5, 5])
