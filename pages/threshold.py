"""Move the threshold, and trade missed cases for false alarms."""

from boundarylab.topics.threshold import settings, views
from boundarylab.topics.threshold.model import ask, price, train
from boundarylab.topics.threshold.sweep import outcomes, sweep
from boundarylab.ui import layout
from boundarylab.ui.linear_settings import DEGREE
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from boundarylab.ui.sidebar import choose_data, suggest

layout.header("Threshold", "Which mistake is worse?", suggest("screening"))
plane = choose_data(default="screening")
question = remember(ask, plane.problem, settings.choose_class(plane.problem))

model = remember(train, question, DEGREE.get(), settings.RIDGE.get())
costs = remember(price, model, settings.MISS.get(), settings.ALARM.get())
frame = play(remember(sweep, remember(outcomes, model, plane.columns), costs), settings.THRESHOLD)

layout.views(
    settings.VIEW,
    scores=lambda: views.show_scores(model, costs, frame),
    calibration=lambda: views.show_calibration(model),
    imbalance=lambda: views.show_imbalance(model),
    resampling=lambda: views.show_resampling(model, plane),
    takeaway=lambda: views.show_model(model, frame),
)
