"""What each frame's label and caption say."""

from fractions import Fraction
from typing import NamedTuple

from boundarylab.figures.scene import Axis
from boundarylab.figures.tree_words import MEASURES, amount, row_count
from boundarylab.locale import _, ngettext, quantities
from boundarylab.locale.formats import fixed, number, percent, quoted, sentences
from engine.trees import Cut, Tree, split_gains
from engine.trees.checks import CODE_LIMIT
from engine.trees.pessimistic import MARGIN

from . import decisions
from .stages import AlphaPruning, Growth, PessimisticPruning, Stages, ValidatedPruning
from .worksheet import NO_GAIN, SCORE_NAMES, score_text

MOST_TERMS = 4
MOST_OUTLINED = 12  # of the nodes that one step cuts
SECONDS_A_FRAME, SECONDS_A_DECISION = 0.45, 1.2


class Narration(NamedTuple):
    axis: Axis
    captions: list[str]
    nodes: list[list[int]]  # in each frame, those that the caption speaks of


def narrate(stages: Stages) -> Narration:
    steps, seconds = stages.steps.tolist(), min(SECONDS_A_FRAME * len(stages.steps), 9.0)
    if isinstance(stages, AlphaPruning):
        cuts = [stages.path.cuts(step + 1) for step in steps[:-1]] + [[]]
        labels = [
            _("α = {alpha}, {leaves}", alpha=number(alpha), leaves=quantities.leaves(leaves))
            for alpha, leaves in zip(stages.alphas, stages.leaves, strict=True)
        ]
        return Narration(
            Axis("α", stages.alphas, labels, stages.best_frame, seconds, rounds_down=True),
            [_alpha_caption(stages, *each) for each in zip(steps, cuts, strict=True)],
            [[cut.node for cut in some[:MOST_OUTLINED]] for some in cuts],
        )
    assert isinstance(stages, Growth | PessimisticPruning | ValidatedPruning)
    order = stages.review.nodes if isinstance(stages, ValidatedPruning) else stages.order
    nodes = order[stages.steps[1:] - 1].tolist()
    if isinstance(stages, ValidatedPruning):
        name, label = _("Decisions"), _("decision {step} of {last}")
        captions, seconds = decisions.captions(stages), min(SECONDS_A_DECISION * len(steps), 12.0)
    elif isinstance(stages, Growth):
        name, label = _("Splits"), _("split {step} of {last}")
        captions = _growth_captions(stages, nodes)
    else:
        name, label = _("Splits reviewed"), _("review {step} of {last}")
        captions = _pessimistic_captions(stages, nodes)
    captions[-1] = sentences(captions[-1], _outcome(stages))
    labels = [label.format(step=f"{step:,}", last=f"{steps[-1]:,}") for step in steps]
    axis = Axis(name, stages.steps.astype(float), labels, seconds=seconds)
    return Narration(axis, captions, [[], *([node] for node in nodes)])


def _growth_captions(stages: Growth, nodes: list[int]) -> list[str]:
    problem, tree, words = stages.problem, stages.tree, stages.words
    score = "gini_gain" if tree.settings.criterion == "gini" else "gain"
    captions = [
        _(
            "Before any split, one leaf holds {rows}, with {measure} {value}. It answers {name}.",
            rows=row_count(tree.size[0]),
            measure=words.measure,
            value=fixed(tree.impurity[0]),
            name=quoted(words.prediction(0)),
        )
    ]
    gains = split_gains(tree, problem.X_train, problem.y_train, nodes)
    for step, node, gain in zip(stages.steps[1:], nodes, gains, strict=True):
        said = _(
            "Split {step} asks {question} of {rows}, for a {score} of {value}.",
            step=step,
            question=quoted(words.question(node)),
            rows=row_count(tree.size[node]),
            score=_(SCORE_NAMES[score]),
            value=score_text(gain),
        )
        why = _("A split that gains nothing is allowed, in case the next ones do gain.")
        why = _("You chose it.") if node in stages.grown.own else why if gain < NO_GAIN else ""
        captions.append(sentences(said, why))
    return captions


def _outcome(stages: Stages) -> str:
    problem, tree, errors = stages.problem, stages.tree, stages.scored_errors
    leaves = quantities.leaves(tree.leaves)
    if not isinstance(stages, Growth):
        return _("That leaves {left} of {leaves}.", left=stages.leaves[-1], leaves=leaves)
    if tree.nodes == 1:
        return _("No split is allowed here; the worksheet says why.")
    if _splits_on_an_id(tree):
        return _(
            "It has learnt nothing: no two rows share a value, so a new row matches no branch and "
            "gets the root's answer, {name}.",
            name=quoted(stages.words.prediction(0)),
        )
    if stages.grown.own:
        return against_the_algorithm(stages)
    best = errors.argmin()
    if not len(problem.test):
        return _(
            "The finished tree has {leaves}. There are no test rows to score it on.", leaves=leaves
        )
    if errors[best] == errors[-1]:
        return _("With {leaves}, test accuracy is as high as at any earlier step.", leaves=leaves)
    return _(
        "Test accuracy peaked at {peak} with {leaves}. It ends at {test}, against {training} on "
        "the training rows.",
        peak=percent(1 - errors[best] / len(problem.test)),
        leaves=quantities.leaves(stages.leaves[best]),
        test=percent(1 - errors[-1] / len(problem.test)),
        training=percent(1 - stages.training_errors[-1] / len(problem.train)),
    )


