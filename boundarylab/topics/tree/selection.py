"""Selecting and folding the nodes of a diagram, here and on the forest page."""

from collections.abc import Sequence
from typing import Any

from boundarylab.datasets.dataset import Dataset
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_timing import Timing
from boundarylab.views.context import Context
from boundarylab.views.settings import Pick, Setting
from engine.trees import Tree

from .settings import FIRST_FOLDED, FOLDED

# In links of version 1, a tree of more than 63 nodes starts folded to about 27.
FIRST_WHOLE, FIRST_DRAWN = 63, 27


def chosen_diagram(
    tree: Tree,
    dataset: Dataset,
    node: Pick,
    ctx: Context,
    timing: Timing | None = None,
    newest: Sequence[Sequence[int]] = (),
) -> Diagram:
    names = dict.fromkeys(range(tree.nodes), "")
    folded, selected = ctx.get(FOLDED.but(names=names)), ctx.get(node.but(names=names))
    if stored := set(ctx.get(FIRST_FOLDED.but(names=names))):
        most = FIRST_WHOLE if tree.nodes <= FIRST_WHOLE else FIRST_DRAWN
        shut = stored & Diagram(tree, dataset, timing, most_nodes=most).usually_open
        opened = stored - Diagram(tree, dataset, timing, newest=newest).usually_open
        folded = sorted(shut | opened)
    return ctx.remember(Diagram, tree, dataset, timing, folded, selected, newest)


def clicked(diagram: Diagram, mark: int, node: Pick) -> list[tuple[Setting[Any], Any]]:
    """What to assign. A click selects or deselects a node, and one on its handle folds or opens."""
    if mark >= 0:
        return [(node, None if mark == diagram.reveal else mark)]
    handled = -1 - mark
    # The path to the selected node never folds, so the selection moves up.
    moves = [(node, handled)] * (handled in diagram.tree.path_to(diagram.reveal)[:-1])
    return [*moves, (FIRST_FOLDED, None), (FOLDED, diagram.after_toggling(handled))]
