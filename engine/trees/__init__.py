"""Decision trees (ID3, C4.5, CART), their pruning, random forests and boosting."""

from .alpha_validation import AlphaValidation, cross_validate_alpha
from .boosting import Boosting, boost_trees
from .by_hand import HandBuilt, OwnSplit, build_by_hand, path_of
from .candidate import Candidate
from .ensemble import Ensemble
from .forest import Forest, grow_forest
from .forest_scores import (
    ErrorCurve,
    held_out_errors,
    out_of_bag_errors,
    permutation_importances,
    tally_votes,
)
from .grow import grow_tree
from .impurity import entropy, gain_ratio, gini, information_gain
from .maps import Rectangles, node_regions, vote_grids
from .pessimistic import PessimisticReview, pessimistic_review, prune_pessimistic
from .playback import accuracy_by_step, predictions_by_step, split_order, split_steps, tree_after
from .pruning import Cut, PruningPath, pruning_path
from .reduced_error import Decision, ValidationReview, post_prune, pre_prune
from .routes import Condition, Route, branch_condition, conditions, row_routes, rows_at
from .settings import TreeSettings
from .tree import Tree
from .worksheets import Worksheet, split_gains, worksheet

__all__ = [
    "AlphaValidation",
    "Boosting",
    "Candidate",
    "Condition",
    "Cut",
    "Decision",
    "Ensemble",
    "ErrorCurve",
    "Forest",
    "HandBuilt",
    "OwnSplit",
    "PessimisticReview",
    "PruningPath",
    "Rectangles",
    "Route",
    "Tree",
    "TreeSettings",
    "ValidationReview",
    "Worksheet",
    "accuracy_by_step",
    "boost_trees",
    "branch_condition",
    "build_by_hand",
    "conditions",
    "cross_validate_alpha",
    "entropy",
    "gain_ratio",
    "gini",
    "grow_forest",
    "grow_tree",
    "held_out_errors",
    "information_gain",
    "node_regions",
    "out_of_bag_errors",
    "path_of",
    "permutation_importances",
    "pessimistic_review",
    "post_prune",
    "pre_prune",
    "predictions_by_step",
    "prune_pessimistic",
    "pruning_path",
    "row_routes",
    "rows_at",
    "split_gains",
    "split_order",
    "split_steps",
    "tally_votes",
    "tree_after",
    "vote_grids",
    "worksheet",
]
