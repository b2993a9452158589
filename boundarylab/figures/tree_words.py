"""A tree's questions, answers and counts, in the dataset's own names."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.locale import N_, _, ngettext
from boundarylab.locale.formats import fixed, number, quoted, shorten
from engine.arrays import Floats
from engine.trees import Condition, Tree, branch_condition, conditions

from .tree_layout import fitted, text_width, wrapped

MEASURES = {"gini": N_("Gini"), "entropy": N_("entropy")}
# In the diagram's units.
TITLE, SMALL, LABEL = 15, 11.5, 13
WIDEST = 124
ROOM_FOR_COUNTS = 13  # nodes; in a larger diagram the bar alone shows the mix of classes


def amount(rows: float) -> str:
    """A number of rows, which is a fraction where missing values divided some."""
    if abs(rows - round(rows)) < 1e-9 or rows >= 1000:
        return f"{round(rows):,}"
    return fixed(rows, 1) if rows >= 1 else number(rows, 2)


def row_count(rows: float) -> str:
    text = amount(rows)
    return ngettext(
        "{rows} row", "{rows} rows", 1 if text == "1" else max(round(rows), 2), rows=text
    )


def as_read(printed: str) -> float:
    return float(printed.replace("−", "-").replace(",", ""))


@dataclass(frozen=True, eq=False)
class TreeWords:
    tree: Tree
    dataset: Dataset
    _sorted: dict[int, Floats] = field(default_factory=dict)

    @property
    def measure(self) -> str:
        return _(MEASURES[self.tree.settings.criterion])

    def threshold(self, feature: int, value: float) -> str:
        """In full if that is short, or else rounded only so far that it meets no row."""
        if math.isclose(float(f"{value:.5g}"), value, rel_tol=1e-14):
            return number(value, 5)
        if feature not in self._sorted:
            self._sorted[feature] = np.sort(self.dataset.X[:, feature])
        values = self._sorted[feature]
        below = values.searchsorted(value, side="right")
        for digits in range(3, 18):
            text = number(value, digits)
            printed = as_read(text)
            if values.searchsorted(printed) == values.searchsorted(printed, side="right") == below:
                break
        return text

    def categories(self, feature: int, codes: Iterable[int]) -> str:
        names = self.dataset.features[feature].categories or ()
        return ", ".join(names[code] for code in codes)

    def question_parts(self, node: int) -> tuple[str, str]:
        """The column's name, and what follows it."""
        feature = int(self.tree.feature[node])
        name = self.dataset.features[feature].name
        if self.tree.is_category[feature]:
            return name, "?"
        return name, f" ≤ {self.threshold(feature, float(self.tree.threshold[node]))}"

    def question(self, node: int) -> str:
        return "".join(self.question_parts(node))

    def answer(self, node: int) -> str:
        """The label of the branch that leads to a node."""
        parent = self.tree.parent[node]
        feature = self.tree.feature[parent]
        if self.tree.is_category[feature]:
            return self.categories(feature, self.tree.branch_categories(node).tolist())
        return _("yes") if node == self.tree.first_child[parent] else _("no")

    def condition(self, condition: Condition) -> str:
        feature, low, high, codes = condition
        name = self.dataset.features[feature].name
        if codes is not None:
            values = self.categories(feature, codes)
            return ngettext(
                "{name} is {values}",
                "{name} is one of {values}",
                len(codes),
                name=name,
                values=values,
            )
        if high == np.inf:
            return f"{name} > {self.threshold(feature, low)}"
        lower = "" if low == -np.inf else f"{self.threshold(feature, low)} < "
        return f"{lower}{name} ≤ {self.threshold(feature, high)}"

    def rule(self, node: int) -> str:
        """All that holds at a node."""
        parts = [self.condition(each) for each in conditions(self.tree, node)] or [_("always")]
        return reduce(lambda items, last: _("{items} and {last}", items=items, last=last), parts)

    def place(self, node: int) -> str:
        """The branch that leads to a node, in brief."""
        return (
            shorten(self.condition(branch_condition(self.tree, node)), 44)
            if node
            else _("the root")
        )

    def split(self, node: int) -> str:
        """Tells a split from others on the same column."""
        question, place = quoted(self.question(node)), self.place(node)
        return _(
            "{question} at node {node} ({place})", question=question, node=node + 1, place=place
        )

    def prediction(self, node: int) -> str:
        return self.dataset.classes[self.tree.label[node]]


class NodeTexts(NamedTuple):
    """What is written on one node. Its title is the question or, as a leaf, the prediction."""

    question: list[str]
    prediction: list[str]
    rows: str
    impurity: str
    answer: str

    @property
    def width(self) -> float:
        return max(
            *(text_width(line, TITLE) for line in self.question + self.prediction),
            *(text_width(line, SMALL) for line in (self.rows, self.impurity)),
            text_width(self.answer, LABEL),
        )


def node_texts(words: TreeWords, node: int, drawn: int) -> NodeTexts:
    tree, question = words.tree, []
    if tree.branches[node]:
        name, rest = words.question_parts(node)
        question = wrapped(name, TITLE, WIDEST)
        if rest == "?" or text_width(question[-1] + rest, TITLE) <= WIDEST:
            question[-1] += rest
        else:
            question.append(rest.strip())
    rows, is_pure = row_count(float(tree.size[node])), tree.impurity[node] < 1e-12
    if drawn <= ROOM_FOR_COUNTS and tree.classes <= 3 and not is_pure:
        mix = ":".join(map(amount, tree.counts[node].tolist()))
        rows += f" ({mix})" if len(mix) <= 8 else ""
    return NodeTexts(
        question,
        wrapped(words.prediction(node), TITLE, WIDEST),
        rows,
        f"{words.measure} {0 if is_pure else fixed(tree.impurity[node])}",
        fitted(words.answer(node), LABEL, WIDEST) if node else "",
    )
