"""Move the threshold, and trade missed cases for false alarms."""

import numpy as np

from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _
from boundarylab.models.model import Thresholded
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import Block, Blocks, Button, Paragraph, Row, Stack, TextTable, notes
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import assign

from . import narration, settings
from .evaluation import Costs, Evaluation, costs_of, evaluate, one_against_rest
from .imbalance import side_by_side
from .reliability import reliability
from .remedies import rebalance
from .resampling import resampling
from .sweep import outcomes, with_costs

RARE_SHARE = 0.015


def view(data: Data, ctx: Context) -> Blocks:
    plane = data.plane
    sought, learner, values = yield from settings.choose_model(plane.problem, ctx)
    binary = ctx.remember(one_against_rest, plane.problem, sought)
    ctx.need(ctx.remember(learner.size, plane.problem, *values))
    result = ctx.remember(evaluate, binary, learner, values)
    costs = ctx.remember(costs_of, result, ctx.get(settings.MISS), ctx.get(settings.ALARM))
    scene = ctx.remember(with_costs, ctx.remember(outcomes, result, plane), result, costs)
    yield (picture := ctx.play(scene, settings.THRESHOLD))
    yield ctx.tabs(
        settings.VIEW,
        scores=_scores(result, costs, picture.frame),
        calibration=_calibration(result, ctx),
        imbalance=_imbalance(result, costs, ctx),
        resampling=_resampling(result, plane, ctx),
        takeaway=takeaway(ctx.remember(_model_at, result, picture.frame), data, ctx),
    )


def _scores(result: Evaluation, costs: Costs, frame: int) -> Blocks:
    rows, threshold = result.problem.scored_rows, narration.decimal(result.thresholds[frame])
    caption = _("{rows}, at threshold {value}", rows=rows, value=threshold)
    yield TextTable(*narration.rate_rows(result, frame), caption=caption, text_columns=(0, 4, 5))
    caption = _("The cost on {rows}", rows=rows)
    table = TextTable(*narration.cost_rows(result, costs, frame), caption=caption)
    beside: list[Block] = [Stack([table], narrow=True)]
    if costs.best is not None:
        best = assign((settings.THRESHOLD, float(result.thresholds[costs.best])))
        beside.append(Button(_("Go to the best threshold"), best))
    yield Row(beside, spacious=True)
    yield notes([narration.theory(result, costs), narration.method(result)])


def _calibration(result: Evaluation, ctx: Context) -> Blocks:
    is_rare = np.bincount(result.problem.y_train).min() < RARE_SHARE * len(result.problem.train)
    bins = settings.BINS.but(default="rows") if is_rare else settings.BINS
    yield ctx.toolbar(bins, key="calibration")
    yield ctx.show(ctx.remember(reliability, result, ctx.get(bins) == "rows"), "calibration")


def _imbalance(result: Evaluation, costs: Costs, ctx: Context) -> Blocks:
    remedies = ctx.remember(rebalance, result)
    yield ctx.show(ctx.remember(side_by_side, result, remedies, costs), "imbalance")
    yield Paragraph(narration.method(result), "small")


def _resampling(result: Evaluation, plane: Plane, ctx: Context) -> Blocks:
    remedies = ctx.remember(rebalance, result)
    yield ctx.show(ctx.remember(resampling, result, remedies, plane), "resampling")


def _model_at(result: Evaluation, frame: int) -> Thresholded:
    return Thresholded(result.problem, result.model, float(result.thresholds[frame]))


PAGE = Page(
    "threshold",
    N_("Threshold"),
    N_("Threshold"),
    N_("Which mistake is worse?"),
    view,
    settings=(*declared_in(settings, takeaway_settings), *settings.OF_THE_MODELS),
    dataset="screening",
    suggests_dataset=True,
)
