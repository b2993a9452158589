"""Selecting and folding the nodes of a diagram, here and on the forest page."""

from collections.abc import Sequence
from typing import Any

from boundarylab.datasets.dataset import Dataset
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_timing import Timing
from boundarylab.views.context import Context, OnPick
from boundarylab.views.settings import Pick, Setting
from boundarylab.views.work import Change, Work, assign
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


def on_click(diagram: Diagram, node: Pick, *on_selecting: tuple[Setting[Any], Any]) -> OnPick:
    """A click selects or deselects a node, and one on its fold sign folds or opens it."""

    def change(panel: str, mark: int) -> Change:
        if mark == diagram.selected_node:
            return assign((node, None))
        if mark >= 0:
            return assign((node, mark), *on_selecting)
        return toggling(diagram, node, -1 - mark)

    return change


def toggling(diagram: Diagram, node: Pick, toggled: int) -> Change:
    """Folds a node, or opens it."""

    def change(work: Work) -> None:
        # The path to the selected node never folds, so the selection moves up.
        if toggled in diagram.tree.path_to(diagram.selected_node)[:-1]:
            work.set(node, toggled)
        work.set(FOLDED, diagram.after_toggling(toggled))

    return change
