"""What R's `summary(glm(...))` prints: Wald tests and intervals, deviance and AIC."""

import math
from statistics import NormalDist

import numpy as np

from ..arrays import Floats, Ints
from .link import logit, sigmoid
from .objective import Objective

GLM_STEPS, GLM_TOLERANCE = 25, 1e-8  # the defaults of R's glm.control


def wald_test(estimates: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """z = estimate / standard error, and the chance of a standard normal further from 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        z = estimates / errors
        return z, np.vectorize(math.erfc, otypes=[float])(np.abs(z) / math.sqrt(2))


def wald_interval(estimates: Floats, errors: Floats, level: float = 0.95) -> tuple[Floats, Floats]:
    """estimate ± 1.96 standard errors, at the usual level."""
    margin = NormalDist().inv_cdf((1 + level) / 2) * errors
    return estimates - margin, estimates + margin


def deviance(mean_log_loss: float, rows: int) -> float:
    """−2 × the log-likelihood."""
    return 2 * rows * mean_log_loss


def null_deviance(y: Ints) -> float:
    """The deviance of a model with no features, which gives every row the classes' shares."""
    counts = np.unique(y, return_counts=True)[1]
    return float(2 * counts @ np.log(len(y) / counts))


def aic(deviance: float, coefficients: int) -> float:
    """Akaike's information criterion, which charges 2 for each coefficient that is estimated."""
    return deviance + 2 * coefficients


def glm_probabilities(objective: Objective, at_optimum: Floats) -> Floats:
    """Those at which R's `glm` takes the Hessian of a two-class model, unless it fails to converge.

    It reweights least squares until the deviance settles, and keeps the weights from before the
    last step. That can change a standard error's last printed digit.
    """
    y, shares = objective.targets, objective.shares
    z, before = logit((y + 0.5) / 2), deviance(math.log(4 / 3), objective.rows)
    for _ in range(GLM_STEPS):
        p = sigmoid(z)
        working = objective.design @ (shares * (p * (1 - p) * z + y - p))[0]
        w = np.linalg.lstsq(objective.hessian(p), working)[0][None]
        z, now = objective.scores(w), deviance(float(objective.loss(w)), objective.rows)
        if abs(now - before) < GLM_TOLERANCE * (now + 0.1):
            return p
        before = now
    return at_optimum
