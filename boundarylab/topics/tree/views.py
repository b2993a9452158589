"""Watch a decision tree grow, and be pruned."""

from dataclasses import replace

from boundarylab.datasets.problem import FOLDS
from boundarylab.figures.plane import Plane
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_diagram_words import TreeWords
from boundarylab.figures.tree_layout import MOST_BRANCHES
from boundarylab.locale import N_, _
from boundarylab.locale.formats import number
from boundarylab.models.tree import DecisionTree
from boundarylab.topics.takeaway import settings as takeaway_settings
from boundarylab.topics.takeaway.row_form import row_form
from boundarylab.topics.takeaway.views import takeaway
from boundarylab.views.blocks import (
    Blocks,
    Button,
    Columns,
    Download,
    Paragraph,
    Picture,
    Row,
    TextTable,
)
from boundarylab.views.context import Context
from boundarylab.views.data import Data
from boundarylab.views.data_settings import DATA
from boundarylab.views.page import Page, declared_in
from boundarylab.views.work import Change, assign

from . import narration, reading, settings, svg, views_node
from .stages import (
    AlphaPruning,
    PessimisticPruning,
    Stages,
    alpha_pruning,
    growth,
    pessimistic_pruning,
)
from .timeline import diagram_of, film, timeline
from .training import Grown, first_questions, grow, with_ids


def view(data: Data, ctx: Context) -> Blocks:
    plane = data.plane
    plan = yield from settings.choose_plan(plane.problem, ctx)
    if ctx.get(settings.WITH_ID):
        plane = ctx.remember(with_ids, plane)
    grown = ctx.remember(grow, plane.problem, plan)
    stages = _choose_stages(grown, ctx)
    flipped = settings.folded_nodes(grown.tree, ctx)
    diagram = ctx.remember(diagram_of, stages, flipped, settings.selected_node(grown.tree, ctx))
    yield (picture := _play(stages, plane, diagram, ctx))
    yield ctx.tabs(
        settings.VIEW,
        worksheet=views_node.worksheet_tab(stages, picture.frame, diagram, ctx),
        split=views_node.split_tab(grown, diagram, ctx),
        pruning=_pruning(stages, picture.frame, ctx),
        row=_row(stages, picture.frame, plane, data, ctx),
        rules=_rules(stages, picture.frame, ctx),
        takeaway=_takeaway(stages, picture.frame, data, ctx),
    )


def _choose_stages(grown: Grown, ctx: Context) -> Stages:
    if (method := ctx.get(settings.PRUNING)) == "alpha":
        return ctx.remember(alpha_pruning, grown, settings.cost_of(grown.tree, ctx))
    return ctx.remember(growth if method == "none" else pessimistic_pruning, grown)


def _play(stages: Stages, plane: Plane, diagram: Diagram, ctx: Context) -> Picture:
    tree, selected = stages.grown.tree, diagram.reveal
    tab = "split" if ctx.get(settings.VIEW) == "split" else "worksheet"

    def picked(panel: str, mark: int) -> Change:
        if mark < 0:
            node = -1 - mark
            # The way to the selected node never folds.
            moves = [(settings.NODE, node)] * (node in tree.path_to(selected)[:-1])
            return assign(*moves, (settings.FOLDED, diagram.after_toggling(node)))
        if mark == selected:
            return assign((settings.NODE, None))
        return assign((settings.NODE, mark), (settings.VIEW, tab))

    playhead = settings.REVIEWED if isinstance(stages, PessimisticPruning) else settings.STEP
    if isinstance(stages, AlphaPruning):
        playhead = settings.ALPHA
    scene = ctx.remember(timeline, ctx.remember(film, stages, plane), diagram)
    return ctx.play(scene, playhead, picked)


def _words_at(stages: Stages, frame: int) -> TreeWords:
    return TreeWords(stages.tree_at(frame), stages.grown.problem.dataset)


OPEN_EXAMPLE = assign(
    (DATA, "roads"),
    *(
        (each, None)
        for each in (settings.DEPTH, settings.LEAVES, settings.MIN_LEAF, settings.MIN_GAIN)
    ),
    (settings.WITH_ID, False),
    (settings.ALGORITHM, "id3"),
    (settings.PRUNING, "alpha"),
    (settings.COST, "gini"),
)


