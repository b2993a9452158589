"""The main picture's place on the page, and the tabs that are about the whole tree."""

from dataclasses import replace

import streamlit as st

from boundarylab.datasets.problem import FOLDS
from boundarylab.figures.plane import Plane
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_diagram_words import TreeWords
from boundarylab.figures.tree_layout import MOST_BRANCHES
from boundarylab.locale.formats import counted, number
from boundarylab.takeaway import ShownTree, row_form, show_takeaway
from boundarylab.ui import layout, text
from boundarylab.ui.data_settings import DATA
from boundarylab.ui.memory import remember
from boundarylab.ui.player import play, show
from boundarylab.ui.visit import visit

from . import narration, reading, settings, svg
from .stages import (
    AlphaPruning,
    PessimisticPruning,
    Stages,
    alpha_pruning,
    growth,
    pessimistic_pruning,
)
from .timeline import diagram_of, film, timeline
from .training import Grown


def choose_stages(grown: Grown) -> Stages:
    if settings.PRUNING.get() == "alpha":
        return remember(alpha_pruning, grown, settings.cost_of(grown.tree))
    return remember(growth if settings.PRUNING.get() == "none" else pessimistic_pruning, grown)


def play_stages(stages: Stages, plane: Plane) -> tuple[Diagram, int]:
    """Show the main picture. Gives its diagram, and the frame at which it rests."""
    tree = stages.grown.tree
    selected, flipped = settings.selected_node(tree), settings.folded_nodes(tree)
    diagram = remember(diagram_of, stages, flipped, selected)

    def picked(_: str, mark: int) -> None:
        if mark < 0:
            node = -1 - mark
            if node in tree.path_to(selected)[:-1]:
                settings.NODE.set(node)  # the way to the selected node never folds
            settings.FOLDED.set(diagram.after_toggling(node))
        elif mark == selected:
            settings.NODE.clear()
        else:
            settings.NODE.set(mark)
            if settings.VIEW.get() != "split":
                settings.VIEW.set("worksheet")

    playhead = settings.REVIEWED if isinstance(stages, PessimisticPruning) else settings.STEP
    if isinstance(stages, AlphaPruning):
        playhead = settings.ALPHA
        # An α between two cuts gives the tree of the lower one, however near the higher it is.
        if (alpha := playhead.get()) is not None:
            below = stages.steps.searchsorted(stages.path.step_at(alpha), side="right") - 1
            playhead.set(float(stages.alphas[below]))
    scene = remember(timeline, remember(film, stages, plane), diagram, visit().lesson is None)
    return diagram, play(scene, playhead, picked)


def _words_at(stages: Stages, frame: int) -> TreeWords:
    return TreeWords(stages.tree_at(frame), stages.grown.problem.dataset)


def _open_example() -> None:
    DATA.set("roads")
    for setting in (settings.DEPTH, settings.LEAVES, settings.MIN_LEAF, settings.MIN_GAIN):
        setting.clear()
    settings.WITH_ID.set(False)
    settings.ALGORITHM.set("id3")
    settings.PRUNING.set("alpha")
    settings.COST.set("gini")


