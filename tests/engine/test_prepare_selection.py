import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.prepare import telling_columns, thinned_rows, typical_row
from engine.prepare.lifting import plane_in_box, with_height


def test_typical_row_is_the_median_or_the_commonest_code():
    X = np.array([[1, 2, np.nan], [2, 2, np.nan], [90, 0, np.nan], [np.nan, np.nan, np.nan]])
    np.testing.assert_array_equal(typical_row(X, [1]), [2, 2, np.nan])


def test_a_mostly_missing_category_is_typically_missing():
    assert np.isnan(typical_row(np.array([[1.0], [np.nan], [np.nan]]), [0])[0])


def test_telling_columns_skip_noise_and_a_copy():
    rng = np.random.default_rng(0)
    y = np.arange(600) % 2
    strong, weak = (shift * y + rng.normal(size=600) for shift in (3, 1.5))
    X = np.column_stack([rng.normal(size=600), strong, 2 * strong + 1e-3 * y.mean(), weak, y])
    assert telling_columns(X, y, categorical=[4]) in ([1, 3], [2, 3])


def test_a_mostly_missing_column_is_not_a_map_axis():
    y = np.arange(200) % 2
    sparse = np.where(np.arange(200) < 40, 9.0 * y + np.arange(200) / 99, np.nan)
    X = np.column_stack([sparse, np.arange(200) % 3, np.arange(200) % 7])
    assert sorted(telling_columns(X, y, categorical=[1])) == [1, 2]


@given(st.lists(st.integers(1, 400), min_size=2, max_size=6), st.integers(20, 300))
def test_thinning_keeps_every_class_and_about_as_many_rows_as_asked(counts, most):
    y = np.repeat(np.arange(len(counts)), counts)
    rows = thinned_rows(y, most)
    assert set(y[rows]) == set(y)
    assert (np.diff(rows) > 0).all()
    assert min(len(y), most) - len(counts) <= len(rows) <= 1.25 * most + len(counts)


def test_heights():
    assert with_height(np.array([[2.0, 3.0]]), "bowl").tolist() == [[2, 3, 13]]
    assert with_height(np.array([[2.0, 3.0]]), "saddle").tolist() == [[2, 3, 6]]


def test_a_diagonal_plane_cuts_a_cube_in_a_regular_hexagon():
    corners = plane_in_box(np.array([0.0, 1, 1, 1]), -np.ones(3), np.ones(3))
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    assert sides == pytest.approx([2**0.5] * 6)
    assert len(plane_in_box(np.array([9.0, 1, 1, 1]), -np.ones(3), np.ones(3))) == 0
