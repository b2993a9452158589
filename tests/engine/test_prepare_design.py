import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import preprocessing as sk
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

from engine import synthetic
from engine.prepare import (
    MAX_LEVELS,
    MISSING,
    SCALINGS,
    Term,
    design_width,
    fewest_rows_kept,
    learn_design,
)

SCALERS = {
    "none": "passthrough",
    "minmax": sk.MinMaxScaler(),
    "std": sk.StandardScaler(with_mean=False),
    "standard": sk.StandardScaler(),
    "robust": sk.RobustScaler(),
}
TRUE_SCALINGS = SCALINGS[1:]
CATEGORICAL = [1, 4, 5]


def messy_table(rows, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal([5, 0, -300, 0.01, 0, 0], [2, 1, 90, 0.02, 1, 1], (rows, 6))
    X[:, 1] = rng.integers(3, size=rows)
    X[:, 4] = rng.geometric(0.4, size=rows)
    X[:, 5] = rng.integers(70, size=rows)
    X[rng.random(X.shape) < 0.1] = np.nan
    return X


def column(*values):
    return np.array(values, dtype=float)[:, None]


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize(("rows", "degree"), [(40, 1), (300, 3), (2000, 6)])
def test_a_scikit_learn_pipeline_gives_the_same_matrix(scaling, rows, degree):
    train, test = messy_table(rows, 0), messy_table(200, 1)
    design = learn_design(train, CATEGORICAL, degree, scaling)
    numbers = make_pipeline(
        SimpleImputer(strategy="median"), sk.PolynomialFeatures(degree, include_bias=False)
    )
    categories = sk.OneHotEncoder(
        drop=[np.nan if each.reference == MISSING else each.reference for each in design.encodings],
        min_frequency=fewest_rows_kept(rows),
        max_categories=MAX_LEVELS,
        handle_unknown="infrequent_if_exist",
        sparse_output=False,
    )
    columns = make_column_transformer((numbers, [0, 2, 3]), (categories, CATEGORICAL))
    peer = make_pipeline(columns, SCALERS[scaling]).fit(train)
    assert_allclose(design.transform(test), peer.transform(test), rtol=1e-9, atol=1e-9)
    assert design.width == len(design.terms) == design_width(train, CATEGORICAL, degree)


def test_terms_describe_their_columns():
    X = messy_table(300, 2)
    design = learn_design(X, CATEGORICAL, degree=3, scaling="none")
    filled = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)
    codes = np.nan_to_num(X, nan=MISSING)
    for term, values in zip(design.terms, design.transform(X).T, strict=True):
        if term.kind == "number":
            assert_allclose(values, (filled[:, term.columns] ** term.powers).prod(axis=1))
        else:
            assert_array_equal(values, np.isin(codes[:, term.columns[0]], term.codes))
    assert {term.kind for term in design.terms} == {"number", "category", "missing", "pooled"}


def test_a_tiny_table_pools_nothing_and_an_unseen_code_is_the_reference():
    design = learn_design(column(0, 1, 1, np.nan), [0], scaling="none")
    assert design.terms == (Term("category", (0,), (), (0,)), Term("missing", (0,), (), (MISSING,)))
    assert design.transform(column(1, 7, np.nan)).tolist() == [[0, 0], [0, 0], [0, 1]]


def test_an_id_column_gives_no_indicators():
    X = column(*range(500))
    assert learn_design(X, [0]).transform(X).shape == (500, 0)


def test_the_width_of_a_vast_design_is_known_without_building_it():
    assert design_width(np.zeros((2, 1000)), degree=6) == 1_418_299_634_202_450


@pytest.mark.parametrize("scaling", TRUE_SCALINGS)
@pytest.mark.parametrize(
    "values", [[0.1] * 3, [0.3, 0.1 + 0.2, 0.3], [np.nan] * 3, [1e308], [0, 0]]
)
def test_a_constant_column_becomes_zeros(scaling, values):
    design = learn_design(column(*values), scaling=scaling)
    assert not design.transform(column(*values, 5)).any()


def test_a_zero_interquartile_range_falls_back_on_the_range():
    X = column(3, 3, 3, 3, 3, 3, 1003)
    assert_allclose(learn_design(X, scaling="robust").transform(X), column(0, 0, 0, 0, 0, 0, 1))


def test_small_steps_on_a_large_offset_are_kept():
    X = column(0, 1, 2) + 1.7e12
    assert_allclose(learn_design(X, scaling="minmax").transform(X), column(0, 0.5, 1))


@pytest.mark.parametrize("scaling", TRUE_SCALINGS)
@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_units_do_not_matter_however_extreme(scaling, unit):
    X, _ = synthetic.moons(50)
    expected = learn_design(X, degree=6, scaling=scaling).transform(X)
    assert_allclose(learn_design(X * unit, (), 6, scaling).transform(X * unit), expected, atol=1e-9)


@given(
    st.data(),
    arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=4)),
    st.integers(1, 6),
    st.sampled_from(SCALINGS),
)
def test_any_floats_give_a_finite_matrix_and_are_left_unchanged(data, train, degree, scaling):
    test = data.draw(arrays(float, (3, train.shape[1])))
    before = train.copy()
    design = learn_design(train, (), degree, scaling)
    assert np.isfinite(design.transform(np.vstack([train, test]))).all()
    assert design.transform(train[:0]).shape == (0, design.width)
    assert_array_equal(train, before)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_coefficients_in_own_units_give_the_same_scores(scaling):
    X = np.column_stack([messy_table(100, 3), np.full(100, 0.1)])
    design = learn_design(X, CATEGORICAL, 2, scaling)
    unscaled = learn_design(X, CATEGORICAL, 2, "none").transform(X)
    stack = np.random.default_rng(0).normal(size=(4, 3, 1 + design.width))
    own = design.coefficients_in_own_units(stack)
    assert_allclose(
        own[..., :1] + own[..., 1:] @ unscaled.T,
        stack[..., :1] + stack[..., 1:] @ design.transform(X).T,
        rtol=1e-8,
    )


@pytest.mark.parametrize("scaling", TRUE_SCALINGS)
@pytest.mark.parametrize("generator", [synthetic.overlapping_blobs, synthetic.three_classes])
def test_covariance_in_own_units_equals_a_fit_to_unscaled_data(scaling, generator):
    X, y = generator(300, noise=0.9)
    X = X * [3, 50] + [10, -20]
    design = learn_design(X, scaling=scaling)
    scaled = sm.MNLogit(y, sm.add_constant(design.transform(X))).fit(disp=False)
    plain = sm.MNLogit(y, sm.add_constant(X)).fit(disp=False)
    assert_allclose(design.coefficients_in_own_units(scaled.params.T), plain.params.T, rtol=1e-6)
    assert_allclose(design.covariance_in_own_units(scaled.cov_params()), plain.cov_params(), 1e-6)


@pytest.mark.parametrize(
    ("rows", "settings", "cause"),
    [(3, {"degree": 7}, "degree"), (3, {"scaling": "z"}, "scaling"), (0, {}, "no training rows")],
)
def test_bad_arguments_are_named(rows, settings, cause):
    with pytest.raises(ValueError, match=cause):
        learn_design(np.ones((rows, 2)), **settings)
