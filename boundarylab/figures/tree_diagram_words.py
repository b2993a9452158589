"""A tree's questions, answers and counts, in the dataset's own names."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.locale.formats import fixed, number
from engine.arrays import Floats
from engine.trees import Condition, Tree, branch_condition

from .tree_layout import fitted, text_width, wrapped

MEASURES = {"gini": "Gini", "entropy": "entropy"}
ROWS_TO_ROUND_BY = 20_000
MOST_NAMED = 12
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
    return f"{amount(rows)} row{'' if amount(rows) == '1' else 's'}"


def leaf_count(leaves: int) -> str:
    return "1 leaf" if leaves == 1 else f"{leaves:,} leaves"


@dataclass(frozen=True, eq=False)
class TreeWords:
    tree: Tree
    dataset: Dataset
    _sorted: dict[int, Floats] = field(default_factory=dict)

    @property
    def measure(self) -> str:
        return MEASURES[self.tree.settings.criterion]

    def threshold(self, feature: int, value: float) -> str:
        """In full if that is short, or else rounded only so far that it meets no row."""
        if math.isclose(float(f"{value:.5g}"), value, rel_tol=1e-14):
            return number(value, 5)
        if feature not in self._sorted:
            column = self.dataset.X[:, feature]
            self._sorted[feature] = np.sort(column[:: 1 + len(column) // ROWS_TO_ROUND_BY])
        values = self._sorted[feature]
        below = values.searchsorted(value, side="right")
        for digits in range(3, 18):
            text = number(value, digits)
            printed = float(text.replace("−", "-").replace(",", ""))
            if values.searchsorted(printed) == values.searchsorted(printed, side="right") == below:
                break
        return text

    def categories(self, feature: int, codes: Iterable[int]) -> str:
        names = self.dataset.features[feature].categories or ()
        chosen = [names[code] for code in codes]
        more = f" and {len(chosen) - MOST_NAMED:,} more" if len(chosen) > MOST_NAMED else ""
        return ", ".join(chosen[:MOST_NAMED]) + more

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
        return "yes" if node == self.tree.first_child[parent] else "no"

    def condition(self, condition: Condition) -> str:
        feature, low, high, codes = condition
        name = self.dataset.features[feature].name
        if codes is not None:
            verb = "is" if len(codes) == 1 else "is one of"
            return f"{name} {verb} {self.categories(feature, codes)}"
        if high == np.inf:
            return f"{name} > {self.threshold(feature, low)}"
        lower = "" if low == -np.inf else f"{self.threshold(feature, low)} < "
        return f"{lower}{name} ≤ {self.threshold(feature, high)}"

    def branch(self, node: int) -> str:
        return self.condition(branch_condition(self.tree, node))

    def verdict(self, node: int) -> str:
        return self.dataset.classes[self.tree.label[node]]


class NodeTexts(NamedTuple):
    """What is written on one node. Its title is the question, or the verdict while it is a leaf."""

    question: list[str]
    verdict: list[str]
    rows: str
    impurity: str
    answer: str

    @property
    def width(self) -> float:
        return max(
            *(text_width(line, TITLE) for line in self.question + self.verdict),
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
        wrapped(words.verdict(node), TITLE, WIDEST),
        rows,
        f"{words.measure} {0 if is_pure else fixed(tree.impurity[node])}",
        fitted(words.answer(node), LABEL, WIDEST) if node else "",
    )
