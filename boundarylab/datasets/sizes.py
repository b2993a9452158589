"""Estimates of memory, in bytes, made before it is allocated. tests/test_sizes.py measures them."""

FLOAT = 8
ANY_VIEW = 2**20  # scenes and small results


def table(cells: int) -> int:
    return 12 * cells


def dataset(rows: int, features: int) -> int:
    """With its training and scored rows."""
    return ANY_VIEW + rows * (2 * FLOAT * features + 80)
