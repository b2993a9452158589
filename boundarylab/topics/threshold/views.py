"""Move the threshold, and trade missed cases for false alarms."""

from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _
from boundarylab.locale.formats import counted
from boundarylab.models.logistic import Logistic
from boundarylab.models.model import Thresholded
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import (
    Block,
    Blocks,
    Button,
    Paragraph,
    Row,
    Stack,
    TextTable,
    notes,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import assign

from . import narration, settings
from .imbalance import side_by_side
from .model import Costs, Model, ask, price, train
from .reliability import reliability
from .remedies import try_remedies
from .resampling import resampling
from .sweep import outcomes, sweep


def view(data: Data, ctx: Context) -> Blocks:
    plane = data.plane
    sought = yield from settings.choose_class(plane.problem, ctx)
    question = ctx.remember(ask, plane.problem, sought)
    model = ctx.remember(train, question, ctx.get(settings.DEGREE), ctx.get(settings.RIDGE))
    costs = ctx.remember(price, model, ctx.get(settings.MISS), ctx.get(settings.ALARM))
    scene = ctx.remember(sweep, ctx.remember(outcomes, model, plane), costs)
    yield (picture := ctx.play(scene, settings.THRESHOLD))
    yield ctx.tabs(
        settings.VIEW,
        scores=_scores(model, costs, picture.frame),
        calibration=_calibration(model, ctx),
        imbalance=_imbalance(model, ctx),
        resampling=_resampling(model, plane, ctx),
        takeaway=takeaway(ctx.remember(_model_at, model, picture.frame), data.table, ctx),
    )


def _scores(model: Model, costs: Costs, frame: int) -> Blocks:
    problem = model.problem
    rows = counted(len(problem.scored), f"{problem.judged_on} row")
    caption = f"{rows}, at threshold {narration.cut(model.thresholds[frame])}"
    yield TextTable(*narration.rate_rows(model, frame), caption=caption, text_columns=(0, 4, 5))
    table = TextTable(*narration.cost_rows(model, costs, frame), caption=f"The cost on {rows}")
    beside: list[Block] = [Stack([table], narrow=True)]
    if costs.best is not None:
        best = assign((settings.THRESHOLD, float(model.thresholds[costs.best])))
        beside.append(Button(_("Go to the best threshold"), best))
    yield Row(beside, spacious=True)
    yield notes([narration.theory(model, costs), narration.method(model)])


def _calibration(model: Model, ctx: Context) -> Blocks:
    bins = yield from settings.choose_bins(model.problem, ctx)
    yield ctx.show(ctx.remember(reliability, model, bins == "rows"), "calibration")


def _imbalance(model: Model, ctx: Context) -> Blocks:
    yield ctx.show(ctx.remember(side_by_side, ctx.remember(try_remedies, model)), "imbalance")
    yield Paragraph(narration.method(model), "small")


def _resampling(model: Model, plane: Plane, ctx: Context) -> Blocks:
    yield ctx.show(ctx.remember(resampling, ctx.remember(try_remedies, model), plane), "resampling")


def _model_at(model: Model, frame: int) -> Thresholded:
    fitted = Logistic(
        model.problem,
        model.prepared.design,
        model.fit.coefficients,
        l2=model.l2,
        optimum=model.fit.stop == "converged",
    )
    return Thresholded(model.problem, fitted, float(model.thresholds[frame]))


PAGE = Page(
    "threshold",
    N_("Threshold"),
    N_("Threshold"),
    N_("Which mistake is worse?"),
    view,
    settings=declared_in(settings, takeaway_settings),
    dataset="screening",
    suggests_dataset=True,
)
