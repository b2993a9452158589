"""The model along one feature, with the others held: its numbers, and what they say."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from boundarylab.datasets.problem import Prepared, Problem
from boundarylab.figures import axes
from boundarylab.figures.linear import category_name
from boundarylab.figures.palette import ACCENT, GOLD, INK, MUTED, ROSE, TEAL
from boundarylab.figures.plane import MOST_KEYS
from boundarylab.locale import _
from boundarylab.locale.formats import number, percent, quoted, sentences, shorten
from engine.arrays import Bools, Floats
from engine.linear import logit, probabilities, scores, sigmoid
from engine.prepare import MISSING, round_amount, typical_row

GROUP_COLORS = (ACCENT, ROSE, TEAL, GOLD, INK, MUTED)
MOST_CATEGORIES = 12  # along the axis
VERTICES = 81
FURTHEST_LOG_ODDS = 30.0  # log-odds; the axis goes no further


class Group(NamedTuple):
    """One curve: the chance of a class, among the rows of one category or among all."""

    label: str
    color: int
    code: int  # the class
    members: Bools  # of the training rows
    row: Floats  # where the other features are held


@dataclass(frozen=True, eq=False)
class SCurve:
    """What to draw. It holds for any weights."""

    problem: Problem
    column: int
    by: int | None = None  # a category column, for one curve a category
    scale: str = "probability"

    @property
    def name(self) -> str:
        return self.problem.dataset.names[self.column]

    @property
    def is_category(self) -> bool:
        return self.column in self.problem.dataset.categorical

    @cached_property
    def amount(self) -> float:
        return round_amount(self.problem.X_train[:, self.column])

    @cached_property
    def groups(self) -> list[Group]:
        problem, dataset = self.problem, self.problem.dataset
        row = typical_row(problem.X_train, dataset.categorical)
        everyone = np.ones(len(problem.train), dtype=bool)
        if problem.classes > 2:
            named = enumerate(dataset.classes[:MOST_KEYS])
            return [Group(name, code, code, everyone, row) for code, name in named]
        if self.by is None:
            return [Group(_("model"), ACCENT, 1, everyone, row)]
        codes, groups = _codes(problem.X_train[:, self.by]), []
        for code, color in zip(_commonest(codes, len(GROUP_COLORS)), GROUP_COLORS, strict=False):
            name = category_name(dataset, self.by, code)
            label = f"{shorten(dataset.names[self.by], 14)}: {name}"
            held = row.copy()
            held[self.by] = np.nan if code == MISSING else code
            groups.append(Group(label, color, 1, codes == code, held))
        return groups

    @cached_property
    def overall_shares(self) -> list[float]:
        """Of each group's class among its rows, whatever their place."""
        y = self.problem.y_train
        return [float(np.mean(y[each.members] == each.code)) for each in self.groups]

    @cached_property
    def categories(self) -> list[int]:
        return _commonest(_codes(self.problem.X_train[:, self.column]), MOST_CATEGORIES)

    @cached_property
    def places(self) -> Floats:
        """Each row of the dataset along the axis, or NaN if it has no place there."""
        values = self.problem.dataset.X[:, self.column]
        if not self.is_category:
            return values
        matches = _codes(values)[:, None] == self.categories
        return np.where(matches.any(axis=1), matches.argmax(axis=1), np.nan)

    @cached_property
    def axis(self) -> axes.Spec:
        if not self.is_category:
            return axes.axis(self.name, axes.padded(self.places, 0.03), grid=False)
        names = [category_name(self.problem.dataset, self.column, k) for k in self.categories]
        return axes.named_axis(self.name, names)

    @cached_property
    def along(self) -> Floats:
        """Where the model is asked."""
        if self.is_category:
            return np.arange(float(len(self.categories)))
        return np.linspace(self.axis["range"][0], self.axis["range"][1], VERTICES)

    def log_odds(self, prepared: Prepared, path: Floats, multiclass: str) -> Floats:
        """(groups, frames, places along the axis)."""
        values = self.along
        if self.is_category:
            values = np.where(np.equal(self.categories, MISSING), np.nan, self.categories)
        is_varied = np.arange(len(self.problem.dataset.features)) == self.column
        grids = (np.where(is_varied, values[:, None], each.row) for each in self.groups)
        if self.problem.classes == 2:
            return np.array([scores(path, prepared.design.transform(X))[..., 0] for X in grids])
        p = probabilities(path, prepared.design.transform(next(grids)), multiclass)
        return logit(np.moveaxis(p[..., : len(self.groups)], -1, 0)).clip(
            -FURTHEST_LOG_ODDS, FURTHEST_LOG_ODDS
        )

    @np.errstate(over="ignore")
    def on_scale(self, log_odds: Floats) -> Floats:
        if self.scale == "probability":
            return sigmoid(log_odds)
        return np.exp(log_odds) if self.scale == "odds" else log_odds

    def observed(self, group: Group) -> tuple[Floats, Bools]:
        """The places of its training rows, and whether each is of its class."""
        x = self.places[self.problem.train]
        known = group.members & ~np.isnan(x)
        return x[known], self.problem.y_train[known] == group.code


def _codes(values: Floats) -> Floats:
    return np.nan_to_num(values, nan=MISSING)


def _commonest(codes: Floats, most: int) -> list[int]:
    values, counts = np.unique(codes, return_counts=True)
    return sorted(values[np.argsort(-counts, kind="stable")[:most]].astype(int).tolist())


@np.errstate(divide="ignore")
@np.errstate(over="ignore")
def reading(curve: SCurve, log_odds: Floats, is_straight: bool) -> str:
    """What one frame's curves say. `log_odds` is (groups, places)."""
    x, first, name = curve.along, log_odds[0], quoted(curve.name)
    if curve.problem.classes > 2:
        return ""
    said = []
    if is_straight and not curve.is_category:
        slope, amount = (first[-1] - first[0]) / (x[-1] - x[0]), curve.amount
        text = _("Each {amount} more of {name} multiplies the odds by {ratio}.")
        ratio = number(np.exp(slope * amount), 3)
        said.append(text.format(amount=number(amount), name=name, ratio=ratio))
        if len(log_odds) == 1 and np.sign(first[0]) * np.sign(first[-1]) < 0:
            place = number(x[0] - first[0] / slope)
            said.append(_("The chances are even at {value}.", value=place))
    elif len(log_odds) == 1:
        low, high = (percent(p, 2) for p in sigmoid(np.array([first.min(), first.max()])))
        said.append(_("The probability runs from {low} to {high}.", low=low, high=high))
    order = log_odds[:, 0].argsort(kind="stable")
    if len(order) > 1:
        lowest, highest = (quoted(curve.groups[k].label) for k in order[[0, -1]])
        text = _("At the same {name}, {lowest} has {ratio} times the odds of {highest}.")
        ratio = number(np.exp(-np.ptp(log_odds[:, 0])), 3)
        said.append(text.format(name=name, lowest=lowest, ratio=ratio, highest=highest))
        if len(order) == 2:
            own, other = (percent(curve.overall_shares[k]) for k in order)
            said.append(_("Overall, its share is {own} against {other}.", own=own, other=other))
    return sentences(*said)
