"""Both kinds of pruning against worked examples, scikit-learn and refitting."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.model_selection import KFold
from sklearn.tree import DecisionTreeClassifier

from engine.trees import (
    cross_validate_alpha,
    grow_tree,
    pessimistic_review,
    prune_pessimistic,
    pruning_path,
)
from engine.trees.pessimistic import estimated_errors
from tests.engine.tree_samples import ALGORITHMS, messy, weather


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", range(4))
def test_alphas_match_scikit_learn(seed, criterion):
    # One column, so that no tie between columns can make the two trees differ.
    X, y = make_classification(
        500, 4, n_informative=3, n_redundant=0, n_classes=3, random_state=seed
    )
    X = X[:, :1].astype(np.float32)
    peer = DecisionTreeClassifier(criterion=criterion, min_samples_leaf=3)
    theirs = peer.cost_complexity_pruning_path(X, y)
    last = np.append(np.diff(theirs.ccp_alphas) > 1e-12, True)
    path = pruning_path(grow_tree(X, y, criterion=criterion, min_leaf=3))
    assert path.alphas == pytest.approx(500 * theirs.ccp_alphas[last], abs=1e-9)
    assert path.costs == pytest.approx(500 * theirs.impurities[last])


def test_a_4_5_node_with_three_leaves_is_even_at_14_ninths():
    X = np.array([0, 0, 0, 1, 1, 1, 2, 2, 2.0])[:, None]
    path = pruning_path(grow_tree(X, [0, 0, 0, 1, 1, 1, 0, 1, 1], "id3", [0]), "gini")
    assert path.alphas == pytest.approx([0, 14 / 9])
    assert path.cuts(1)[0] == pytest.approx((0, 14 / 9, 0.4938 * 9, 0.4444 * 3, 3), abs=1e-3)


def test_a_split_that_gains_nothing_goes_at_exactly_zero():
    tree = grow_tree([[0]] * 5 + [[1]] * 10, [0] * 2 + [1] * 3 + [0] * 4 + [1] * 6)
    path = pruning_path(tree)
    assert (tree.leaves, path.alphas.tolist(), path.tree_at(0).leaves) == (2, [0], 1)
    assert path.cuts(0) == [(0, 0, pytest.approx(7.2), pytest.approx(7.2), 2)]


def least_cost(tree, alpha, node=0):
    as_leaf = tree.size[node] * tree.impurity[node] + alpha
    below = [least_cost(tree, alpha, child) for child in tree.children(node)]
    return min(as_leaf, sum(below)) if below else as_leaf


@given(st.integers(0, 10**6), st.sampled_from(ALGORITHMS), st.sampled_from([0, 0.15]))
def test_every_step_is_optimal_and_scores_as_its_own_tree(seed, algorithm, gaps):
    tree = grow_tree(*messy(seed, gaps=gaps), algorithm, [2, 3])
    path, (X, y) = pruning_path(tree), messy(seed + 1, gaps=gaps)
    accuracy = path.accuracy(X, y)
    assert (path.alphas[0], path.leaves[-1]) == (0, 1)
    for step, alpha in enumerate(path.alphas):
        pruned = path.tree_at(alpha)
        cost = (pruned.size * pruned.impurity)[pruned.is_leaf].sum()
        assert (path.costs[step], path.leaves[step]) == pytest.approx((cost, pruned.leaves))
        assert cost + alpha * pruned.leaves == pytest.approx(least_cost(tree, alpha))
        assert accuracy[step] == pytest.approx((pruned.predict(X) == y).mean())
        cuts = path.cuts(step)
        before = path.leaves[step - 1] if step else tree.leaves
        assert sum(cut.leaves - 1 for cut in cuts) == before - pruned.leaves
        for cut in cuts:
            assert cut.leaf_cost + alpha == pytest.approx(cut.subtree_cost + alpha * cut.leaves)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_cross_validation_equals_growing_and_pruning_each_fold(algorithm):
    X, y = messy(7, 120)
    y[0] = 3  # a class that one fold never trains on
    settings = {"algorithm": algorithm, "categorical": [2, 3], "max_leaves": 30, "classes": 4}
    path, folds = pruning_path(grow_tree(X, y, **settings)), list(KFold(4).split(X))
    found = cross_validate_alpha(path, X, y, folds)
    tried = [*np.sqrt(path.alphas[:-1] * path.alphas[1:]) * 0.75, np.inf]
    for (train, held), scores in zip(folds, 1 - found.losses, strict=True):
        own = pruning_path(grow_tree(X[train], y[train], **settings))
        expected = [(own.tree_at(alpha).predict(X[held]) == y[held]).mean() for alpha in tried]
        assert scores == pytest.approx(expected)
    assert found.accuracy[found.best] == pytest.approx(found.accuracy.max())
    assert (found.accuracy[found.best + 1 :] < found.accuracy.max()).all()


@pytest.mark.parametrize("folds", [[], [([0, 1], [])]])
def test_bad_folds_are_refused(folds):
    X, y = weather()
    with pytest.raises(ValueError, match="fold"):
        cross_validate_alpha(pruning_path(grow_tree(X, y)), X, y, folds)


def test_estimates_without_errors_are_quinlans():
    rows = np.array([6.0, 9, 1])
    assert estimated_errors(rows, 0 * rows) / rows == pytest.approx([0.206, 0.143, 0.75], abs=5e-4)


def test_the_estimate_is_the_upper_wilson_limit():
    from statsmodels.stats.proportion import proportion_confint

    upper = proportion_confint(3.5, 20, alpha=0.5, method="wilson")[1]
    assert estimated_errors(np.array([20.0]), np.array([3.0])) == pytest.approx([20 * upper])


def test_quinlans_6_9_1_subtree_becomes_a_leaf():
    tree = grow_tree([[0]] * 6 + [[1]] * 9 + [[2]], [0] * 15 + [1], "c45", [0])
    review = pessimistic_review(tree)
    assert review.as_subtree[0] == pytest.approx(3.273, abs=1e-3)
    assert (review.cut[0], review.collapsed[0]) == (True, False)
    assert (tree.leaves, prune_pessimistic(tree).leaves) == (3, 1)


def test_the_weather_tree_survives_pessimistic_pruning():
    assert prune_pessimistic(grow_tree(*weather(), "c45", range(4))).leaves == 5
