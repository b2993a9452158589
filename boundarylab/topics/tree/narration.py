"""What each frame's caption says."""

from fractions import Fraction

import numpy as np

from boundarylab.figures.tree_diagram_words import amount, leaf_count, row_count
from boundarylab.locale.formats import counted, fixed, number, percent, quoted
from engine.trees import Cut, Tree
from engine.trees.pessimistic import MARGIN

from .stages import AlphaPruning, Growth, PessimisticPruning, Stages

MOST_TERMS = 4


def growth_captions(stages: Growth) -> list[str]:
    grown, tree = stages.grown, stages.grown.tree
    captions = [
        f"Before any split, all {row_count(tree.size[0])} share one leaf, with "
        f"{grown.words.measure} {fixed(tree.impurity[0])}. It answers "
        f"{quoted(grown.words.verdict(0))}."
    ]
    for step in stages.steps[1:].tolist():
        node = int(stages.order[step - 1])
        before = tree.impurity[node]
        after = before - tree.decrease[node] / tree.size[node]
        captions.append(
            f"Split {step:,} asks {quoted(grown.words.question(node))} of "
            f"{row_count(tree.size[node])}, and takes their {grown.words.measure} from "
            f"{fixed(before)} to {fixed(max(after, 0))}."
        )
    captions[-1] += " " + _outcome(stages)
    return captions


def _outcome(stages: Growth) -> str:
    problem, tree = stages.grown.problem, stages.grown.tree
    if tree.nodes == 1:
        return "No split is allowed here; the worksheet says why."
    if _asks_for_a_name(tree):
        return (
            "It has learnt nothing: no two rows share a value, so a new row matches no branch and "
            f"gets the root's answer, {quoted(stages.grown.words.verdict(0))}."
        )
    if not len(problem.test):
        return (
            f"The finished tree has {leaf_count(tree.leaves)}. There are no test rows to judge it."
        )
    best = int(stages.scored_errors.argmin())
    test, training = (
        1 - errors / len(rows)
        for errors, rows in (
            (stages.scored_errors, problem.test),
            (stages.training_errors, problem.train),
        )
    )
    if test[best] == test[-1]:
        return f"With {leaf_count(tree.leaves)}, test accuracy is as high as at any earlier step."
    gained = f", while training accuracy has risen to {percent(training[-1])}"
    return (
        f"Test accuracy peaked at {percent(test[best])} with {leaf_count(stages.leaves[best])}. "
        f"It has since fallen to {percent(test[-1])}{gained * bool(training[-1] > training[best])}."
    )


def _asks_for_a_name(tree: Tree) -> bool:
    """Whether the root's column has another category for every training row."""
    children = tree.children(0)
    seen = (
        len(children) if len(children) > 2 else sum(map(len, map(tree.branch_categories, children)))
    )
    return 2 < seen == round(tree.size[0])


def alpha_text(alpha: float) -> str:
    """With the fraction, where it is one that a student would reach by hand."""
    simple = Fraction(alpha).limit_denominator(100)
    if simple.denominator > 1 and abs(simple - alpha) < 1e-11 and 1000 % simple.denominator:
        return f"{simple} = {number(alpha)}"
    return number(alpha)


def comparison(stages: AlphaPruning, cut: Cut, step: int) -> str:
    """The node's cost as a leaf against that of its branch, as it stands just before `step`."""
    tree, path = stages.grown.tree, stages.path

    def term(node: int) -> str:
        return f"{fixed(path.node_costs[node] / tree.size[node], 4)}·{amount(tree.size[node])}"

    kept = fixed(cut.subtree_cost, 4) if cut.subtree_cost > 1e-9 else "0"
    if cut.leaves <= MOST_TERMS and kept != "0":
        leaves = [cut.node]
        while split := [node for node in leaves if path.collapse_step[node] >= step]:
            leaves.remove(split[0])
            leaves += tree.children(split[0])
        kept = " + ".join(term(node) for node in leaves if path.node_costs[node] > 1e-9)
    return f"{term(cut.node)} + α as one leaf, against {kept} + {cut.leaves:,}α"


def next_cuts(stages: AlphaPruning) -> list[list[Cut]]:
    """For each frame, the cuts of the next step."""
    last = len(stages.path.alphas) - 1
    return [stages.path.cuts(step + 1) if step < last else [] for step in stages.steps.tolist()]


def alpha_captions(stages: AlphaPruning, upcoming: list[list[Cut]]) -> list[str]:
    captions, words = [], stages.grown.words
    for step, cuts in zip(stages.steps.tolist(), upcoming, strict=True):
        caption = "Only the root is left, so there is nothing more to cut."
        if cuts:
            caption = (
                f"Next to go is {quoted(words.question(cuts[0].node))}. "
                f"In {stages.measure} · rows it costs {comparison(stages, cuts[0], step + 1)} with "
                f"its {leaf_count(cuts[0].leaves)}: even at α = {alpha_text(cuts[0].alpha)}."
            )
        if len(cuts) > 1:
            caption += f" {len(cuts) - 1:,} more {'goes' if len(cuts) == 2 else 'go'} with it."
        if stages.validation and step == stages.validation.best:
            caption = f"This α does best in cross-validation. {caption}"
        captions.append(caption)
    return captions


def pessimistic_verdict(stages: PessimisticPruning, node: int) -> str:
    if stages.review.collapsed[node]:
        return "cut, as it corrects no training row"
    return "cut" if stages.review.cut[node] else "kept"


def pessimistic_captions(stages: PessimisticPruning) -> list[str]:
    tree, review = stages.grown.tree, stages.review
    captions = [
        "C4.5 reviews each split from the bottom up. It expects more errors on new rows than it "
        f"saw, most of all in small leaves, and keeps a split only if that saves over {MARGIN}."
    ]
    for node in stages.order[stages.steps[1:] - 1].tolist():
        captions.append(
            f"{quoted(stages.grown.words.question(node))} is {pessimistic_verdict(stages, node)}. "
            f"As one leaf, with {amount(review.errors[node])} of {row_count(tree.size[node])} "
            f"wrong, it expects {fixed(review.as_leaf[node], 2)} errors; its branches expect "
            f"{fixed(review.as_subtree[node], 2)}."
        )
    captions[-1] += f" That leaves {stages.leaves[-1]:,} of {leaf_count(tree.leaves)}."
    return captions


def as_shown(stages: Stages, frame: int) -> str:
    """Names the tree in a frame."""
    size, step = leaf_count(stages.leaves[frame]), int(stages.steps[frame])
    if isinstance(stages, AlphaPruning):
        return f"the tree pruned at α = {number(stages.alphas[frame])}, with {size}"
    if isinstance(stages, PessimisticPruning):
        return f"the tree after reviewing {counted(step, 'split')}, with {size}"
    return f"the tree after {counted(step, 'split')}, with {size}"


def labels(stages: Stages) -> list[str]:
    if isinstance(stages, AlphaPruning):
        pairs = zip(stages.alphas.tolist(), stages.leaves.tolist(), strict=True)
        return [f"α = {number(alpha)}, {leaf_count(leaves)}" for alpha, leaves in pairs]
    verb = "split" if isinstance(stages, Growth) else "review"
    return [f"{verb} {step:,} of {np.max(stages.steps):,}" for step in stages.steps.tolist()]
