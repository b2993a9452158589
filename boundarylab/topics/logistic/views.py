"""Watch logistic regression learn."""

from dataclasses import replace

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import prepare
from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _
from boundarylab.models.logistic import Logistic
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import Blocks, Button, Paragraph, Row
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import DATA, PRESENT
from boundarylab.views.model_settings import DEGREE, SCALING
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import assign

from . import settings
from .columns import choose_curve, chosen_references
from .contest import contest
from .derivation import derivation
from .forest_plot import odds_ratios
from .lift import fit_lift, lift_scene
from .narration import separation_note
from .race import errors_table, race_scene, repeat_solvers
from .results import results
from .timeline import timeline
from .training import TrainingRun, train
from .worksheet import worksheet


def view(data: Data, ctx: Context) -> Blocks:
    plane = data.plane
    curve, *controls = choose_curve(data, ctx)
    chosen = yield from settings.choose_solver(data, ctx, *controls)
    ctx.need(ctx.remember(sizes.linear, plane.problem, ctx.get(DEGREE)))
    references = chosen_references(data, ctx)
    prepared = ctx.remember(prepare, plane.problem, ctx.get(DEGREE), ctx.get(SCALING), references)
    run = ctx.remember(train, prepared, chosen)
    scene = ctx.remember(timeline, run, plane, ctx.get(PRESENT), curve)
    yield (picture := ctx.play(scene, settings.STEP))
    # The last step changes next to nothing, so the first is worked until another is chosen.
    worked = max(picture.frame, 1) if picture.pinned else 1
    yield ctx.tabs(
        settings.VIEW,
        results=results(run, picture.frame, data, ctx),
        odds=odds_ratios(run, picture.frame, data, ctx),
        worksheet=worksheet(run, worked, ctx),
        beat=contest(prepared, chosen, plane, ctx),
        race=_race(run, plane, ctx),
        lift=_lift(plane, ctx),
        derivation=derivation(run, worked),
        takeaway=takeaway(ctx.remember(_model_at, run, picture.frame), data, ctx),
    )


def _race(run: TrainingRun, plane: Plane, ctx: Context) -> Blocks:
    """The tab's controls follow what the page would give stochastic descent, until they are set."""
    page_value = ctx.work.store.get
    usual_epochs = settings.usual_epochs(len(plane.problem.train))
    rate = settings.RACE_RATE.but(default=page_value(settings.STOCHASTIC_RATE))
    epochs = settings.RACE_EPOCHS.but(default=page_value(usual_epochs))
    batch = settings.RACE_BATCH.but(default=page_value(settings.BATCH_SIZE))
    yield ctx.toolbar(rate, epochs, batch, key="race")
    shared = replace(
        run.settings,
        solver="stochastic",
        rate=ctx.get(rate),
        epochs=ctx.get(epochs),
        batch_size=ctx.get(batch),
        tolerance=page_value(settings.TOLERANCE),
        seed=0,
    )
    if shared.schedule == "harrington":
        yield Paragraph(_("Harrington's schedule is chosen, so the rate has no effect."), "small")
    repeats = ctx.remember(repeat_solvers, run.prepared, shared)
    yield ctx.play(ctx.remember(race_scene, repeats, plane), settings.RACE_ROWS)
    yield ctx.remember(errors_table, repeats)
    as_main = (
        (settings.SOLVER, shared.solver),
        (settings.RATE, shared.rate),
        (settings.EPOCHS, shared.epochs),
        (settings.START, shared.start),
        (settings.VIEW, "results"),
    )
    label, runs = _("Open stochastic run {number}"), range(1, settings.REPEATS + 1)
    yield Row([Button(label.format(number=n), assign(*as_main, (settings.RUN, n))) for n in runs])


def _lift(plane: Plane, ctx: Context) -> Blocks:
    lift = ctx.remember(fit_lift, plane)
    height = settings.HEIGHT.but(default=lift.best_height)
    examples = [
        Button(_("Use {dataset}", dataset=_(DATA.options[code])), assign((DATA, code)))
        for code in ("circles", "xor")
    ]
    yield ctx.toolbar(height, *examples, key="lift")
    yield ctx.play(ctx.remember(lift_scene, lift, ctx.get(height)), settings.LIFT)


def _model_at(run: TrainingRun, frame: int) -> Logistic:
    history = run.fit.history
    return Logistic(
        run.problem,
        run.prepared.design,
        history.coefficients[frame],
        run.settings.multiclass,
        run.settings.l1,
        run.settings.l2,
        optimum=run.is_optimum(frame) and not run.fit.separation,
        label=_("logistic regression at step {step}", step=history.steps[frame]),
        separation=separation_note(run, run.fit.separation) if run.fit.separation else "",
    )


PAGE = Page(
    "logistic",
    N_("Logistic"),
    N_("Logistic regression"),
    N_("How does a boundary find its place?"),
    view,
    settings=declared_in(settings, takeaway_settings),
    dataset="overlap",
)
