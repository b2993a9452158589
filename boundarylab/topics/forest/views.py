"""The tabs under the growing forest. Each is about the trees that have joined."""

import streamlit as st

from boundarylab.figures.plane import Plane
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.ui import layout, text
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play, show
from boundarylab.ui.visit import visit
from engine.trees import Forest

from . import settings
from .flipping import flip_scene, run_trials
from .gallery import LEGIBLE_NODES, SIDE_BY_SIDE, gallery, opened
from .importances import importance_scene, measure
from .training import Grown
from .vote import closest_vote, vote_scene


def pick(panel: str, mark: int) -> None:
    """A click on a row opens its vote, and one on a vote opens its tree."""
    setting, view = (settings.TREE, "gallery") if panel == "trees" else (settings.ROW, "vote")
    setting.set(mark + 1)
    settings.VIEW.set(view)


def show_vote(grown: Grown, forest: Forest, plane: Plane) -> None:
    closest = remember(closest_vote, grown.forest, plane) + 1
    row = settings.ROW.but(default=closest, high=len(plane.problem.dataset.y))
    layout.controls(row, key="row")
    show(remember(vote_scene, forest, plane, row.get() - 1), "vote", pick)


def show_gallery(grown: Grown, forest: Forest, plane: Plane) -> None:
    chosen = settings.TREE.but(high=forest.trees)
    with st.container(horizontal=True, vertical_alignment="bottom", key="controls-gallery"):
        index = chosen.control() - 1
        first = index - index % SIDE_BY_SIDE
        turns = {"Earlier trees": first - SIDE_BY_SIDE, "Later trees": first + SIDE_BY_SIDE}
        for label, start in turns.items() if visit().lesson is None else ():
            exists = 0 <= start < forest.trees
            st.button(label, on_click=chosen.set, args=(start + 1,), disabled=not exists)
    scene = remember(gallery, grown, forest, plane, index)
    show(scene, "gallery", lambda _, mark: chosen.set(mark + 1))

    tree = remember(Forest.tree, grown.forest, index)
    nodes = dict.fromkeys(range(tree.nodes), "")
    selected, folded = settings.NODE.but(names=nodes).get(), settings.FOLDED.but(names=nodes).get()
    diagram = remember(Diagram, tree, plane.problem.dataset, None, folded, selected, LEGIBLE_NODES)

    def picked(_: str, mark: int) -> None:
        if mark >= 0:
            settings.NODE.set(0 if mark == selected else mark)
            return
        if (node := -1 - mark) in tree.path_to(selected)[:-1]:
            settings.NODE.set(node)  # the way to the selected node never folds
        settings.FOLDED.set(diagram.after_toggling(node))

    show(remember(opened, grown, plane, index, diagram), "opened", picked)


def show_flips(grown: Grown, forest: Forest, plane: Plane) -> None:
    layout.controls(settings.FLIPPED, key="flip")
    trials = remember(run_trials, grown, forest, plane, settings.FLIPPED.get())
    play(remember(flip_scene, trials, plane, forest.trees), settings.TRIAL)
    if not len(plane.problem.test):
        text.say(
            "Both models are judged on rows that they learnt, flipped labels included. "
            "Set some test rows aside in the sidebar for a fair comparison.",
            "small",
        )


def show_importances(forest: Forest, plane: Plane) -> None:
    show(remember(importance_scene, remember(measure, forest, plane.problem)), "importances")
