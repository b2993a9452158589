"""Selecting and folding the nodes of a diagram, here and on the forest page."""

from typing import Any

from boundarylab.figures.tree_diagram import Diagram
from boundarylab.views.context import Context
from boundarylab.views.settings import Pick, Picks, Setting
from engine.trees import Tree


def folded_and_selected(tree: Tree, node: Pick, fold: Picks, ctx: Context) -> tuple[list[int], int]:
    names = dict.fromkeys(range(tree.nodes), "")
    return ctx.get(fold.but(names=names)), ctx.get(node.but(names=names))


def clicked(diagram: Diagram, mark: int, node: Pick, fold: Picks) -> list[tuple[Setting[Any], Any]]:
    """What to assign. A click selects or deselects a node, and one on its handle folds or opens."""
    if mark >= 0:
        return [(node, None if mark == diagram.reveal else mark)]
    handled = -1 - mark
    # The path to the selected node never folds, so the selection moves up.
    moves = [(node, handled)] * (handled in diagram.tree.path_to(diagram.reveal)[:-1])
    return [*moves, (fold, diagram.after_toggling(handled))]
