"""With many classes, L-BFGS steers by one block of the Hessian a class."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from engine.linear import fit_logistic, fit_path
from engine.linear.objective import Objective


def many_classes(rows=1500, features=20, classes=30):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((rows, features)).cumsum(axis=1) / 3
    X[:, -1] = X[:, 0]
    scores = X @ rng.standard_normal((features, classes)) / 4
    y = (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    return X, np.unique(y, return_inverse=True)[1]


@pytest.mark.parametrize("multiclass", ["softmax", "ovr"])
def test_the_optimum_is_scikit_learns(multiclass):
    X, y = many_classes()
    peer = LogisticRegression(C=1 / (0.01 * len(y)), solver="newton-cg", tol=1e-10)
    peer = (OneVsRestClassifier(peer) if multiclass == "ovr" else peer).fit(X, y)
    fit = fit_logistic(X, y, l2=0.01, multiclass=multiclass)
    assert fit.converged
    np.testing.assert_allclose(fit.predict_proba(X), peer.predict_proba(X), atol=1e-5)


def test_a_ridge_path_takes_a_few_passes_a_strength(monkeypatch):
    passes, predict = [], Objective.predict
    monkeypatch.setattr(Objective, "predict", lambda *given: passes.append(1) or predict(*given))
    fit_path(*many_classes(), 0, np.geomspace(10, 1e-3, 12))
    assert len(passes) < 12 * 10
