"""Forests against their own single trees, scikit-learn and other executors."""

import dataclasses
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_wine, make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

from engine.trees import (
    grow_forest,
    grow_tree,
    held_out_errors,
    out_of_bag_errors,
    permutation_importances,
    tally_votes,
    vote_grids,
)
from engine.trees.splits import Splits
from tests.engine.tree_samples import messy


def assert_same_trees(one, other, trees):
    for index in range(trees):
        a, b = one.tree(index), other.tree(index)
        for name in ["counts", *(field.name for field in dataclasses.fields(Splits))]:
            assert np.array_equal(getattr(a, name), getattr(b, name), equal_nan=True)


@pytest.mark.parametrize(
    "data",
    [
        lambda: load_breast_cancer(return_X_y=True),
        lambda: load_wine(return_X_y=True),
        lambda: load_digits(return_X_y=True),
        lambda: make_moons(600, noise=0.3, random_state=0),
    ],
    ids=["cancer", "wine", "digits", "moons"],
)
def test_accuracy_is_within_a_point_of_scikit_learns(data):
    gaps = []
    for seed in range(max(3, 3000 // len(data()[1]))):  # small tables are noisier
        X, X_test, y, y_test = train_test_split(*data(), test_size=0.5, random_state=seed)
        ours = (grow_forest(X, y, 60, seed).predict(X_test) == y_test).mean()
        peer = RandomForestClassifier(60, random_state=seed).fit(X, y)
        gaps.append(ours - peer.score(X_test, y_test))
    assert abs(np.mean(gaps)) < 0.01


@pytest.mark.parametrize("gaps", [0, 0.1])
def test_with_all_features_a_tree_is_cart_on_its_bootstrap_sample(gaps):
    X, y = messy(0, 100, gaps=gaps)
    forest = grow_forest(X, y, 4, categorical=[2, 3], features=4, rows=70, max_depth=4)
    for index in range(4):
        rows = np.arange(100).repeat(forest.bootstrap(index))
        alone, tree = grow_tree(X[rows], y[rows], "cart", [2, 3], 4), forest.tree(index)
        assert len(rows) == 70
        assert np.array_equal(tree.feature, alone.feature)
        assert tree.counts == pytest.approx(alone.counts)


def test_draws_are_uniform():
    X, y = np.tile(np.arange(100.0)[:, None], 5), np.arange(100) // 50
    forest = grow_forest(X, y, 1000)
    drawn = np.array([forest.bootstrap(index) for index in range(1000)])
    assert (drawn == 0).mean() == pytest.approx(0.99**100, abs=0.01)
    assert drawn.mean(axis=0) == pytest.approx(1, abs=0.15)
    assert forest.importances == pytest.approx(0.2, abs=0.05)


def test_a_node_draws_again_when_its_columns_are_constant():
    X = np.column_stack([np.zeros((40, 8)), np.arange(40)])
    assert grow_forest(X, np.arange(40) // 20, 20, features=1).votes(X[[0, -1]]).tolist() == (
        [[0, 1]] * 20
    )


def test_early_trees_do_not_depend_on_later_ones_but_on_the_seed():
    X, y = messy(0, 150)
    few, many = (grow_forest(X, y, trees, 5, categorical=[2, 3]) for trees in (3, 20))
    assert_same_trees(few, many, 3)
    assert not np.array_equal(few.bootstrap(0), grow_forest(X, y, 1, 6).bootstrap(0))


def test_an_executor_gives_the_same_forest_from_few_tasks():
    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments, **keywords):
            self.tasks += 1
            return super().submit(*arguments, **keywords)

    X, y = messy(0, 150)
    with Counting(2) as pool:
        shared = grow_forest(X, y, 30, 1, pool, categorical=[2, 3])
    alone = grow_forest(X, y, 30, 1, categorical=[2, 3])
    assert pool.tasks == 5
    assert_same_trees(shared, alone, 30)
    assert np.array_equal(shared.votes(X), alone.votes(X))
    assert np.array_equal(shared.importances, alone.importances)


def test_two_dask_workers_give_the_same_forest():
    from distributed import Client, LocalCluster

    X, y = messy(0, 150)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    quiet = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, scheduler_kwargs=quiet, **settings) as cluster,
        Client(cluster) as client,
    ):
        shared = grow_forest(X, y, 16, 1, client.get_executor(), categorical=[2, 3])
    assert_same_trees(shared, grow_forest(X, y, 16, 1, categorical=[2, 3]), 16)


def test_votes_and_errors_follow_from_the_single_trees():
    (X, y), (X_test, y_test) = messy(0, 80), messy(1, 50, gaps=0.3)
    forest = grow_forest(X, y, 12, categorical=[2, 3], classes=4)
    trees = [forest.tree(index) for index in range(12)]
    assert np.array_equal(forest.votes(X_test), [tree.predict(X_test) for tree in trees])
    assert forest.importances == pytest.approx(np.mean([t.importances for t in trees], axis=0))
    for curve, rows, labels, voting in (
        (held_out_errors(forest, X_test, y_test), X_test, y_test, np.ones((12, 50), bool)),
        (out_of_bag_errors(forest, X, y), X, y, [forest.bootstrap(i) == 0 for i in range(12)]),
    ):
        tally = np.zeros((len(rows), 4))
        for index, (tree, voters) in enumerate(zip(trees, voting, strict=True)):
            vote = tree.predict(rows)
            tally[voters, vote[voters]] += 1
            scored = tally.any(axis=1)
            assert curve.scored[index] == scored.sum()
            assert curve.forest[index] == (tally.argmax(axis=1) != labels)[scored].mean()
            assert curve.single[index] == (vote != labels)[voters].mean()
        if rows is X_test:
            assert forest.predict_proba(rows) == pytest.approx(tally / 12)


