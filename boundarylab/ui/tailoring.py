"""The settings that turn a table into a problem: its target, classes and each column's role."""

import math
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

import numpy as np
import streamlit as st

from boundarylab.choices.building import Choices, default_choices, middle_cut
from boundarylab.choices.labelled import Labelled, label_rows
from boundarylab.columns.profile import Column, Role, guess_target, profile_columns
from boundarylab.tables import Table

from . import data_settings as settings
from .memory import remember
from .overrides import unlinked
from .settings import Picks
from .upload import busy
from .visit import visit

LARGE_TABLE = 500_000  # cells


@dataclass(frozen=True)
class Roles:
    features: Picks
    categories: Picks
    of: tuple[Role, ...]  # by position; the target's is the role that it would have as a feature

    def assign(self, position: int, role: Role) -> None:
        def with_it(setting: Picks, included: bool) -> None:
            now = set(setting.get())
            if included != (position in now):
                setting.set(sorted(now ^ {position}))

        with_it(self.features, role != "ignored")
        if role != "ignored":
            with_it(self.categories, role == "category")


def working_on(table: Table) -> AbstractContextManager[None]:
    return busy("Preparing the table…") if table.frame.size > LARGE_TABLE else nullcontext()


def fold(label: str, key: str, draw: Callable[[], object], expanded: bool = False) -> None:
    """Controls that cost nothing until they are unfolded. A lesson picks from them as usual."""
    if visit().lesson:
        draw()
        return
    folded = st.expander(label, expanded, key=f"fold-{key}", type="compact", on_change="rerun")
    if folded.open:
        with folded:
            draw()


def choose_target(table: Table) -> Labelled:
    with working_on(table):
        columns, guess = remember(_profile, table)
    names = dict(enumerate(column.name for column in columns))
    target = settings.TARGET.but(names=names, default=guess).control()
    usual = remember(_usual_cut, table, columns, target)
    choices = Choices(names[target])
    if usual and settings.CUT.but(default=usual.wanted).control():
        cut_at = settings.CUT_AT.but(default=usual.at, step=usual.step)
        cut_at.control()
        choices = replace(choices, cut=unlinked(cut_at))
    with working_on(table):
        labelled = remember(label_rows, table, columns, choices)
    if len(labelled.classes) != 2:
        return labelled
    ordered = sorted(labelled.classes)
    expected = ordered.index(labelled.classes[1])
    positive = settings.POSITIVE.but(names=dict(enumerate(ordered)), default=expected).control()
    if positive == expected:
        return labelled
    choices = replace(choices, positive=ordered[positive])
    return remember(label_rows, table, columns, choices, slot="swapped")


def choose_roles(labelled: Labelled) -> Roles:
    columns = dict(enumerate(labelled.columns))
    names = {j: column.name for j, column in columns.items()}
    features = settings.FEATURES.but(
        names=names, default=[j for j, column in columns.items() if column.role != "ignored"]
    )
    categories = settings.CATEGORIES.but(
        names=names,
        default=[
            j for j, each in columns.items() if each.role == "category" or each.kind == "text"
        ],
    )
    used, named = set(features.get()), set(unlinked(categories))

    def role(j: int) -> Role:
        if j not in used:
            return "ignored"
        return "category" if j in named and columns[j].kind != "date" else "number"

    def list_features() -> None:
        if visit().lesson:
            features.control()
        else:
            others = {j: name for j, name in names.items() if j != target}
            features.but(names=others).show(sorted(used - {target}))

    target = labelled.target
    fold("Features", "features", list_features)
    return Roles(features, categories, tuple(map(role, columns)))


def _profile(table: Table) -> tuple[tuple[Column, ...], int]:
    columns = profile_columns(table.frame)
    return columns, list(table.frame.columns).index(guess_target(table.frame, columns))


@dataclass(frozen=True)
class _Cut:
    wanted: bool
    at: float
    step: float


def _usual_cut(table: Table, columns: tuple[Column, ...], target: int) -> _Cut | None:
    column = columns[target]
    if column.kind != "number" or column.distinct <= 2:
        return None
    values = table.frame[column.name].dropna()
    half_range = values.max() / 2 - values.min() / 2
    step = 10.0 ** math.floor(math.log10(max(half_range, 1e-300)) - 1)
    whole = bool(np.all(values % 1 == 0))
    wanted = default_choices(table, columns, column.name).cut is not None
    return _Cut(wanted, middle_cut(values), max(step, 1.0) if whole else step)
