"""Families of models that are fitted together equal the same models fitted one by one."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, scale

from engine import boost_trees, grow_forest, grow_tree, synthetic
from engine.linear import probabilities
from engine.linear.refits import refit_ridges
from engine.prepare.splitting import stratified_bootstrap, stratified_head
from engine.trees import TreeSettings
from engine.trees.boosting import boost_each
from engine.trees.checks import checked_training_set
from engine.trees.depths import probabilities_by_depth, votes_by_depth
from engine.trees.side_by_side import grow_each


@pytest.mark.parametrize(
    ("generate", "rows"),
    [(synthetic.moons, 80), (synthetic.moons, 2500), (synthetic.three_classes, 80)],
)
def test_ridge_refits_equal_scikit_learn(generate, rows):
    drawn = [generate(rows + seed, 0.5, seed) for seed in range(3)]
    samples = [(scale(PolynomialFeatures(4).fit_transform(X)[:, 1:]), y) for X, y in drawn]
    columns, l2 = [np.arange(count) for count in (2, 9, 14, 14)], [0.1, 1e-3, 1e-3, 1e-6]
    fits = refit_ridges(samples, columns, l2, drawn[0][1].max() + 1)
    for (X, y), models in zip(samples, fits, strict=True):
        for own, strength, w in zip(columns, l2, models, strict=True):
            theirs = LogisticRegression(C=1 / strength / len(y), solver="newton-cg", tol=1e-11)
            expected = theirs.fit(X[:, own], y).predict_proba(X[:, own])
            assert_allclose(probabilities(w, X), expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_cut_tree_or_forest_equals_one_grown_to_that_depth(seed):
    rng = np.random.default_rng(seed)
    X = np.column_stack([rng.normal(size=(300, 3)), rng.integers(0, 9, 300)])
    y = (X[:, 0] + X[:, 3] % 2 + rng.normal(size=300)).clip(0, 2).astype(int)
    X[rng.random(X.shape) < 0.1 * (seed % 2)] = np.nan
    depths, rows = [1, 2, 5, 30], (X[:150], y[:150])
    cut = probabilities_by_depth(grow_tree(*rows, categorical=[3]), depths, X)
    votes = votes_by_depth(grow_forest(*rows, 5, categorical=[3]), depths, X)
    for k, depth in enumerate(depths):
        limits = {"categorical": [3], "max_depth": depth}
        assert_allclose(cut[k], grow_tree(*rows, **limits).predict_proba(X), atol=1e-6)
        assert_allclose(votes[k], grow_forest(*rows, 5, **limits).predict_proba(X))


def test_samples_keep_every_class_in_proportion():
    y = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [800, 199, 1]))
    small, large = stratified_head(y, 50), stratified_head(y, 100)
    assert_array_equal(np.bincount(y[large]), [80, 20, 1])
    assert set(small) < set(large)
    drawn = stratified_bootstrap(y, np.random.default_rng(0))
    assert_array_equal(np.bincount(y[drawn]), [800, 199, 1])
    assert len(set(drawn)) == pytest.approx(632, abs=30)


@pytest.mark.parametrize("generate", [synthetic.moons, synthetic.three_classes])
def test_boosting_in_stages_equals_scikit_learn(generate):
    X, y = generate(120, 0.7)
    staged = boost_trees(X, y, 12).staged_predict_proba(X, [1, 5, 12, 99])
    theirs = np.array(list(AdaBoostClassifier(n_estimators=12).fit(X, y).staged_predict_proba(X)))
    assert_allclose(staged, theirs[[0, 4, 11, 11]], atol=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_trees_and_boosting_side_by_side_equal_each_sample_alone(seed):
    rng, samples = np.random.default_rng(seed), []
    for rows in (5, 60, 200, 90):
        X = np.column_stack([rng.normal(size=(rows, 3)).round(1), rng.integers(0, 6, rows)])
        y = (X[:, 0] + (rows != 60) * (X[:, 3] % 2 + rng.normal(size=rows))).clip(0, 2).astype(int)
        X[rng.random(X.shape) < 0.1 * (seed % 2)] = np.nan
        samples.append(checked_training_set(X, y, [3], 3))
    X, depth, about = samples[2].X, 1 + seed // 2, {"categorical": [3], "classes": 3}
    trees, boosted = (
        grow_each(samples, TreeSettings(min_leaf=depth)),
        boost_each(samples, 12, depth),
    )
    for sample, tree, boosting in zip(samples, trees, boosted, strict=True):
        alone = grow_tree(sample.X, sample.y, min_leaf=depth, **about)
        assert_array_equal(tree.threshold, alone.threshold)
        assert_array_equal(tree.predict_proba(X), alone.predict_proba(X))
        alone = boost_trees(sample.X, sample.y, 12, depth, **about)
        assert_array_equal(boosting.errors, alone.errors)
        assert_array_equal(boosting.predict_proba(X), alone.predict_proba(X))
        assert_array_equal(boosting.importances, alone.importances)
        last = alone.trees - 1
        assert_array_equal(boosting.tree(last).counts, alone.tree(last).counts)
