"""Exercises on one split of a node: entropy, gain and gain ratio; and Gini."""

import math
from dataclasses import dataclass
from functools import cached_property
from operator import mul, sub, truediv
from random import Random
from statistics import fmean

import numpy as np

from boundarylab.datasets.dataset import Dataset, Feature
from boundarylab.datasets.problem import Problem
from boundarylab.locale import N_, _
from boundarylab.locale.formats import number, quoted
from boundarylab.models.tree import DecisionTree
from boundarylab.topics.tree.stages import growth
from boundarylab.topics.tree.worksheet import worksheet_at
from boundarylab.topics.tree.worksheet_tables import working_table
from boundarylab.views.blocks import Paragraph, TextTable
from engine.arrays import Floats
from engine.trees import Candidate, entropy, gini, grow_tree

from .exercise import Exercise, Slips, Step

# A column, its categories, and the two classes.
SUBJECTS = (
    (N_("weather"), (N_("sun"), N_("rain"), N_("snow")), (N_("on time"), N_("late"))),
    (N_("contract"), (N_("monthly"), N_("yearly"), N_("prepaid")), (N_("stayed"), N_("left"))),
    (N_("soil"), (N_("clay"), N_("sand"), N_("peat")), (N_("grew"), N_("wilted"))),
)
LEAST_GAIN = 0.06  # of Gini; with less, rounding would decide the later steps


@dataclass(frozen=True, eq=False)
class SplitCounts:
    column: str
    branches: tuple[str, ...]
    classes: tuple[str, ...]
    counts: Floats  # (branch, class)

    @cached_property
    def candidate(self) -> Candidate:
        categories = tuple((code,) for code in range(len(self.branches)))
        return Candidate(0, None, categories, self.counts, np.zeros(len(self.classes)))

    @property
    def node(self) -> Floats:
        return self.counts.sum(axis=0)

    @property
    def sizes(self) -> list[float]:
        return [float(size) for size in self.candidate.sizes]

    @property
    def table(self) -> TextTable:
        pairs = zip(self.branches, self.counts, strict=True)
        rows = [[name, *map(number, counts)] for name, counts in pairs]
        return TextTable([self.column, *self.classes], rows, caption=_("Rows of each class"))

    def total(self, *impurities: float) -> float:
        return float(sum(map(mul, self.sizes, impurities)))

    def mean(self, *impurities: float) -> float:
        return self.total(*impurities) / sum(self.sizes)

    def grown(self, algorithm: str) -> DecisionTree:
        cells = np.arange(self.counts.size).repeat(self.counts.ravel().astype(int))
        branch, y = np.divmod(cells, len(self.classes))
        features = (Feature(self.column, self.branches),)
        dataset = Dataset(branch[:, None].astype(float), y, features, self.classes, "")
        tree = grow_tree(dataset.X, y, algorithm, categorical=[0])
        return DecisionTree(Problem(dataset, np.arange(len(y)), np.arange(0), 0), tree)

    def worksheet(self, algorithm: str) -> TextTable:
        """The arithmetic of the score that this algorithm goes by."""
        return working_table(worksheet_at(growth(self.grown(algorithm)), 0), self.candidate)


def draw_split(rng: Random, branches: int, most: int) -> SplitCounts:
    """Up to `most` rows of a class in a branch. At least two branches are mixed."""
    column, categories, classes = rng.choice(SUBJECTS)
    names = _(column), tuple(map(_, categories[:branches])), tuple(map(_, classes))
    while True:
        counts = np.array([[rng.randint(0, most) for _class in classes] for _b in names[1]])
        split = SplitCounts(*names, counts.astype(float))
        is_varied = min(split.sizes) >= 2 and counts.all(axis=1).sum() >= 2
        if is_varied and split.candidate.gini_gain >= LEAST_GAIN:
            return split


