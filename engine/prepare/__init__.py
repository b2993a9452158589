"""From a table to a model's input: split, encode, lift, scale and resample."""

from .design import Design, Term, design_width, learn_design
from .encoding import MAX_LEVELS, MISSING, Encoding, fewest_rows_kept
from .perturb import add_id_column, add_noise_columns, add_outlier, flip_labels
from .resampling import balanced_weights, oversample, undersample
from .scaling import SCALINGS
from .selection import binned_shares, round_amount, telling_columns, thinned_rows, typical_row
from .splitting import stratified_folds, stratified_split
