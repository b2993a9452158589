"""Race five scalings of the same features down the same loss."""

from boundarylab.locale import N_
from boundarylab.locale.formats import counted, number, quoted
from boundarylab.models.logistic import Logistic
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import (
    Blocks,
    Paragraph,
    TextTable,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import PRESENT
from boundarylab.views.page import Page, declared_in
from engine.linear.scalings import TOLERANCE
from engine.prepare import SCALINGS

from . import settings, tables
from .contest import CITED, STANDARD, Contest, Outcome, enter, own_rates, run
from .gallery import ravines
from .timeline import timeline
from .zigzag import zigzag


def view(data: Data, ctx: Context) -> Blocks:
    outlier, shared_rate, steps = yield from settings.choose_race(data.plane, ctx)
    contest = ctx.remember(enter, data.plane, outlier)
    rates = ctx.remember(own_rates, contest) if shared_rate is None else (shared_rate,)
    outcome = ctx.remember(run, contest, rates, steps)
    scene = ctx.remember(timeline, outcome, ctx.remember(ravines, contest), ctx.get(PRESENT))
    yield (picture := ctx.play(scene, settings.STEP))
    yield ctx.tabs(
        settings.VIEW,
        results=_results(outcome, picture.frame),
        formulas=_formulas(contest),
        zigzag=_zigzag(contest, ctx),
        takeaway=_takeaway(outcome, picture.frame, data, ctx),
    )


def _results(outcome: Outcome, frame: int) -> Blocks:
    race, contest = outcome.race, outcome.contest
    after = f"After {counted(race.steps[frame], 'step')}"
    yield TextTable(*tables.results(outcome, frame), caption=after, strong=race.order[:1])
    yield Paragraph(
        "The condition number is the loss's sharpest curvature over its gentlest, at the minimum: "
        "1 is a round bowl, and the steps needed grow in proportion to it. A run has converged "
        f"once its gradient, in standardised units, is below {number(TOLERANCE)}.",
        "small",
    )
    yield TextTable(*tables.weights(outcome, frame), caption=tables.weights_caption(contest))
    yield Paragraph(tables.agreement(outcome, frame))


def _formulas(contest: Contest) -> Blocks:
    for term in contest.shown_terms:
        caption = f"Scaling {quoted(contest.names[term])}"
        yield TextTable(*tables.formulas(contest, term), caption=caption, text_columns=(0, 1))
    yield Paragraph(
        "Each centre and spread is learnt from the training rows, and reused for the test rows. "
        "One row can set the minimum or the maximum, and pull the mean and the deviation. It can "
        "hardly move the median or the IQR, which is the width of the middle half. Where that "
        "width is 0, the range stands in for it.",
        "small",
    )


def _zigzag(contest: Contest, ctx: Context) -> Blocks:
    yield ctx.toolbar(settings.ZIGZAG_RATE, key="zigzag")
    yield ctx.play(ctx.remember(zigzag, contest, ctx.get(settings.ZIGZAG_RATE)), settings.UPDATE)


def _takeaway(outcome: Outcome, frame: int, data: Data, ctx: Context) -> Blocks:
    yield ctx.toolbar(settings.TAKEN, key="takeaway")
    model = ctx.remember(_model_at, outcome, SCALINGS.index(ctx.get(settings.TAKEN)), frame)
    yield from takeaway(model, data.table, ctx)


def _model_at(outcome: Outcome, lane: int, frame: int) -> Logistic:
    race, contest = outcome.race, outcome.contest
    step, l2 = race.steps[frame], contest.scaled_loss.l2
    label = f"the logistic regression that {CITED[lane]} has reached by step {step:,}"
    prepared, coefficients = contest.scaled[lane], race.weights[frame, lane]
    if l2 and lane != STANDARD:
        # The penalty is on the standardised weights, so only in those can a script repeat it.
        prepared, coefficients = contest.scaled[STANDARD], race.thetas[frame, lane]
        label += ", rewritten for standardised features"
    arrived = bool(race.finished[lane] <= step)
    return Logistic(
        prepared.problem, prepared.design, coefficients, l2=l2, optimum=arrived, label=label
    )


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
