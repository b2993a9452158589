import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import balanced_accuracy_score
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from engine import prepare

labels = st.lists(st.integers(0, 4), min_size=1, max_size=60).map(np.array)
seeds = st.integers(0, 1000)


@given(labels, st.floats(0, 0.99), seeds)
def test_a_split_keeps_proportions_and_every_class_in_training(y, share, seed):
    train, test = prepare.stratified_split(y, share, seed)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert set(y[train]) == set(y)
    assert (abs(np.bincount(y[test], minlength=5) - share * np.bincount(y, minlength=5)) <= 1).all()


@pytest.mark.parametrize(("share", "size"), [(0, 0), (0.25, 25), (0.29, 29), (0.3, 30)])
def test_the_test_rows_are_the_share_asked_for(share, size):
    assert len(prepare.stratified_split(np.arange(100) % 3, share)[1]) == size


@pytest.mark.parametrize("share", [0.2, 0.5, 0.9])
def test_a_class_of_one_row_stays_in_training(share):
    for seed in range(20):
        train, test = prepare.stratified_split(np.array([0, 0, 1, 1, 2]), share, seed)
        assert 4 in train
        assert len(test) > 0


def test_the_seed_decides_the_split():
    first, again, other = (prepare.stratified_split(np.arange(50) % 2, 0.3, s) for s in (1, 1, 2))
    assert first[1].tolist() == again[1].tolist() != other[1].tolist()


@given(labels, st.integers(2, 10), seeds)
def test_folds_hold_out_each_row_once_and_train_on_every_class(y, count, seed):
    folds = prepare.stratified_folds(y, count, seed)
    can_leave = np.flatnonzero(np.bincount(y)[y] > 1)
    assert len(folds) == min(count, len(can_leave))
    assert sorted(row for _, held_out in folds for row in held_out) == can_leave.tolist()
    for train, held_out in folds:
        assert sorted([*train, *held_out]) == list(range(len(y)))
        assert set(y[train]) == set(y)
        assert abs(len(held_out) - len(can_leave) / len(folds)) < 1
        spread = np.bincount(y[held_out], minlength=5) - np.bincount(y, minlength=5) / len(folds)
        assert (abs(spread) <= 1).all()


def test_impossible_splits_are_refused():
    with pytest.raises(ValueError, match="test share"):
        prepare.stratified_split(np.array([0, 1]), 1.0)
    with pytest.raises(ValueError, match="2 folds"):
        prepare.stratified_folds(np.array([0, 1]), 1)


@given(labels, seeds)
def test_resampling_balances_the_classes(y, seed):
    counts = np.unique_counts(y).counts
    more, fewer = prepare.oversample(y, seed), prepare.undersample(y, seed)
    assert_array_equal(more[: len(y)], np.arange(len(y)))
    assert np.unique_counts(y[more]).counts.tolist() == [counts.max()] * len(counts)
    assert np.unique_counts(y[fewer]).counts.tolist() == [counts.min()] * len(counts)
    assert len(set(fewer)) == len(fewer)
    assert_allclose(prepare.balanced_weights(y), compute_sample_weight("balanced", y))


def test_oversampled_noise_scores_as_chance_on_test_rows():
    y = (np.arange(2000) < 200).astype(np.intp)
    X = prepare.add_noise_columns(np.empty((2000, 0)), 5)
    train, test = prepare.stratified_split(y, 0.5)
    rows = train[prepare.oversample(y[train])]
    tree = DecisionTreeClassifier(random_state=0).fit(X[rows], y[rows])
    assert balanced_accuracy_score(y[test], tree.predict(X[test])) == pytest.approx(0.5, abs=0.05)


def test_noise_columns_are_new_numbers_and_stay_as_more_are_added():
    X = np.random.default_rng(0).standard_normal((500, 1))
    wide = prepare.add_noise_columns(X, 5, seed=0)
    assert_array_equal(wide[:, :3], prepare.add_noise_columns(X, 2, seed=0))
    assert abs(np.corrcoef(wide.T) - np.eye(6)).max() < 0.2


def test_an_id_column_numbers_the_rows():
    assert prepare.add_id_column(np.ones((3, 1))).tolist() == [[1, 0], [1, 1], [1, 2]]


def test_an_outlier_is_the_highest_row_moved_far_up():
    X = np.array([[1, 5], [np.nan, 6], [3, 7], [2, 8]])
    grown, y = prepare.add_outlier(X, np.array([0, 0, 1, 0]), column=0, ranges=10)
    assert_array_equal(grown, [*X, [23, 7]])
    assert y.tolist() == [0, 0, 1, 0, 1]


@pytest.mark.parametrize(("value", "outlier"), [(4.0, 24.0), (np.nan, 20.0)])
def test_a_constant_or_empty_column_can_have_an_outlier(value, outlier):
    assert prepare.add_outlier(np.full((2, 1), value), np.array([0, 1]), 0)[0][-1, 0] == outlier


@given(labels, st.floats(0, 1), seeds)
def test_flipping_changes_the_share_asked_for(y, share, seed):
    flipped = prepare.flip_labels(y, share, seed)
    expected = max(1, round(share * len(y))) if share and len(set(y)) > 1 else 0
    assert (flipped != y).sum() == expected
    assert set(flipped) <= set(y)
