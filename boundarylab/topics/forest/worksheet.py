"""A round of boosting worked by hand: the error, the vote and the rows' new weights."""

from collections import deque
from dataclasses import dataclass
from math import exp

import numpy as np

from boundarylab.figures.scene import Scene
from boundarylab.figures.tree_diagram import Diagram
from boundarylab.figures.tree_words import TreeWords, as_read
from boundarylab.locale import _, quantities
from boundarylab.locale.formats import UNDEFINED, fixed, number, sentences
from boundarylab.views.blocks import Block, Columns, Paragraph, Stack, TextTable
from engine.trees import Boosting, Tree
from engine.trees.boosting import vote_weight

from .training import ScoredBoosting

MOST_ROWS = 20  # that are listed one by one
MOST_LINES = 10


@dataclass(frozen=True)
class Working:
    """A round's numbers as printed. The error has digits enough to give the others by hand."""

    error: str
    formula: str  # empty where the vote is not given by the formula
    vote: str
    factor: str
    total: str  # of the weights, once those of the missed rows are multiplied

    @classmethod
    def of(cls, boosting: Boosting, index: int) -> "Working":
        K, error = int(boosting.is_present.sum()), float(boosting.errors[index])

        def results(error: float) -> tuple[str, str, str]:
            vote = vote_weight(error, K)
            return fixed(vote), number(exp(vote)), number(1 - error + error * exp(vote))

        exact, texts = results(error), (number(error, digits) for digits in range(3, 18))
        text = next(text for text in texts if results(as_read(text)) == exact)
        formula = f"ln((1 − {text}) / {text})" + f" + ln {K - 1}" * (K > 2)
        return cls(text, formula if error and boosting.vote_weights[index] else "", *exact)


def first_question(words: TreeWords) -> str:
    """With the categories that go left, since stumps on one column differ only in those."""
    if words.tree.nodes == 1:
        return UNDEFINED
    return words.place(1) if words.tree.is_category[words.tree.feature[0]] else words.question(0)


def leaves_agree(tree: Tree) -> bool:
    return len(set(tree.label[tree.is_leaf])) == 1


def why_it_stopped(grown: ScoredBoosting, size: int) -> str:
    """After the last round, if that is not simply the last one asked for."""
    boosting = grown.boosting
    if size < boosting.trees:
        return ""
    if not boosting.errors[-1]:
        return _(
            "It misses no training row, so boosting stops. The formula has no value at an error "
            "of 0; the vote is set to 1, as in scikit-learn."
        )
    if not boosting.vote_weights[-1]:
        return _(
            "It is no better than chance, so its vote is 0 and boosting stops. Deeper trees may "
            "do better."
        )
    if size < grown.rounds:
        return _("The next tree is no better than chance, so boosting stops here.")
    return ""


def worksheet(grown: ScoredBoosting, so_far: Boosting) -> list[Block]:
    """On the last round of `so_far`."""
    working = Working.of(so_far, so_far.trees - 1)
    rule = _(
        "K is the number of classes. Many books halve α, and shrink the right rows as they grow "
        "the wrong ones: the weights and predictions are the same."
    )
    note = Paragraph(sentences(why_it_stopped(grown, so_far.trees), rule), "small")
    tables = [Stack([_rows(grown, so_far, working)]), Stack([_rounds(grown, so_far)])]
    return [_steps(grown, so_far, working), note, Columns([1, 1], tables)]


def _steps(grown: ScoredBoosting, so_far: Boosting, working: Working) -> TextTable:
    e, missed = working.error, quantities.rows(int(grown.missed[so_far.trees - 1]))
    weight = _("the weight of {rows}", rows=missed)
    rows = [
        [_("Weighted error"), _("e = Σ w, over the missed rows"), weight, e],
        [_("Vote"), "α = ln((1 − e) / e) + ln(K − 1)", working.formula or UNDEFINED, working.vote],
    ]
    if working.formula:
        K = int(so_far.is_present.sum())
        odds = f"(1 − {e}) / {e}" + f" × {K - 1}" * (K > 2)
        rows += [
            [_("Multiply missed rows by"), "exp α = (1 − e) / e × (K − 1)", odds, working.factor],
            [_("Divide all rows by"), "Z = Σ w = K × (1 − e)", f"{K} × (1 − {e})", working.total],
        ]
    header = [_("step"), _("rule"), _("working"), _("result")]
    caption = _("Round {number}", number=so_far.trees)
    return TextTable(header, rows, caption=caption, text_columns=(0, 1, 2))


def _rows(grown: ScoredBoosting, so_far: Boosting, working: Working) -> TextTable:
    problem, classes = grown.problem, grown.problem.dataset.classes
    X, y = problem.X_train, problem.y_train
    before, after = deque(so_far.staged_weights(X, y), maxlen=2)
    answers = so_far.votes(X)[-1]
    first, count = np.arange(len(y)), np.ones(len(y), np.intp)
    if len(y) > MOST_ROWS:  # rows that are alike share a line, and the heaviest lines come first
        alike = np.column_stack([before, y, answers])
        _kinds, first, count = np.unique(alike, axis=0, return_index=True, return_counts=True)
        heaviest = np.argsort(-before[first], kind="stable")[:MOST_LINES]
        first, count = first[heaviest], count[heaviest]
    rows = []
    for row, more in zip(first, count - 1, strict=True):
        name = f"{problem.train[row] + 1:,}"
        name = _("{items} and {count} more", items=name, count=more) if more else name
        weights = number(before[row]), number(after[row]) if working.formula else UNDEFINED
        rows.append([name, classes[y[row]], classes[answers[row]], *weights])
    is_partial = bool(count.sum() < len(y))
    return TextTable(
        [_("row"), _("class"), _("tree says"), _("weight w"), _("next weight")],
        rows,
        caption=_("The heaviest rows (bold: missed)")
        if is_partial
        else _("All training rows (bold: missed)"),
        text_columns=(0, 1, 2),
        strong=np.flatnonzero(answers[first] != y[first]).tolist(),
        is_partial=is_partial,
    )


def _rounds(grown: ScoredBoosting, so_far: Boosting) -> TextTable:
    rows = []
    for index in range(max(so_far.trees - MOST_LINES, 0), so_far.trees):
        tree, working = so_far.tree(index), Working.of(so_far, index)
        question = first_question(TreeWords(tree, grown.problem.dataset))
        error = fixed(so_far.errors[index]) if so_far.errors[index] > 0.001 else working.error
        rows.append([str(index + 1), question, error, working.vote, f"{grown.training[index]:,}"])
    return TextTable(
        [_("round"), _("first question"), _("error e"), _("vote α"), _("training rows wrong")],
        rows,
        caption=_("The latest rounds"),
        text_columns=(0, 1),
        strong=[len(rows) - 1],
        is_partial=so_far.trees > MOST_LINES,
    )


def round_diagram(diagram: Diagram, size: int) -> Scene:
    tree, title = diagram.tree, _("Tree {number}", number=size)
    tall = 1 if len(tree.levels) <= 2 else 2
    chart = diagram.chart(title, clickable=True, span=12, tall=tall)
    caption = _("Rows count by their weights, scaled so that the average row counts as 1.")
    agree = ""
    if tree.nodes > 1 and leaves_agree(tree):
        agree = _(
            "Every leaf gives the same class: the split lowers the Gini impurity most, but "
            "changes no majority."
        )
    return Scene([chart], caption=sentences(caption, agree))
