"""What R's `summary(glm(...))` prints: Wald tests and intervals, deviance and AIC."""

import math
from statistics import NormalDist

import numpy as np

from ..arrays import Floats, Ints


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
