"""Decision trees (ID3, C4.5, CART), their pruning, and random forests."""

from .candidate import Candidate
from .forest import Forest, grow_forest
from .forest_scores import (
    ErrorCurve,
    held_out_errors,
    out_of_bag_errors,
    permutation_importances,
    staged_votes,
    tally_votes,
)
from .grow import grow_tree
from .impurity import entropy, gini
from .maps import Regions, node_regions, vote_grids
from .pessimistic import PessimisticReview, pessimistic_review, prune_pessimistic
from .playback import (
    accuracy_by_step,
    growth_accuracy,
    predictions_by_step,
    split_order,
    split_steps,
    staged_proba,
    tree_after,
)
from .pruning import AlphaValidation, Cut, PruningPath, cross_validate_alpha, pruning_path
from .routes import (
    Condition,
    Route,
    branch_condition,
    conditions,
    leaf_conditions,
    row_routes,
    rows_at,
)
from .rules import Rules
from .tree import Tree
from .worksheets import ThresholdCurve, Worksheet, worksheet

__all__ = [
    "AlphaValidation",
    "Candidate",
    "Condition",
    "Cut",
    "ErrorCurve",
    "Forest",
    "PessimisticReview",
    "PruningPath",
    "Regions",
    "Route",
    "Rules",
    "ThresholdCurve",
    "Tree",
    "Worksheet",
    "accuracy_by_step",
    "branch_condition",
    "conditions",
    "cross_validate_alpha",
    "entropy",
    "gini",
    "grow_forest",
    "grow_tree",
    "growth_accuracy",
    "held_out_errors",
    "leaf_conditions",
    "node_regions",
    "out_of_bag_errors",
    "permutation_importances",
    "pessimistic_review",
    "predictions_by_step",
    "prune_pessimistic",
    "pruning_path",
    "row_routes",
    "rows_at",
    "split_order",
    "split_steps",
    "staged_proba",
    "staged_votes",
    "tally_votes",
    "tree_after",
    "vote_grids",
    "worksheet",
]
