"""Which rows and weights separation affects, against linear programming, statsmodels and R."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import null_space
from scipy.optimize import linprog
from sklearn.datasets import load_iris

from engine import synthetic
from engine.linear import fit_logistic, uncertainty
from engine.prepare import learn_design


def with_rare_category(rows=400, classes=2):
    """The last column marks six rows, all of the last class."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, 3)) * [1, 50, 0.1] + [0, 300, 2]
    y = (X[:, :1] * np.arange(classes) + rng.gumbel(size=(rows, classes))).argmax(axis=1)
    rare = np.isin(np.arange(rows), np.flatnonzero(y == classes - 1)[:6])
    return np.column_stack([X, rare]), y, rare


@pytest.mark.parametrize("rows", [400, 30_000])
@pytest.mark.parametrize("run", [{}, {"frames": 72, "start": [1, -3, 2, 0, 0]}])
def test_a_rare_category_is_named_and_the_other_weights_are_those_of_the_other_rows(run, rows):
    X, y, rare = with_rare_category(rows)
    fit = fit_logistic(X, y, **run)
    assert (fit.stop, fit.converged, fit.has_separated) == ("separated", True, True)
    assert not fit.separation.complete
    assert fit.separation.infinite.tolist() == [[False, False, False, False, True]]
    assert fit.separation.columns.tolist() == [3]
    assert fit.separation.rows.tolist() == np.flatnonzero(rare).tolist()
    peer = sm.Logit(y[~rare], sm.add_constant(X[~rare, :3])).fit(disp=0)
    assert fit.coefficients[0, :4] == pytest.approx(peer.params, rel=1e-6)
    assert uncertainty(fit, X, y).standard_errors[0] == pytest.approx([*peer.bse, np.inf], rel=1e-6)


def test_the_finite_weights_and_their_errors_are_those_of_rs_glm():
    x = np.arange(1.0, 13)
    y = np.array([0, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1, 1])
    X = np.column_stack([x, np.isin(x, [3, 11])])
    found = uncertainty(fit_logistic(X, y), X, y)
    assert found.coefficients[0, :2] == pytest.approx([-3.29740, 0.51237], abs=1e-5)
    assert found.standard_errors[0] == pytest.approx([2.24107, 0.32241, np.inf], abs=1e-5)


def test_centring_makes_the_intercept_infinite_but_not_the_one_in_own_units():
    X, y, rare = with_rare_category()
    design = learn_design(X, scaling="standard")
    Z = design.transform(X)
    fit = fit_logistic(Z, y)
    assert fit.separation.infinite[0, 0]
    assert not fit.separation.infinite_at(design.transform(np.zeros((1, 4)))[0])
    assert fit.separation.infinite_at(Z[rare][0])
    covariance = design.covariance_in_own_units(uncertainty(fit, Z, y).covariance)
    peer = sm.Logit(y[~rare], sm.add_constant(X[~rare, :3])).fit(disp=0)
    assert design.coefficients_in_own_units(fit.coefficients)[0, :4] == pytest.approx(peer.params)
    assert covariance[0, :4, :4] == pytest.approx(peer.cov_params(), rel=1e-5)


def test_three_classes_keep_the_errors_of_their_finite_weights():
    X, y, rare = with_rare_category(classes=3)
    fit = fit_logistic(X, y)
    assert fit.separation.columns.tolist() == [3]
    assert fit.separation.certain_rows.tolist() == np.flatnonzero(rare).tolist()
    found = uncertainty(fit, X, y)
    peer = sm.MNLogit(y[~rare], sm.add_constant(X[~rare, :3])).fit(disp=0)
    assert found.coefficients[1:, :4] == pytest.approx(peer.params.T, rel=1e-5)
    assert found.standard_errors[1:, :4] == pytest.approx(peer.bse.T, rel=1e-5)
    assert np.isinf(found.standard_errors[1:, 4]).all()


def test_one_species_of_iris_is_separated_and_the_other_two_are_not():
    X, y = load_iris(return_X_y=True)
    fit = fit_logistic(X, y)
    assert not fit.separation.complete
    assert fit.separation.certain_rows.tolist() == list(range(50))
    found = uncertainty(fit, X, y, reference=1)
    peer = sm.Logit(y[50:] == 2, sm.add_constant(X[50:])).fit(disp=0)
    assert found.coefficients[2] == pytest.approx(peer.params, rel=1e-5)
    assert found.standard_errors[2] == pytest.approx(peer.bse, rel=1e-5)
    assert np.isinf(found.standard_errors[0]).all()
    rest = fit_logistic(X, y, multiclass="ovr")
    assert rest.separation.infinite.all(axis=1).tolist() == [True, False, False]
    assert uncertainty(rest, X, y).standard_errors[1] == pytest.approx(
        sm.Logit(y == 1, sm.add_constant(X)).fit(disp=0).bse
    )


@pytest.mark.parametrize(("rate", "done"), [(0.001, False), (0.5, True)])
def test_a_slow_run_on_separable_rows_has_not_separated_them(rate, done):
    X, y = synthetic.two_blobs(noise=0)
    fit = fit_logistic(X, y, "batch", rate=rate, steps=300, start=[1, -3, -2])
    assert (fit.stop, fit.separation.complete, fit.converged) == ("separated", True, False)
    assert fit.has_separated == (fit.predict(X) == y).all() == done
    assert fit.separation.infinite.all()


def test_overlapping_or_penalised_classes_have_no_separation():
    for fit in (
        fit_logistic(*synthetic.overlapping_blobs()),
        fit_logistic(*synthetic.two_blobs(noise=0), l2=0.01),
    ):
        assert (fit.separation, fit.has_separated, fit.converged) == (None, False, True)


@settings(max_examples=60)
@given(st.integers(0, 10_000), st.integers(2, 3), st.integers(1, 5), st.integers(10, 60))
def test_separated_margins_and_infinite_weights_agree_with_linear_programming(
    seed, classes, features, rows
):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features)).round(seed % 3)
    X[:, : seed % 4] = X[:, : seed % 4] > 1
    y = (X @ rng.normal(size=(features, classes)) * 2 + rng.gumbel(size=(rows, classes))).argmax(1)
    y[:classes] = range(classes)
    design, identity = np.column_stack([np.ones(rows), X]), np.eye(classes)[:, 1:]
    pairs = [(row, rival) for row in range(rows) for rival in range(classes) if rival != y[row]]
    margins = np.array([np.kron(identity[y[i]] - identity[k], design[i]) for i, k in pairs])
    # As many margins as possible are raised to 1, and none is lowered.
    count, size = margins.shape
    raised = (
        linprog(
            np.r_[np.zeros(size), -np.ones(count)],
            np.hstack([-margins, np.eye(count)]),
            np.zeros(count),
            bounds=[(None, None)] * size + [(0, 1)] * count,
        ).x[size:]
        > 0.5
    )

    found = fit_logistic(X, y).separation
    assert (found is not None) == raised.any()
    if found:
        assert found.complete == raised.all()
        assert [found.saturated[k if classes > 2 else 0, i] for i, k in pairs] == raised.tolist()
    if found and not found.complete and np.linalg.matrix_rank(design) == 1 + features:
        moved = np.abs(null_space(margins[~raised])).max(axis=1) > 1e-9
        assert found.infinite[1 - classes :].ravel().tolist() == moved.tolist()
