"""Colours by code. The browser picks the light or the dark shade, so scenes fit either theme."""

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Ints

# A class's colour code is its class code. The first seven follow Okabe and Ito's
# colour-blind-safe set; past ten classes the colours repeat under other shapes.
CLASS_SHADES = (
    ("#0072b2", "#4fa8e8"),
    ("#e07b00", "#f5a53a"),
    ("#009e73", "#2fc79c"),
    ("#c2569b", "#e590c4"),
    ("#56b4e9", "#a5dcfb"),
    ("#b83a00", "#f0703a"),
    ("#a89a00", "#f0e442"),
    ("#6a4c93", "#b094dd"),
    ("#7a5230", "#c19a72"),
    ("#5f6b7a", "#a3adba"),
)

INK, MUTED, FAINT, PAPER, ACCENT, BAD, TEAL, GOLD, ROSE = range(200, 209)
TRAINING, TEST = INK, ACCENT

SHADES: dict[int, tuple[str, str]] = dict(enumerate(CLASS_SHADES)) | {
    INK: ("#1d2230", "#e8eaf0"),
    MUTED: ("#6b7385", "#98a1b3"),
    FAINT: ("#e6e8ee", "#2a303d"),
    PAPER: ("#ffffff", "#12151c"),
    ACCENT: ("#5b4fd6", "#a59df9"),
    BAD: ("#c8102e", "#ff6b7d"),
    TEAL: ("#0f8b8d", "#45cfd0"),
    GOLD: ("#a67c00", "#e3c04b"),
    ROSE: ("#d1437b", "#f58bb4"),
}

CIRCLE, CROSS = 0, 10


def class_shape(codes: ArrayLike) -> Ints:
    """A marker shape a class, so that no two of 100 classes share both colour and shape."""
    tens, units = np.divmod(np.asarray(codes), len(CLASS_SHADES))
    return np.asarray((tens + units) % CROSS)
