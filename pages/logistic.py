"""Watch logistic regression learn."""

from boundarylab.datasets.problem import prepare
from boundarylab.topics.logistic import settings, views
from boundarylab.topics.logistic.timeline import timeline
from boundarylab.topics.logistic.training import train
from boundarylab.ui import layout
from boundarylab.ui.linear_settings import DEGREE, SCALING
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from boundarylab.ui.sidebar import choose_data

layout.header("Logistic regression", "How does a boundary find its place?")
plane = choose_data(default="overlap")
plan = settings.choose_plan(plane.problem)

prepared = remember(prepare, plane.problem, DEGREE.get(), SCALING.get())
training = remember(train, prepared, plan)
frame = play(remember(timeline, training, plane), settings.STEP)

layout.views(
    settings.VIEW,
    results=lambda: views.show_results(training, frame),
    race=lambda: views.show_race(training, plane),
    lift=lambda: views.show_lift(plane),
    derivation=lambda: views.show_derivation(training, frame),
    takeaway=lambda: views.show_model(training, frame),
)
