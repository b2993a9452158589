"""The grower against published numbers, a plain recursive grower and scikit-learn."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.tree import DecisionTreeClassifier

from engine.trees import grow_forest, grow_tree, rows_at, splits
from engine.trees.grow import grow_weighted
from engine.trees.impurity import information_gain
from engine.trees.levelwise import frontier, search, thresholds
from engine.trees.levelwise.ranks import rank_columns
from engine.trees.settings import TreeSettings
from tests.engine.recursive_tree import RecursiveGrower
from tests.engine.tree_samples import ALGORITHMS, messy


def assert_grown_as_by_recursion(tree, X, y, weight):
    settings, categorical = tree.settings, np.flatnonzero(tree.is_category).tolist()
    limits = settings.min_leaf, settings.max_depth
    oracle = RecursiveGrower(X, y, settings.algorithm, categorical, settings.criterion, *limits)

    def break_tie(path, best):
        """The first must win, but no rule orders equal subsets or ties that rounding decides."""
        node = 0
        for branch in path:
            node = tree.children(node)[branch]
        question = pytest.approx(tree.threshold[node])
        if tree.feature[node] in categorical:
            question = [tree.branch_categories(child).tolist() for child in tree.children(node)]
        (own,) = (s for s in best if s.column == tree.feature[node] and s.question == question)
        if (rows_at(tree, X, node, weight)[1] % 1 == 0).all():
            assert own.column == best[0].column
            assert own is best[0] or own.column in categorical
        return own

    def compare(expected, node):
        assert tree.counts[node] == pytest.approx(expected.counts, abs=1e-6)
        for below, child in zip(expected.children, tree.children(node), strict=True):
            compare(below, child)

    compare(oracle.grow(weight, break_tie), 0)


@pytest.mark.parametrize(
    ("algorithm", "criterion"), [("cart", "gini"), *((name, "entropy") for name in ALGORITHMS)]
)
@given(
    seed=st.integers(0, 10**6),
    classes=st.integers(2, 4),
    gaps=st.sampled_from([0, 0.15]),
    categorical=st.sampled_from([[2, 3], [2, 3], [], [3]]),
    min_leaf=st.sampled_from([1, 1, 4]),
    max_depth=st.sampled_from([None, None, 2]),
)
def test_the_tree_is_the_recursive_growers(
    algorithm, criterion, seed, classes, gaps, categorical, min_leaf, max_depth
):
    X, y = messy(seed, 40, classes, gaps)
    tree = grow_tree(
        X, y, algorithm, categorical, max_depth, criterion=criterion, min_leaf=min_leaf
    )
    assert_grown_as_by_recursion(tree, X, y, np.ones(40))


def test_a_category_of_less_than_a_row_does_not_hide_the_best_subset():
    X, y = messy(70784, 40, 2, 0.15)
    tree = grow_tree(X, y, "cart", [2, 3], criterion="entropy")
    assert_grown_as_by_recursion(tree, X, y, np.ones(40))


@pytest.mark.parametrize("algorithm", ["id3", "c45", "gain_ratio"])
def test_a_column_of_many_categories_is_treated_as_by_recursion(algorithm):
    X, y = messy(0, 80)
    X[:, 1] = np.arange(80) // 2
    assert_grown_as_by_recursion(grow_tree(X, y, algorithm, [1, 2, 3]), X, y, np.ones(80))


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_weighted_rows_grow_as_by_recursion(gaps):
    X, y = messy(0, 50, gaps=gaps)
    forest = grow_forest(X, y, 2, categorical=[2, 3], features=4)
    assert_grown_as_by_recursion(forest.tree(1), X, y, forest.bootstrap(1).astype(float))
    weights = np.random.default_rng(0).exponential(size=50)
    tree = grow_weighted(rank_columns(X, y, forest.is_category, 3), weights, TreeSettings())
    assert_grown_as_by_recursion(tree, X, y, weights)


@pytest.mark.parametrize(("classes", "categories"), [(2, 12), (3, 10)])
def test_the_best_subset_of_many_categories_is_found(classes, categories):
    random = np.random.default_rng(1)
    X, y = random.integers(0, categories, (200, 1)) * 1.0, random.integers(0, classes, 200)
    assert_grown_as_by_recursion(grow_tree(X, y, "cart", [0], 1), X, y, np.ones(200))


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ({"max_depth": 3}, {"max_depth": 3}),
        ({"max_leaves": 7}, {"max_leaf_nodes": 7}),
        ({"min_leaf": 9}, {"min_samples_leaf": 9}),
        ({"criterion": "entropy", "max_depth": 3}, {"criterion": "entropy", "max_depth": 3}),
    ],
)
def test_pre_pruned_cart_matches_scikit_learn(load, ours, theirs):
    X, y = load(return_X_y=True)
    tree, peer = grow_tree(X, y, **ours), DecisionTreeClassifier(random_state=0, **theirs).fit(X, y)
    assert tree.leaves == peer.get_n_leaves()
    leaf = peer.tree_.children_left < 0
    cost = (peer.tree_.impurity * peer.tree_.n_node_samples)[leaf].sum()
    assert (tree.impurity * tree.size)[tree.is_leaf].sum() == pytest.approx(cost)


def test_importances_match_scikit_learn():
    X, y = load_wine(return_X_y=True)
    peer = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X, y)
    assert grow_tree(X, y, max_depth=2).importances == pytest.approx(peer.feature_importances_)


def test_minimum_gain_stops_weak_splits():
    X, y = load_wine(return_X_y=True)
    tree = grow_tree(X, y, min_gain=0.1)
    assert 1 < tree.leaves < grow_tree(X, y).leaves
    assert (tree.decrease / tree.size)[~tree.is_leaf].min() >= 0.1


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_limits_on_leaves_hold_with_many_branches(algorithm):
    X, y = messy(3, 300)
    for limit in (1, 2, 9, 25):
        assert grow_tree(X, y, algorithm, [2, 3], max_leaves=limit).leaves <= limit
    assert grow_tree(X, y, algorithm, [2, 3], min_leaf=7).size.min() >= 7 - 1e-6


def test_a_value_on_the_threshold_goes_left():
    tree = grow_tree([[0.1], [0.2]], [0, 1])
    on = tree.threshold[0]
    assert tree.predict([[0.15], [on], [np.nextafter(on, 1)]]).tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    "pair", [(0, 1e-7), (1, np.nextafter(1, 2)), (0, 5e-324), (1e308, 1.7e308), (-1e308, 1e308)]
)
def test_any_two_different_values_are_split(pair):
    X = np.array(pair)[:, None]
    assert grow_tree(X, [0, 1]).predict(X).tolist() == [0, 1]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("blue", [2, 200])
def test_an_unseen_category_gets_the_nodes_frequencies(algorithm, blue):
    tree = grow_tree([[0]] * 3 + [[blue]] * 5, [0] * 3 + [1] * 5, algorithm, [0])
    assert tree.leaves == 2
    for green in (1, 7, 300, -1, 0.5, 1e30, np.nan):
        assert tree.predict_proba([[green]])[0] == pytest.approx([3 / 8, 5 / 8])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_identical_rows_end_in_a_mixed_leaf(algorithm):
    tree = grow_tree(np.ones((5, 2)), [0, 0, 1, 1, 1], algorithm, [1])
    assert tree.counts.tolist() == [[2, 3]]


def test_a_missing_value_goes_down_every_branch():
    tree = grow_tree([[0], [0], [0], [1], [np.nan]], [0, 0, 0, 1, 1])
    assert tree.counts[1:] == pytest.approx(np.array([[3, 0.75], [0, 1.25]]))
    assert tree.predict_proba([[np.nan]])[0] == pytest.approx([0.6, 0.4])


def test_cart_solves_xor_through_a_split_that_gains_nothing():
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    assert grow_tree(X, y).predict(X).tolist() == y


def test_depth_is_not_limited_by_recursion():
    X, y = np.arange(1200.0)[:, None], np.arange(1200) % 2
    tree = grow_tree(X, y)
    assert tree.depth.max() == 1199
    assert (tree.predict(X) == y).all()


def test_classes_that_y_lacks_keep_their_columns():
    assert grow_tree([[0], [1]], [0, 0], classes=3).predict_proba([[0]]).tolist() == [[1, 0, 0]]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_row_order_and_batch_sizes_do_not_matter(algorithm, monkeypatch):
    X, y = messy(5, 300)
    tree = grow_tree(X, y, algorithm, [2, 3])
    expected = tree.predict_proba(X)
    monkeypatch.setattr(frontier, "MOST_ENTRIES", 50)
    monkeypatch.setattr(search, "BLOCK", 140)
    monkeypatch.setattr(splits, "MOST_VISITS", 200)
    other = grow_tree(X[::-1], y[::-1], algorithm, [2, 3])
    assert np.array_equal(other.feature, tree.feature)
    assert other.counts == pytest.approx(tree.counts)
    assert other.predict_proba(X) == pytest.approx(expected)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_an_id_column_with_gaps_and_100_classes_takes_little_memory(algorithm):
    random = np.random.default_rng(0)
    X = np.column_stack([np.arange(5000.0), random.normal(size=5000)])
    X[::2, 0] = np.nan
    tracemalloc.start()
    grow_tree(X, random.integers(0, 100, 5000), algorithm, [0], max_depth=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


def test_the_input_is_unchanged_and_the_tree_is_frozen():
    X, y = messy(0)
    before = X.copy()
    tree = grow_tree(X, y, categorical=[2, 3])
    assert np.array_equal(X, before, equal_nan=True)
    assert X.flags.writeable
    assert (tree.parent < np.arange(tree.nodes)).all()
    with pytest.raises(ValueError, match="read-only"):
        tree.counts[0] = 0


def test_progress_rises_to_one():
    shares = []
    grow_tree(*messy(0, 500), progress=shares.append)
    assert shares == sorted(shares)
    assert len(set(shares)) > 5
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [1, 2]}, "shaped"),
        ({"X": np.empty((0, 1)), "y": []}, "at least one row"),
        ({"X": [[np.inf], [0]]}, "infinite"),
        ({"y": [0]}, "each of 2 rows"),
        ({"y": [0, -1]}, "class codes"),
        ({"y": [0, 0.5]}, "class codes"),
        ({"y": ["a", "b"]}, "class codes"),
        ({"classes": 1}, "only 1 classes"),
        ({"categorical": [1]}, "categorical column"),
        ({"categorical": [False]}, "categorical column"),
        ({"categorical": [0]}, "must hold codes"),
        ({"algorithm": "c50"}, "algorithm"),
        ({"algorithm": "id3", "criterion": "gini"}, "only cart"),
        ({"max_depth": -1}, "max_depth"),
        ({"max_leaves": 0}, "max_leaves"),
        ({"min_leaf": 0.5}, "min_leaf"),
        ({"min_gain": np.nan}, "min_gain"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    with pytest.raises(ValueError, match=message):
        grow_tree(**{"X": [[0.5], [1]], "y": [0, 1]} | change)


@pytest.mark.parametrize(("rows", "classes"), [(3000, 2), (70_000, 5)])
def test_long_tables_match_scikit_learn(rows, classes):
    random = np.random.default_rng(0)
    # Values that float32 holds exactly, far enough apart for scikit-learn to tell them apart.
    X = random.integers(-(2**20), 2**20, (rows, 3)) / [1, 2**10, 2**18]
    X[:, 2] = X[:, 2].round()
    y = (np.sin(X / X.std(axis=0)).sum(axis=1) + random.normal(size=rows) + 9).astype(int) % classes
    peer = DecisionTreeClassifier(max_depth=5, min_samples_leaf=20, random_state=0).fit(X, y)
    ours = grow_tree(X, y, max_depth=5, min_leaf=20).predict_proba(X)
    assert np.allclose(ours, peer.predict_proba(X))


@given(st.lists(st.floats(allow_infinity=False), min_size=1, max_size=40), st.integers(1, 600))
def test_ranks_follow_the_values(values, rows):
    column = np.random.default_rng(0).choice(np.array(values), rows)
    data = rank_columns(column[:, None], np.zeros(rows, int), np.array([False]), 1)
    known = ~np.isnan(column)
    assert np.array_equal(data.ranks[0] == 0, ~known)
    assert np.array_equal(
        data.ranks[0, known] - 1, np.unique(column[known], return_inverse=True)[1]
    )


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_counting_and_sorting_give_one_tree(algorithm, gaps, monkeypatch):
    X, y = messy(0, 3000, gaps=gaps)
    monkeypatch.setattr(search, "FEW_ENTRIES", 0)
    expected = grow_tree(X, y, algorithm, [2, 3]).counts
    monkeypatch.setattr(search, "MOST_COUNTED", 0)
    X[:, 3] *= 500  # too large for a look-up table
    tree = grow_tree(X, y, algorithm, [2, 3])
    assert np.array_equal(tree.counts, expected)
    leaf = tree.nodes - 1
    assert rows_at(tree, X, leaf)[1].sum() == pytest.approx(tree.size[leaf], abs=1e-5)


@pytest.mark.parametrize(("algorithm", "criterion"), [("cart", "gini"), ("c45", "entropy")])
@pytest.mark.parametrize(("gaps", "min_leaf"), [(0, 1), (0, 3), (0.1, 1)])
def test_many_classes_grow_as_by_recursion(algorithm, criterion, gaps, min_leaf):
    X, y = messy(1, 60, gaps=gaps)[0], np.random.default_rng(1).integers(0, 25, 60)
    tree = grow_tree(X, y, algorithm, [2, 3], criterion=criterion, min_leaf=min_leaf)
    assert_grown_as_by_recursion(tree, X, y, np.ones(60))


@pytest.mark.parametrize("seed", range(3))
def test_ranks_tell_apart_values_that_differ_only_in_their_last_bits(seed):
    random = np.random.default_rng(seed)
    largest = np.finfo(float).max
    close = np.outer([1, -1, 0.3, 5e-324], 1 + np.arange(9) * 2.0**-52).ravel()
    X = random.choice([*close, 0.0, -0.0, largest, -largest, np.nan], (200, 3))
    table = rank_columns(X, np.zeros(200, int), np.zeros(3, bool), 1)
    for x, ranks in zip(X.T, table.ranks, strict=False):
        expected = np.unique(x, return_inverse=True)[1] + 1
        assert np.array_equal(ranks, np.where(np.isnan(x), 0, expected))


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("classes", [2, 3, 6])
def test_the_quick_search_finds_the_first_cut_of_highest_information_gain(criterion, classes):
    random, settings = np.random.default_rng(classes), TreeSettings("cart", criterion)
    counts = random.integers(0, 3, (classes, 300, 6)) * random.choice([0.25, 1, 999], (300, 1))
    before = np.pad(counts.reshape(classes, -1).cumsum(axis=1), ((0, 0), (1, 0)))
    best, _ = thresholds.best_cuts(before, np.arange(301) * 6, settings, classes)
    left = counts.cumsum(axis=2) - counts
    sides = np.stack([left, counts.sum(axis=2, keepdims=True) - left], axis=1)
    gain = information_gain(sides, sides.sum(axis=(0, 1)), settings.impurity)
    gain[sides.sum(axis=0).min(axis=0) < 1] = -np.inf
    assert np.array_equal(
        best % 6, (gain >= gain.max(axis=1, keepdims=True) - 1e-12).argmax(axis=1)
    )


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize(("gaps", "min_leaf"), [(0, 1), (0, 9), (0.1, 1)])
def test_ruling_out_subsets_by_their_bound_changes_no_tree(
    criterion, classes, gaps, min_leaf, monkeypatch
):
    random = np.random.default_rng(classes)
    X, y = messy(0, 300, classes, gaps)
    # Column 4 has too many categories to try every subset, and column 5 ties with column 3.
    X = np.column_stack([X, random.integers(0, 14, 300), 5 - X[:, 3]])
    options = {"categorical": range(1, 6), "criterion": criterion, "min_leaf": min_leaf}
    grown = []
    for few in (0, np.inf):
        monkeypatch.setattr(search, "FEW_CELLS", few)
        grown.append(grow_forest(X, y, 8, features=4, **options).nodes)
        grown.append(grow_tree(X, y, **options))
    for bounded, full in zip(grown[:2], grown[2:], strict=True):
        for name in ("feature", "threshold", "size", "category_key", "category_branch"):
            np.testing.assert_array_equal(getattr(bounded, name), getattr(full, name))
