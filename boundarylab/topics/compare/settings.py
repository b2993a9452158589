"""The controls of the comparison page. Each model adds its own."""

from boundarylab.locale import N_
from boundarylab.models import boosting, forest
from boundarylab.views import model_settings
from boundarylab.views.settings import Choice, Playhead, Slider, Switch, tabs_setting

from .measures import MEASURES

MEASURE = Choice(
    "by",
    N_("Judge by"),
    N_(
        "The score behind the verdict. Where one class is over 80% of the rows, AUC is the default."
    ),
    "accuracy",
    {code: measure.title for code, measure in MEASURES.items()},
)
FOLDS = Slider(
    "folds",
    N_("Folds"),
    N_("The training rows are divided into this many parts, and each is held out once."),
    5,
    (3, 4, 5, 10),
)
QUICK = Switch(
    "quick",
    N_("Quick comparison"),
    N_(
        "For a large table: three folds, and only a sample of the training rows if there are rows "
        "to "
        "spare. It starts off if the folds have been chosen."
    ),
    True,
)
OF_THE_MODELS = (
    model_settings.DEGREE.but(low=2, default=3),
    forest.TREES,
    model_settings.MIN_LEAF,
    boosting.ROUNDS,
    boosting.DEPTH,
)

ROUND = Playhead("fold", N_("Fold"), N_("The fold on show. One past the last is the final fit."))
VIEW = tabs_setting(
    {
        "scores": N_("Scores"),
        "noise": N_("Real or noise?"),
        "folds": N_("Inside the folds"),
        "takeaway": N_("Take away"),
    }
)
