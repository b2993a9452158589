"""Any model along an axis of flexibility: its errors, its refits, its folds, its learning curve."""

from boundarylab.datasets import sizes
from boundarylab.locale import N_, _
from boundarylab.views.blocks import Blocks, Paragraph
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page, declared_in

from . import settings, tabs
from .maps import MapGrid
from .refits import REFITS, SCORED_ROWS, refit
from .results import Study, make_study, validate
from .timeline import timeline


def view(data: Data, ctx: Context) -> Blocks:
    plane = data.plane
    model = settings.MODEL.but(default="depth") if data.table else settings.MODEL
    folds = settings.FOLDS
    if len(plane.problem.train) > settings.LEAVE_ONE_OUT:
        folds = folds.but(values=folds.values[:-1])
    yield ctx.toolbar(model, folds)

    study = ctx.remember(make_study, settings.AXES[ctx.get(model)], plane)
    grid = ctx.remember(MapGrid, study)
    ctx.need(_size(grid, ctx.get(folds)))
    if (validation := ctx.remember_soon(validate, study, ctx.get(folds))) is None:
        return
    refits = ctx.remember_soon(refit, grid, data.population)
    picture = ctx.play(ctx.remember(timeline, validation, grid, refits), settings.FLEXIBILITY)
    yield picture
    yield Paragraph(_sample_note(study), "small")
    yield ctx.tabs(
        settings.VIEW,
        scores=tabs.scores(validation, refits, ctx),
        folds=tabs.folds(validation, grid, picture.frame, ctx),
        rows=tabs.more_rows(study, ctx.get(folds), picture.frame, ctx),
    )


def _sample_note(study: Study) -> str:
    used, rows = len(study.problem.train), len(study.plane.problem.train)
    note = _(
        "This page fits each model many times, so it uses a random {used} of the {rows} training "
        "rows. With all of them, a more flexible model may do best.",
        used=used,
        rows=rows,
    )
    return note * (used < rows)


def _size(grid: MapGrid, folds: int) -> int:
    """The fits, the samples' tables, and a few copies of the probabilities in hand."""
    study, problem, points = grid.study, grid.study.problem, grid.side**2 + SCORED_ROWS
    rows, features = len(problem.train), len(problem.dataset.features)
    tables = (max(REFITS, 5 * min(folds, 10), folds) * rows + 3 * points) * (features + 3)
    proba = (8 * study.steps * (points + rows // 2) + 4 * folds * points) * problem.classes
    return study.family.size + sizes.FLOAT * (tables + proba)


PAGE = Page(
    "overfitting",
    N_("Overfitting"),
    N_("Overfitting"),
    N_("How flexible should a model be?"),
    view,
    settings=declared_in(settings),
    dataset="noisy_moons",
    suggests_dataset=True,
)
