"""Compare the models on the same folds of the current data."""

import numpy as np

from boundarylab.errors import DataError
from boundarylab.locale import N_, _
from boundarylab.models import LEARNERS
from boundarylab.topics.report.verdicts import keep_verdict
from boundarylab.views.blocks import Blocks
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.model_settings import MIN_LEAF
from boundarylab.views.page import Page, declared_in

from . import settings, tabs
from .maps import model_map
from .results import (
    Result,
    baseline,
    evaluate,
    fits_of,
    is_large,
    make_rounds,
    quick_rounds,
    size_of,
    start,
)
from .timeline import timeline
from .verdict import Standings

IMBALANCED = 0.8  # the commonest class's share
IN_TOOLBAR = 2  # of the models' settings; the others are under More


def view(data: Data, ctx: Context) -> Blocks:
    plane, problem = data.plane, data.plane.problem
    learners = [each for kind in LEARNERS.values() for each in kind.variants or [kind]]
    own = {learner: learner.settings(problem) for learner in learners}
    shown = {setting.name: setting for each in own.values() for setting in each}
    offered = sorted(shown.values(), key=lambda each: each.name == MIN_LEAF.name)
    measure = settings.MEASURE
    if np.mean(problem.y_train == problem.majority) > IMBALANCED:
        measure = measure.but(default="auc")
    quick = settings.QUICK.but(default=not ctx.is_set(settings.FOLDS))
    is_quick = is_large(problem) and ctx.get(quick)
    effort = [quick] * is_large(problem) + [settings.FOLDS] * (not is_quick)
    yield ctx.toolbar(measure, *offered[:IN_TOOLBAR], *effort, more=offered[IN_TOOLBAR:])

    if is_quick:
        rounds = ctx.remember(quick_rounds, problem)
    else:
        rounds = ctx.remember(make_rounds, problem, ctx.get(settings.FOLDS))
    values = {each: tuple(map(ctx.get, own[each])) for each in learners}
    fits, needs = {}, []
    for each in learners:
        fits[each] = ctx.remember(fits_of, each, values[each], rounds, slot=each.code)
        needs.append(ctx.remember(size_of, each, values[each], rounds, slot=each.code))
    ctx.need(2 * max(needs))  # two folds may be fitted at once
    # The workers go on to the next model while the page shows the last. Not so on the server's own
    # data, whose results another visitor may already have.
    for each in learners:
        if ctx.work.has_own_data and not each.is_quick:
            ctx.remember(start, fits[each], slot=each.code)
    results = tuple(
        ctx.remember_soon(evaluate, each, fits[each], rounds, slot=each.code)
        or Result(each.name, each.complexity, rounds, refusal=_("Being fitted…"))
        for each in learners
    )
    standings = Standings(results, ctx.remember(baseline, rounds), ctx.get(measure), ctx.unfinished)
    if not standings.fitted:
        raise DataError(results[0].refusal)
    maps = [ctx.remember(model_map, each, plane, slot=each.name) for each in results]
    yield ctx.play(ctx.remember(timeline, standings, maps, plane), settings.ROUND)
    if not standings.unfinished:
        keep_verdict(problem, tabs.summary(standings), ctx)
    yield ctx.tabs(
        settings.VIEW,
        scores=tabs.scores(standings),
        noise=tabs.noise(standings),
        folds=tabs.inside_folds(standings),
        takeaway=tabs.takeaway(standings, values, data, ctx),
    )


PAGE = Page(
    "compare",
    N_("Compare"),
    N_("Compare"),
    N_("Which model is best, and is the difference real?"),
    view,
    settings=(*settings.OF_THE_MODELS, *declared_in(settings)),
    dataset="moons",
    suggests_dataset=True,
)
