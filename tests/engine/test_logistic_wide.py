import numpy as np

from engine import fit_logistic


def test_a_wide_fit_decomposes_nothing_larger_than_its_rows(monkeypatch):
    sizes, eigh = [0], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: sizes.append(len(matrix)) or eigh(matrix))
    X, y = np.random.default_rng(0).normal(size=(30, 900)), np.arange(30) % 2
    fit = fit_logistic(X, y)
    assert fit.stop == "separated"
    assert (fit.predict(X) == y).all()
    assert max(sizes) <= len(X)