def against_the_algorithm(stages: Stages) -> str:
    """A tree with splits made by hand, against the one without them."""
    yours, its = stages.compared
    rows, counted = stages.scored_on
    return _(
        "Your tree has {leaves} and gets {right} of {rows} right. The algorithm's own has "
        "{its_leaves} and gets {its_right} right.",
        leaves=quantities.leaves(yours.leaves),
        right=len(rows) - stages.wrong(yours, rows),
        rows=counted,
        its_leaves=quantities.leaves(its.leaves),
        its_right=len(rows) - stages.wrong(its, rows),
    )


def _splits_on_an_id(tree: Tree) -> bool:
    """Whether the root's column has another category for every training row."""
    return 2 < (tree.category_key < CODE_LIMIT).sum() == round(tree.size[0])


def alpha_text(alpha: float) -> str:
    """With the fraction, where it is one that a student would reach by hand."""
    simple = Fraction(alpha).limit_denominator(100)
    if simple.denominator > 1 and abs(simple - alpha) < 1e-11 and 1000 % simple.denominator:
        return f"{simple} = {number(alpha)}"
    return number(alpha)


def costs(stages: AlphaPruning, cut: Cut, step: int) -> tuple[str, str]:
    """The node's cost as a leaf, and that of its subtree as it stands just before `step`."""
    tree, path = stages.tree, stages.path

    def term(node: int) -> str:
        return f"{fixed(path.node_costs[node] / tree.size[node], 4)}·{amount(tree.size[node])}"

    kept = fixed(cut.subtree_cost, 4) if cut.subtree_cost > 1e-9 else "0"
    if cut.leaves <= MOST_TERMS and kept != "0":
        leaves = [cut.node]
        while split := [node for node in leaves if path.collapse_step[node] >= step]:
            leaves.remove(split[0])
            leaves += tree.children(split[0])
        kept = " + ".join(term(node) for node in leaves if path.node_costs[node] > 1e-9)
    return f"{term(cut.node)} + α", f"{kept} + {cut.leaves:,}α"


def _alpha_caption(stages: AlphaPruning, step: int, cuts: list[Cut]) -> str:
    is_best = stages.validation and step == stages.validation.best
    best = _("This α does best in cross-validation.") if is_best else ""
    if not cuts:
        return sentences(best, _("Only the root is left, so there is nothing more to cut."))
    leaf, subtree = costs(stages, cuts[0], step + 1)
    caption = _(
        "Next to go is {split}. Each leaf costs its {measure} × its rows + α. That makes {leaf} as "
        "one leaf, against {subtree} if it stays: equal at α = {alpha}.",
        split=stages.words.split(cuts[0].node),
        measure=_(MEASURES[stages.path.criterion]),
        leaf=leaf,
        subtree=subtree,
        alpha=alpha_text(cuts[0].alpha),
    )
    others = ngettext("{count} more goes with it.", "{count} more go with it.", len(cuts) - 1)
    return sentences(best, caption, others if len(cuts) > 1 else "")


def pessimistic_verdict(stages: PessimisticPruning, node: int) -> str:
    if stages.review.collapsed[node]:
        return _("It is cut, as it corrects no training row.")
    return _("It is cut.") if stages.review.cut[node] else _("It is kept.")


def _pessimistic_captions(stages: PessimisticPruning, nodes: list[int]) -> list[str]:
    tree, review = stages.tree, stages.review
    captions = [
        _(
            "C4.5 reviews each split from the bottom up. It expects more errors on new rows than "
            "it saw, most of all in small leaves, and keeps a split only if that saves over "
            "{margin} errors.",
            margin=MARGIN,
        )
    ]
    for node in nodes:
        expected = _(
            "{split}: as one leaf, with {wrong} of {rows} wrong, it expects {leaf} errors; its "
            "branches expect {subtree}.",
            split=stages.words.split(node),
            wrong=amount(review.errors[node]),
            rows=row_count(tree.size[node]),
            leaf=fixed(review.as_leaf[node]),
            subtree=fixed(review.as_subtree[node]),
        )
        captions.append(sentences(expected, pessimistic_verdict(stages, node)))
    return captions


def tree_name(stages: Stages, frame: int, own: int) -> str:
    """`own` is how many of its splits were made by hand."""
    name = _name_at(stages, frame)
    by_hand = ngettext(
        "{tree} and {count} split made by hand",
        "{tree} and {count} splits made by hand",
        own,
        tree=name,
    )
    return by_hand if own else name


def _name_at(stages: Stages, frame: int) -> str:
    leaves, step = quantities.leaves(stages.leaves[frame]), int(stages.steps[frame])
    if isinstance(stages, AlphaPruning):
        alpha = number(stages.alphas[frame])
        return _("the tree pruned at α = {alpha}, with {leaves}", alpha=alpha, leaves=leaves)
    if isinstance(stages, PessimisticPruning):
        return _("the tree after review {step}, with {leaves}", step=step, leaves=leaves)
    if isinstance(stages, ValidatedPruning):
        return _("the tree after pruning decision {step}, with {leaves}", step=step, leaves=leaves)
    return _("the tree after split {step}, with {leaves}", step=step, leaves=leaves)
