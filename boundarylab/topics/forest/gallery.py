"""A few of the forest's trees side by side, and one of them opened as a diagram."""

from dataclasses import replace

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.marks import Boxes
from boundarylab.figures.palette import ACCENT
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Scene
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_map import node_opacity, region_outline, tree_map
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import percent, quoted, sentences
from engine.trees import Forest

from . import maps
from .training import ScoredForest

SIDE_BY_SIDE = 6


def gallery(grown: ScoredForest, forest: Forest, plane: Plane, chosen: int) -> Scene:
    first = chosen - chosen % SIDE_BY_SIDE
    shown = range(first, min(first + SIDE_BY_SIDE, forest.trees))
    panels = [_thumbnail(grown, plane, index, index == chosen) for index in shown]
    caption = _(
        "Each tree has its own bootstrap sample of {rows}, and is scored alone on {unseen}.",
        rows=quantities.rows(forest.rows),
        unseen=grown.unseen_rows,
    )
    return Scene(panels, caption=sentences(caption, plane.meaning))


def _thumbnail(grown: ScoredForest, plane: Plane, index: int, is_open: bool) -> Chart:
    tree, (left, right, bottom, top) = grown.forest.tree(index), plane.extent
    frame = Boxes(
        left, bottom, right, top, color=ACCENT, fill=0.0, width=7.0 * is_open, ids=np.array([index])
    )
    figure = axes.figure(
        axes.hidden_axis((left, right), fixedrange=True),
        axes.hidden_axis((bottom, top), fixedrange=True),
    )
    accuracy = percent(1 - grown.unseen.single[index], 0)
    note = _("{leaves}, {share} right.", leaves=quantities.leaves(tree.leaves), share=accuracy)
    title = _("Tree {number}", number=index + 1)
    marks = [*maps.tree_maps([tree], plane, tree.predict(plane.X)[None]), frame]
    chart = Chart(title, figure, marks, f"{title}: {note}", span=2, tall=1, note=note)
    return replace(chart, hint=_("Click to open."), name=f"tree{index + 1}")


def opened(grown: ScoredForest, plane: Plane, index: int, diagram: Diagram) -> Scene:
    forest, tree, node = grown.forest, diagram.tree, diagram.selected_node
    under = [*tree_map(tree, plane, tree.predict(plane.X)), region_outline(tree, plane, node)]
    draws = maps.on_drawn_rows(plane, forest.bootstrap(index))
    opacity = node_opacity(tree, plane, node)
    title = _("Tree {number}", number=index + 1)
    panels = [
        maps.sample_chart(plane, _("Its bootstrap sample"), under, draws, opacity),
        diagram.chart(title, plane=plane, map="sample", clickable=True, span=8),
    ]
    size = _("Tree {number} has {leaves}.", number=index + 1, leaves=quantities.leaves(tree.leaves))
    asks = alone = ""
    if tree.nodes > 1:
        asks = _(
            "It first asks {question}. Features per split: {count} of {total}.",
            question=quoted(diagram.described[0].question),
            count=forest.features,
            total=forest.columns,
        )
    if not np.isnan(error := grown.unseen.single[index]):
        share, unseen = percent(1 - error), grown.unseen_rows
        alone = _("Alone, it gets {share} of {unseen} right.", share=share, unseen=unseen)
    twice = _("A row drawn twice counts twice in the diagram.")
    return Scene(panels, caption=sentences(size, asks, alone, twice))
