"""The settings that turn a table into a problem: its target, classes and each column's role."""

import math
from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from boundarylab.choices.labelled import Labelled, label_rows
from boundarylab.choices.target import Choices, default_choices, middle_cut
from boundarylab.columns import Column, Role, guess_target, profile_columns
from boundarylab.tables import Table

from . import data_settings as settings
from .blocks import Block, Control
from .context import Context
from .work import Change, assign


@dataclass(frozen=True)
class Roles:
    features: frozenset[int]
    categories: frozenset[int]
    of: tuple[Role, ...]  # by position; the target's is the role that it would have as a feature
    control: Control

    def assigning(self, position: int, role: Role) -> Change:
        features = self.features - {position} if role == "ignored" else self.features | {position}
        changes = [(settings.FEATURES, sorted(features))] * (features != self.features)
        if role != "ignored" and (role == "category") != (position in self.categories):
            changes.append((settings.CATEGORIES, sorted(self.categories ^ {position})))
        return assign(*changes)


def choose_target(table: Table, ctx: Context) -> Generator[Block, None, Labelled]:
    columns, guess = ctx.remember(_profile, table)
    names = dict(enumerate(column.name for column in columns))
    yield (target := ctx.control(settings.TARGET.but(names=names, default=guess)))
    choices = Choices(names[target.value])
    if usual := ctx.remember(_usual_cut, table, columns, target.value):
        yield (cut := ctx.control(settings.CUT.but(default=usual.wanted)))
        if cut.value:
            yield (at := ctx.control(settings.CUT_AT.but(default=usual.at, step=usual.step)))
            choices = replace(choices, cut=at.value)
    labelled = ctx.remember(label_rows, table, columns, choices)
    if len(labelled.classes) != 2:
        return labelled
    ordered = sorted(labelled.classes)
    expected = ordered.index(labelled.classes[1])
    positive = ctx.control(settings.POSITIVE.but(names=dict(enumerate(ordered)), default=expected))
    yield positive
    if positive.value == expected:
        return labelled
    choices = replace(choices, positive=ordered[positive.value])
    return ctx.remember(label_rows, table, columns, choices, slot="swapped")


def choose_roles(labelled: Labelled, ctx: Context) -> Roles:
    columns = dict(enumerate(labelled.columns))
    names = {j: column.name for j, column in columns.items()}
    usable = [j for j, column in columns.items() if column.role != "ignored"]
    worded = [j for j, each in columns.items() if each.role == "category" or each.kind == "text"]
    features = frozenset(ctx.get(settings.FEATURES.but(names=names, default=usable)))
    categories = frozenset(ctx.get(settings.CATEGORIES.but(names=names, default=worded)))

    def role(j: int) -> Role:
        if j not in features:
            return "ignored"
        return "category" if j in categories and columns[j].kind != "date" else "number"

    others = {j: name for j, name in names.items() if j != labelled.target}
    control = Control(settings.FEATURES.but(names=others), sorted(features - {labelled.target}))
    return Roles(features, categories, tuple(map(role, columns)), control)


def _profile(table: Table) -> tuple[tuple[Column, ...], int]:
    columns = profile_columns(table.frame)
    return columns, list(table.frame.columns).index(guess_target(table.frame, columns))


@dataclass(frozen=True)
class _UsualCut:
    wanted: bool
    at: float
    step: float


def _usual_cut(table: Table, columns: tuple[Column, ...], target: int) -> _UsualCut | None:
    column = columns[target]
    if column.kind != "number" or column.distinct <= 2:
        return None
    values = table.frame[column.name].dropna()
    half_range = values.max() / 2 - values.min() / 2
    step = 10.0 ** math.floor(math.log10(max(half_range, 1e-300)) - 1)
    whole = bool(np.all(values % 1 == 0))
    wanted = default_choices(table, columns, column.name).cut is not None
    return _UsualCut(wanted, middle_cut(values), max(step, 1.0) if whole else step)
