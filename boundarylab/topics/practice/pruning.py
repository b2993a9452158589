"""An exercise on cost-complexity pruning: whether one split is worth its leaves."""

from operator import sub
from random import Random

from boundarylab.locale import _
from boundarylab.locale.formats import fixed, number, quoted
from boundarylab.topics.tree import narration
from boundarylab.topics.tree.stages import alpha_pruning
from boundarylab.views.blocks import Block, Paragraph, TextTable
from engine.trees import pruning_path

from .exercise import Exercise, Step, worked_table
from .splits import draw_split, gini_steps


def pruning_exercise(rng: Random) -> Exercise:
    split = draw_split(rng, branches=3, most=6)
    grown, leaves, rows = split.grown("id3"), len(split.branches), sum(split.sizes)
    [cut] = pruning_path(grown.tree, "gini").cuts(1)
    # As often below the break-even α as above it, and never so near that rounding decides.
    factor = rng.choice([0.5, 0.7, 1.4, 1.8])
    alpha = round(cut.alpha * factor, 1)
    node, *branches = gini_steps(split)
    as_leaf = Step(
        _("Rows × Gini of the node"), cut.leaf_cost, 2, inputs=[node], formula=lambda g: rows * g
    )
    unweighted = _("The leaves are unweighted. Multiply each one's Gini by its rows.")
    as_subtree = Step(
        _("Rows × Gini, summed over the leaves"),
        cut.subtree_cost,
        2,
        inputs=branches,
        formula=split.total,
        slips={
            unweighted: lambda *each: sum(each),
            _("That is a mean for a sum. Here costs are counted in rows."): split.mean,
        },
    )
    pruned = Step(
        _("Cost if pruned"),
        cut.leaf_cost + alpha,
        2,
        inputs=[as_leaf],
        formula=lambda cost: cost + alpha,
        slips={_("A pruned node is still one leaf, so it pays α once."): lambda cost: cost},
    )
    kept = Step(
        _("Cost if kept"),
        cut.subtree_cost + leaves * alpha,
        2,
        inputs=[as_subtree],
        formula=lambda cost: cost + leaves * alpha,
        slips={_("That adds α once. Every leaf pays it."): lambda cost: cost + alpha},
    )
    even = Step(
        _("The α at which both cost the same"),
        cut.alpha,
        2,
        inputs=[as_leaf, as_subtree],
        formula=lambda one, many: (one - many) / (leaves - 1),
        slips={
            _("That divides by all the leaves. Pruning saves one fewer, as a leaf remains."): (
                lambda one, many: (one - many) / leaves
            ),
            _("That is what the split saves. Divide it by the leaves that it adds."): sub,
        },
    )
    is_pruned = alpha >= cut.alpha
    decision = Step(
        _("Prune or keep?"),
        is_pruned,
        0,
        choices=[_("Keep"), _("Prune")],
        slips={_("Compare the two costs, each with its α: the lower one wins."): not is_pruned},
    )
    question = _(
        "A node is split on {column} into {count} leaves. Each leaf costs its rows × its Gini, "
        "plus α. With α = {alpha}, should the node be pruned to one leaf?",
        column=quoted(split.column),
        count=leaves,
        alpha=number(alpha),
    )

    def solution() -> list[Block]:
        ginis = split.worksheet("cart")
        one, many = narration.costs(alpha_pruning(grown, "gini"), cut, 1)
        saved = f"({fixed(cut.leaf_cost)} − {fixed(cut.subtree_cost)})"
        worked = [
            (pruned, f"{one} = {as_leaf.answer} + {number(alpha)}"),
            (kept, f"{many} = {as_subtree.answer} + {leaves} × {number(alpha)}"),
            (even, f"{saved} / ({leaves} − 1)"),
        ]
        lines = [*ginis.rows[: 1 + leaves], *worked_table(worked).rows]
        verdict = _("Keeping costs less, so the split stays.")
        if is_pruned:
            verdict = _("One leaf costs less, so the node is pruned.")
        return [TextTable(ginis.header, lines, text_columns=(0, 1)), Paragraph(verdict)]

    return Exercise(
        [Paragraph(question), split.table],
        [node, *branches, as_leaf, as_subtree, pruned, kept, even, decision],
        solution,
    )
