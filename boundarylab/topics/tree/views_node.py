"""The tabs that are about one node: its worksheet, and a split of the student's own."""

import numpy as np

from boundarylab.figures.tree_diagram import Diagram
from boundarylab.locale.formats import quoted
from boundarylab.views.blocks import (
    Blocks,
    Columns,
    Paragraph,
    TextTable,
)
from boundarylab.views.context import Context
from boundarylab.views.settings import Pick

from . import settings, trial, worksheet
from .stages import Stages
from .training import Grown
from .worksheet import Sheet

MOST_OFFERED = 200  # entries in a drop-down


def _node_names(grown: Grown, diagram: Diagram) -> dict[int, str]:
    """The nodes on the diagram and the selected one's children, so the keyboard can reach any."""
    nodes = {*diagram.nodes.tolist(), *grown.tree.children(diagram.reveal)[:MOST_OFFERED]}
    return {node: worksheet.node_name(grown, node) for node in sorted(nodes)}


def _chosen_sheet(grown: Grown, diagram: Diagram, ctx: Context) -> tuple[Pick, Sheet]:
    node = settings.NODE.but(names=ctx.remember(_node_names, grown, diagram))
    return node, ctx.remember(worksheet.sheet_at, grown, diagram.reveal)


def worksheet_tab(stages: Stages, frame: int, diagram: Diagram, ctx: Context) -> Blocks:
    grown = stages.grown
    node, sheet = _chosen_sheet(grown, diagram, ctx)
    foldable = {each: name for each, name in node.names.items() if grown.tree.branches[each]}
    folded = {each: worksheet.node_name(grown, each) for each in diagram.flipped}
    more = [settings.FOLDED.but(names=foldable | folded)]
    yield ctx.toolbar(node, more=more, key="node")
    yield Paragraph(worksheet.introduction(sheet))
    if not sheet.work.stop and not stages.timing.is_split(np.array([diagram.reveal]))[frame, 0]:
        yield Paragraph(
            "This is the fully grown tree's split. At the step shown it is not there.", "small"
        )
    if sheet.work.stop == "pure":
        return
    header, rows, won = ctx.remember(worksheet.candidate_table, sheet)
    caption = f"Each column's best split. The highest {sheet.score_name} wins."
    if len(rows) < len(sheet.work.candidates):
        caption += f" These are the best {len(rows)} of {len(sheet.work.candidates):,} columns."
    yield TextTable(header, rows, caption=caption, text_columns=(0, 1, len(header) - 1), strong=won)
    if (best := sheet.best) is None:
        return
    heading = [quoted(sheet.name(best)), "worked out"]
    sums = TextTable(heading, worksheet.working(sheet, best), text_columns=(0, 1))
    if best.threshold is None:
        yield sums
    else:
        curve = ctx.show(ctx.remember(trial.gain_scene, sheet, best.feature), "gains")
        yield Columns([1, 1], [sums, curve])


def split_tab(grown: Grown, diagram: Diagram, ctx: Context) -> Blocks:
    node, sheet = _chosen_sheet(grown, diagram, ctx)
    features = grown.problem.dataset.features
    usable = [each for each in sheet.work.candidates if len(each.counts) > 1]
    if sheet.work.stop == "pure" or not usable:
        yield ctx.toolbar(node, key="split")
        yield Paragraph("Nothing is left to split in this node. Pick one higher up.", "info")
        return
    names = {each.feature: features[each.feature].name for each in usable}
    column = settings.TRIED.but(names=names, default=(sheet.best or usable[0]).feature)
    offered = sheet.work.candidates[ctx.get(column)]
    if offered.threshold is not None:
        typed = settings.THRESHOLD.but(default=offered.threshold)
        yield ctx.toolbar(node, column, typed, key="split")
        yield ctx.play(
            ctx.remember(trial.sweep_scene, sheet, offered.feature, ctx.get(typed)), settings.CUT
        )
        return
    categories = features[offered.feature].categories or ()
    codes = sorted(code for group in offered.categories or () for code in group)[:MOST_OFFERED]
    left = settings.LEFT.but(names={code: categories[code] for code in codes})
    yield ctx.toolbar(node, column, left, key="split")
    tried = sheet.work.try_split(offered.feature, left=ctx.get(left) or None)
    yield Paragraph(trial.judgement(sheet, tried))
    if tried.sizes.all():
        heading = [quoted(sheet.name(tried)), "worked out"]
        yield TextTable(heading, worksheet.working(sheet, tried), text_columns=(0, 1))
