"""The settings of the Take away tab."""

from boundarylab.locale import N_
from boundarylab.views.settings import Picks, TypedRow

TYPED_CELLS = TypedRow(
    "values", N_("The row to predict"), N_("What was typed for each feature."), {}
)
TYPED_FEATURES = Picks(
    "typing",
    N_("Features to type"),
    N_("A wide table has too many features for a box each."),
    [0, 1, 2],
    in_links="once set",
)
