"""Race five scalings of the same features down the same loss."""

from boundarylab.topics.normalization import settings, views
from boundarylab.topics.normalization.contest import enter, own_rates, run
from boundarylab.topics.normalization.gallery import ravines
from boundarylab.topics.normalization.timeline import timeline
from boundarylab.ui import layout
from boundarylab.ui.memory import remember
from boundarylab.ui.page_settings import PRESENT
from boundarylab.ui.player import play
from boundarylab.ui.sidebar import choose_data, suggest

layout.header("Normalization", "Why is my descent so slow?", suggest("habitat"))
plane = choose_data(default="habitat")
outlier, shared_rate, steps = settings.choose_race(plane)

contest = remember(enter, plane, outlier)
rates = remember(own_rates, contest) if shared_rate is None else (shared_rate,)
outcome = remember(run, contest, rates, steps)
scene = remember(timeline, outcome, remember(ravines, contest), PRESENT.get())
frame = play(scene, settings.STEP)

layout.views(
    settings.VIEW,
    results=lambda: views.show_results(outcome, frame),
    formulas=lambda: views.show_formulas(contest),
    zigzag=lambda: views.show_zigzag(contest),
    takeaway=lambda: views.take_away(outcome, frame),
)
