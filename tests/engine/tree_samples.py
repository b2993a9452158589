"""Tables that the tree and forest tests share."""

import numpy as np

ALGORITHMS = ["id3", "c45", "cart", "gain_ratio"]


def messy(seed, rows=60, classes=3, gaps=0.1):
    """Two numbers with ties, two categories (columns 2 and 3), and missing values."""
    random = np.random.default_rng(seed)
    X = np.column_stack(
        [random.normal(size=rows).round(1), *random.integers(0, [[9], [3], [6]], (3, rows))]
    )
    y = (X[:, 0] + X[:, 3] % 2 + random.normal(size=rows)).astype(int) % classes
    X[random.random(X.shape) < gaps] = np.nan
    return X, y


def weather():
    """Quinlan's 14 days: outlook, temperature, humidity, wind, and whether to play."""
    days = "00000 00010 10001 21001 22101 22110 12111 01000 02101 21101 01111 11011 10101 21010"
    table = np.array([[int(digit) for digit in day] for day in days.split()])
    return table[:, :4].astype(float), table[:, 4]


def watermelons():
    """Zhou's 17 melons: colour, root, sound, texture, navel and touch. Class 0 is ripe."""
    melons = (
        "000000 101000 100000 001000 200000 010011 110111 110010 111110 "
        "022021 222220 200221 010100 211100 110011 200220 001110"
    )
    X = np.array([[int(digit) for digit in melon] for melon in melons.split()], float)
    return X, (np.arange(17) >= 8).astype(int)
