"""Compare four models on the same folds of the current data."""

from boundarylab.topics.compare import entrants, settings, views
from boundarylab.topics.compare.maps import model_map
from boundarylab.topics.compare.timeline import timeline
from boundarylab.topics.compare.trials import deal, try_out
from boundarylab.topics.compare.verdict import BASELINE, Standings
from boundarylab.ui import layout
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from boundarylab.ui.sidebar import choose_data, suggest

layout.header("Compare", "Which model is best, and is the difference real?", suggest("moons"))
plane = choose_data(default="moons")
chosen = settings.choose(plane.problem)

rounds = remember(deal, plane.problem, chosen.folds, chosen.most_rows)
learners = {
    "plain": (entrants.logistic, 1),
    "lifted": (entrants.logistic, chosen.degree),
    "tree": (entrants.pruned_tree, 0),
    "forest": (entrants.forest, chosen.trees),
    BASELINE: (entrants.majority, 0),
}
trials = {name: remember(try_out, *how, rounds, slot=name) for name, how in learners.items()}
maps = [
    remember(model_map, name, trial, plane, slot=name)
    for name, trial in trials.items()
    if name != BASELINE
]
standings = Standings(rounds, trials, chosen.measure)
play(remember(timeline, standings, maps), settings.ROUND)

layout.views(
    settings.VIEW,
    scores=lambda: views.show_scores(standings),
    noise=lambda: views.show_noise(standings),
    folds=lambda: views.show_folds(standings),
)
