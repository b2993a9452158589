"""The controls of the Overfitting page. Each learner adds its axes to the choice of model."""

from boundarylab.locale import N_, _
from boundarylab.models import LEARNERS
from boundarylab.views.settings import Choice, Playhead, Slider, tabs_setting

AXES = {axis.code: axis for learner in LEARNERS.values() for axis in learner.flexibility}
LEAVE_ONE_OUT = 200  # folds; offered up to this many training rows, so that each has its own

FLEXIBILITY = Playhead(
    "flexibility",
    N_("Flexibility"),
    N_("The degree, depth, penalty or other value on show."),
    sticky=True,
)
MODEL = Choice(
    "model",
    N_("Model"),
    N_("The model, and what makes it more flexible. A table starts with a tree."),
    "degree",
    {code: axis.title for code, axis in AXES.items()},
    resets=(FLEXIBILITY,),
)
FOLDS = Slider(
    "folds",
    N_("Folds"),
    N_(
        "The training rows are divided into this many parts, and each is held out once. With up "
        "to 200 training rows, 200 leaves one row out at a time."
    ),
    5,
    (2, 3, 5, 10, LEAVE_ONE_OUT),
    wording=lambda folds: _("one a row") if folds == LEAVE_ONE_OUT else str(folds),
)
FOLD = Playhead("fold", N_("Fold"), N_("The fold on show."))
VIEW = tabs_setting(
    {"scores": N_("Scores"), "folds": N_("Fold by fold"), "rows": N_("Would more rows help?")}
)
