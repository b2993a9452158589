"""What a penalty charges, and how it pulls against the loss."""

import numpy as np

from ..arrays import Floats, Ints
from .checks import as_shares
from .link import sigmoid, softplus
from .model import score_blocks

INTERCEPT_STEPS = 50
INTERCEPT_TOLERANCE = 1e-4  # the loss is then off by about its square
CELLS_A_UNIT = 6


def penalty_sums(coefficients: Floats) -> tuple[Floats, Floats]:
    """Σ|w| and Σw², each shaped (...), for coefficients (..., outputs, 1 + features)."""
    weights = coefficients[..., 1:]
    return np.abs(weights).sum(axis=(-2, -1)), (weights**2).sum(axis=(-2, -1))


def penalty(coefficients: Floats, strength: float, l1_ratio: float) -> Floats:
    """λ·(l1_ratio·Σ|w| + (1 − l1_ratio)/2·Σw²)."""
    absolute, squared = penalty_sums(coefficients)
    return strength * (l1_ratio * absolute + (1 - l1_ratio) / 2 * squared)


def loss_pulls(coefficients: Floats, X: Floats, y: Ints) -> Floats:
    """Minus the loss's slope along each weight, Xᵀ(y − p)/m, for two classes: (..., features)."""
    blocks = score_blocks(coefficients, X)
    return np.sum([(y[rows] - sigmoid(z[..., 0, :])) @ X[rows] for rows, z in blocks], 0) / len(y)


def level_set(points: Floats, power: int, corners: int = 64) -> Floats:
    """For each of (..., 2) points, the closed curve (..., corners + 1, 2) of equal Σ|w|^power.

    That is a diamond for power 1 and a circle for power 2.
    """
    angles = np.linspace(0, 2 * np.pi, corners + 1)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = directions / np.linalg.norm(directions, power, axis=1, keepdims=True)
    return np.linalg.norm(points, power, axis=-1)[..., None, None] * outline


def merged_neighbours(X: Floats, y: Ints) -> tuple[Floats, Ints, Ints]:
    """Rows of one class in one cell of a grid become their mean: (X, y, counts).

    It is for a few standardised columns. The cells widen away from 0, so outliers add few.
    """
    places = np.rint(CELLS_A_UNIT * np.arcsinh(X)).astype(np.intp)
    places -= places.min(axis=0)
    cells = np.ravel_multi_index((y, *places.T), (2, *(places.max(axis=0) + 1)))
    counts = np.bincount(cells)
    filled = np.flatnonzero(counts)
    means = [np.bincount(cells, column)[filled] / counts[filled] for column in (y, *X.T)]
    return np.column_stack(means[1:]), means[0].astype(np.intp), counts[filled]


def profile_loss(weights: Floats, X: Floats, y: Ints, counts: Ints | None = None) -> Floats:
    """The two-class log loss of (..., features) weights, each with its best intercept.

    A penalty leaves the intercept free, so these are the contours that a penalised fit touches.
    `counts` says how many rows each one stands for.
    """
    z = weights.reshape(-1, X.shape[1]) @ X.T
    shares = as_shares(counts, len(y))
    share = y @ shares
    # The best intercept makes the mean probability equal the share of positives.
    log_odds = np.log(share / (1 - share))
    low, high = log_odds - z.max(axis=1), log_odds - z.min(axis=1)
    intercepts = log_odds - z @ shares
    unsettled = np.arange(len(z))
    for _ in range(INTERCEPT_STEPS):
        p = sigmoid(z[unsettled] + intercepts[unsettled, None])
        excess, curvature = p @ shares - share, (p * (1 - p)) @ shares
        off = np.abs(excess) > INTERCEPT_TOLERANCE * share * (1 - share)
        if not off.any():
            break
        unsettled, excess, curvature = unsettled[off], excess[off], curvature[off]
        now = intercepts[unsettled]
        low = np.where(excess < 0, now, low[off])
        high = np.where(excess > 0, now, high[off])
        newton = now - excess / np.maximum(curvature, 1e-12)
        intercepts[unsettled] = np.where((low < newton) & (newton < high), newton, (low + high) / 2)
    losses = softplus((z + intercepts[:, None]) * (1 - 2 * y)) @ shares
    return losses.reshape(weights.shape[:-1])
