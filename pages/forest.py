"""Watch trees join a forest, and vote."""

from boundarylab.takeaway import ShownForest, show_takeaway
from boundarylab.topics.forest import settings, views
from boundarylab.topics.forest.timeline import timeline
from boundarylab.topics.forest.training import forest_at, grow
from boundarylab.ui import layout
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from boundarylab.ui.sidebar import choose_data, suggest

layout.header("Random forest", "Why do many rough trees beat one?", suggest("overlap"))
plane = choose_data(default="overlap")

grown = remember(grow, plane.problem, settings.choose_plan(plane.problem))
frame = play(remember(timeline, grown, plane), settings.JOINED, views.pick)
forest = remember(forest_at, grown, frame)

layout.views(
    settings.VIEW,
    vote=lambda: views.show_vote(grown, forest, plane),
    gallery=lambda: views.show_gallery(grown, forest, plane),
    flip=lambda: views.show_flips(grown, forest, plane),
    importances=lambda: views.show_importances(forest, plane),
    takeaway=lambda: show_takeaway(ShownForest(plane.problem, forest)),
)
