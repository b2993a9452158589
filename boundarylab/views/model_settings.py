"""Settings of models that several pages offer. Each page keeps its own values."""

from boundarylab.locale import N_, _

from .settings import Choice, Number, Slider

ANY_DEPTH = 100  # sets no limit

DEGREE = Number(
    "degree",
    N_("Polynomial degree"),
    N_(
        "Adds polynomial features: products of the numbers up to this degree. They bend the "
        "boundary."
    ),
    1,
    1,
    6,
    1,
)
SCALING = Choice(
    "scaling",
    N_("Scaling"),
    N_("How features are rescaled before training. It is learnt from the training rows."),
    "standard",
    {
        "none": N_("None"),
        "minmax": N_("Min-max"),
        "std": N_("Divide by deviation"),
        "standard": N_("Standardise"),
        "robust": N_("Median and IQR"),
    },
)
DEPTH = Slider(
    "depth",
    N_("Maximum depth"),
    N_("The most questions on the way to a leaf. 100 in a link sets no limit."),
    ANY_DEPTH,
    (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, ANY_DEPTH),
    wording=lambda depth: _("any") if depth == ANY_DEPTH else str(depth),
)
MIN_LEAF = Slider(
    "min_leaf",
    N_("Minimum rows per leaf"),
    N_("No split may leave a branch with fewer training rows."),
    1,
    (1, 2, 3, 4, 5, 8, 10, 15, 20, 30, 50, 100, 200, 500, 1000),
)
