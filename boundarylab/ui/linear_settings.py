"""Settings that several pages with a logistic model offer. Each page keeps its own values."""

from .settings import Choice, Number

DEGREE = Number(
    "degree",
    "Polynomial degree",
    "Adds products of the number features up to this degree, so the boundary can bend.",
    1,
    1,
    6,
    1,
)
SCALING = Choice(
    "scaling",
    "Scaling",
    "How features are rescaled before training. It is learnt from the training rows.",
    "standard",
    {
        "none": "None",
        "minmax": "Min-max",
        "std": "Divide by deviation",
        "standard": "Standardise",
        "robust": "Median and IQR",
    },
)