def _entropy_step(label: str, counts: Floats) -> Step:
    bits = float(entropy(counts))
    in_nats = _("That uses ln. Entropy is in bits, so use log₂, which is ln divided by ln 2.")
    slips = {
        in_nats: bits * math.log(2),
        _("That uses log₁₀. Entropy is in bits, so use log₂."): bits * math.log10(2),
        _("The sign is wrong. Logarithms of shares are negative, so the sum gets a minus."): -bits,
    }
    pure = {_("These rows are all of one class, so nothing is uncertain: 0 × log₂ 0 is 0."): 1.0}
    return Step(label, bits, slips=slips if counts.all() else pure)


def gini_steps(split: SplitCounts) -> list[Step]:
    """Of the node, then of each branch."""
    labels = [_("Gini of the node")]
    labels += [_("Gini of {branch}", branch=quoted(name)) for name in split.branches]
    steps = []
    for label, counts in zip(labels, [split.node, *split.counts], strict=True):
        value = float(gini(counts))
        slips = {_("That is the sum of the squared shares. Gini is 1 minus that."): 1 - value}
        if counts.all():
            slips[_("That is the entropy. Gini is 1 − Σ p².")] = float(entropy(counts))
            slips[_("That is p × (1 − p), which is only half of 1 − Σ p².")] = value / 2
        steps.append(Step(label, value, slips=slips))
    return steps


def _mean_step(label: str, value: float, split: SplitCounts, branches: list[Step]) -> Step:
    unweighted = _("The branches are unweighted. Weight each by its share of the rows.")
    added = _("That adds the branches up. Weight each by its share of the rows.")
    slips: Slips = {
        unweighted: lambda *each: fmean(each),
        added: lambda *each: sum(each),
        _("That is a sum for a mean. Divide by the node's rows."): split.total,
    }
    return Step(label, value, inputs=branches, formula=split.mean, slips=slips)


def _gain_step(label: str, value: float, before: Step, after: Step) -> Step:
    slips = {_("The sign is wrong. A gain is the value before the split minus that after."): -value}
    return Step(label, value, inputs=[before, after], formula=sub, slips=slips)


def gain_exercise(rng: Random) -> Exercise:
    split = draw_split(rng, branches=3, most=5)
    candidate = split.candidate
    before = _entropy_step(_("Entropy of the node"), split.node)
    branches = [
        _entropy_step(_("Entropy of {branch}", branch=quoted(name)), counts)
        for name, counts in zip(split.branches, split.counts, strict=True)
    ]
    after = _mean_step(_("Conditional entropy"), candidate.conditional_entropy, split, branches)
    gain = _gain_step(_("Gain"), candidate.gain, before, after)
    sizes = _entropy_step(_("Split information"), candidate.sizes)
    of_classes = _("That is the entropy of the classes. Use the sizes of the branches.")
    information = Step(
        sizes.label, candidate.split_information, slips={**sizes.slips, of_classes: before.value}
    )
    inverted = _("That is upside down. Divide the gain by the split information.")
    by_entropy = _("That divides by the node's entropy. Divide by the split information.")
    ratio = Step(
        _("Gain ratio"),
        candidate.gain_ratio,
        inputs=[gain, information],
        formula=truediv,
        slips={inverted: lambda g, i: i / g, by_entropy: lambda g, i: g / before.value},
    )
    question = _(
        "A node is split on {column}, with a branch for each category. Find the split's gain and "
        "gain ratio. Entropy is in bits.",
        column=quoted(split.column),
    )
    return Exercise(
        [Paragraph(question), split.table],
        [before, *branches, after, gain, information, ratio],
        lambda: [split.worksheet("c45")],
    )


def gini_exercise(rng: Random) -> Exercise:
    split = draw_split(rng, branches=2, most=9)
    before, *branches = gini_steps(split)
    after = _mean_step(_("Gini after the split"), split.candidate.gini, split, branches)
    gain = _gain_step(_("Gini gain"), split.candidate.gini_gain, before, after)
    question = _(
        "A node is split in two on {column}. Find how far the split lowers the Gini impurity.",
        column=quoted(split.column),
    )
    return Exercise(
        [Paragraph(question), split.table],
        [before, *branches, after, gain],
        lambda: [split.worksheet("cart")],
    )