def test_rows_never_out_of_bag_are_not_errors():
    X, y = np.r_[0:10, 100:110][:, None], np.arange(20) // 10
    curve = out_of_bag_errors(grow_forest(X, y, 1), X, y)
    assert curve.forest.tolist() == [0]
    assert 0 < curve.scored[0] < 20


def test_permutation_finds_the_one_useful_column():
    X = np.random.default_rng(0).normal(size=(600, 3))
    y = (X[:, 1] > 0).astype(int)
    lost = permutation_importances(grow_forest(X[:300], y[:300], 20), X[300:], y[300:], repeats=4)
    assert lost.shape == (4, 3)
    assert lost.mean(axis=0) == pytest.approx([0, 0.5, 0], abs=0.08)


@pytest.mark.parametrize("columns", [(0, 1), (3, 0), (2, 3)])
def test_the_vote_map_equals_voting_on_every_grid_point(columns):
    forest = grow_forest(*messy(0, 150), 9, categorical=[2, 3])
    # Column 1 holds whole numbers, so half of its grid lies exactly on thresholds.
    axes = [np.linspace(-2, 2, 23), np.arange(0.5, 8, 0.5), np.arange(3), np.arange(7)]
    reference, (xs, ys) = np.array([0.3, 4, 1, 2]), (axes[column] for column in columns)
    points = np.tile(reference, (len(xs) * len(ys), 1))
    points[:, columns] = np.dstack(np.meshgrid(xs, ys)).reshape(-1, 2)
    tallies = np.eye(3)[forest.votes(points)].cumsum(axis=0).reshape(9, len(ys), len(xs), 3)
    assert np.array_equal(
        vote_grids(forest, columns, reference, xs, ys, [1, 2, 7]), tallies[[0, 1, 6]]
    )
    assert np.array_equal(vote_grids(forest, columns, reference, xs, ys), tallies[[8]])


def test_progress_rises_to_one_and_can_abandon_the_job():
    X, y = messy(0, 3000, gaps=0)
    shares = []
    grow_forest(X, y, 40, max_depth=4, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def give_up(share):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        grow_forest(X, y, progress=give_up)


def test_abandoning_a_job_cancels_the_tasks_that_wait():
    class Idle(Executor):
        def submit(self, *arguments, **keywords):
            futures.append(Future())
            return futures[-1]

    def give_up(share):
        raise InterruptedError

    futures = []
    with pytest.raises(InterruptedError):
        grow_forest(*messy(0), 9, executor=Idle(), progress=give_up)
    assert [future.cancelled() for future in futures] == [True] * 3


@pytest.mark.parametrize("setting", [{"trees": 0}, {"seed": -1}, {"rows": 0}, {"features": 5}])
def test_bad_settings_are_refused_by_name(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        grow_forest(*messy(0), **setting)


def test_permutation_importance_is_the_accuracy_lost_on_shuffled_rows():
    forest, (X, y) = grow_forest(*messy(0, 150), 9, categorical=[2, 3]), messy(1, 80)
    order, expected = np.random.default_rng(3).permutation(80), []
    for column in range(4):
        shuffled = X.copy()
        shuffled[:, column] = X[order, column]
        expected.append((forest.predict(X) == y).mean() - (forest.predict(shuffled) == y).mean())
    assert permutation_importances(forest, X, y, seed=3)[0] == pytest.approx(expected)


def test_trees_stored_in_narrow_types_come_back_whole():
    """More than 127 trees, classes, columns and category codes."""
    random = np.random.default_rng(0)
    X, y = random.integers(0, 300, (200, 130)).astype(float), np.arange(200) % 130
    X[random.random(X.shape) < 0.01] = np.nan
    forest = grow_forest(X, y, 130, categorical=range(100, 130), features=2, max_depth=3)
    votes = forest.votes(X)
    for index in (0, 129):
        tree = forest.tree(index)
        assert np.array_equal(tree.counts[0], np.bincount(y, forest.bootstrap(index), 130))
        assert np.array_equal(tree.predict(X), votes[index])


def test_the_first_trees_are_the_smaller_forest():
    X, y = load_wine(return_X_y=True)
    cut, small = grow_forest(X, y, 30, rows=90).first(7), grow_forest(X, y, 7, rows=90)
    assert np.array_equal(cut.votes(X), small.votes(X))
    assert cut.importances == pytest.approx(small.importances)
    assert cut.drew(5).tolist() == [small.bootstrap(index)[5] > 0 for index in range(7)]


def test_votes_are_tallied_after_each_number_of_trees():
    votes = np.array([[0, 2], [1, 2], [1, 0], [0, 0]], np.int8)
    assert tally_votes(votes, 3, [1, 3]).tolist() == [
        [[1, 0, 0], [0, 0, 1]],
        [[1, 2, 0], [1, 0, 2]],
    ]
