"""The controls of the normalization page."""

from boundarylab.datasets.problem import Problem
from boundarylab.locale import N_
from boundarylab.views.model_settings import SCALING
from boundarylab.views.settings import Choice, Playhead, Slider, Switch, tabs_setting
from engine.prepare.encoding import MAX_LEVELS

RATES = Choice(
    "rates",
    N_("Learning rates"),
    N_("A scaling's best rate comes from the loss's curvature and, time allowing, a short trial."),
    "best",
    {"best": N_("Each at its own best"), "shared": N_("One rate for all")},
)
RATE = Slider(
    "rate",
    N_("Shared rate"),
    N_("Each update moves the weights by this much times the gradient."),
    0.3,
    (1e-10, 1e-9, 1e-8, 1e-6, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0),
)
STEPS = Slider(
    "steps",
    N_("Steps"),
    N_("The most updates that batch descent may make. On a large table the default is lower."),
    500,
    (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000),
)
OUTLIER = Switch(
    "outlier",
    N_("Add an outlier"),
    N_("Adds a copy of the training row that is highest on the map, 20 ranges higher."),
    False,
)
ZIGZAG_RATE = Slider(
    "stride",
    N_("Learning rate of both"),
    N_("Each update moves the weights by this much times the error times the row."),
    0.3,
    (0.03, 0.1, 0.2, 0.3, 0.5, 1.0),
)
TAKEN = SCALING.but(help=N_("Which of the five models to take away, as it stands at this step."))
STEP = Playhead("step", N_("Step"), N_("How many updates have been made."))
UPDATE = Playhead("update", N_("Update"), N_("How many rows the zigzag has used."))
VIEW = tabs_setting(
    {
        "results": N_("Results"),
        "formulas": N_("The five formulas"),
        "zigzag": N_("The zigzag"),
        "takeaway": N_("Take away"),
    }
)
QUICK_PRODUCTS = 200_000_000  # steps × rows × weights that five descents get through in a moment
SIGMOID_PRODUCTS = 10  # what a row's probability costs, in the same unit
MANY_CLASSES = 10


def usual_steps(problem: Problem) -> Slider[int]:
    width = sum(min(len(each.categories or "x"), MAX_LEVELS) for each in problem.dataset.features)
    most = QUICK_PRODUCTS // (len(problem.train) * problem.outputs * (width + SIGMOID_PRODUCTS))
    fewest = 100 if problem.classes <= MANY_CLASSES else 20
    return STEPS.at_most(min(max(most, fewest), STEPS.default))
