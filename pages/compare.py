"""Compare four models on the same folds of the current data."""

from boundarylab.topics.compare import entrants, settings, views
from boundarylab.topics.compare.maps import model_map
from boundarylab.topics.compare.timeline import timeline
from boundarylab.topics.compare.trials import Trial, cross_validate, deal, fit_finally, joined
from boundarylab.topics.compare.verdict import BASELINE, Standings
from boundarylab.ui import layout
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play
from boundarylab.ui.sidebar import choose_data, suggest

layout.header("Compare", "Which model is best, and is the difference real?", suggest("moons"))
plane = choose_data(default="moons")
chosen = settings.choose(plane.problem)

rounds = remember(deal, plane.problem, chosen.folds)
learners = {
    "plain": (entrants.logistic, (1,)),
    "lifted": (entrants.logistic, (chosen.degree,)),
    "tree": (entrants.pruned_tree, (chosen.min_leaf,)),
    "forest": (entrants.forest, (chosen.trees, chosen.min_leaf)),
    BASELINE: (entrants.majority, ()),
}
trials: dict[str, Trial] = {}
for name, how in learners.items():
    trials[name] = folds = remember(cross_validate, *how, rounds, slot=name)
    if folds.fits:
        final = remember(fit_finally, *how, rounds.final, slot=name)
        trials[name] = remember(joined, folds, final, slot=name)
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
