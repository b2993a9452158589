"""Watch a decision tree grow, and be pruned."""

from boundarylab.topics.tree import settings, views, views_node
from boundarylab.topics.tree.training import first_questions, grow, with_ids
from boundarylab.ui import layout
from boundarylab.ui.memory import remember
from boundarylab.ui.sidebar import choose_data, suggest

layout.header("Decision tree", "Which question next, and when to stop?", suggest("overlap"))
plane = choose_data(default="overlap", map_columns=first_questions)
plan = settings.choose_plan(plane.problem)
if settings.WITH_ID.get():
    plane = remember(with_ids, plane)

grown = remember(grow, plane.problem, plan)
stages = views.choose_stages(grown)
diagram, frame = views.play_stages(stages, plane)

layout.views(
    settings.VIEW,
    worksheet=lambda: views_node.show_worksheet(stages, frame, diagram),
    split=lambda: views_node.show_split(grown, diagram),
    pruning=lambda: views.show_pruning(stages, frame),
    row=lambda: views.show_row(stages, frame, plane),
    rules=lambda: views.show_rules(stages, frame),
    takeaway=lambda: views.take_away(stages, frame),
)
