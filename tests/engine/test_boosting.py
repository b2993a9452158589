"""AdaBoost against scikit-learn, and against its own definition where that takes no such data."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from engine import boost_trees, grow_tree
from engine.trees import permutation_importances, vote_grids


def sample(seed, rows=400, classes=2, columns=4):
    """Single precision, which scikit-learn rounds to."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)).astype(np.float32).astype(float)
    scores = X @ rng.normal(size=(columns, classes)) + rng.gumbel(size=(rows, classes))
    return X, scores.argmax(axis=1)


def messy(seed, classes):
    X, y = sample(seed, 150, classes)
    X[:, 0] = np.digitize(X[:, 0], [-1, -0.3, 0.3, 1]) * 3 % 5
    X[np.random.default_rng(seed).random(X.shape) < 0.1] = np.nan
    return X, y


@pytest.mark.parametrize(
    ("X", "y", "depth"),
    [
        (*load_breast_cancer(return_X_y=True), 1),
        (*sample(0), 1),
        (*sample(1), 2),
        (*sample(2, classes=3), 1),
        (*sample(3, 1500, classes=6), 2),
        (*sample(4, 1500, classes=15), 2),
        (sample(5, 5000)[0].round(), sample(5, 5000)[1], 2),
    ],
)
def test_it_equals_scikit_learn(X, y, depth):
    ours = boost_trees(X, y, 30, depth)
    tree = DecisionTreeClassifier(max_depth=depth)
    theirs = AdaBoostClassifier(tree, n_estimators=30, random_state=0).fit(X, y)
    assert ours.errors == pytest.approx(theirs.estimator_errors_, abs=1e-9)
    assert ours.vote_weights == pytest.approx(theirs.estimator_weights_, abs=1e-9)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-9)
    assert np.array_equal(ours.staged_predict(X), list(theirs.staged_predict(X)))
    assert ours.importances == pytest.approx(theirs.feature_importances_, abs=0.01)  # ties


@pytest.mark.parametrize("seed", range(6))
def test_each_round_follows_the_definition_with_gaps_and_categories(seed):
    K, depth = 2 + seed % 3, 1 + seed % 2
    X, y = messy(seed, K)
    model = boost_trees(X, y, 12, depth, categorical=[0])
    plain = grow_tree(X, y, categorical=[0], max_depth=depth)
    assert model.tree(0).predict_proba(X) == pytest.approx(plain.predict_proba(X))
    weights, tally = np.full(len(y), 1 / len(y)), np.zeros((len(y), K))
    for index in range(model.trees):
        tree = model.tree(index)
        assert tree.counts[0] == pytest.approx(len(y) * np.bincount(y, weights))
        assert list(model.staged_weights(X[:9], y[:9]))[index] == pytest.approx(weights[:9])
        wrong = tree.predict(X) != y
        error = weights[wrong].sum()
        vote = np.log((1 - error) / error) + np.log(K - 1)
        assert (model.errors[index], model.vote_weights[index]) == pytest.approx((error, vote))
        tally[np.arange(len(y)), tree.predict(X)] += vote
        assert np.array_equal(model.first(index + 1).predict(X), tally.argmax(axis=1))
        assert np.array_equal(model.staged_predict(X)[index], tally.argmax(axis=1))
        weights = weights * np.exp(vote * wrong)
        weights /= weights.sum()


def test_a_stump_on_categories_is_the_best_subset_by_weight():
    X, y = messy(0, 3)
    known = ~np.isnan(X[:, 0])
    X, y = X[known, :1], y[known]
    model = boost_trees(X, y, 8, categorical=[0])
    for index, weights in enumerate(list(model.staged_weights(X, y))[:-1]):
        sides = [(subset >> X[:, 0].astype(int)) & 1 for subset in range(1, 16)]
        counts = np.array([np.bincount(3 * side + y, weights, 6).reshape(2, 3) for side in sides])
        costs = 1 - ((counts**2).sum(axis=2) / counts.sum(axis=2)).sum(axis=1)
        tree = model.tree(index)
        assert tree.size[1:] @ tree.impurity[1:] / len(y) == pytest.approx(costs.min())


def test_it_stops_at_a_perfect_tree_or_at_chance():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], float)
    perfect, chance = boost_trees(X, [0, 1, 1, 0], max_depth=2), boost_trees(X, [0, 1, 1, 0])
    assert (perfect.errors.tolist(), perfect.predict(X).tolist()) == ([0], [0, 1, 1, 0])
    assert (chance.errors.tolist(), chance.vote_weights.tolist()) == ([0.5], [0])
    assert (chance.predict_proba(X) == 0.5).all()
    assert boost_trees(np.zeros((4, 1)), [0, 1, 1, 1]).errors.tolist() == [0.25]
    assert boost_trees(X, [1, 1, 1, 1]).predict_proba(X).tolist() == [[0, 1]] * 4


def test_a_class_without_rows_changes_nothing():
    X, y = sample(0)
    model, padded = boost_trees(X, y, 10), boost_trees(X, 2 * y, 10, classes=4)
    assert padded.predict_proba(X)[:, ::2] == pytest.approx(model.predict_proba(X))


def test_maps_and_importances_weigh_the_votes():
    X, y = sample(1, classes=3, columns=2)
    model, ticks = boost_trees(X, y, 15, 2), np.linspace(-2, 2, 9)
    grid = np.dstack(np.meshgrid(ticks, ticks)).reshape(-1, 2)
    votes = vote_grids(model, (0, 1), X[0], ticks, ticks)
    assert votes.reshape(-1, 3) == pytest.approx(model.tally(grid))
    shuffled = np.column_stack([X[np.random.default_rng(0).permutation(len(y)), 0], X[:, 1]])
    lost = np.mean(model.predict(X) == y) - np.mean(model.predict(shuffled) == y)
    assert permutation_importances(model, X, y)[0, 0] == pytest.approx(lost)


@pytest.mark.parametrize("bad", [{"rounds": 0}, {"rounds": 2.5}, {"max_depth": -1}])
def test_bad_settings_are_refused_by_name(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        boost_trees(*sample(0), **bad)
