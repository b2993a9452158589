"""Growth played split by split, routes, rules and maps, each against plain prediction."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.trees import (
    Condition,
    accuracy_by_step,
    conditions,
    grow_tree,
    node_regions,
    predictions_by_step,
    row_routes,
    rows_at,
    split_order,
    split_steps,
    tree_after,
)
from tests.engine.tree_samples import ALGORITHMS, messy


@given(st.integers(0, 10**6), st.sampled_from(ALGORITHMS), st.sampled_from([0, 0.2]))
def test_accuracy_after_each_split_is_that_of_the_smaller_tree(seed, algorithm, gaps):
    tree = grow_tree(*messy(seed, gaps=gaps), algorithm, [2, 3])
    X, y = messy(seed + 1, gaps=gaps)
    stages = [tree_after(tree, splits) for splits in range(len(split_order(tree)) + 1)]
    assert [stage.nodes - stage.leaves for stage in stages] == list(range(len(stages)))
    expected = [(stage.predict(X) == y).mean() for stage in stages]
    assert accuracy_by_step(tree, split_steps(tree), len(stages), X, y) == pytest.approx(expected)
    predicted = predictions_by_step(tree, split_steps(tree), len(stages), X)
    assert np.array_equal(predicted, [stage.predict(X) for stage in stages])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_limit_on_leaves_gives_a_stage_of_growth(algorithm):
    X, y = messy(0, 400)
    tree = grow_tree(X, y, algorithm, [2, 3])
    for splits in (1, 4, 15):
        stage = tree_after(tree, splits)
        assert np.array_equal(stage.counts, tree.counts[stage.origin])
        limited = grow_tree(X, y, algorithm, [2, 3], max_leaves=stage.leaves)
        assert np.array_equal(limited.counts, stage.counts)


def test_a_rows_routes_add_up_to_its_prediction():
    tree = grow_tree(*messy(0, 100), "id3", [2, 3])
    X, _ = messy(1, gaps=0.3)
    for row, expected in zip(X, tree.predict_proba(X), strict=True):
        routes = row_routes(tree, row)
        assert sum(route.proba for route in routes) == pytest.approx(expected)
        assert sum(route.weight for route in routes) == pytest.approx(1)
        assert all(tree.parent[r.nodes].tolist() == [-1, *r.nodes[:-1]] for r in routes)


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_a_nodes_conditions_pick_out_its_rows(algorithm):
    X, y = messy(0, 150, gaps=0)
    tree = grow_tree(X, y, algorithm, [2, 3])
    for node in range(tree.nodes):
        meets = np.ones(len(X), bool)
        for feature, low, high, categories in conditions(tree, node):
            x = X[:, feature]
            meets &= (low < x) & (x <= high) if categories is None else np.isin(x, categories)
        assert np.array_equal(np.flatnonzero(meets), rows_at(tree, X, node)[0])


def test_conditions_on_one_column_are_merged():
    tree = grow_tree([[0], [1], [2]], [0, 1, 0])
    assert conditions(tree, 3) == [Condition(0, 0.5, 1.5)]


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
@pytest.mark.parametrize("columns", [(0, 1), (1, 0), (0, 3), (3, 2)])
def test_final_rectangles_tile_the_map_with_the_trees_predictions(algorithm, columns):
    tree = grow_tree(*messy(0, 200), algorithm, [2, 3])
    reference, ranges = np.array([0.3, 4, 1, 2]), [(-2, 2), (0, 8), (0, 2), (0, 6)]
    regions = node_regions(tree, columns, reference, *(ranges[c] for c in columns))
    random, points = np.random.default_rng(0), np.tile(reference, (400, 1))
    for column in columns:
        values = random.uniform(*ranges[column], 400)
        points[:, column] = values.round() if column >= 2 else values
    x, y = points[:, columns].T[:, :, None]
    left, right, bottom, top = regions.boxes.T
    inside = (left < x) & (x <= right) & (bottom < y) & (y <= top)
    assert (inside[:, regions.final].sum(axis=1) == 1).all()
    final = regions.node[(inside & regions.final).argmax(axis=1)]
    assert tree.frequencies[final] == pytest.approx(tree.predict_proba(points))
    assert regions.node[inside[0]].tolist() == tree.path_to(final[0])


def test_a_map_needs_two_columns_and_values_for_the_rest():
    tree = grow_tree(*messy(0), categorical=[2, 3])
    with pytest.raises(ValueError, match="two different"):
        node_regions(tree, (0, 0), np.zeros(4), (0, 1), (0, 1))
    with pytest.raises(ValueError, match="needs a value in column 0"):
        node_regions(tree, (1, 3), [np.nan, 0, 0, 0], (0, 8), (0, 5))