def _pruning(stages: Stages, frame: int, ctx: Context) -> Blocks:
    grown, method = stages.grown, ctx.get(settings.PRUNING)
    ways = {"alpha": _("Prune along α"), "pessimistic": _("Prune as C4.5 does")}
    buttons = [
        Button(label, assign((settings.PRUNING, code)))
        for code, label in ways.items()
        if code != method
    ]
    yield Row([*buttons, Button(_("Open a nine-row example to check by hand"), OPEN_EXAMPLE)])
    if isinstance(stages, PessimisticPruning):
        yield Paragraph(
            "With n rows and e of them wrong, C4.5 expects n × the upper limit of the error rate, "
            "at confidence 0.25. A split is cut unless its branches expect over 0.1 fewer errors."
        )
        yield TextTable(*reading.pessimistic_rows(stages), text_columns=(0, 1))
        return
    pruning = ctx.remember(alpha_pruning, grown, settings.cost_of(grown.tree, ctx))
    yield Paragraph(
        f"A tree's cost is Σ {pruning.measure} · rows over its leaves, plus α for each leaf. "
        "As α rises, the branch that saves least for its leaves is cut first."
    )
    header, rows = ctx.remember(reading.alpha_rows, pruning)
    strong = frame if method == "alpha" else pruning.best_frame
    yield TextTable(header, rows, text_columns=(0, 1, 2), strong=[strong])
    remarks = [f"scikit-learn's ccp_alpha is α / {len(grown.problem.train):,}, the training rows."]
    if pruning.validation:
        remarks.append(
            f"The best α is {number(pruning.validation.best_alpha)}, from {FOLDS} folds of the "
            "training rows that each grow a tree of their own. The test rows play no part in it."
        )
    if len(rows) < len(pruning.path.alphas):
        remarks.append(f"{len(rows)} of the {len(pruning.path.alphas):,} steps are listed.")
    yield Paragraph(" ".join(remarks), "small")


def _row(stages: Stages, frame: int, plane: Plane, data: Data, ctx: Context) -> Blocks:
    problem, words = plane.problem, ctx.remember(_words_at, stages, frame)
    dataset = problem.dataset
    chosen = settings.ROW.but(default=int(problem.scored[0]) + 1, high=len(dataset.y))
    yield ctx.toolbar(chosen, settings.TYPED, key="row")
    index = ctx.get(chosen) - 1
    if ctx.get(settings.TYPED):
        form = row_form(problem, data.table, settings.TYPED_CELLS, ctx, dataset.X[index])
        yield from form.blocks
        about = "Your row"
        scene = ctx.remember(reading.route_scene, words, plane, form.rows.X[0].tobytes(), None)
    else:
        about = f"Row {index + 1:,}, a {'test' if index in problem.test else 'training'} row,"
        scene = ctx.remember(reading.route_scene, words, plane, dataset.X[index].tobytes(), index)
    yield Paragraph(f"{about} in {narration.as_shown(stages, frame)}.", "small")
    yield ctx.show(
        scene, "route", lambda panel, row: assign((settings.TYPED, False), (chosen, row + 1))
    )


def _rules(stages: Stages, frame: int, ctx: Context) -> Blocks:
    words = ctx.remember(_words_at, stages, frame)
    header, rows = ctx.remember(reading.rule_rows, words)
    caption = f"A rule for each leaf of {narration.as_shown(stages, frame)}"
    if len(rows) < words.tree.leaves:
        caption += f": the {len(rows)} that hold the most rows"
    rules = TextTable(header, rows, caption=caption, text_columns=(0, 1))
    importances = ctx.show(ctx.remember(reading.importance_scene, words), "importances")
    yield Columns([3, 2], [rules, importances])


def _model_at(stages: Stages, frame: int) -> DecisionTree:
    model = DecisionTree(
        stages.grown.problem, stages.tree_at(frame), label=narration.as_shown(stages, frame)
    )
    if isinstance(stages, AlphaPruning):
        return replace(model, alpha=float(stages.alphas[frame]), cost=stages.path.criterion)
    if isinstance(stages, PessimisticPruning):
        return replace(model, pessimistic=True)
    if model.tree.nodes < stages.grown.tree.nodes:
        return replace(model, splits=int(stages.steps[frame]))
    return model


def _takeaway(stages: Stages, frame: int, data: Data, ctx: Context) -> Blocks:
    model = ctx.remember(_model_at, stages, frame)
    tree, dataset = model.tree, model.problem.dataset
    about = _("The whole diagram, unfolded, to print or to enlarge.")
    if tree.nodes > svg.MOST_NODES or tree.branches.max() > MOST_BRANCHES:
        about = _("The diagram, to print or to enlarge. It is too large to unfold every branch.")
    drawing = Download(
        _("The tree (SVG)"), "boundary-lab-tree.svg", lambda: svg.tree_svg(tree, dataset)
    )
    yield Row([drawing, Paragraph(about, "small")])
    added = dataset.names[-1:] if ctx.get(settings.WITH_ID) else ()
    yield from takeaway(model, data.table, ctx, added)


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
)
