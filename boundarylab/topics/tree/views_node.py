"""The tabs that are about one node: its worksheet, and a split of the student's own."""

import numpy as np
import streamlit as st

from boundarylab.figures.tree_diagram import Diagram
from boundarylab.locale.formats import quoted
from boundarylab.ui import layout, text
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play, show
from boundarylab.ui.settings import Pick

from . import settings, trial, worksheet
from .stages import Stages
from .training import Grown
from .worksheet import Sheet

MOST_OFFERED = 200  # entries in a drop-down


def _node_names(grown: Grown, diagram: Diagram) -> dict[int, str]:
    """The nodes on the diagram and the selected one's children, so the keyboard can reach any."""
    nodes = {*diagram.nodes.tolist(), *grown.tree.children(diagram.reveal)[:MOST_OFFERED]}
    return {node: worksheet.node_name(grown, node) for node in sorted(nodes)}


def _chosen_sheet(grown: Grown, diagram: Diagram) -> tuple[Pick, Sheet]:
    node = settings.NODE.but(names=remember(_node_names, grown, diagram))
    return node, remember(worksheet.sheet_at, grown, diagram.reveal)


def show_worksheet(stages: Stages, frame: int, diagram: Diagram) -> None:
    grown = stages.grown
    node, sheet = _chosen_sheet(grown, diagram)
    foldable = {each: name for each, name in node.names.items() if grown.tree.branches[each]}
    folded = {each: worksheet.node_name(grown, each) for each in diagram.flipped}
    more = [settings.FOLDED.but(names=foldable | folded)]
    layout.controls(node, more=more, key="node")
    text.say(worksheet.introduction(sheet))
    if not sheet.work.stop and not stages.timing.is_split(np.array([diagram.reveal]))[frame, 0]:
        text.say(
            "This is the fully grown tree's split. At the step shown it is not there.", "small"
        )
    if sheet.work.stop == "pure":
        return
    header, rows, won = remember(worksheet.candidate_table, sheet)
    caption = f"Each column's best split. The highest {sheet.score_name} wins."
    if len(rows) < len(sheet.work.candidates):
        caption += f" These are the best {len(rows)} of {len(sheet.work.candidates):,} columns."
    text.table(header, rows, caption=caption, text_columns=(0, 1, len(header) - 1), strong=won)
    if (best := sheet.best) is None:
        return
    sums, curve = st.columns(2) if best.threshold is not None else (st.container(), None)
    with sums:
        heading = [quoted(sheet.name(best)), "worked out"]
        text.table(heading, worksheet.working(sheet, best), text_columns=(0, 1))
    if curve:
        with curve:
            show(remember(trial.gain_scene, sheet, best.feature), "gains")


def show_split(grown: Grown, diagram: Diagram) -> None:
    node, sheet = _chosen_sheet(grown, diagram)
    features = grown.problem.dataset.features
    usable = [each for each in sheet.work.candidates if len(each.counts) > 1]
    if sheet.work.stop == "pure" or not usable:
        layout.controls(node, key="split")
        text.say("Nothing is left to split in this node. Pick one higher up.", "info")
        return
    names = {each.feature: features[each.feature].name for each in usable}
    column = settings.TRIED.but(names=names, default=(sheet.best or usable[0]).feature)
    offered = sheet.work.candidates[column.get()]
    if offered.threshold is not None:
        typed = settings.THRESHOLD.but(default=offered.threshold)
        layout.controls(node, column, typed, key="split")
        play(remember(trial.sweep_scene, sheet, offered.feature, typed.get()), settings.CUT)
        return
    categories = features[offered.feature].categories or ()
    codes = sorted(code for group in offered.categories or () for code in group)[:MOST_OFFERED]
    left = settings.LEFT.but(names={code: categories[code] for code in codes})
    layout.controls(node, column, left, key="split")
    tried = sheet.work.try_split(offered.feature, left=left.get() or None)
    text.say(trial.judgement(sheet, tried))
    if tried.sizes.all():
        heading = [quoted(sheet.name(tried)), "worked out"]
        text.table(heading, worksheet.working(sheet, tried), text_columns=(0, 1))
