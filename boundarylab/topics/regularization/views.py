"""Follow the weights, the boundary and the loss as a penalty weakens."""

from collections.abc import Generator
from dataclasses import replace

from boundarylab.datasets import sizes
from boundarylab.errors import DataError
from boundarylab.figures.plane import Plane
from boundarylab.locale import N_, _
from boundarylab.topics.report.document import report_offer
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import Block, Blocks, Button, Paragraph, Row, Stack, notes
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import PRESENT
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import assign

from . import results, settings
from .geometry import geometry, two_class_terms
from .model import model_at
from .paths import Terms, ValidatedPath, fit_paths, make_terms
from .sharpen import sharpen
from .timeline import timeline


def view(data: Data, ctx: Context) -> Blocks:
    l1_ratios, degree, noise_columns = yield from settings.choose_penalty(data, ctx)
    plane = ctx.remember(_with_noise, data.plane, noise_columns)
    ctx.need(sizes.neighbour_map(len(plane.rows)) if noise_columns else 0)
    ctx.need(ctx.remember(sizes.linear, plane.problem, degree, 4, noise_columns))
    terms = ctx.remember(make_terms, plane.problem, degree, noise_columns)
    fits = ctx.remember(fit_paths, terms, l1_ratios)
    scene = ctx.remember(timeline, fits, plane, ctx.get(PRESENT))
    yield (picture := ctx.play(scene, settings.STRENGTH))
    yield ctx.tabs(
        settings.VIEW,
        results=_results(fits, picture.frame, ctx),
        geometry=_geometry(terms, ctx),
        sharpen=_sharpen(fits, picture.frame, plane, ctx),
        takeaway=_takeaway(fits, picture.frame, data, ctx),
    )


def _with_noise(plane: Plane, noise_columns: int) -> Plane:
    return replace(plane, added_features=noise_columns) if noise_columns else plane


def _results(fits: tuple[ValidatedPath, ...], frame: int, ctx: Context) -> Blocks:
    fit = yield from _choose_one(fits, ctx)
    beside = [Stack([results.choices(fit, frame)], narrow=True)]
    if fit.validation:
        targets = fit.path.strengths[[fit.home, fit.validation.one_standard_error]]
        best, simplest = targets.tolist()
        # Left unset, λ follows the first model's best as other controls change.
        to_best = assign((settings.STRENGTH, None if fit is fits[0] else best))
        buttons = [
            Button(_("Go to the best λ"), to_best),
            Button(_("Go to the 1 SE λ"), assign((settings.STRENGTH, simplest))),
        ]
        beside.append(Stack(buttons, narrow=True))
    yield Row(beside, spacious=True)
    yield Paragraph(results.objective(fit, frame))
    yield results.nonzero_weights(fit, frame)
    yield notes(results.method(fit))


def _geometry(terms: Terms, ctx: Context) -> Blocks:
    binary = ctx.remember(two_class_terms, terms)
    names = dict(enumerate(binary.names))
    first = settings.FIRST.but(names=names, default=binary.usual[0])
    across = ctx.get(first)
    second = settings.SECOND.but(
        names={j: name for j, name in names.items() if j != across},
        default=next(j for j in reversed(binary.usual) if j != across),
    )
    yield ctx.toolbar(first, second, key="geometry")
    yield ctx.play(ctx.remember(geometry, binary, across, ctx.get(second)), settings.PAIR_STRENGTH)


def _sharpen(fits: tuple[ValidatedPath, ...], frame: int, plane: Plane, ctx: Context) -> Blocks:
    fit = yield from _choose_one(fits, ctx)
    yield ctx.play(ctx.remember(sharpen, fit, frame, plane), settings.FACTOR)


def _takeaway(fits: tuple[ValidatedPath, ...], frame: int, data: Data, ctx: Context) -> Blocks:
    fit = yield from _choose_one(fits, ctx)
    model = ctx.remember(model_at, fit, frame)
    if fit.terms.noise.size:
        yield from report_offer(model, data, ctx)
        raise DataError(
            _("New rows have no noise columns. Set them to 0 for predictions and a script.")
        )
    yield from takeaway(model, data, ctx)


def _choose_one(
    fits: tuple[ValidatedPath, ...], ctx: Context
) -> Generator[Block, None, ValidatedPath]:
    if len(fits) == 1:
        return fits[0]
    yield ctx.toolbar(settings.TAKEN, key="model")
    return fits[list(settings.TAKEN.options).index(ctx.get(settings.TAKEN))]


PAGE = Page(
    "regularization",
    N_("Regularization"),
    N_("Regularization"),
    N_("How large should weights be?"),
    view,
    settings=declared_in(settings, takeaway_settings),
    dataset="overlap",
    suggests_dataset=True,
)
