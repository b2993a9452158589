"""Logistic regression beside scikit-learn and glmnet."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.datasets import make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, scale

from benchmarks.harness import (
    STANDARD_SHAPES,
    PeerAbsent,
    Result,
    Table,
    best_time,
    make_table,
    run_r,
    standard_tables,
)
from engine.arrays import Floats, Ints
from engine.linear import fit_logistic, fit_path
from engine.linear.lasso import violation
from engine.linear.objective import Objective

SCIKIT_SOLVERS = ("lbfgs", "newton-cholesky", "newton-cg")
EQUAL_LOSS = 1e-6  # a peer is timed at its loosest tolerance that comes this close to our loss
GLMNET = """
glmnet.control(fdev = 0, devmax = 1)  # fit every strength, as we do
family <- if (max(y) > 1) "multinomial" else "binomial"
job <- function() glmnet(X, factor(y), family = family, lambda = strengths, standardize = FALSE)
took <- system.time(fit <- job())[["user.self"]]
report("seconds", if (took > 1) took else best_time(job))
found <- if (max(y) > 1) coef(fit) else list(coef(fit))
report("coefficients", as.matrix(do.call(rbind, found)))
"""


def measure(quick: bool) -> Iterator[Result]:
    for table in _tables(max_rows=10_000 if quick else 100_000):
        X = _encoded(table)
        yield _l2_fit(table.name, X, table.y)
        yield _l1_path(table.name, X, table.y)
    moons, y = make_moons(200, noise=0.25, random_state=0)
    powers = scale(PolynomialFeatures(6, include_bias=False).fit_transform(moons))
    yield _l1_path("200 x 27 (degree-6 moons)", powers, y)


def _tables(max_rows: int) -> Iterator[Table]:
    yield from standard_tables(max_rows)
    for rows, features in STANDARD_SHAPES:
        if rows <= max_rows:
            yield make_table(rows, features, classes=3)
            yield make_table(rows, features, categories=4, missing=0.05)


def _encoded(table: Table) -> Floats:
    """What every contender is given: gaps filled, numbers standardised, categories one-hot."""
    numbers = table.X[:, ~table.categorical]
    filled = np.where(np.isnan(numbers), np.nanmedian(numbers, axis=0), numbers)
    codes = np.nan_to_num(table.X[:, table.categorical], nan=-1)
    return np.hstack([scale(filled), *(own[:, None] == np.unique(own)[1:] for own in codes.T)])


def _l2_fit(case: str, X: Floats, y: Ints) -> Result:
    ours = partial(fit_logistic, X, y, l2=1 / len(y))  # scikit-learn's default, C = 1
    objective = Objective.of(X, y, l2=1 / len(y))
    lowest = objective.value(ours().coefficients)
    peers = []
    for solver in SCIKIT_SOLVERS:
        for tolerance in (1e-4, 1e-5, 1e-6, 1e-8):
            peer = LogisticRegression(solver=solver, tol=tolerance, max_iter=10_000).fit(X, y)
            gap = objective.value(np.column_stack([peer.intercept_, peer.coef_])) - lowest
            if gap < EQUAL_LOSS:
                peers.append((best_time(partial(peer.fit, X, y), budget=0.5), solver, gap))
                break
    seconds, solver, gap = min(peers)
    accuracy = f"the peer's objective less ours: {gap:.0e}"
    return Result(
        "L2 logistic fit", case, best_time(ours), f"scikit-learn {solver}", seconds, 2, accuracy
    )


def _l1_path(case: str, X: Floats, y: Ints) -> Result:
    path, seconds = fit_path(X, y), best_time(lambda: fit_path(X, y))
    result = partial(Result, "L1 path, 100 strengths", case, seconds, "glmnet")
    try:
        answer = run_r(GLMNET, {"X": X, "y": y, "strengths": path.strengths}, ["glmnet"])
    except PeerAbsent as reason:
        return result(None, 2, skipped=str(reason))
    objective = Objective.of(X, y, l1=1.0)
    ours, theirs = (
        max(
            violation(point, objective.gradient(point), strength * objective.l1).max()
            for point, strength in zip(points, path.strengths, strict=False)
        )
        for points in (path.coefficients, answer["coefficients"].reshape(-1, *objective.shape))
    )
    accuracy = f"worst optimality gap {ours:.0e}, the peer's {theirs:.0e}"
    return result(float(answer["seconds"][0]), 2, accuracy)
