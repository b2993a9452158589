"""Watch logistic regression learn."""

from dataclasses import replace

from boundarylab.datasets.problem import prepare
from boundarylab.figures.plane import Plane
from boundarylab.figures.scores import confusion_rows
from boundarylab.locale import N_, _
from boundarylab.locale.formats import counted
from boundarylab.models.logistic import Logistic
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import (
    Block,
    Blocks,
    Button,
    Columns,
    Formula,
    Heading,
    Paragraph,
    Row,
    Stack,
    TextTable,
    notes,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import DATA
from boundarylab.views.model_settings import DEGREE, SCALING
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import assign

from . import results, settings
from .derivation import derivation
from .lift import fit_lift, lift_scene
from .race import race_scene, run_race
from .timeline import timeline
from .training import Training, train


def view(data: Data, ctx: Context) -> Blocks:
    plane = data.plane
    plan = yield from settings.choose_plan(plane.problem, ctx)
    prepared = ctx.remember(prepare, plane.problem, ctx.get(DEGREE), ctx.get(SCALING))
    training = ctx.remember(train, prepared, plan)
    yield (picture := ctx.play(ctx.remember(timeline, training, plane), settings.STEP))
    yield ctx.tabs(
        settings.VIEW,
        results=_results(training, picture.frame, ctx),
        race=_race(training, plane, ctx),
        lift=_lift(plane, ctx),
        derivation=_derivation(training, picture.frame),
        takeaway=takeaway(ctx.remember(_model_at, training, picture.frame), data.table, ctx),
    )


def _results(training: Training, frame: int, ctx: Context) -> Blocks:
    problem = training.prepared.problem
    found = ctx.remember(results.results_at, training, frame)
    step = training.fit.history.steps[frame]
    caption = f"{counted(len(problem.scored), f'{problem.judged_on} row')}, at step {step:,}"
    confusion = TextTable(
        *confusion_rows(found.confusion, problem.dataset.classes), caption=caption
    )
    weights: list[Block] = []
    output = 0
    if problem.classes > 2:
        first = int(results.is_relative(training))
        names = dict(list(enumerate(problem.dataset.classes))[first:])
        weights.append(chosen := ctx.control(settings.WEIGHTS_OF.but(names=names, default=first)))
        output = chosen.value
    caption = results.weights_caption(training, output)
    weights.append(TextTable(*results.weight_rows(training, found, output), caption=caption))
    weights.append(notes(results.weight_notes(training, found)))
    sides = [Stack([confusion], narrow=True), Stack(weights, key="weights")]
    yield Row(sides, align="top", spacious=True)


def _race(training: Training, plane: Plane, ctx: Context) -> Blocks:
    yield ctx.toolbar(settings.RACE_RATE, settings.RACE_EPOCHS, settings.RACE_BATCH, key="race")
    plan = replace(
        training.plan,
        solver="batch",
        rate=ctx.get(settings.RACE_RATE),
        epochs=ctx.get(settings.RACE_EPOCHS),
        batch_size=ctx.get(settings.RACE_BATCH),
        tolerance=0.0,
    )
    racers = ctx.remember(run_race, training.prepared, plan)
    yield ctx.play(ctx.remember(race_scene, racers, plane), settings.RACE_ROWS)


def _lift(plane: Plane, ctx: Context) -> Blocks:
    lift = ctx.remember(fit_lift, plane)
    height = settings.HEIGHT.but(default=lift.best_height)
    examples = [
        Button(_("Use {dataset}", dataset=_(DATA.options[code])), assign((DATA, code)))
        for code in ("circles", "xor")
    ]
    yield ctx.toolbar(height, *examples, key="lift")
    yield ctx.play(ctx.remember(lift_scene, lift, ctx.get(height)), settings.LIFT)


def _derivation(training: Training, frame: int) -> Blocks:
    for line in derivation(training, frame):
        parts = [Heading(line.name), Formula(line.formula), Paragraph(line.worked)]
        yield Columns([1, 3, 5], parts, centred=True)


def _model_at(training: Training, frame: int) -> Logistic:
    prepared, history, plan = training.prepared, training.fit.history, training.plan
    return Logistic(
        prepared.problem,
        prepared.design,
        history.coefficients[frame],
        plan.multiclass,
        plan.l1,
        plan.l2,
        # A looser tolerance stops short of where scikit-learn arrives.
        optimum=training.is_optimum(frame) and plan.tolerance <= settings.TOLERANCE.default,
        label=_("logistic regression at step {step}", step=f"{history.steps[frame]:,}"),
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
