"""Watch a decision tree grow, and be pruned."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from boundarylab.datasets import sizes
from boundarylab.datasets.problem import FOLDS
from boundarylab.figures.plane import Plane
from boundarylab.figures.tree_diagram import MOST_BRANCHES, Diagram
from boundarylab.locale import N_, _
from boundarylab.models.tree import DecisionTree
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.row_form import row_form
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import Blocks, Download, Paragraph, Picture, Row, notes
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import assign

from . import (
    narration,
    selection,
    settings,
    svg,
    views_hand,
    views_node,
    views_pruning,
    views_rules,
)
from .route import route_scene
from .stages import (
    AlphaPruning,
    Growth,
    PessimisticPruning,
    Stages,
    alpha_pruning,
    growth,
    pessimistic_pruning,
    post_pruning,
    pre_pruning,
)
from .timeline import TreeAnimation, animate, timeline
from .training import first_questions, grow, with_ids, with_own_splits
from .validation import overlap_note, pruning_size, with_validation
from .worksheet import worksheet_at

PLAYHEADS = {"none": settings.STEP, "alpha": settings.ALPHA, "pessimistic": settings.REVIEWED}
PLAYHEADS |= dict.fromkeys(settings.VALIDATED, settings.DECIDED)
STAGES: dict[str, Callable[[DecisionTree], Stages]] = {
    "none": growth,
    "pessimistic": pessimistic_pruning,
    "pre": pre_pruning,
    "post": post_pruning,
}


def view(data: Data, ctx: Context) -> Blocks:
    options = yield from settings.choose_options(data.plane.problem, ctx)
    plane, overlap = _divided(data.plane, ctx), ""
    if len(plane.problem.validation):
        overlap = overlap_note(plane.problem, ctx.get(settings.VALIDATION_ROWS))
    if ctx.get(settings.WITH_ID):
        plane = ctx.remember(with_ids, plane)
    # Pruning grows a tree for each fold too.
    ctx.need(sizes.trees(plane.problem, 1 + FOLDS, 0, options.min_leaf, options.max_depth))
    grown = ctx.remember(grow, plane.problem, options)
    if own := ctx.get(settings.OWN):
        grown = ctx.remember(with_own_splits, grown, own)
    yield notes([overlap, views_hand.left_out_note(len(own) - len(grown.own))], "warning")
    stages = _choose_stages(grown, ctx)
    animation = ctx.remember(animate, stages, plane)
    diagram = selection.chosen_diagram(
        stages.tree, plane.problem.dataset, settings.NODE, ctx, stages.timing, animation.captioned
    )
    yield (picture := _play(animation, diagram, ctx))
    model = ctx.remember(_model_at, stages, picture.frame)
    yield ctx.tabs(
        settings.VIEW,
        worksheet=views_node.worksheet_tab(stages, picture.frame, diagram, ctx),
        split=views_node.split_tab(stages, diagram, ctx),
        hand=views_hand.hand_tab(stages, ctx),
        pruning=views_pruning.pruning_tab(stages, picture.frame, data, ctx),
        row=_row(model, plane, data, ctx),
        rules=views_rules.rules_tab(model, ctx),
        takeaway=_takeaway(model, data, ctx),
    )


def _divided(plane: Plane, ctx: Context) -> Plane:
    if ctx.get(settings.PRUNING) not in settings.VALIDATED:
        return plane
    share, typed = ctx.get(settings.VALIDATION_SHARE), ctx.get(settings.VALIDATION_ROWS)
    return ctx.remember(with_validation, plane, share, typed)


def _choose_stages(grown: DecisionTree, ctx: Context) -> Stages:
    if (method := ctx.get(settings.PRUNING)) == "alpha":
        return ctx.remember(alpha_pruning, grown, settings.cost_of(grown.tree, ctx))
    if method in settings.VALIDATED:
        ctx.need(ctx.remember(pruning_size, grown))
    return ctx.remember(STAGES[method], grown)


def _play(animation: TreeAnimation, diagram: Diagram, ctx: Context) -> Picture:
    tab = "split" if ctx.get(settings.VIEW) == "split" else "worksheet"
    picked = selection.on_click(diagram, settings.NODE, (settings.VIEW, tab))
    sheet = ctx.remember(worksheet_at, animation.stages, diagram.selected_node)
    scene = ctx.remember(timeline, animation, diagram, sheet)
    return ctx.play(scene, PLAYHEADS[ctx.get(settings.PRUNING)], picked)


def _model_at(stages: Stages, frame: int) -> DecisionTree:
    tree, by_hand = stages.timing.tree_at(frame), stages.grown.own
    splits = np.flatnonzero(tree.branches)
    pairs = zip(splits.tolist(), tree.origin[splits].tolist(), strict=True)
    own = {node: by_hand[old] for node, old in pairs if old in by_hand}
    name = narration.tree_name(stages, frame, len(own))
    model = DecisionTree(stages.problem, tree, own=own, unaided=stages.grown.unaided, label=name)
    if isinstance(stages, AlphaPruning):
        return replace(model, alpha=float(stages.alphas[frame]), cost=stages.path.criterion)
    if isinstance(stages, PessimisticPruning):
        return replace(model, pessimistic=True)
    is_halted = isinstance(stages, Growth) and tree.nodes < stages.tree.nodes
    return replace(model, splits=int(stages.steps[frame])) if is_halted else model


def _row(model: DecisionTree, plane: Plane, data: Data, ctx: Context) -> Blocks:
    problem, dataset = model.problem, model.problem.dataset
    chosen = settings.ROW.but(
        default=int((*problem.test[:1], *problem.validation[:1], problem.train[0])[0]) + 1,
        high=len(dataset.y),
    )
    yield ctx.toolbar(chosen, settings.TYPED, key="row")
    index = ctx.get(chosen) - 1
    if ctx.get(settings.TYPED):
        form = row_form(problem, data.table, settings.TYPED_CELLS, ctx, dataset.X[index])
        yield from form.blocks
        about = _("Your row, in {tree}.")
        scene = ctx.remember(route_scene, model, plane, form.X[0].tobytes(), None)
    else:
        about = _("Row {row}, a training row, in {tree}.")
        if index in problem.test:
            about = _("Row {row}, a test row, in {tree}.")
        elif index in problem.validation:
            about = _("Row {row}, a validation row, in {tree}.")
        scene = ctx.remember(route_scene, model, plane, dataset.X[index].tobytes(), index)
    yield Paragraph(about.format(row=f"{index + 1:,}", tree=model.description), "small")
    yield ctx.show(
        scene, "route", lambda panel, row: assign((settings.TYPED, False), (chosen, row + 1))
    )


def _takeaway(model: DecisionTree, data: Data, ctx: Context) -> Blocks:
    tree, dataset = model.tree, model.problem.dataset
    about = _("The whole diagram, unfolded, to print or to enlarge.")
    if tree.nodes > svg.MOST_NODES or tree.branches.max() > MOST_BRANCHES:
        about = _("The diagram, to print or to enlarge. It is too large to unfold every branch.")
    drawing = Download(
        _("The tree (SVG)"), "boundary-lab-tree.svg", lambda: svg.tree_svg(tree, dataset)
    )
    yield Row([drawing, Paragraph(about, "small")])
    added = dataset.names[-1:] if ctx.get(settings.WITH_ID) else ()
    yield from takeaway(model, data, ctx, added)


PAGE = Page(
    "tree",
    N_("Tree"),
    N_("Decision tree"),
    N_("Which question next, and when to stop?"),
    view,
    settings=declared_in(settings, takeaway_settings),
    dataset="overlap",
    suggests_dataset=True,
    map_columns=first_questions,
    divide=_divided,
)
