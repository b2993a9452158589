import numpy as np

from engine import fit_logistic, fit_path
from engine.linear.objective import Objective


def test_a_wide_fit_decomposes_nothing_larger_than_its_rows(monkeypatch):
    sizes, eigh = [0], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: sizes.append(len(matrix)) or eigh(matrix))
    X, y = np.random.default_rng(0).normal(size=(30, 900)), np.arange(30) % 2
    fit = fit_logistic(X, y)
    assert fit.stop == "separated"
    assert (fit.predict(X) == y).all()
    assert max(sizes) <= len(X)


def test_a_wide_ridge_fit_and_its_path_need_no_hessian(monkeypatch):
    monkeypatch.delattr(Objective, "hessian")
    X, y = np.random.default_rng(0).normal(size=(100, 400)), np.arange(100) % 4
    assert fit_logistic(X, y, l2=0.01).stop == "converged"
    assert fit_path(X, y, l1_ratio=0.0, count=20).weights[-1].all()