def show_pruning(stages: Stages, frame: int) -> None:
    grown, method = stages.grown, settings.PRUNING.get()
    with st.container(horizontal=True, vertical_alignment="center"):
        if method != "alpha":
            st.button("Prune along α", on_click=settings.PRUNING.set, args=("alpha",))
        if method != "pessimistic":
            st.button("Prune as C4.5 does", on_click=settings.PRUNING.set, args=("pessimistic",))
        st.button("Open a nine-row example to check by hand", on_click=_open_example)
    if isinstance(stages, PessimisticPruning):
        text.say(
            "With n rows and e of them wrong, C4.5 expects n × the upper limit of the error rate, "
            "at confidence 0.25. A split is cut unless its branches expect over 0.1 fewer errors."
        )
        text.table(*reading.pessimistic_rows(stages), text_columns=(0, 1))
        return
    pruning = remember(alpha_pruning, grown, settings.cost_of(grown.tree))
    text.say(
        f"A tree's cost is Σ {pruning.measure} · rows over its leaves, plus α for each leaf. "
        "As α rises, the branch that saves least for its leaves is cut first."
    )
    header, rows = remember(reading.alpha_rows, pruning)
    strong = frame if method == "alpha" else pruning.best_frame
    text.table(header, rows, text_columns=(0, 1, 2), strong=[strong])
    notes = [f"scikit-learn's ccp_alpha is α / {len(grown.problem.train):,}, the training rows."]
    if pruning.validation:
        notes.append(
            f"The best α is {number(pruning.validation.best_alpha)}, from {FOLDS} folds of the "
            "training rows that each grow a tree of their own. The test rows play no part in it."
        )
    if len(rows) < len(pruning.path.alphas):
        notes.append(f"{len(rows)} of the {len(pruning.path.alphas):,} steps are listed.")
    text.say(" ".join(notes), "small")


def show_row(stages: Stages, frame: int, plane: Plane) -> None:
    problem, words = plane.problem, remember(_words_at, stages, frame)
    dataset = problem.dataset
    chosen = settings.ROW.but(default=int(problem.judged[0]) + 1, high=len(dataset.y))
    layout.controls(chosen, settings.TYPED, key="row")
    index = chosen.get() - 1
    if settings.TYPED.get():
        row, about = row_form(problem, "route", dataset.X[index]), "Your row"
        scene = remember(reading.route_scene, words, plane, row.tobytes(), None)
    else:
        about = f"Row {index + 1:,}, a {'test' if index in problem.test else 'training'} row,"
        scene = remember(reading.route_scene, words, plane, dataset.X[index].tobytes(), index)

    def picked(_: str, clicked: int) -> None:
        settings.TYPED.set(False)
        chosen.set(clicked + 1)

    text.say(f"{about} in {narration.as_shown(stages, frame)}.", "small")
    show(scene, "route", picked)


def show_rules(stages: Stages, frame: int) -> None:
    words = remember(_words_at, stages, frame)
    header, rows = remember(reading.rule_rows, words)
    caption = f"A rule for each leaf of {narration.as_shown(stages, frame)}"
    if len(rows) < words.tree.leaves:
        caption += f": the {len(rows)} that hold the most rows"
    rules, importances = st.columns([3, 2])
    with rules:
        text.table(header, rows, caption=caption, text_columns=(0, 1))
    with importances:
        show(remember(reading.importance_scene, words), "importances")


def take_away(stages: Stages, frame: int) -> None:
    tree, problem = remember(_words_at, stages, frame).tree, stages.grown.problem
    model = ShownTree(problem, tree)
    if isinstance(stages, AlphaPruning):
        alpha, cost = float(stages.alphas[frame]), stages.path.criterion
        model = replace(model, alpha=alpha, cost=cost, about=f"at α = {number(alpha)}")
    elif isinstance(stages, PessimisticPruning):
        model = replace(model, pessimistic=True)
    elif tree.nodes < stages.grown.tree.nodes:
        splits = int(stages.steps[frame])
        model = replace(model, splits=splits, about=f"after {counted(splits, 'split')}")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "The tree (SVG)",
            lambda: svg.tree_svg(tree, problem.dataset),
            "boundary-lab-tree.svg",
            "image/svg+xml",
            on_click="ignore",
            icon=":material/download:",
        )
        about = "The whole diagram, unfolded, to print or to enlarge."
        if tree.nodes > svg.MOST_NODES or tree.branches.max() > MOST_BRANCHES:
            about = "The diagram, to print or to enlarge. It is too large to unfold every branch."
        text.say(about, "small")
    show_takeaway(model, added=problem.dataset.names[-1:] if settings.WITH_ID.get() else ())
