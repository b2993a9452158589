"""From a table to a model's input: split, encode, lift, scale and resample."""

from .design import Design, Term, design_width, learn_design
from .encoding import MAX_LEVELS, MISSING, Encoding, fewest_rows_kept
from .perturb import add_id_column, add_noise_columns, add_outlier, flip_labels
from .resampling import balanced_weights, oversample, undersample
from .scaling import SCALINGS
from .splitting import stratified_folds, stratified_split

__all__ = [
    "MAX_LEVELS",
    "MISSING",
    "SCALINGS",
    "Design",
    "Encoding",
    "Term",
    "add_id_column",
    "add_noise_columns",
    "add_outlier",
    "balanced_weights",
    "design_width",
    "fewest_rows_kept",
    "flip_labels",
    "learn_design",
    "oversample",
    "stratified_folds",
    "stratified_split",
    "undersample",
]
