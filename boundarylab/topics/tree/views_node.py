"""The tabs that are about one node: its worksheet, and a split of the student's own."""

from typing import Any

import numpy as np

from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_words import as_read, row_count
from boundarylab.locale import _
from boundarylab.locale.formats import sentences
from boundarylab.views.blocks import Blocks, Button, Columns, Paragraph
from boundarylab.views.context import Context
from boundarylab.views.settings import Pick, Setting
from boundarylab.views.work import assign
from engine.trees import Candidate

from . import own_split, settings, views_hand, worksheet
from .selection import toggling
from .stages import Stages
from .worksheet import NodeWorksheet
from .worksheet_tables import candidate_table, working_table

MOST_OFFERED = 200  # entries in a drop-down


def _node_name(stages: Stages, node: int) -> str:
    return f"{node + 1:,}. {stages.words.place(node)} ({row_count(stages.tree.size[node])})"


def _node_names(stages: Stages, diagram: Diagram) -> dict[int, str]:
    """The top of the diagram, and the selected route and children: the keyboard can reach any."""
    tree, selected = stages.tree, diagram.selected_node
    near = *tree.path_to(selected), *tree.children(selected)[:MOST_OFFERED]
    nodes = {*diagram.nodes[:MOST_OFFERED].tolist(), *near}
    return {node: _node_name(stages, node) for node in sorted(nodes)}


def _chosen_sheet(stages: Stages, diagram: Diagram, ctx: Context) -> tuple[Pick, NodeWorksheet]:
    node = settings.NODE.but(names=ctx.remember(_node_names, stages, diagram))
    return node, ctx.remember(worksheet.worksheet_at, stages, diagram.selected_node)


def worksheet_tab(stages: Stages, frame: int, diagram: Diagram, ctx: Context) -> Blocks:
    node, sheet = _chosen_sheet(stages, diagram, ctx)
    selected = diagram.selected_node
    fold = Button(
        _("Fold or open"),
        toggling(diagram, node, selected),
        disabled=not stages.tree.branches[selected],
    )
    yield ctx.toolbar(node, *views_hand.column_choice(sheet, ctx), fold, key="node")
    yield Paragraph(worksheet.introduction(sheet))
    if not sheet.work.stop and not stages.timing.is_split(np.array([selected]))[frame, 0]:
        yield Paragraph(
            _("This is the fully grown tree's split. At the step shown it is not there."), "small"
        )
    if sheet.work.stop == "pure":
        return
    yield ctx.remember(candidate_table, sheet)
    yield Paragraph(worksheet.mean_gain_note(sheet), "small")
    if (best := sheet.made) is None:
        return
    sums = working_table(sheet, best)
    if best.threshold is None:
        yield sums
    else:
        curve = ctx.show(ctx.remember(own_split.gain_scene, sheet, best.feature), "gains")
        yield Columns([1, 1], [sums, curve])


def _offer(sheet: NodeWorksheet, tried: Candidate, ctx: Context, *shown: Setting[Any]) -> Blocks:
    """The split's controls, and the button that puts it into the tree."""
    obstacle = views_hand.obstacle(sheet, ctx)
    if tried.divides and not views_hand.can_be_made(sheet, tried):
        obstacle = _("This column has too many categories to give each a branch by hand.")
    splits = views_hand.splits_with(sheet.stages, sheet.work.node, tried, ctx.get(settings.OWN))
    change = assign((settings.OWN, splits))
    use = Button(_("Use this split"), change, disabled=bool(obstacle) or not tried.divides)
    yield ctx.toolbar(*shown, use, key="split")
    yield Paragraph(obstacle, "small")
    if sheet.own:  # the diagram may be off the screen
        split = _("You asked {split}.", split=sheet.stages.words.split(sheet.work.node))
        yield Paragraph(sentences(split, views_hand.outcome(sheet.stages)), "info")


def split_tab(stages: Stages, diagram: Diagram, ctx: Context) -> Blocks:
    node, sheet = _chosen_sheet(stages, diagram, ctx)
    features = stages.problem.dataset.features
    usable = [each for each in sheet.work.candidates if len(each.counts) > 1]
    if sheet.work.stop == "pure" or not usable:
        yield ctx.toolbar(node, key="split")
        yield Paragraph(_("Nothing is left to split in this node. Pick one higher up."), "info")
        return
    names = {each.feature: features[each.feature].name for each in usable}
    column = settings.TRIED.but(names=names, default=(sheet.made or usable[0]).feature)
    offered = sheet.work.candidates[ctx.get(column)]
    if offered.threshold is not None:
        start = sheet.own if sheet.own and sheet.own.feature == offered.feature else offered
        # The box shows the threshold as the diagram prints it, and that stands for the exact one.
        exact = start.threshold or 0.0
        typed = settings.THRESHOLD.but(
            default=as_read(stages.words.threshold(start.feature, exact))
        )
        cut = exact if ctx.get(typed) == typed.default else ctx.get(typed)
        cuts = ctx.remember(own_split.swept_cuts, sheet, offered.feature, cut)
        scene = ctx.remember(own_split.sweep_scene, sheet, offered.feature, cuts, cut)
        picture = ctx.play(scene, settings.CUT)
        tried = sheet.work.try_split(offered.feature, cuts[picture.frame])
        yield from _offer(sheet, tried, ctx, node, column, typed)
        yield picture
        return
    categories = features[offered.feature].categories or ()
    codes = sorted(code for group in offered.categories or () for code in group)[:MOST_OFFERED]
    left = settings.LEFT.but(names={code: categories[code] for code in codes})
    tried = sheet.work.try_split(offered.feature, left=ctx.get(left) or None)
    yield from _offer(sheet, tried, ctx, node, column, left)
    yield Paragraph(own_split.comparison(sheet, tried))
    if tried.sizes.all():
        yield working_table(sheet, tried)
