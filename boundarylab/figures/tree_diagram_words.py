"""A tree's questions, answers and counts, in the dataset's own names."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats
from engine.trees import Condition, Tree, branch_condition

from ..dataset import Dataset
from ..wording import fixed, number
from .tree_layout import fitted, text_width

MEASURES = {"gini": "Gini", "entropy": "entropy"}
ROWS_TO_ROUND_BY = 20_000
MOST_NAMED = 12
# In the diagram's units.
TITLE, SMALL, LABEL = 15, 11.5, 13
WIDEST, WIDEST_ON_ONE_LINE = 150, 110
TYPE_SIZES = dict.fromkeys(("question", "threshold", "verdict"), TITLE) | {
    "rows": SMALL,
    "impurity": SMALL,
    "answer": LABEL,
}
ROOM_FOR_COUNTS = 15  # nodes; in a larger diagram the bar alone shows the mix of classes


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
        return MEASURES[self.tree.rules.criterion]

    def threshold(self, feature: int, value: float) -> str:
        """In full if that is short, or else rounded only so far that no row changes sides."""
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
            if values.searchsorted(printed, side="right") == below:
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


def node_texts(words: TreeWords, nodes: list[int]) -> dict[str, list[str]]:
    """Each kind of line, for each node. If any question is long, thresholds get their own line."""
    tree = words.tree
    asked = [words.question_parts(node) if tree.branches[node] else ("", "") for node in nodes]
    stacked = any(text_width(name + rest, TITLE) > WIDEST_ON_ONE_LINE for name, rest in asked)
    below = [rest.strip() if stacked and rest != "?" else "" for _, rest in asked]

    def rows(node: int) -> str:
        total = row_count(float(tree.size[node]))
        if len(nodes) > ROOM_FOR_COUNTS or tree.classes > 3 or tree.impurity[node] < 1e-12:
            return total
        mix = ":".join(map(amount, tree.counts[node].tolist()))
        return f"{total} ({mix})" if len(mix) <= 11 else total

    return {
        "question": [
            fitted(name, TITLE, WIDEST) + ("" if moved else rest)
            for (name, rest), moved in zip(asked, below, strict=True)
        ],
        "threshold": below,
        "verdict": [fitted(words.verdict(node), TITLE, WIDEST) for node in nodes],
        "rows": [rows(node) for node in nodes],
        "impurity": [
            f"{words.measure} {fixed(each) if each > 1e-12 else 0}"
            for each in tree.impurity[nodes].tolist()
        ],
        "answer": [fitted(words.answer(node), LABEL, WIDEST) if node else "" for node in nodes],
    }
