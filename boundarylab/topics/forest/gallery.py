"""A few of the forest's trees side by side, and one of them opened as a diagram."""

import numpy as np

from boundarylab.figures import axes
from boundarylab.figures.maps import regions
from boundarylab.figures.marks import Boxes
from boundarylab.figures.palette import ACCENT
from boundarylab.figures.plane import Plane
from boundarylab.figures.scene import Chart, Scene
from boundarylab.figures.tree_diagram import HOW_TO_ZOOM, Diagram
from boundarylab.figures.tree_diagram_words import TreeWords, leaf_count
from boundarylab.figures.tree_map import region_outline, tree_regions
from boundarylab.locale.formats import counted, percent
from engine.trees import Forest

from . import maps
from .training import Grown

SIDE_BY_SIDE = 6
LEGIBLE_NODES = 21


def gallery(grown: Grown, forest: Forest, plane: Plane, chosen: int) -> Scene:
    first = chosen - chosen % SIDE_BY_SIDE
    shown = range(first, min(first + SIDE_BY_SIDE, forest.trees))
    panels = [_thumbnail(grown, plane, index, index == chosen) for index in shown]
    caption = (
        f"Each tree drew its own {counted(forest.rows, 'row')}, and is scored alone on the "
        f"{grown.unseen_name} rows. Click one to open it below."
    )
    return Scene(panels, caption=caption)


def _thumbnail(grown: Grown, plane: Plane, index: int, is_open: bool) -> Chart:
    tree, (left, right, bottom, top) = grown.forest.tree(index), plane.extent
    frame = Boxes(
        left, bottom, right, top, color=ACCENT, fill=0.0, width=7.0 * is_open, ids=np.array([index])
    )
    figure = axes.figure(
        axes.hidden_axis((left, right), fixedrange=True),
        axes.hidden_axis((bottom, top), fixedrange=True),
    )
    note = f"{leaf_count(tree.leaves)}, {percent(1 - grown.unseen.single[index], 0)} right"
    marks = [*maps.tree_maps([tree], plane), frame]
    alt = f"The regions of tree {index + 1}: {note}."
    return Chart(f"Tree {index + 1}", figure, marks, alt, span=2, tall=1, note=note)


def opened(grown: Grown, plane: Plane, index: int, diagram: Diagram) -> Scene:
    """The diagram's revealed node is the selected one."""
    forest, tree, node = grown.forest, diagram.tree, diagram.reveal
    under = regions(plane, tree.predict(plane.X), lambda: tree_regions(tree, plane))
    if node:
        under.append(region_outline(tree, plane, node))
    draws = maps.on_drawn_rows(plane, forest.bootstrap(index))
    panels = [
        maps.sample_chart(plane, "Its sample", under, draws, span=4),
        diagram.chart(
            f"Tree {index + 1}",
            [diagram.outline([node])] if node else [],
            clickable=True,
            lit=tree.path_to(node),
            span=8,
            note=f"Click a node to see its region; + opens, − folds. {HOW_TO_ZOOM}",
        ),
    ]
    caption = f"Tree {index + 1} has {leaf_count(tree.leaves)}"
    if tree.nodes > 1:
        question = TreeWords(tree, grown.problem.dataset).question(0).removesuffix("?")
        caption += (
            f", and first asks: {question}? Each of its splits chose among {forest.features} of "
            f"the {counted(forest.columns, 'feature')}"
        )
    if not np.isnan(error := grown.unseen.single[index]):
        caption += f". Alone, it gets {percent(1 - error)} of the {grown.unseen_name} rows right"
    return Scene(panels, caption=f"{caption}. A row drawn twice counts twice in the diagram.")
