"""A tree's questions, answers and counts, in the dataset's own names."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from boundarylab.datasets.dataset import Dataset
from boundarylab.locale import N_, _, ngettext
from boundarylab.locale.formats import fixed, number, quoted, shorten
from engine.arrays import Floats
from engine.trees import Condition, Tree, branch_condition, conditions

MEASURES = {"gini": N_("Gini"), "entropy": N_("entropy")}
BRIEF = 22  # letters of a name on the diagram


def amount(rows: float) -> str:
    """A number of rows, which is a fraction where missing values divided some."""
    # Boosting stores its weights in single precision, so their sums are a little off.
    if math.isclose(rows, round(rows), rel_tol=1e-6, abs_tol=1e-9) or rows >= 1000:
        return f"{round(rows):,}"
    return fixed(rows, 1) if rows >= 1 else number(rows, 2)


def row_count(rows: float) -> str:
    text = amount(rows)
    return ngettext(
        "{rows} row", "{rows} rows", 1 if text == "1" else max(round(rows), 2), rows=text
    )


def as_read(printed: str) -> float:
    return float(printed.replace("−", "-").replace(",", ""))


def _shared_letters(one: str, other: str) -> int:
    unlike = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unlike, min(len(one), len(other)))


def abbreviated(names: Iterable[str], most: int = BRIEF) -> dict[str, str]:
    """Each name in about `most` letters, keeping the part that tells it from the others."""
    brief = {name: name for name in names}
    ranked = ["", *sorted(brief), ""]
    for before, name, after in zip(ranked, ranked[1:], ranked[2:], strict=False):
        if len(name) > most:
            shared = max(_shared_letters(name, other) for other in (before, after))
            head, start = most // 3, min(shared - 4, len(name) - most + most // 3 + 1)
            tail = shorten(name[start:], most - head - 1)
            brief[name] = shorten(name, most) if shared < most - 3 else f"{name[:head]}…{tail}"
    uses = Counter(brief.values())
    return {name: short if uses[short] == 1 else name for name, short in brief.items()}


@dataclass(frozen=True, eq=False)
class TreeWords:
    tree: Tree
    dataset: Dataset
    _sorted: dict[int, Floats] = field(default_factory=dict)
    _brief_categories: dict[int, list[str]] = field(default_factory=dict)

    @cached_property
    def brief_names(self) -> dict[str, str]:
        return abbreviated(self.dataset.names)

    @cached_property
    def brief_classes(self) -> dict[str, str]:
        return abbreviated(self.dataset.classes)

    @cached_property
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

    def brief_answer(self, node: int) -> str:
        """Of many categories, the first and how many more there are."""
        feature = int(self.tree.feature[self.tree.parent[node]])
        if not (names := self.dataset.features[feature].categories):
            return self.answer(node)
        if feature not in self._brief_categories:
            brief = abbreviated(names)
            self._brief_categories[feature] = [brief[name] for name in names]
        taken = [self._brief_categories[feature][k] for k in self.tree.branch_categories(node)]
        whole = ", ".join(taken)
        fits = len(whole) <= BRIEF or len(taken) == 1
        return whole if fits else f"{taken[0]} +{len(taken) - 1:,}"

    def condition(self, condition: Condition) -> str:
        feature, low, high, codes = condition
        name = self.dataset.features[feature].name
        if codes is not None:
            places = {"name": name, "values": self.categories(feature, codes)}
            return ngettext("{name} is {values}", "{name} is one of {values}", len(codes), **places)
        if high == np.inf:
            return f"{name} > {self.threshold(feature, low)}"
        lower = "" if low == -np.inf else f"{self.threshold(feature, low)} < "
        return f"{lower}{name} ≤ {self.threshold(feature, high)}"

    def rule(self, node: int) -> str:
        """All that holds at a node."""
        parts = [self.condition(each) for each in conditions(self.tree, node)] or [_("always")]
        return reduce(
            lambda rule, more: _("{rule} and {condition}", rule=rule, condition=more), parts
        )

    def place(self, node: int) -> str:
        """The branch that leads to a node, in brief."""
        if not node:
            return _("the root")
        return shorten(self.condition(branch_condition(self.tree, node)), 44)

    def split(self, node: int) -> str:
        """Tells a split from others on the same column."""
        question, place = quoted(self.question(node)), self.place(node)
        return _(
            "{question} at node {node} ({place})", question=question, node=node + 1, place=place
        )

    def prediction(self, node: int) -> str:
        return self.dataset.classes[self.tree.label[node]]
