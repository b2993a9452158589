"""The worksheet against the textbook's numbers and the grower's choices."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.trees import grow_tree, prune_pessimistic, split_gains, worksheet
from tests.engine.tree_samples import ALGORITHMS, messy, weather


def root_sheet(X, y, algorithm):
    return worksheet(grow_tree(X, y, algorithm, range(X.shape[1])), X, y)


def test_quinlans_weather_table():
    sheet = root_sheet(*weather(), "id3")
    gains, ratios = zip(*[(c.gain, c.gain_ratio) for c in sheet.candidates], strict=True)
    assert sheet.candidates[0].entropy == pytest.approx(0.940, abs=5e-4)
    assert gains == pytest.approx([0.247, 0.029, 0.152, 0.048], abs=5e-4)
    assert ratios == pytest.approx([0.156, 0.019, 0.152, 0.049], abs=5e-4)
    assert sheet.candidates[0].counts.tolist() == [[3, 2], [0, 4], [2, 3]]
    assert sheet.candidates[0].gini == pytest.approx(12 / 35)
    assert (sheet.winner, sheet.stop) == (0, None)


def test_only_the_two_branch_rule_refuses_an_id_column():
    X, y = weather()
    X = np.column_stack([X, np.arange(14)])
    sheets = [root_sheet(X, y, algorithm) for algorithm in ("id3", "gain_ratio", "c45")]
    assert [sheet.winner for sheet in sheets] == [4, 4, 0]
    assert sheets[2].candidates[4].gain_ratio == pytest.approx(0.247, abs=5e-4)
    reasons = [candidate.ruled_out for candidate in sheets[2].candidates]
    assert reasons == [None, "below_mean_gain", None, "below_mean_gain", "too_few_rows"]
    assert sheets[2].mean_gain == pytest.approx(0.119, abs=5e-4)


def test_nine_rows_split_3_1_and_0_2_and_1_2():
    X = np.column_stack([[0, 0, 0, 0, 1, 1, 2, 2, 2], np.arange(9.0)])
    split, ids = root_sheet(X, [0, 0, 0, 1, 1, 1, 0, 1, 1], "id3").candidates
    found = split.entropy, split.conditional_entropy, split.gain, split.gain_ratio, ids.gain_ratio
    assert found == pytest.approx([0.991, 0.667, 0.324, 0.212, 0.313], abs=5e-4)


def test_missing_rows_scale_the_gain_and_count_as_a_branch():
    X = np.array([[0], [0], [1], [1], [np.nan], [np.nan]])
    (split,) = root_sheet(X, [0, 0, 1, 1, 0, 1], "c45").candidates
    assert (split.gain, split.split_information) == pytest.approx((2 / 3, np.log2(3)))


def test_c45_compares_penalised_gains_with_their_mean():
    """The sunny days of the weather table, with temperature and humidity as numbers."""
    X, y = weather()
    X[:, 1] = 85, 80, 83, 70, 68, 65, 64, 72, 69, 75, 75, 72, 81, 71
    X[:, 2] = 85, 90, 86, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 91
    sheet = worksheet(grow_tree(X, y, "c45", [0, 3]), X, y, node=1)
    sheet = replace(sheet, candidates=sheet.candidates[1:])  # all five rows share their outlook
    found = [(c.gain, c.penalty, c.penalised_gain) for c in sheet.candidates]
    expected = [(0.420, 0.2, 0.220), (0.971, 0.2, 0.771), (0.020, 0, 0.020)]
    assert np.allclose(found, expected, atol=5e-4)
    assert [c.in_mean for c in sheet.candidates] == [True] * 3
    assert sheet.mean_gain == pytest.approx(0.337, abs=5e-4)
    assert [c.ruled_out for c in sheet.candidates] == ["below_mean_gain", None, "below_mean_gain"]


def test_a_tie_is_shown_and_goes_to_the_leftmost_column_and_lowest_threshold():
    X, y = np.array([[5, 0, 0], [5, 1, 1], [5, 2, 2.0]]), [0, 1, 0]
    sheet = worksheet(grow_tree(X, y), X, y)
    assert [c.tied for c in sheet.candidates] == [False, True, True]
    assert sheet.candidates[0].ruled_out == "one_value"
    assert (sheet.winner, sheet.candidates[1].threshold) == (1, 0.5)


def check_every_node(tree, X, y):
    for node in range(tree.nodes):
        sheet = worksheet(tree, X, y, node)
        if tree.is_leaf[node]:
            assert sheet.stop in ("pure", "too_few_rows", "no_candidate")
            continue
        best = sheet.candidates[sheet.winner]
        assert (best.feature, best.ruled_out, sheet.stop) == (tree.feature[node], None, None)
        children = tree.children(node)
        if best.categories is None:
            assert best.threshold == tree.threshold[node]
        else:
            assert best.categories == tuple(tuple(tree.branch_categories(c)) for c in children)
        gain = best.gini_gain if tree.settings.criterion == "gini" else best.gain
        assert split_gains(tree, X, y, [node]) == pytest.approx([gain], abs=1e-6)
        shared = best.counts + np.outer(best.sizes / best.sizes.sum(), best.missing)
        assert shared == pytest.approx(tree.counts[children], abs=1e-6)
        scores = [getattr(c, sheet.score) for c in sheet.candidates if c.ruled_out is None]
        assert getattr(best, sheet.score) == pytest.approx(max(scores), abs=1e-7)


@given(st.integers(0, 10**6), st.sampled_from(ALGORITHMS), st.sampled_from([0, 0.15]))
def test_the_winner_is_the_growers_choice(seed, algorithm, gaps):
    X, y = messy(seed, 40, gaps=gaps)
    check_every_node(grow_tree(X, y, algorithm, [2, 3], min_leaf=1 + seed % 2), X, y)


def test_the_curve_agrees_with_trying_each_threshold():
    X, y = messy(4, 80)
    sheet = worksheet(grow_tree(X, y, "cart", [2, 3], min_leaf=5), X, y, 1)
    curve = sheet.curve(0)
    tried = [sheet.try_split(0, threshold) for threshold in curve.thresholds]
    assert curve.gain == pytest.approx([split.gain for split in tried], abs=1e-7)
    assert curve.gini_gain == pytest.approx([split.gini_gain for split in tried], abs=1e-7)
    assert curve.allowed.tolist() == [split.ruled_out is None for split in tried]
    best = np.where(curve.allowed, curve.gini_gain, 0).argmax()
    assert curve.thresholds[best] == sheet.candidates[0].threshold


def test_a_student_can_try_subsets_and_useless_splits():
    sheet = root_sheet(*weather(), "cart")
    assert sheet.try_split(0, left=[1]).counts.tolist() == [[0, 4], [5, 5]]
    assert sheet.try_split(0).gain == pytest.approx(0.247, abs=5e-4)
    useless = sheet.try_split(0, left=[])
    assert (useless.gain, useless.gain_ratio, useless.ruled_out) == (0, 0, "too_few_rows")
    with pytest.raises(ValueError, match="no thresholds"):
        sheet.try_split(0, 0.5)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_columns_with_no_known_value_score_nothing(algorithm):
    X, y = np.full((6, 2), np.nan), [0, 1] * 3
    sheet = worksheet(grow_tree(X, y, algorithm, [1]), X, y)
    assert [(c.gain, c.gini, c.ruled_out) for c in sheet.candidates] == [(0, 0, "one_value")] * 2
    assert (sheet.stop, len(sheet.curve(0).thresholds)) == ("no_candidate", 0)


def test_a_leaf_says_why_it_is_one():
    X, y = messy(1, 200, gaps=0)
    assert worksheet(grow_tree(X, y, max_depth=0), X, y).stop == "max_depth"
    pruned = prune_pessimistic(grow_tree(X, y))
    stops = {worksheet(pruned, X, y, leaf).stop for leaf in np.flatnonzero(pruned.is_leaf)}
    assert stops == {"pure", "cut_back"}


def test_other_rows_than_the_trees_own_are_refused():
    X, y = weather()
    with pytest.raises(ValueError, match="grown on"):
        worksheet(grow_tree(X, y), X[:9], y[:9])
