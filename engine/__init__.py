"""The mathematics of Boundary Lab, in numpy alone."""

from .linear import fit_logistic, fit_path
from .trees import boost_trees, grow_forest, grow_tree, prune_pessimistic, pruning_path

__all__ = [
    "boost_trees",
    "fit_logistic",
    "fit_path",
    "grow_forest",
    "grow_tree",
    "prune_pessimistic",
    "pruning_path",
]
