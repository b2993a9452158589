"""A table whose target is chosen, whether or not a model could be trained on it yet."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from boundarylab.choices.target import Choices, target_codes
from boundarylab.columns.by_class import Giveaway, find_giveaway
from boundarylab.columns.profile import Column, Role, profile_columns
from boundarylab.datasets.dataset import Dataset
from boundarylab.limits import MAX_CLASSES
from boundarylab.tables import Table
from engine.arrays import Ints


@dataclass(frozen=True, eq=False)
class Labelled:
    table: Table
    columns: tuple[Column, ...]
    choices: Choices
    y: Ints
    classes: tuple[str, ...]

    @cached_property
    def target(self) -> int:
        return list(self.table.frame.columns).index(self.choices.target)

    @property
    def has_classes(self) -> bool:
        return 2 <= len(self.classes) <= MAX_CLASSES


def with_roles(labelled: Labelled, roles: tuple[Role, ...]) -> Choices:
    names = (column.name for column in labelled.columns)
    return replace(labelled.choices, roles=tuple(zip(names, roles, strict=True)))


def label_rows(table: Table, columns: tuple[Column, ...], choices: Choices) -> Labelled:
    return Labelled(table, columns, choices, *target_codes(table, choices))


def giveaway(labelled: Labelled, roles: tuple[Role, ...]) -> Giveaway | None:
    """Among the columns in use, one that alone predicts the target."""
    if not labelled.has_classes:
        return None
    pairs = zip(labelled.columns, roles, strict=True)
    columns = tuple(replace(column, role=role) for column, role in pairs)
    return find_giveaway(labelled.table.frame, columns, labelled.choices.target, labelled.y)


def label_dataset(dataset: Dataset) -> Labelled:
    """Generated or drawn points as a table."""
    frame = pd.DataFrame(dataset.X, columns=dataset.names)
    frame[dataset.target] = pd.Series(dataset.classes, dtype="str").array.take(dataset.y)
    choices = Choices(dataset.target)
    return Labelled(Table(frame), profile_columns(frame), choices, dataset.y, dataset.classes)
