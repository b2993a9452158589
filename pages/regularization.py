"""Follow the weights, the boundary and the loss as a penalty weakens."""

from boundarylab.topics.regularization import settings, views
from boundarylab.topics.regularization.study import make_terms, run_studies
from boundarylab.topics.regularization.timeline import timeline
from boundarylab.ui import layout
from boundarylab.ui.memory import remember
from boundarylab.ui.page_settings import PRESENT
from boundarylab.ui.player import play
from boundarylab.ui.sidebar import choose_data, suggest

layout.header("Regularization", "How large should weights be?", suggest("overlap"))
plane = choose_data(default="overlap")
l1_ratios, degree, noise_columns = settings.choose_study(plane.problem)

terms = remember(make_terms, plane.problem, degree, noise_columns)
studies = remember(run_studies, terms, l1_ratios)
frame = play(remember(timeline, studies, plane, PRESENT.get()), settings.STRENGTH)

layout.views(
    settings.VIEW,
    results=lambda: views.show_results(studies, frame),
    geometry=lambda: views.show_geometry(terms),
    sharpen=lambda: views.show_sharpen(studies, frame, plane),
    takeaway=lambda: views.show_takeaway(studies, frame),
)
