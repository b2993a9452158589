"""The Rules tab: a rule for each leaf, and the features' importances."""

import numpy as np

from boundarylab.figures.charts import bars
from boundarylab.figures.scene import Chart, Scene
from boundarylab.figures.tree_words import TreeWords, amount
from boundarylab.locale import _
from boundarylab.locale.formats import percent
from boundarylab.models.tree import DecisionTree
from boundarylab.views.blocks import Blocks, Columns, Download
from boundarylab.views.context import Context
from engine.arrays import Floats

from .worksheet_tables import MOST_LISTED, listing

MOST_BARS = 12


def rules_tab(model: DecisionTree, ctx: Context) -> Blocks:
    def every_rule() -> str:
        return "".join(
            _("If {rule}, then {name}.", rule=rule, name=name) + "\n"
            for rule, name, *_counts in _rules(model, model.tree.leaves)
        )

    rows = ctx.remember(_rules, model, MOST_LISTED)
    caption = _("A rule for each leaf of {tree}, the largest first.", tree=model.description)
    header = [_("if"), _("then"), _("rows"), _("right")]
    rules = listing(header, rows, model.tree.leaves, caption, text_columns=(0, 1))
    yield Columns([3, 2], [rules, ctx.show(ctx.remember(_importances, model), "importances")])
    yield Download(_("All rules (text)"), "boundary-lab-rules.txt", every_rule)


def _rules(model: DecisionTree, most: int) -> list[list[str]]:
    tree, words = model.tree, TreeWords(model.tree, model.problem.dataset)
    leaves, purity = np.flatnonzero(tree.is_leaf), tree.frequencies.max(axis=1)
    return [
        [words.rule(leaf), words.prediction(leaf), amount(tree.size[leaf]), percent(purity[leaf])]
        for leaf in leaves[np.argsort(-tree.size[leaves], kind="stable")[:most]].tolist()
    ]


def _importances(model: DecisionTree) -> Scene:
    shares = model.tree.importances
    order = np.argsort(-shares, kind="stable")[:MOST_BARS]
    names = [model.problem.dataset.names[j] for j in order]
    return Scene([impurity_chart(names, shares[order], span=12)])


def impurity_chart(names: list[str], shares: Floats, span: int) -> Chart:
    note = _(
        "Each feature's share of the fall in impurity, on the training rows. It flatters features "
        "with many values, even useless ones."
    )
    texts, tall = [percent(share) for share in shares.tolist()], 1 if len(names) <= 5 else 2
    title = _("Importance by impurity")
    return bars(title, names, shares, texts, span=span, tall=tall, note=note, name="impurity")
