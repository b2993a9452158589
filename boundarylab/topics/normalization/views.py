"""Descend one loss under five scalings of the same features."""

from dataclasses import replace

from boundarylab.datasets import sizes
from boundarylab.locale import N_, _
from boundarylab.locale.formats import quoted
from boundarylab.models.logistic import Logistic
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import Blocks
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import PRESENT
from boundarylab.views.page import Page, declared_in
from engine.prepare import SCALINGS

from . import settings, tables
from .gallery import ravines
from .timeline import timeline
from .training import (
    NAMES,
    STANDARD,
    Descents,
    ScaledProblem,
    descend,
    number_columns,
    own_rates,
    scale,
)
from .zigzag import zigzag


def view(data: Data, ctx: Context) -> Blocks:
    steps, is_shared = settings.usual_steps(data.plane.problem), ctx.get(settings.RATES) == "shared"
    outlier = [settings.OUTLIER] if number_columns(data.plane) else []
    yield ctx.toolbar(settings.RATES, *[settings.RATE] * is_shared, steps, *outlier)
    ctx.need(ctx.remember(sizes.linear, data.plane.problem, 1, 5))
    scaled = ctx.remember(scale, data.plane, any(map(ctx.get, outlier)))
    rates = (ctx.get(settings.RATE),) if is_shared else ctx.remember(own_rates, scaled)
    descents = ctx.remember(descend, scaled, rates, ctx.get(steps))
    projected = ctx.get(PRESENT) and not ctx.panels  # a lesson has height to spare
    scene = ctx.remember(timeline, descents, ctx.remember(ravines, scaled), projected)
    yield (picture := ctx.play(scene, settings.STEP))
    yield ctx.tabs(
        settings.VIEW,
        results=tables.results(descents, picture.frame),
        formulas=tables.formulas(scaled),
        zigzag=_zigzag(scaled, ctx),
        takeaway=_takeaway(descents, picture.frame, data, ctx),
    )


def _zigzag(scaled: ScaledProblem, ctx: Context) -> Blocks:
    yield ctx.toolbar(settings.ZIGZAG_RATE, key="zigzag")
    yield ctx.play(ctx.remember(zigzag, scaled, ctx.get(settings.ZIGZAG_RATE)), settings.UPDATE)


def _takeaway(descents: Descents, frame: int, data: Data, ctx: Context) -> Blocks:
    yield ctx.toolbar(settings.TAKEN, key="takeaway")
    model = ctx.remember(_model_at, descents, SCALINGS.index(ctx.get(settings.TAKEN)), frame)
    yield from takeaway(model, data, ctx)


def _model_at(descents: Descents, k: int, frame: int) -> Logistic:
    runs, scaled = descents.runs, descents.scaled
    step, l2 = runs.steps[frame], scaled.loss.l2
    label = _("logistic regression with the scaling {name}, at step {step}")
    prepared, coefficients = scaled.prepared[k], runs.weights[frame, k]
    if l2 and k != STANDARD:
        # The penalty is on the standardised weights, so only in those can a script repeat it.
        prepared, coefficients = scaled.prepared[STANDARD], runs.thetas[frame, k]
        label = _(
            "logistic regression with the scaling {name}, at step {step}, in standardised units"
        )
    label = label.format(name=quoted(_(NAMES[k])), step=f"{step:,}")
    model = Logistic(prepared.problem, prepared.design, coefficients, l2=l2, label=label)
    return replace(model, optimum=bool(runs.finished[k] <= step))


PAGE = Page(
    "normalization",
    N_("Normalization"),
    N_("Normalization"),
    N_("Why is my descent so slow?"),
    view,
    settings=declared_in(settings, takeaway_settings),
    dataset="habitat",
    suggests_dataset=True,
)
